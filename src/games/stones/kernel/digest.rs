//! What later tiers read of a tier: the positions in which a pile has just been emptied, about a
//! tenth of all. Each half of a tier has, with Red to move:
//!
//! ```text
//! | spare | exits: a packed tile for each of the first slots | spare | emptied: a cell for each row |
//! ```
//!
//! An *exit* has an emptied pile outside the tile. A *row* is any slot with the tile's own pile
//! emptied, and a number of stones that followed into it. Cells are values, with the lead included.

use super::graph::Graph;
use super::tile::{STEP, packed_cell};
use crate::games::stones::piles::Counts;
use crate::games::stones::space::StoneSpace;
use crate::solve::vectors::Cell;
use crate::store::{MemoryStore, Slice};

/// The rows that are gathered at a time, so that their part of the window stays in the cache.
const GATHERED_ROWS: usize = 256;

pub(super) struct DigestLayout {
    pub exits: usize,
    tile_len: usize,
    /// The rows of a slot, and of all.
    emptied_states: usize,
    rows: usize,
    /// The most stones that a turn can capture.
    most_captured: usize,
    /// The cells to spare at both ends of a window.
    margin: usize,
}

impl DigestLayout {
    pub(super) fn new(space: &StoneSpace, graph: &Graph) -> Self {
        let emptied_states = graph.shape.emptied_states();
        Self {
            exits: graph.exits,
            tile_len: graph.shape.packed_len(),
            emptied_states,
            rows: graph.nodes.len() * emptied_states,
            most_captured: space.cap.min(space.game.rules.most_captured() as usize),
            margin: graph.shape.norm + STEP,
        }
    }

    pub(super) fn half_len(&self) -> usize {
        self.first_emptied() + self.rows
    }

    /// The half of a solved tier with these living stones.
    #[inline]
    pub(super) fn half<'a, T: Cell>(
        &self,
        space: &StoneSpace,
        store: &'a MemoryStore,
        living: Counts,
    ) -> &'a [T] {
        let digest = T::in_cells(store.slice(space.tier(living), Slice::Digest));
        &digest[usize::from(living.red < living.green) * self.half_len()..][..self.half_len()]
    }

    /// Where the cell of an exit lies, with these stones in the tile's pile.
    #[inline(always)]
    pub(super) fn exit(&self, slot: usize, stones: Counts) -> usize {
        STEP + slot * self.tile_len + packed_cell(stones)
    }

    #[inline(always)]
    pub(super) fn row(&self, slot: usize, followed: usize) -> usize {
        debug_assert!(followed < self.emptied_states);
        slot * self.emptied_states + followed
    }

    /// Where the cell of row 0 lies.
    #[inline(always)]
    pub(super) fn first_emptied(&self) -> usize {
        self.exit(self.exits, Counts::default()) + STEP
    }

    /// Where a position's cell lies, if a digest has it.
    #[inline]
    pub(super) fn find(&self, slot: usize, stones: Counts) -> Option<usize> {
        if slot < self.exits {
            return Some(self.exit(slot, stones));
        }
        let is_emptied = stones.red == 0 && stones.green < self.emptied_states;
        is_emptied.then(|| self.first_emptied() + self.row(slot, stones.green))
    }

    pub(super) fn window_len(&self) -> usize {
        self.rows * (self.most_captured + 1) + 2 * self.margin
    }

    /// Where a window has a row's cell after the loss of so many stones.
    #[inline(always)]
    pub(super) fn in_window(&self, row: usize, lost: usize) -> usize {
        self.margin + row * (self.most_captured + 1) + self.most_captured - lost
    }
}

/// What lies below a tier, for one side as the victim of a capture.
pub(super) struct Lower<'a, T> {
    /// The digest's half after the loss of 1, 2, … stones.
    halves: Vec<&'a [T]>,
    /// Their emptied cells, transposed: by row, and then from the largest loss down. So a tile's
    /// row of captures is one run of cells. Cells for losses that cannot happen hold anything.
    pub window: &'a [T],
}

impl<'a, T: Cell> Lower<'a, T> {
    /// For a victim who has Red's entry of `living`.
    pub(super) fn gather(
        space: &StoneSpace,
        layout: &DigestLayout,
        store: &'a MemoryStore,
        living: Counts,
        window: &'a mut [T],
    ) -> Self {
        let half = |lost| layout.half(space, store, Counts { red: living.red - lost, ..living });
        let halves: Vec<&[T]> = (1..=layout.most_captured.min(living.red)).map(half).collect();
        let width = layout.most_captured + 1;
        let rows = &mut window[layout.margin..][..layout.rows * width];
        for (block, rows) in rows.chunks_mut(GATHERED_ROWS * width).enumerate() {
            let first = layout.first_emptied() + block * GATHERED_ROWS;
            for (column, half) in (0..layout.most_captured).rev().zip(&halves) {
                for (row, &cell) in rows.chunks_exact_mut(width).zip(&half[first..]) {
                    row[column] = cell;
                }
            }
        }
        Self { halves, window }
    }

    #[inline(always)]
    pub(super) fn after_losing(&self, stones: usize) -> &'a [T] {
        self.halves[stones - 1]
    }
}
