//! The values that later bands read: those of contents that a capture can lead to.
//!
//! ```text
//! | sum 0 | sum 1 | …         both sides' living stones
//!   | exit 0 | exit 1 | …     those that have no more stones than the sum
//!     | fewest … most |       the mover's living stones
//! ```

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::band::{Band, HALF};
use super::graph::{Exit, Graph};
use super::sweep::Row;
use crate::error::Result;
use crate::retrograde::cell::{Cell, LANES, cut};
use crate::values::buffer::Buffer;

/// The exits that a thread takes at a time.
const BATCH: usize = 512;

pub(super) struct Exits<T> {
    /// With `HALF` cells to spare at both ends, since half a row is read whole.
    cells: Buffer<T>,
    sums: Vec<Sum>,
}

struct Sum {
    start: usize,
    exits: usize,
    living: Range<usize>,
}

impl Sum {
    #[inline(always)]
    fn start_of(&self, exit: usize) -> usize {
        self.start + exit * self.living.len()
    }
}

impl<T: Cell> Exits<T> {
    pub(super) fn new(graph: &Graph, cap: usize) -> Result<Self> {
        let (mut sums, mut start) = (Vec::new(), HALF);
        for sum in 0..=2 * cap {
            let exits = graph.exits.partition_point(|exit| usize::from(exit.stones) <= sum);
            sums.push(Sum { start, exits, living: sum.saturating_sub(cap)..sum.min(cap) + 1 });
            start = sums[sum].start_of(exits);
        }
        Ok(Self { cells: Buffer::zeroed(start + HALF)?, sums })
    }

    #[inline]
    pub(super) fn get(&self, exit: usize, [own, other]: [usize; 2]) -> T {
        let sum = &self.sums[own + other];
        self.cells[sum.start_of(exit) + own - sum.living.start]
    }

    /// Keeps the exits of a solved band.
    pub(super) fn keep(&mut self, graph: &Graph, band: Band, rows: &[Row<T>]) {
        let sum = &self.sums[band.sum];
        let place =
            |lanes: Range<usize>| (band.living(lanes.start) as usize - sum.living.start, lanes);
        let halves: Vec<_> =
            band.lanes([0, 0]).into_iter().filter(|lanes| !lanes.is_empty()).map(place).collect();
        let kept = self.cells[sum.start..sum.start_of(sum.exits)].par_chunks_mut(sum.living.len());
        kept.zip(&graph.exits).with_min_len(BATCH).for_each(|(cells, exit)| {
            for (at, lanes) in &halves {
                cells[*at..][..lanes.len()]
                    .copy_from_slice(&rows[exit.row as usize][lanes.clone()]);
            }
        });
    }

    /// Fills the ghost rows of a band, in which a captured stone costs its owner `worth`.
    pub(super) fn fill_ghosts(
        &self,
        graph: &Graph,
        (band, worth): (Band, i32),
        level: Level,
        rows: &mut [Row<T>],
    ) {
        let batches: Vec<_> = graph.exits[..self.sums[band.sum].exits].chunks(BATCH).collect();
        let ghosts = |exits: &&[Exit]| exits.iter().map(|exit| usize::from(exit.ghosts)).sum();
        let parts = cut(rows, batches.iter().map(ghosts));
        parts.into_par_iter().zip(&batches).enumerate().for_each(|(batch, (rows, exits))| {
            dispatch!(level, simd => self.fill_batch(simd, (band, worth), (batch * BATCH, exits), rows));
        });
    }

    /// Lanes in which the capture cannot happen get any value, and no legal lay reads them.
    #[inline(always)]
    fn fill_batch<S: Simd>(
        &self,
        simd: S,
        (band, worth): (Band, i32),
        (first, exits): (usize, &[Exit]),
        rows: &mut [Row<T>],
    ) {
        let (cells, first_ghost) = (&*self.cells, exits[0].first_ghost);
        let living = [band.living(0), band.living(HALF)];
        for (number, exit) in (first..).zip(exits) {
            let possible = usize::from(exit.ghosts).min(band.sum - usize::from(exit.stones));
            let ghosts = &mut rows[(exit.first_ghost - first_ghost) as usize..][..possible];
            for (captured, ghost) in (1..).zip(ghosts) {
                let sum = &self.sums[band.sum - captured];
                let half = |living: isize| {
                    let at = living - (captured + sum.living.start) as isize;
                    let at = at.clamp(-(HALF as isize), sum.living.len() as isize);
                    &cells[sum.start_of(number).wrapping_add_signed(at)..][..HALF]
                };
                let mut row = [T::of(0); LANES];
                row[..HALF].copy_from_slice(half(living[0]));
                row[HALF..].copy_from_slice(half(living[1]));
                (T::load(simd, &row) - T::splat(simd, worth * captured as i32)).store_slice(ghost);
            }
        }
    }
}
