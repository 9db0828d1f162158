//! A *chunk* of a tile: a few consecutive vectors, which stay in registers while a list of lays is
//! walked.

use fearless_simd::prelude::*;
use stonepurse_engine::solve::vectors::{Cell, LANES};

/// The number of vectors in each chunk, if a tile needs several chunks.
const REPEATED: usize = 4;

/// Rounds `cells` up to a *span*: a number of cells that divides into whole chunks.
pub(super) fn span_covering(cells: usize) -> usize {
    match cells.div_ceil(LANES) {
        vectors @ (1..=3 | 5) => vectors * LANES,
        vectors => vectors.next_multiple_of(REPEATED) * LANES,
    }
}

/// Runs `$body` with the constant `$vectors` set to the number of vectors in each chunk of `$span`.
macro_rules! with_chunks {
    ($span:expr, $cell:ty, $vectors:ident => $body:expr) => {
        match $span / stonepurse_engine::solve::vectors::LANES {
            1 => with_chunks!(@ 1, $vectors, $body),
            2 => with_chunks!(@ 2, $vectors, $body),
            3 => with_chunks!(@ 3, $vectors, $body),
            5 => with_chunks!(@ 5, $vectors, $body),
            // Eight vectors of wide cells would not fit the registers.
            8 if const { size_of::<$cell>() == 1 } => with_chunks!(@ 8, $vectors, $body),
            _ => with_chunks!(@ 4, $vectors, $body),
        }
    };
    (@ $len:literal, $vectors:ident, $body:expr) => {{
        const $vectors: usize = $len;
        $body
    }};
}
pub(super) use with_chunks;

/// Returns `span`, for which [`with_chunks`] must have chosen `N`. Where `N` implies a single
/// chunk, the result is a constant that the compiler knows.
#[inline(always)]
pub(super) fn known<const N: usize>(span: usize) -> usize {
    debug_assert!(span == N * LANES || N == REPEATED && span.is_multiple_of(N * LANES));
    if N == REPEATED { span } else { N * LANES }
}

/// Whether a tile with chunks of `N` vectors is so large that it pays to note which cells change.
pub(super) const fn is_large<const N: usize>() -> bool {
    N.is_multiple_of(REPEATED)
}

/// Shortens `span` to the whole chunks that cover its first `cells` cells.
#[inline(always)]
pub(super) fn cut<const N: usize>(span: usize, cells: usize) -> usize {
    if N == REPEATED { span.min(cells.next_multiple_of(N * LANES)) } else { N * LANES }
}

/// The first cell of each chunk of `span`.
#[inline(always)]
pub(super) fn chunks<const N: usize>(span: usize) -> impl Iterator<Item = usize> {
    (0..known::<N>(span) / (N * LANES)).map(|chunk| chunk * N * LANES)
}

/// The cells of a chunk.
pub(super) type Cells<T, const N: usize> = [[T; LANES]; N];

/// Views a slice of exactly one chunk's length as a chunk.
#[inline(always)]
pub(super) fn cells_in<T, const N: usize>(cells: &[T]) -> &Cells<T, N> {
    cells.as_chunks().0.try_into().expect("that is a chunk")
}

/// The chunk of `cells` that begins at `at`.
#[inline(always)]
pub(super) fn cells_at<T, const N: usize>(cells: &[T], at: usize) -> &Cells<T, N> {
    cells_in(&cells[at..at + N * LANES])
}

#[inline(always)]
pub(super) fn cells_at_mut<T, const N: usize>(cells: &mut [T], at: usize) -> &mut Cells<T, N> {
    cells[at..at + N * LANES].as_chunks_mut().0.try_into().expect("that is a chunk")
}

#[derive(Clone, Copy)]
pub(super) struct Chunk<S: Simd, T: Cell, const N: usize>(pub [T::Vector<S>; N]);

impl<S: Simd, T: Cell, const N: usize> Chunk<S, T, N> {
    #[inline(always)]
    pub(super) fn splat(simd: S, value: T) -> Self {
        Self([SimdBase::splat(simd, value); N])
    }

    #[inline(always)]
    pub(super) fn load(simd: S, cells: &Cells<T, N>) -> Self {
        let mut chunk = Self::splat(simd, T::LIMIT);
        for (vector, cells) in chunk.0.iter_mut().zip(cells) {
            *vector = T::load(simd, cells);
        }
        chunk
    }

    #[inline(always)]
    pub(super) fn store(self, cells: &mut Cells<T, N>) {
        for (vector, cells) in self.0.iter().zip(cells) {
            vector.store_slice(cells);
        }
    }

    #[inline(always)]
    pub(super) fn min(mut self, other: Self) -> Self {
        for (vector, other) in self.0.iter_mut().zip(other.0) {
            *vector = vector.min(other);
        }
        self
    }

    #[inline(always)]
    pub(super) fn max(mut self, other: Self) -> Self {
        for (vector, other) in self.0.iter_mut().zip(other.0) {
            *vector = vector.max(other);
        }
        self
    }
}
