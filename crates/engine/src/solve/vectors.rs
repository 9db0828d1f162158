//! The integers that kernels compute with, alone and as vectors.

use fearless_simd::prelude::*;
use fearless_simd::{i8x16, i8x32, i16x16, i16x32};

use crate::runtime::buffer::Buffer;
use crate::store::Cells;

/// The cells that a kernel handles at once, whatever the width of the processor's registers.
pub const LANES: usize = 32;
/// The number of cells in a [`Cell::HalfVector`].
pub const HALF: usize = LANES / 2;

/// Runs `$body` compiled for a [`Level`](fearless_simd::Level) that a kernel has chosen. Every
/// function that `$body` calls with vectors must be `#[inline(always)]`.
#[macro_export]
macro_rules! with_simd {
    ($level:expr, $simd:ident => $body:expr) => {{
        #[cfg(target_arch = "x86_64")]
        use fearless_simd::{Level, Simd};
        match $level {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512($simd) => $simd.vectorize(#[inline(always)] || $body),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2($simd) => $simd.vectorize(#[inline(always)] || $body),
            #[cfg(target_arch = "x86_64")]
            level => {
                let $simd = level.as_sse2().expect("every x86-64 processor has SSE2");
                $body
            }
            #[cfg(not(target_arch = "x86_64"))]
            level => fearless_simd::dispatch!(level, $simd => $body),
        }
    }};
}
pub use with_simd;

/// Runs `$body` compiled for AVX2 and its instructions on bits if the
/// [`Level`](fearless_simd::Level) has them, and otherwise for any processor. This is for code that
/// names no vectors, such as a game's rules. `$body` must pass the constant `$tuned` on to what it
/// calls, so that each of the two copies has callees of its own, which the compiler then inlines.
macro_rules! tuned {
    ($level:expr, $tuned:ident => $body:expr) => {{
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = $level.as_avx2() {
            const $tuned: bool = true;
            fearless_simd::Simd::vectorize(
                simd,
                #[inline(always)]
                || $body,
            )
        } else {
            const $tuned: bool = false;
            $body
        }
        #[cfg(not(target_arch = "x86_64"))]
        {
            const $tuned: bool = false;
            let _ = $level;
            $body
        }
    }};
}
pub(crate) use tuned;

/// The integer type of a kernel's cells: `i8` where the values fit, and otherwise `i16`.
pub trait Cell:
    fearless_simd::SimdIntElement
    + bytemuck::Pod
    + Into<i16>
    + std::ops::Neg<Output = Self>
    + Send
    + Sync
{
    /// A number above every value. `LIMIT` and `-LIMIT` stand for "no such move".
    const LIMIT: Self;

    /// A vector of [`LANES`] cells.
    type Vector<S: Simd>: SimdInt<S, Element = Self>;
    /// A vector of [`HALF`] cells.
    type HalfVector<S: Simd>: SimdInt<S, Element = Self>;

    /// Converts a number that the caller knows to fit.
    fn of(number: i32) -> Self;

    /// Wraps a buffer as [`Cells`] of this width, without copying.
    fn into_cells(buffer: Buffer<Self>) -> Cells;

    /// Borrows `cells` as a slice of this type. Panics if they have the other width.
    fn in_cells(cells: &Cells) -> &[Self];

    /// Whether this type holds values up to `largest`.
    fn holds(largest: usize) -> bool {
        largest < Into::<i16>::into(Self::LIMIT) as usize
    }

    /// The cell as an `i32`.
    #[inline(always)]
    fn widened(self) -> i32 {
        Into::<i16>::into(self).into()
    }

    /// A vector with `number` in every lane.
    #[inline(always)]
    fn splat<S: Simd>(simd: S, number: i32) -> Self::Vector<S> {
        SimdBase::splat(simd, Self::of(number))
    }

    /// Loads the first [`LANES`] cells.
    #[inline(always)]
    fn load<S: Simd>(simd: S, cells: &[Self]) -> Self::Vector<S> {
        SimdBase::from_slice(simd, &cells[..LANES])
    }

    /// Loads the first [`HALF`] cells.
    #[inline(always)]
    fn load_half<S: Simd>(simd: S, cells: &[Self]) -> Self::HalfVector<S> {
        SimdBase::from_slice(simd, &cells[..HALF])
    }
}

macro_rules! cell {
    ($integer:ty, $vector:ident, $half:ident, $width:ident) => {
        impl Cell for $integer {
            const LIMIT: Self = <$integer>::MAX;
            type Vector<S: Simd> = $vector<S>;
            type HalfVector<S: Simd> = $half<S>;

            #[inline(always)]
            fn of(number: i32) -> Self {
                debug_assert!(Self::try_from(number).is_ok(), "{number} does not fit a cell");
                number as Self
            }

            fn into_cells(buffer: Buffer<Self>) -> Cells {
                Cells::$width(buffer)
            }

            #[inline]
            fn in_cells(cells: &Cells) -> &[Self] {
                let Cells::$width(cells) = cells else { panic!("a solver keeps to one width") };
                cells
            }
        }
    };
}
cell!(i8, i8x32, i8x16, Narrow);
cell!(i16, i16x32, i16x16, Wide);

/// Whether the processor has an instruction that shuffles bytes and gives 0 for an index of 0x80.
#[inline(always)]
pub fn has_shuffle<S: Simd>(_simd: S) -> bool {
    #[cfg(target_arch = "x86_64")]
    return _simd.level().as_avx2().is_some();
    #[cfg(not(target_arch = "x86_64"))]
    cfg!(target_arch = "aarch64")
}

/// The bytes of a cell that holds values up to `largest`.
pub fn cell_size(largest: usize) -> f64 {
    if i8::holds(largest) { 1.0 } else { 2.0 }
}

/// Cuts a slice into consecutive parts of the lengths `lens`, so that threads can take one each.
pub fn cut<T>(mut slice: &mut [T], lens: impl IntoIterator<Item = usize>) -> Vec<&mut [T]> {
    let part =
        |len| slice.split_off_mut(..len).expect("the parts add up to no more than the slice");
    lens.into_iter().map(part).collect()
}
