//! A tile: the values for every state of the largest pile, with the other piles held still.
//!
//! Red is to move. A tile is laid out for the opponent, who reads it: Green's stones run along a
//! row, so a lay of 2 stones into this pile reads the whole tile at an offset of 2 cells. The
//! values are worked out on a *sheet*, where Red's stones run along a row, and are then transposed
//! into the tile. Rows follow each other without gaps.
//!
//! ```text
//!    the tile    Green's stones →          the sheet   Red's stones →          a norm of 4
//!    Red's   0   v v v v c                 Green's 0   v v v v .
//!    stones  1   v v v c                   stones  1   v v v .
//!            2   v v c                             2   v v .
//!            3   v c                               3   v .
//! ```
//!
//! A `v` is the value of a position, and a `c` is the value after Green has filled and taken the
//! pile. With immediate captures, a row has one more `c` for each stone that can follow into the
//! emptied pile.

use stonepurse_engine::model::BySide;
use stonepurse_engine::runtime::buffer::prefetch_all;
use stonepurse_engine::solve::vectors::{Cell, HALF, LANES};

use super::chunk::span_covering;
use super::shuffle::{Moved, Shuffle};
use crate::stones::kernel::split::Split;
use crate::stones::kernel::values::SolvedTiles;
use crate::stones::piles::Counts;

/// The dimensions of a variant's tiles and sheets.
#[derive(derive_more::Deref)]
pub(super) struct Shape {
    #[deref]
    split: Split,
    /// The number of cells in a tile.
    pub len: usize,
    /// The number of cells in a sheet up to its last position, rounded up to whole chunks.
    pub span: usize,
    /// The distance in cells from the start of one tile to the start of the next.
    pub stride: usize,
}

impl Shape {
    pub(super) fn new(split: Split) -> Self {
        let norm = split.norm;
        let mut shape = Self { split, len: 0, span: 0, stride: 0 };
        shape.len = shape.row_start(norm);
        shape.span = span_covering(shape.row_start(norm - 1) + 1);
        // A transposition writes half a vector into the last row.
        let written = shape.row_start(norm - 1) + HALF;
        shape.stride = shape.span.max(shape.len).max(written).next_multiple_of(LANES);
        shape
    }

    /// The number of cells in row 0. Each later row has one cell fewer.
    #[inline(always)]
    fn width(&self) -> usize {
        self.norm + self.leftover + 1
    }

    #[inline(always)]
    fn row_start(&self, row: usize) -> usize {
        row * (2 * self.width() + 1 - row) / 2
    }

    /// The cell of a tile with these stones in the pile.
    #[inline(always)]
    pub(super) fn in_tile(&self, stones: Counts) -> usize {
        self.row_start(stones.red) + stones.green
    }

    /// The cell of a sheet with these stones in the pile.
    #[inline(always)]
    pub(super) fn in_sheet(&self, stones: Counts) -> usize {
        self.in_tile(stones.swapped())
    }

    /// The number of cells in the rows where Green has at most `green` stones. It applies to a
    /// sheet, and to the opponent's tiles, which that sheet reads.
    #[inline(always)]
    pub(super) fn cells_up_to(&self, green: usize) -> usize {
        self.row_start(self.norm.min(green + 1))
    }

    /// Each side's stones in each cell of a sheet, or `LIMIT` where there is no position.
    pub(super) fn counts<T: Cell>(&self) -> BySide<Vec<T>> {
        BySide::from_fn(|side| {
            let mut counts = vec![T::LIMIT; self.span];
            for stones in self.states() {
                counts[self.in_sheet(stones)] = T::of(stones[side] as i32);
            }
            counts
        })
    }

    /// The number of *losses*: the states that the pile is left in when Green captures some of
    /// Red's stones from it. Losses are ordered by the stones lost, from 1, and then by the stones
    /// that followed into the emptied pile.
    pub(super) fn losses(&self) -> usize {
        (self.norm - 1) * self.emptied_states()
    }

    /// The shuffle that copies the values of a node's [losses](Self::losses) into the `c` cells of
    /// its tile.
    pub(super) fn placing_of_losses(&self) -> Shuffle {
        let moved = |(stones, followed): (Counts, usize)| Moved {
            from: ((stones.red - 1) * self.emptied_states() + followed) as u16,
            to: self.in_tile(stones) as u16,
        };
        Shuffle::new(
            (1..self.norm).flat_map(|red| self.captures(red)).map(moved).collect(),
            self.span,
        )
    }
}

/// The tiles of a whole tier.
pub(super) struct Tiles<'a, T> {
    pub shape: &'a Shape,
    pub cells: &'a [T],
}

impl<T: Cell> SolvedTiles for Tiles<'_, T> {
    type Cell = T;

    #[inline(always)]
    fn cell(&self, tile: usize, stones: Counts) -> T {
        self.cells[tile * self.shape.stride + self.shape.in_tile(stones)]
    }

    /// Copying half a vector is quicker than copying fewer cells.
    #[inline(always)]
    fn copy_run(&self, tile: usize, red: usize, out: &mut [T], len: usize) {
        let run = &self.cells[tile * self.shape.stride + self.shape.row_start(red)..];
        match (run.first_chunk::<HALF>(), out.first_chunk_mut()) {
            (Some(run), Some(out)) if len <= HALF => *out = *run,
            _ => out[..len].copy_from_slice(&run[..len]),
        }
    }

    #[inline(always)]
    fn prefetch(&self, tile: usize) {
        prefetch_all(&self.cells[tile * self.shape.stride..][..self.shape.len]);
    }
}
