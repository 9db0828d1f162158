//! Solves one tier of Kalah. The tier has a matrix for each way to split its seeds between the two
//! sides. A row stands for the mover's pits, and a column for the opponent's.
//!
//! The first step values the moves that bank a seed, strip by strip. It stores a matrix's strips
//! one after another, in the cells of the matrix's *partner*, which has the two sums exchanged: the
//! partner of the matrix for 5 and 3 seeds is the matrix for 3 and 5. So the second step needs only
//! one spare matrix to put both partners in order, before it adds the moves inside the tier.

use fearless_simd::{Level, Simd};
use stonepurse_engine::error::Result;
use stonepurse_engine::model::ByRole;
use stonepurse_engine::runtime::buffer::Buffer;
use stonepurse_engine::runtime::sync::Mutex;
use stonepurse_engine::runtime::workers::Workers;
use stonepurse_engine::solve::Job;
use stonepurse_engine::solve::transpose::{strided, transpose};
use stonepurse_engine::solve::vectors::{Cell, cut, with_simd};
use stonepurse_engine::store::Slice;

use super::pair::Pair;
use super::sowings::Sowings;
use super::strip::{Lower, Strip, WIDTH};
use crate::ranking::halves::Halves;

/// About the number of cells that a thread takes at a time.
const PART: usize = 1 << 18;

/// Some strips of a matrix.
struct Strips<'a, T> {
    sums: ByRole<usize>,
    first_column: usize,
    cells: &'a mut [T],
}

pub(super) struct KalahTier<'a> {
    pub halves: &'a Halves,
    pub sowings: &'a Sowings,
    pub instructions: Level,
    /// The seeds in play.
    pub total: usize,
}

