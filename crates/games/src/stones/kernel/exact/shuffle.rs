//! Copies cells into their places in a tile, whose other cells stay as they are.
//!
//! The processor shuffles bytes only within a *block* of 16. So each block of the source is
//! shuffled into each vector of the tile, with zeros in the cells that the block does not supply,
//! and the results are combined by a bitwise or:
//!
//! ```text
//! the tile's vector = what stays | shuffle(block 0) | shuffle(block 1) | …
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32};
use stonepurse_engine::solve::vectors::{Cell, HALF, LANES, has_shuffle};

use super::chunk::{chunks, known};

/// A source with more blocks than this would need too many shuffles, so it is not shuffled.
const MOST_BLOCKS: usize = 20;
/// The index with which a shuffle gives 0.
const NOTHING: u8 = 0x80;

/// A cell of the source, and its place in the tile.
#[derive(Clone, Copy)]
pub(super) struct Moved {
    pub from: u16,
    pub to: u16,
}

pub(super) struct Shuffle {
    pub moved: Vec<Moved>,
    /// For each vector of a span, a mask with all bits set in the cells that stay as they are. The
    /// list is empty if the source has more than `MOST_BLOCKS` blocks.
    stays: Vec<Vector>,
    /// The indices of each shuffle, ordered by the source's block and then by the tile's vector.
    indices: Vec<Vector>,
    /// The cells whose places lie beyond the span. They are copied one by one.
    beyond: Vec<Moved>,
}

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Vector([u8; LANES]);

impl Shuffle {
    pub(super) fn new(moved: Vec<Moved>, span: usize) -> Self {
        let blocks = moved.iter().map(|cell| usize::from(cell.from) / HALF + 1).max().unwrap_or(0);
        let mut shuffle =
            Self { moved, stays: Vec::new(), indices: Vec::new(), beyond: Vec::new() };
        if blocks > MOST_BLOCKS {
            return shuffle;
        }
        let vectors = span / LANES;
        shuffle.stays = vec![Vector([u8::MAX; LANES]); vectors];
        shuffle.indices = vec![Vector([NOTHING; LANES]); blocks * vectors];
        for &cell in &shuffle.moved {
            let from = usize::from(cell.from);
            let to = usize::from(cell.to);
            if to < span {
                shuffle.stays[to / LANES].0[to % LANES] = 0;
                shuffle.indices[from / HALF * vectors + to / LANES].0[to % LANES] =
                    (from % HALF) as u8;
            } else {
                shuffle.beyond.push(cell);
            }
        }
        shuffle
    }

    /// Copies the cells, by shuffles if possible and otherwise one by one. `source` must be padded
    /// to whole blocks.
    #[inline(always)]
    pub(super) fn apply<S: Simd, T: Cell, const N: usize>(
        &self,
        simd: S,
        source: &[T],
        tile: &mut [T],
    ) {
        if !self.try_apply::<S, T, N>(simd, source, tile) {
            copy(&self.moved, source, tile);
        }
    }

    /// Copies the cells by shuffles. It copies nothing and returns `false` if the source has too
    /// many blocks, if cells are wider than a byte, or if the processor has no shuffle instruction.
    #[inline(always)]
    pub(super) fn try_apply<S: Simd, T: Cell, const N: usize>(
        &self,
        simd: S,
        source: &[T],
        tile: &mut [T],
    ) -> bool {
        let can_shuffle = size_of::<T>() == 1 && has_shuffle(simd) && !self.stays.is_empty();
        if can_shuffle {
            self.shuffle::<S, N>(
                simd,
                bytemuck::cast_slice(source),
                bytemuck::cast_slice_mut(tile),
            );
            copy(&self.beyond, source, tile);
        }
        can_shuffle
    }

    #[inline(always)]
    fn shuffle<S: Simd, const N: usize>(&self, simd: S, source: &[u8], tile: &mut [u8]) {
        let span = known::<N>(self.stays.len() * LANES);
        let load = |vector: &Vector| u8x32::from_slice(simd, &vector.0);
        for at in chunks::<N>(span) {
            let tile = tile[at..][..N * LANES].as_chunks_mut::<LANES>().0;
            let stays = &self.stays[at / LANES..][..N];
            let mut new = [u8x32::splat(simd, 0); N];
            for vector in 0..N {
                new[vector] = u8x32::from_slice(simd, &tile[vector]) & load(&stays[vector]);
            }
            for (block, indices) in
                source.chunks_exact(HALF).zip(self.indices.chunks_exact(span / LANES))
            {
                let block = u8x32::block_splat(u8x16::from_slice(simd, block));
                for (new, indices) in new.iter_mut().zip(&indices[at / LANES..][..N]) {
                    *new |= block.swizzle_dyn_within_blocks(load(indices));
                }
            }
            for (new, cells) in new.iter().zip(tile) {
                new.store_slice(cells);
            }
        }
    }
}

#[inline(always)]
pub(super) fn copy<T: Copy>(moved: &[Moved], source: &[T], tile: &mut [T]) {
    for &Moved { from, to } in moved {
        tile[usize::from(to)] = source[usize::from(from)];
    }
}
