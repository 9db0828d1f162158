//! Shifts of columns. A move adds the same counts to the right half of every layout in a matrix
//! row, which takes each column to another column. A *shift* is that mapping.

use std::ops::Range;

use rustc_hash::FxHashMap;
use stonepurse_engine::runtime::threads;
use stonepurse_engine::solve::vectors::HALF;

use crate::ranking::halves::{Half, Halves, Unranking};

/// The first column of a gather must be a multiple of this number.
pub(crate) const ALIGNMENT: usize = 64;

/// The column that each column moves to. A rank does not depend on a half's last count, so one
/// shift serves every sum.
pub(crate) enum Shift {
    /// Every column moves by this much, so a row is read as it lies.
    By(usize),
    Table(Table),
}

/// A shift that is listed column by column. Neighbouring halves that differ only in their first two
/// counts stay neighbours, so columns move in *runs* of consecutive columns.
pub(crate) struct Table {
    columns: Vec<u32>,
    /// No run is longer than half a vector.
    runs: Vec<Run>,
    /// For each column that is a multiple of `ALIGNMENT`, the index of the run that begins there.
    aligned: Vec<u32>,
}

/// A run's first column, and the column that it moves to.
#[derive(Clone, Copy)]
struct Run {
    from: u32,
    to: u32,
}

impl Table {
    fn new(columns: Vec<u32>) -> Self {
        assert!(columns.is_sorted());
        let mut runs = Vec::new();
        let mut aligned = Vec::new();
        let mut from = 0;
        for block in columns.chunks(ALIGNMENT) {
            aligned.push(runs.len() as u32);
            for run in block.chunk_by(|a, b| a + 1 == *b).flat_map(|run| run.chunks(HALF)) {
                runs.push(Run { from, to: run[0] });
                from += run.len() as u32;
            }
        }
        runs.shrink_to_fit();
        Self { columns, runs, aligned }
    }

    /// Copies the cells of `row` that `columns` move to into `out`. Each run is copied as half a
    /// vector, however short the run is, and the next run overwrites the surplus cells.
    #[inline(always)]
    #[expect(unsafe_code)]
    fn gather<T: Copy>(&self, row: &[T], columns: Range<usize>, out: &mut [T]) {
        let Range { start, end } = columns;
        assert!(start < end && start.is_multiple_of(ALIGNMENT));
        assert!(
            end - start + HALF <= out.len() && self.columns[end - 1] as usize + HALF <= row.len()
        );
        for &Run { from, to } in &self.runs[self.aligned[start / ALIGNMENT] as usize..] {
            if from as usize >= end {
                break;
            }
            let at = from as usize - start;
            // SAFETY: the run begins at one of `columns`, and `new` has checked that columns move
            // to rising places. So in both slices the run begins no later than the last of
            // `columns` does, and the assertion above has checked that half a vector fits from
            // there.
            unsafe {
                let cells = row.get_unchecked(to as usize..to as usize + HALF);
                out.get_unchecked_mut(at..at + HALF).copy_from_slice(cells);
            }
        }
    }
}

impl Shift {
    #[inline(always)]
    pub(crate) fn of(&self, column: usize) -> usize {
        match self {
            Self::By(by) => column + by,
            Self::Table(table) => table.columns[column] as usize,
        }
    }

    /// The cells of `row` that `columns` move to, padded with arbitrary cells to a length of
    /// `spare.len() - HALF`.
    ///
    /// `row` must have room for reading ahead: that whole length from where the first column moves
    /// to, and half a vector from where the last column moves to.
    #[inline(always)]
    pub(crate) fn gather<'a, T: Copy>(
        &self,
        row: &'a [T],
        columns: Range<usize>,
        spare: &'a mut [T],
    ) -> &'a [T] {
        let len = spare.len() - HALF;
        match self {
            Self::By(by) => &row[columns.start + by..][..len],
            Self::Table(table) => {
                table.gather(row, columns, spare);
                &spare[..len]
            }
        }
    }
}

/// Gives each distinct shift a number, and then builds all the shifts at once.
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
                Shift::Table(Table::new(table))
            }
        };
        threads::map(&all, shift)
    }
}