impl KalahTier<'_> {
    pub(super) fn solve<T: Cell>(&self, cells: &mut [T], job: &Job) -> Result<()> {
        let total = self.total;
        let lens = (0..=total).map(|opponent| self.sides(total - opponent) * self.sides(opponent));
        let mut matrices = cut(cells, lens);
        let mut parts = Vec::new();
        for (opponent, matrix) in matrices.iter_mut().enumerate() {
            if opponent == 0 || opponent == total {
                // The game is over.
                matrix.fill(T::of(total as i32 - 2 * opponent as i32));
            } else {
                let sums = self.sums(total - opponent);
                let rows = self.sides(sums.mover);
                let columns = PART.div_ceil(rows).next_multiple_of(WIDTH);
                let strips = (0..).step_by(columns).zip(matrix.chunks_mut(rows * columns));
                parts.extend(strips.map(|(first_column, cells)| Strips {
                    sums,
                    first_column,
                    cells,
                }));
            }
        }
        let mut is_first = true;
        job.pin_in_batches(&mut |pinned| {
            let lower =
                pinned.by_tier(total, |tier| T::in_cells(pinned.slice(Slice::Values.of(tier))));
            let is_first = std::mem::take(&mut is_first);
            job.workers.try_map(job.workers.own(&mut parts), |(_, strips)| {
                self.ways_out(strips, &lower, is_first)
            })?;
            Ok(())
        })?;
        job.workers.exchange(parts.into_iter().map(|strips| strips.cells).collect())?;
        self.settle_all(matrices, job.workers)
    }

    fn sums(&self, opponent: usize) -> ByRole<usize> {
        ByRole { mover: self.total - opponent, opponent }
    }

    /// The number of ways to lay `sum` seeds in one player's pits.
    #[inline(always)]
    fn sides(&self, sum: usize) -> usize {
        self.halves.count(self.halves.left, sum)
    }

    /// Raises the cells of `strips` to their best moves that bank a seed and lead into a tier that
    /// `lower` holds.
    fn ways_out<T: Cell>(
        &self,
        strips: &mut Strips<T>,
        lower: &Lower<T>,
        is_first: bool,
    ) -> Result<()> {
        let Self { halves, sowings, .. } = *self;
        let sums = strips.sums;
        let rows = &mut *Buffer::<[T; WIDTH]>::zeroed(self.sides(sums.mover))?;
        let firsts = (strips.first_column..).step_by(WIDTH);
        for (first, cells) in firsts.zip(strips.cells.chunks_mut(rows.len() * WIDTH)) {
            let width = cells.len() / rows.len();
            rows.fill([-T::LIMIT; WIDTH]);
            if !is_first {
                rows.iter_mut()
                    .zip(cells.chunks(width))
                    .for_each(|(row, old)| row[..width].copy_from_slice(old));
            }
            let strip = Strip { halves, sowings, lower, sums, columns: first..first + width };
            with_simd!(self.instructions, simd => strip.raise(simd, rows));
            if width == WIDTH {
                cells.copy_from_slice(rows.as_flattened());
            } else {
                rows.iter()
                    .zip(cells.chunks_mut(width))
                    .for_each(|(row, new)| new.copy_from_slice(&row[..width]));
            }
        }
        Ok(())
    }

    fn settle_all<T: Cell>(&self, mut matrices: Vec<&mut [T]>, workers: &Workers) -> Result<()> {
        // The pairs are taken from the middle outwards, so that the largest come first. The matrix
        // with equal sums is its own partner, and is paired with an empty slice here.
        let middle = self.total.div_ceil(2);
        let mut second = matrices.split_off(middle);
        second.pop();
        matrices.extend(self.total.is_multiple_of(2).then(Default::default));
        matrices.reverse();
        let pairs = (middle..).zip(second.iter_mut().zip(&mut matrices));
        // Fresh memory is slow, so the spare matrices of earlier pairs serve again.
        let spares = Mutex::new(Vec::<Buffer<T>>::new());
        workers.try_map(workers.own(pairs), |(_, (mover, (y, x)))| {
            let sums = self.sums(self.total - mover);
            let used = spares.lock().pop().filter(|spare| spare.len() >= y.len());
            let mut spare = used.map_or_else(|| Buffer::zeroed(y.len()), Ok)?;
            let y_transposed = &mut spare[..y.len()];
            let mut copy = Buffer::zeroed(if x.is_empty() { y.len() } else { 0 })?;
            let x = if x.is_empty() {
                copy.copy_from_slice(y);
                &mut *copy
            } else {
                x
            };
            with_simd!(self.instructions, simd => self.settle(simd, sums, x, y, y_transposed));
            spares.lock().push(spare);
            Ok(())
        })?;
        drop(spares);
        matrices.truncate(second.len());
        workers.exchange(second)?;
        workers.exchange(matrices)
    }

    /// Finishes the matrix `x`, where the sides have `sums`, and its partner `y`. On entry `x`
    /// holds the strips of `y`, and `y` the strips of `x`. `y_transposed` is the spare matrix.
    #[inline(always)]
    fn settle<S: Simd, T: Cell>(
        &self,
        simd: S,
        sums: ByRole<usize>,
        x: &mut [T],
        y: &mut [T],
        y_transposed: &mut [T],
    ) {
        let rows = self.sides(sums.mover);
        let columns = self.sides(sums.opponent);
        for (strip, transposed) in
            x.chunks(columns * WIDTH).zip(y_transposed.chunks_mut(columns * WIDTH))
        {
            let width = strip.len() / columns;
            transpose(simd, strided(strip, columns, width), strided(transposed, width, columns));
        }
        for (number, row) in x.chunks_exact_mut(columns).enumerate() {
            let (whole, rest) = row.as_chunks_mut::<WIDTH>();
            let (strips, last_strip) = y.split_at(whole.len() * rows * WIDTH);
            for (cells, strip) in whole.iter_mut().zip(strips.chunks_exact(rows * WIDTH)) {
                *cells = strip.as_chunks().0[number];
            }
            rest.copy_from_slice(&last_strip[number * rest.len()..][..rest.len()]);
        }
        Pair { sowings: self.sowings, sums, columns, x, y_transposed }.settle(simd);
        transpose(simd, strided(&*y_transposed, rows, columns), strided(y, columns, rows));
    }
}
