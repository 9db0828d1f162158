//! What lies below a tier, for one side as the victim of a capture.

use super::digest::{self, DigestLayout};
use super::graph::Graph;
use super::tile::STEP;
use crate::error::Result;
use crate::games::stones::piles::Counts;
use crate::games::stones::space::StoneSpace;
use crate::runtime::crew::Crew;
use crate::solve::vectors::Cell;
use crate::store::Loan;

/// The rows that are gathered at a time, so that their part of the window stays in the cache.
const GATHERED_ROWS: usize = 256;
/// The rows that a thread takes at a time.
const PART_ROWS: usize = 16 * GATHERED_ROWS;

/// A *window* has the rows of the digests below, transposed: by row, and then from the largest loss
/// down. So a tile's row of captures is one run of cells. Those of losses that cannot happen hold anything.
#[derive(Clone, Copy)]
pub(super) struct WindowLayout {
    rows: usize,
    most_captured: usize,
    /// The cells to spare at both ends.
    margin: usize,
}

impl WindowLayout {
    pub(super) fn new(graph: &Graph, digests: &DigestLayout) -> Self {
        Self {
            rows: digests.rows,
            most_captured: graph.bands.most_captured(),
            margin: graph.shape.norm + STEP,
        }
    }

    #[inline(always)]
    fn width(self) -> usize {
        self.most_captured + 1
    }

    pub(super) fn len(self) -> usize {
        self.rows * self.width() + 2 * self.margin
    }

    /// Where a row's cell after the loss of so many stones lies.
    #[inline(always)]
    pub(super) fn at(self, row: usize, lost: usize) -> usize {
        self.margin + row * self.width() + self.most_captured - lost
    }
}

pub(super) struct Lower<'a, T> {
    /// By band, the digest's half after the loss of 1, 2, … stones.
    bands: Vec<Vec<&'a [T]>>,
    pub window: &'a [T],
}

/// The living stones after each loss of Red's that a band with this reach serves.
pub(super) fn after_losses(living: Counts, reach: usize) -> impl Iterator<Item = Counts> {
    (1..=reach.min(living.red)).map(move |lost| Counts { red: living.red - lost, ..living })
}

/// What it takes to gather the tiers below.
pub(super) struct Gatherer<'a> {
    pub space: &'a StoneSpace,
    pub graph: &'a Graph,
    pub digests: &'a DigestLayout,
    pub layout: WindowLayout,
    pub loan: &'a Loan<'a>,
    pub crew: &'a Crew<'a>,
}

impl<'a> Gatherer<'a> {
    /// For a victim who has Red's entry of `living`.
    pub(super) fn gather<T: Cell>(
        &self,
        living: Counts,
        window: &'a mut [T],
    ) -> Result<Lower<'a, T>> {
        let Self { space, graph, digests, layout, loan, crew } = *self;
        let band = |(band, &reach)| {
            let half = |lower| T::in_cells(loan.slice(digest::slice(space, lower, band)));
            after_losses(living, reach).map(half).collect()
        };
        let bands: Vec<Vec<_>> = graph.bands.0.iter().enumerate().map(band).collect();

        let width = layout.width();
        let parts = window[layout.margin..][..layout.rows * width].chunks_mut(PART_ROWS * width);
        crew.for_each((digests.first_row()..).step_by(PART_ROWS).zip(parts), |(first, part)| {
            for (first, rows) in
                (first..).step_by(GATHERED_ROWS).zip(part.chunks_mut(GATHERED_ROWS * width))
            {
                for (column, half) in
                    (0..layout.most_captured).rev().zip(&bands[digests.last_band()])
                {
                    for (row, &cell) in rows.chunks_exact_mut(width).zip(&half[first..]) {
                        row[column] = cell;
                    }
                }
            }
        })?;
        Ok(Lower { bands, window })
    }
}

impl<'a, T> Lower<'a, T> {
    #[inline(always)]
    pub(super) fn after_losing(&self, stones: usize, band: usize) -> &'a [T] {
        self.bands[band][stones - 1]
    }
}
