//! Reading values from solved tiles.

use stonepurse_engine::model::{BySide, Side};
use stonepurse_engine::runtime::buffer::prefetch_all;

use super::layout::{self, Layout, seen_by};
use crate::stones::kernel::nodes::tile_of;
use crate::stones::kernel::values::SolvedTiles;
use crate::stones::piles::Counts;

/// The tiles of a whole tier.
pub(super) struct Tiles<'a> {
    pub layout: Layout,
    pub rows: &'a [u32],
}

impl Tiles<'_> {
    #[inline(always)]
    fn rows_of(&self, tile: usize) -> &[u32] {
        &self.rows[tile * self.layout.len()..][..self.layout.len()]
    }

    #[inline(always)]
    fn value(&self, rows: &[u32], mover: Side, stones: Counts) -> i8 {
        let bit = |asker| self.layout.place(asker, seen_by(mover, stones)).is_set(rows);
        layout::value(mover, BySide { red: bit(Side::Red), green: bit(Side::Green) }).halves() as i8
    }
}

impl SolvedTiles for Tiles<'_> {
    type Cell = i8;

    #[inline(always)]
    fn cell(&self, tile: usize, stones: Counts) -> i8 {
        self.value(self.rows_of(tile), Side::BOTH[tile % 2], stones)
    }

    #[inline(always)]
    fn copy_run(&self, tile: usize, red: usize, out: &mut [i8], len: usize) {
        let rows = self.rows_of(tile);
        let cells = out[..len].iter_mut().enumerate();
        let state = |green| Counts { red, green };
        if tile == tile_of(tile / 2, Side::Red) {
            cells.for_each(|(green, cell)| *cell = self.value(rows, Side::Red, state(green)));
        } else {
            cells.for_each(|(green, cell)| *cell = self.value(rows, Side::Green, state(green)));
        }
    }

    #[inline(always)]
    fn prefetch(&self, tile: usize) {
        prefetch_all(self.rows_of(tile));
    }
}
