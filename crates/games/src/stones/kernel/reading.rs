//! Lists of lays, as where each reads a tile and its mask.
//!
//! A list knows how far it reads, so that one check of the bounds covers all of its lays.

use stonepurse_engine::solve::jagged::Jagged;
use stonepurse_engine::solve::vectors::LANES;

use super::chunk::{Cells, cells_in};

/// Where a lay begins to read some cells, and where its mask begins among those of a reserve.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Reading {
    pub cell: u32,
    pub mask: u32,
}

impl Reading {
    /// The same reading of the tile that begins at `first`.
    #[inline]
    pub(super) fn of_tile(self, first: usize) -> Self {
        Self { cell: self.cell + first as u32, ..self }
    }
}

/// The lays of full hands, and those of short ones.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct ByHand {
    pub full: Vec<Reading>,
    pub short: Vec<Reading>,
}

impl ByHand {
    /// Adds the same readings of the tile that begins at `first`.
    #[inline]
    pub(super) fn add(&mut self, readings: &Self, first: usize) {
        self.full.extend(readings.full.iter().map(|reading| reading.of_tile(first)));
        self.short.extend(readings.short.iter().map(|reading| reading.of_tile(first)));
    }

    /// Makes these the next of some lists.
    pub(super) fn move_to(&mut self, lists: &mut Jagged<Reading>) {
        lists.push(&mut self.full);
        lists.push(&mut self.short);
    }
}

pub(super) struct ReadingLists {
    lists: Jagged<Reading>,
    /// No reading begins later.
    last: Reading,
}

/// One list, with what it reads.
#[derive(Clone, Copy)]
pub(super) struct Lays<'a, T> {
    readings: &'a [Reading],
    last: Reading,
    cells: &'a [T],
    masks: &'a [T],
}

impl ReadingLists {
    /// Of lists that [`ByHand::move_to`] has made.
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
