//! Large zeroed arrays, on huge pages where the system has them.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use bytemuck::Zeroable;
use memmap2::MmapMut;

use crate::error::{Error, Result};

const HUGE_PAGE: usize = 2 << 20;

/// A slice that starts as zeros, is aligned to a page, and fails with an error where `Vec`
/// would abort.
pub(crate) struct Buffer<T> {
    start: NonNull<T>,
    len: usize,
    _map: MmapMut,
    _items: PhantomData<T>,
}

impl<T: Zeroable> Buffer<T> {
    pub(crate) fn zeroed(len: usize) -> Result<Self> {
        const { assert!(align_of::<T>() <= 4096 && !std::mem::needs_drop::<T>()) };
        let size = len.saturating_mul(size_of::<T>()).max(1);
        let refused = || Error::OutOfMemory(size as u64);
        let huge = size >= HUGE_PAGE;
        // Huge pages must be whole and aligned, which takes some slack at both ends.
        let mapped = size.checked_add(if huge { 2 * HUGE_PAGE } else { 0 }).ok_or_else(refused)?;
        let mut map = MmapMut::map_anon(mapped).map_err(|_| refused())?;
        let skip = if huge { map.as_ptr().addr().wrapping_neg() % HUGE_PAGE } else { 0 };
        #[cfg(target_os = "linux")]
        if huge {
            // Only advice: small pages work too.
            let _ = map.advise(memmap2::Advice::HugePage);
        }
        let start = NonNull::from(&mut map[skip..]).cast();
        Ok(Self { start, len, _map: map, _items: PhantomData })
    }
}

#[expect(unsafe_code)]
impl<T> Deref for Buffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: `start` is page-aligned and has room for `len` items in a mapping that lives as
        // long as `self` and is reached in no other way. Zeros are a valid `T`, by `Zeroable`.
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
pub(crate) fn prefetch<T>(_item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing that a program sees.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(_item).cast());
    }
}
