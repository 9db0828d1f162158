//! Values the moves that bank a seed, for a *strip*: some columns of a matrix, in all its rows.
//!
//! After most such moves the opponent is to move, so a column of the strip becomes a row of a lower
//! tier, and a row becomes a column. Moves that sow alike beyond the store, or that capture the
//! same pit, lead to the same rows of the lower tier. Those rows are transposed once for all these
//! moves, a block at a time:
//!
//! ```text
//! the rows that they lead to      transposed      the strip
//! a a a a …                       a b c …  ──┐    . . . …
//! b b b b …                       a b c …    └─▶  x x x …     raised to the gain, less a b c …
//! c c c c …                       a b c …  ────▶  x x x …
//! ```

use std::ops::Range;

use fearless_simd::prelude::*;
use stonepurse_engine::model::ByRole;
use stonepurse_engine::runtime::buffer::prefetch;
use stonepurse_engine::solve::transpose::transposed;
use stonepurse_engine::solve::vectors::{Cell, HALF, LANES};

use super::sowings::{Banking, Sowings, Step};
use crate::ranking::halves::{Halves, Ranked};
use crate::ranking::shift;

/// The number of columns in a strip. The last strip of a matrix may have fewer.
pub(super) const WIDTH: usize = shift::ALIGNMENT;
/// How many cells ahead a row is prefetched while it is being transposed.
const AHEAD: usize = 128;

/// A row of a strip, padded to [`WIDTH`] if the strip is narrower.
pub(super) type Row<T> = [T; WIDTH];

/// The cells of each lower tier, or `None` for a tier that is not pinned now. Each tier ends in
/// [`WIDTH`] cells of padding.
pub(super) type Lower<'a, T> = [Option<&'a [T]>];

pub(super) struct Strip<'a, T> {
    pub halves: &'a Halves,
    pub sowings: &'a Sowings,
    pub lower: &'a Lower<'a, T>,
    pub sums: ByRole<usize>,
    pub columns: Range<usize>,
}

/// What one kind of banking move, after which the opponent moves, does in each column of a strip.
struct Handover<'a, T> {
    /// The row of a lower tier that the move leads to, as that tier's cells from the row's start
    /// on.
    rows: [&'a [T]; WIDTH],
    gains: Row<T>,
    /// `LIMIT` in the columns where the move banks a seed and leads into a pinned tier. In the
    /// other columns `-LIMIT`, which rules the move out.
    ceilings: Row<T>,
}

impl<'a, T: Cell> Strip<'a, T> {
    /// Raises the rows to their best moves that lead to `lower`.
    #[inline(always)]
    pub(super) fn raise<S: Simd>(&self, simd: S, rows: &mut [Row<T>]) {
        for (banking, steps) in &self.sowings.by_sum[self.sums.mover].banking {
            if banking.moves_again {
                self.move_again(simd, banking, steps, rows);
            } else if let Some(handover) = self.handover(banking) {
                handover.raise(simd, steps, rows);
            }
        }
    }

    /// The cells of a lower tier from a row on.
    #[inline(always)]
    fn lower_row(&self, mover: Ranked, opponent: usize) -> Option<&'a [T]> {
        let total = mover.sum + opponent;
        Some(&self.lower[total]?[self.halves.row_start(total, opponent, mover.rank)..])
    }

    /// Raises `rows` by moves that earn another turn. The mover stays the same, so the rows of the
    /// lower tier need no transposing.
    #[inline(always)]
    fn move_again<S: Simd>(&self, simd: S, banking: &Banking, steps: &[Step], rows: &mut [Row<T>]) {
        let opponent = self.sums.opponent + banking.spilt;
        let Some(matrix) = self.lower_row(Ranked { sum: banking.own, rank: 0 }, opponent) else {
            return;
        };
        let columns = self.halves.count(self.halves.right, opponent);
        let shift = &self.sowings.shifts[banking.shift];
        let gain = T::splat(simd, banking.banked as i32);
        let mut spare = [T::of(0); WIDTH + HALF];
        for &Step { from, to } in steps {
            let after =
                shift.gather(&matrix[to as usize * columns..], self.columns.clone(), &mut spare);
            for (best, after) in
                rows[from as usize].chunks_exact_mut(LANES).zip(after.chunks_exact(LANES))
            {
                T::load(simd, best).max(gain + T::load(simd, after)).store_slice(best);
            }
        }
    }

    /// Works out what `banking` does in each column, or returns `None` if from no column it leads
    /// into a tier that `lower` holds.
    fn handover(&self, banking: &Banking) -> Option<Handover<'a, T>> {
        let shift = &self.sowings.shifts[banking.shift];
        let mut handover = None;
        for (at, column) in self.columns.clone().enumerate() {
            let mut gain = banking.banked;
            let mut theirs =
                Ranked { sum: self.sums.opponent + banking.spilt, rank: shift.of(column) };
            if let Some(opposite) = banking.opposite {
                let mut side = self.sowings.sides.get(theirs.sum, theirs.rank);
                let taken = std::mem::take(&mut side[opposite]);
                // A sowing that went through the store and back to the mover's side has put a seed
                // in the opposite pit. So if that pit is empty, the sowing banked nothing, and
                // without a capture the move stays in the tier.
                if taken == 0 && !self.sowings.banks_empty_capture {
                    continue;
                }
                gain += 1 + usize::from(taken);
                theirs = self.halves.rank(side[..self.halves.right].iter().copied());
            }
            let Some(row) = self.lower_row(theirs, banking.own) else { continue };
            let Handover { rows, gains, ceilings } = handover.get_or_insert_with(|| Handover {
                rows: [row; WIDTH],
                gains: [T::of(0); WIDTH],
                ceilings: [-T::LIMIT; WIDTH],
            });
            rows[at] = row;
            gains[at] = T::of(gain as i32);
            ceilings[at] = T::LIMIT;
        }
        handover
    }
}

