//! Large zeroed arrays, on huge pages where the system has them.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use bytemuck::Zeroable;
use memmap2::{MmapMut, MmapOptions};

use super::memory::counts_untouched;
use crate::error::{Error, Result};

const CACHE_LINE: usize = 64;
const HUGE_PAGE: usize = 2 << 20;
/// A buffer of at least this many bytes maps pages of its own, which go back to the system when the
/// buffer is dropped.
const LEAST_MAPPED: usize = 256 << 10;

/// A slice that starts as zeros, is aligned to a cache line, and fails with an error where `Vec`
/// would abort.
pub struct Buffer<T> {
    start: NonNull<T>,
    len: usize,
    _memory: Memory,
    _items: PhantomData<T>,
}

enum Memory {
    Heap(Vec<u8>),
    Mapped(MmapMut),
}

impl<T: Zeroable> Buffer<T> {
    /// Allocates `len` items, all zero. Fails with [`Error::OutOfMemory`] if the system refuses.
    pub fn zeroed(len: usize) -> Result<Self> {
        const { assert!(align_of::<T>() <= CACHE_LINE && !std::mem::needs_drop::<T>()) };
        let size = len.saturating_mul(size_of::<T>());
        let refused = || Error::OutOfMemory(size as u64);
        // Aligning to a huge page takes 2 MiB of padding. The padding is never touched, but
        // `ulimit -v` and `ulimit -d` count it all the same.
        let is_aligned = size >= HUGE_PAGE && !counts_untouched();
        let alignment = if is_aligned { HUGE_PAGE } else { CACHE_LINE };
        let padded = size.checked_add(alignment).ok_or_else(refused)?;
        let mut memory = if size < LEAST_MAPPED {
            Memory::Heap(bytemuck::try_zeroed_vec(padded).map_err(|()| refused())?)
        } else {
            let mut options = MmapOptions::new();
            if size < HUGE_PAGE {
                // Faulting all the small pages in at once costs less than a fault for each page.
                options.populate();
            }
            Memory::Mapped(options.len(padded).map_anon().map_err(|_| refused())?)
        };
        let bytes: &mut [u8] = match &mut memory {
            Memory::Heap(bytes) => bytes,
            Memory::Mapped(map) => map,
        };
        let skipped = bytes.as_ptr().addr().wrapping_neg() % alignment;
        let start = NonNull::from(&mut bytes[skipped..]).cast();
        #[cfg(target_os = "linux")]
        if let Memory::Mapped(map) = &memory
            && size >= HUGE_PAGE
        {
            // This is only advice, since small pages work too. It leaves out the tail of the
            // buffer, where a huge page would be partly unused.
            let _ = map.advise_range(memmap2::Advice::HugePage, skipped, size - size % HUGE_PAGE);
        }
        Ok(Self { start, len, _memory: memory, _items: PhantomData })
    }
}

#[expect(unsafe_code)]
impl<T> Deref for Buffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: `start` is aligned and has room for `len` items, in memory that stays in place
        // as long as `self` lives and is reached in no other way. Zeros are a valid `T`.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.len) }
    }
}

#[expect(unsafe_code)]
impl<T> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `&mut self` makes this the only reference.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }
}

#[expect(unsafe_code)]
// SAFETY: a buffer owns its items, as a `Box<[T]>` does.
unsafe impl<T: Send> Send for Buffer<T> {}

#[expect(unsafe_code)]
// SAFETY: a shared buffer gives out only shared references to its items.
unsafe impl<T: Sync> Sync for Buffer<T> {}

/// Asks the processor to bring an item into its cache.
#[inline(always)]
#[cfg_attr(target_arch = "x86_64", expect(unsafe_code))]
pub fn prefetch<T>(_item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing that a program sees.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(_item).cast());
    }
}

/// Asks the processor to bring all of `items` into its cache. An item must be no larger than a
/// cache line.
#[inline(always)]
pub fn prefetch_all<T>(items: &[T]) {
    items.iter().step_by(CACHE_LINE / size_of::<T>()).for_each(prefetch);
}
