//! Where adding the same counts to every right half of a matrix row takes each column.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::games::ranking::halves::{Half, Halves, Unranking};
use crate::runtime::threads;

/// A rank does not depend on a half's last count, so one shift serves every sum.
pub(crate) enum Shift {
    /// Every column moves by this much, so a row is read as it lies.
    By(usize),
    Table(Rising),
}

/// Columns in rising order, as adding the same counts keeps them.
pub(crate) struct Rising(Vec<u32>);

impl Rising {
    fn new(columns: Vec<u32>) -> Self {
        assert!(columns.is_sorted());
        Self(columns)
    }

    #[inline(always)]
    #[expect(unsafe_code)]
    fn gather<T: Copy>(&self, row: &[T], columns: Range<usize>, out: &mut [T]) {
        let columns = &self.0[columns];
        assert!(columns.last().is_none_or(|&last| (last as usize) < row.len()));
        for (cell, &column) in out.iter_mut().zip(columns) {
            // SAFETY: `new` has checked that the columns rise, and the last one is inside `row`.
            *cell = unsafe { *row.get_unchecked(column as usize) };
        }
    }
}

impl Shift {
    #[inline(always)]
    pub(crate) fn of(&self, column: usize) -> usize {
        match self {
            Self::By(by) => column + by,
            Self::Table(table) => table.0[column] as usize,
        }
    }

    /// The cells of `row` that `columns` move to, and then at least as many of any value as
    /// `spare` has beyond them. `row` must have those too.
    #[inline(always)]
    pub(crate) fn gather<'a, T: Copy>(
        &self,
        row: &'a [T],
        columns: Range<usize>,
        spare: &'a mut [T],
    ) -> &'a [T] {
        match self {
            Self::By(by) => &row[columns.start + by..][..spare.len()],
            Self::Table(table) => {
                table.gather(row, columns, spare);
                spare
            }
        }
    }
}

/// Gives each distinct shift a number, and then builds them all.
#[derive(Default)]
pub(crate) struct Shifts(FxHashMap<Half, usize>);

impl Shifts {
    /// The number of the shift that adds `added` to a half of `width` counts.
    pub(crate) fn number(&mut self, mut added: Half, width: usize) -> usize {
        added[width.saturating_sub(1)] = 0;
        let next = self.0.len();
        *self.0.entry(added).or_insert(next)
    }

    pub(crate) fn build(self, halves: &Halves, rights: &Unranking) -> Vec<Shift> {
        let mut all: Vec<_> = self.0.into_iter().collect();
        all.sort_by_key(|&(_, number)| number);
        let shift = |&(added, _): &(Half, usize)| {
            let sum =
                halves.limit.saturating_sub(added.iter().map(|&count| usize::from(count)).sum());
            let moved = |column| {
                let half = rights.get(sum, column);
                halves.rank((0..rights.width).map(|at| half[at] + added[at])).rank as u32
            };
            let table: Vec<u32> = (0..halves.count(rights.width, sum)).map(moved).collect();
            if table.array_windows().all(|[a, b]| a + 1 == *b) {
                Shift::By(table.first().map_or(0, |&first| first as usize))
            } else {
                Shift::Table(Rising::new(table))
            }
        };
        threads::map(&all, shift)
    }
}