impl<T: Cell> Handover<'_, T> {
    #[inline(always)]
    fn raise<S: Simd>(&self, simd: S, steps: &[Step], rows: &mut [Row<T>]) {
        let block_of = |step: &Step| step.to as usize / HALF;
        let mut after = [[T::of(0); WIDTH]; HALF];
        for steps in steps.chunk_by(|a, b| block_of(a) == block_of(b)) {
            self.transpose(simd, block_of(&steps[0]) * HALF, &mut after);
            for &Step { from, to } in steps {
                let after = &after[to as usize % HALF];
                let best = &mut rows[from as usize];
                for at in [0, LANES] {
                    let value = T::load(simd, &self.gains[at..]) - T::load(simd, &after[at..]);
                    let value = value.min(T::load(simd, &self.ceilings[at..]));
                    T::load(simd, &best[at..]).max(value).store_slice(&mut best[at..at + LANES]);
                }
            }
        }
    }

    /// Copies `HALF` cells of each of the rows, from the cell `first` on, into a column of `after`.
    #[inline(always)]
    fn transpose<S: Simd>(&self, simd: S, first: usize, after: &mut [Row<T>; HALF]) {
        for (rows, at) in self.rows.as_chunks::<HALF>().0.iter().zip((0..WIDTH).step_by(HALF)) {
            let mut block = [T::HalfVector::<S>::splat(simd, T::LIMIT); HALF];
            for (vector, row) in block.iter_mut().zip(rows) {
                *vector = T::load_half(simd, &row[first..first + HALF]);
            }
            for (vector, after) in transposed(block).iter().zip(after.iter_mut()) {
                vector.store_slice(&mut after[at..at + HALF]);
            }
            // Successive calls take turns to prefetch a quarter of the rows each.
            if first % WIDTH == at {
                rows.iter().filter_map(|row| row.get(first + AHEAD)).for_each(prefetch);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use itertools::Itertools;
    use stonepurse_engine::runtime::Kernel;
    use stonepurse_engine::solve::vectors::with_simd;

    use super::*;

    fn scalar_raise<T: Cell>(handover: &Handover<T>, steps: &[Step], rows: &mut [Row<T>]) {
        for (&Step { from, to }, column) in steps.iter().cartesian_product(0..WIDTH) {
            let after = handover.rows[column][to as usize].widened();
            let value = handover.gains[column].widened() - after;
            let best = &mut rows[from as usize][column];
            *best = T::of(best.widened().max(value.min(handover.ceilings[column].widened())));
        }
    }

    fn raises_as_its_scalar_twin_does<T: Cell + PartialEq>() {
        const RANKS: u32 = 3 * HALF as u32;
        let mut random = fastrand::Rng::with_seed(1);
        let half = T::LIMIT.widened() / 2;
        for kernel in Kernel::available() {
            let mut cell = || T::of(random.i32(-2 * half..=2 * half).clamp(-half, half));
            let lower: [[T; RANKS as usize]; WIDTH] = from_fn(|_| from_fn(|_| cell()));
            let mut rows: [Row<T>; RANKS as usize] = from_fn(|_| from_fn(|_| cell()));
            let handover = Handover {
                rows: lower.each_ref().map(|row| &row[..]),
                gains: from_fn(|_| T::of(random.i32(1..=half))),
                ceilings: from_fn(|_| if random.bool() { T::LIMIT } else { -T::LIMIT }),
            };
            let step = |_| Step { to: random.u32(..RANKS), from: random.u32(..RANKS) };
            let steps = (0..RANKS).map(step).sorted().collect_vec();
            let mut twin = rows;
            with_simd!(kernel.level().unwrap(), simd => handover.raise(simd, &steps, &mut rows));
            scalar_raise(&handover, &steps, &mut twin);
            assert!(rows == twin, "{kernel}");
        }
    }

    #[test]
    fn a_handover_raises_as_single_cells_do() {
        raises_as_its_scalar_twin_does::<i8>();
        raises_as_its_scalar_twin_does::<i16>();
    }
}
