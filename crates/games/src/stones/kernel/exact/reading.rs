//! Lists of lays. Each lay is stored as two offsets: where it reads a tile, and where its mask is.
//!
//! A list knows how far it reads, so that one check of the bounds covers all of its lays.

use stonepurse_engine::solve::jagged::Jagged;
use stonepurse_engine::solve::vectors::LANES;

use super::chunk::{Cells, cells_in};

/// The first cell that a lay reads, and the first cell of its mask. `mask` counts from the start of
/// the masks for the mover's stones, as [`masks_for`](super::completions::Readings::masks_for)
/// returns them.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Reading {
    pub cell: u32,
    pub mask: u32,
}

impl Reading {
    /// This reading, moved to the tile that begins at cell `first`.
    #[inline]
    pub(super) fn of_tile(self, first: usize) -> Self {
        Self { cell: self.cell + first as u32, ..self }
    }
}

/// Some lays, split into the lays of full hands and the lays of short hands.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct ByHand {
    pub full: Vec<Reading>,
    pub short: Vec<Reading>,
}

impl ByHand {
    /// Adds `readings`, moved to the tile that begins at cell `first`.
    #[inline]
    pub(super) fn add(&mut self, readings: &Self, first: usize) {
        self.full.extend(readings.full.iter().map(|reading| reading.of_tile(first)));
        self.short.extend(readings.short.iter().map(|reading| reading.of_tile(first)));
    }

    /// Moves the readings to the end of `lists`, as two lists: the full hands, and then the short
    /// hands.
    pub(super) fn move_to(&mut self, lists: &mut Jagged<Reading>) {
        lists.push(&mut self.full);
        lists.push(&mut self.short);
    }
}

pub(super) struct ReadingLists {
    lists: Jagged<Reading>,
    /// The largest `cell` and the largest `mask` of any reading in the lists.
    last: Reading,
}

/// One list of lays, with the cells and the masks that they read.
#[derive(Clone, Copy)]
pub(super) struct Lays<'a, T> {
    readings: &'a [Reading],
    last: Reading,
    cells: &'a [T],
    masks: &'a [T],
}

impl ReadingLists {
    /// `lists` must have been filled by [`ByHand::move_to`].
    pub(super) fn new(lists: Jagged<Reading>) -> Self {
        let last = lists.items().iter().fold(Reading::default(), |last, reading| Reading {
            cell: last.cell.max(reading.cell),
            mask: last.mask.max(reading.mask),
        });
        Self { lists: lists.shrunk(), last }
    }

    #[inline(always)]
    pub(super) fn lays<'a, T>(
        &'a self,
        list: usize,
        can_be_short: bool,
        cells: &'a [T],
        masks: &'a [T],
    ) -> Lays<'a, T> {
        let readings = self.lists.joined(2 * list..2 * list + 1 + usize::from(can_be_short));
        Lays { readings, last: self.last, cells, masks }
    }
}

impl<'a, T> Lays<'a, T> {
    /// For each lay, a chunk of the cells that it reads and of its mask, from `at` on.
    #[inline(always)]
    #[expect(unsafe_code)]
    pub(super) fn chunks<const N: usize>(
        self,
        at: usize,
    ) -> impl Iterator<Item = [&'a Cells<T, N>; 2]> {
        let cells = &self.cells[at..][..self.last.cell as usize + N * LANES];
        let masks = &self.masks[at..][..self.last.mask as usize + N * LANES];
        let run = |first: u32| first as usize..first as usize + N * LANES;
        self.readings.iter().map(move |&Reading { cell, mask }| {
            // SAFETY: no reading begins after `last`, and both slices have a chunk from there on.
            unsafe { [cells.get_unchecked(run(cell)), masks.get_unchecked(run(mask))] }
                .map(cells_in)
        })
    }
}
