//! Adds the moves inside the tier to a matrix X and its partner Y, which has the two sums
//! exchanged.
//!
//! Such a move stays on the mover's side, lowers that side's rank, and leads into the other matrix:
//!
//! ```text
//!   X[i][j] needs Y[j][i'] with i' < i,   and   Y[j][i] needs X[i][j'] with j' < j
//! ```
//!
//! So row `i` of X can be finished, and then column `i` of Y. Y is kept transposed, so that
//! finishing a row of X runs along rows of both. To finish the columns of Y, a batch of rows is
//! transposed, with a SIMD lane for each row.

use fearless_simd::prelude::*;
use itertools::izip;
use stonepurse_engine::model::ByRole;
use stonepurse_engine::solve::transpose::{Rows, strided, transpose};
use stonepurse_engine::solve::vectors::{Cell, LANES};

use super::sowings::{Batch, Inner, Sowings, Step};
use crate::kalah::rules::MAX_PITS;

pub(super) struct Pair<'a, T> {
    pub sowings: &'a Sowings,
    /// The sums of the two sides in X.
    pub sums: ByRole<usize>,
    pub columns: usize,
    pub x: &'a mut [T],
    pub y_transposed: &'a mut [T],
}

impl<T: Cell> Pair<'_, T> {
    #[inline(always)]
    pub(super) fn settle<S: Simd>(mut self, simd: S) {
        let Self { sowings, sums, columns, .. } = self;
        let ceilings =
            |pit| (0..columns).map(|rank| self.ceiling(sums.opponent, rank, pit)).collect();
        let ceilings: Vec<Vec<T>> = (0..sowings.sides.width).map(ceilings).collect();
        let mut x_lanes = vec![[T::of(0); LANES]; columns];
        let mut y_lanes = x_lanes.clone();
        for batch in &sowings.by_sum[sums.mover].batches {
            self.finish_rows(batch, &ceilings);
            // Spare lanes repeat the last side.
            let sides: [_; LANES] =
                std::array::from_fn(|lane| batch.sides[lane.min(batch.sides.len() - 1)] as usize);
            let start = |lane: usize| sides[lane] * columns;
            for (cells, lanes) in [(&*self.x, &mut x_lanes), (&*self.y_transposed, &mut y_lanes)] {
                transpose(
                    simd,
                    Rows { cells, len: LANES, start },
                    strided(lanes.as_flattened_mut(), columns, LANES),
                );
            }
            self.finish_columns(simd, &sides, &x_lanes, &mut y_lanes);
            let rows = Rows { cells: &mut *self.y_transposed, len: LANES, start };
            transpose(simd, strided(y_lanes.as_flattened(), columns, LANES), rows);
        }
    }

    /// A cap on the value of an inner move that needs `pit` of the opposite side to be empty. That
    /// side has this `sum` and `rank`. The cap is `LIMIT` if the pit is empty, and otherwise
    /// `-LIMIT`, which rules the move out.
    #[inline(always)]
    fn ceiling(&self, sum: usize, rank: usize, pit: usize) -> T {
        if self.sowings.sides.count_at(sum, rank, pit) == 0 { T::LIMIT } else { -T::LIMIT }
    }

    /// Finishes the rows of X for the sides in `batch`. `ceilings[pit][column]` is the
    /// [ceiling](Self::ceiling) for that pit of the column's side.
    #[inline(always)]
    fn finish_rows(&mut self, batch: &Batch, ceilings: &[Vec<T>]) {
        let columns = self.columns;
        for &Inner { step: Step { from, to }, unless_seeds_in } in &batch.moves {
            let row = &mut self.x[from as usize * columns..][..columns];
            let after = &self.y_transposed[to as usize * columns..][..columns];
            if let Some(pit) = unless_seeds_in {
                for (best, &after, &ceiling) in izip!(row, after, &ceilings[usize::from(pit)]) {
                    *best = (*best).max((-after).min(ceiling));
                }
            } else {
                row.iter_mut().zip(after).for_each(|(best, &after)| *best = (*best).max(-after));
            }
        }
    }

    #[inline(always)]
    fn finish_columns<S: Simd>(
        &self,
        simd: S,
        sides: &[usize; LANES],
        x: &[[T; LANES]],
        y: &mut [[T; LANES]],
    ) {
        let mut ceilings = [[T::LIMIT; LANES]; MAX_PITS + 1];
        for (pit, ceilings) in ceilings[..self.sowings.sides.width].iter_mut().enumerate() {
            *ceilings = sides.map(|side| self.ceiling(self.sums.mover, side, pit));
        }
        for batch in &self.sowings.by_sum[self.sums.opponent].batches {
            for &Inner { step: Step { from, to }, unless_seeds_in } in &batch.moves {
                let ceiling =
                    T::load(simd, &ceilings[unless_seeds_in.map_or(MAX_PITS, usize::from)]);
                let value = (T::splat(simd, 0) - T::load(simd, &x[to as usize])).min(ceiling);
                let best = &mut y[from as usize];
                T::load(simd, best).max(value).store_slice(best);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};
    use stonepurse_engine::model::Variant;
    use stonepurse_engine::runtime::Kernel;
    use stonepurse_engine::solve::Plan;
    use stonepurse_engine::solve::vectors::with_simd;

    use super::*;
    use crate::kalah::Kalah;

    fn scalar_settle<T: Cell>(Pair { sowings, sums, columns, x, y_transposed }: Pair<T>) {
        // The ranks that the first side's inner moves lead to, when it faces the second side. Each
        // side is given as its sum and rank.
        let targets = |(sum, rank): (usize, usize), (other_sum, other_rank)| {
            let is_empty = move |pit| sowings.sides.count_at(other_sum, other_rank, pit) == 0;
            let moves = sowings.by_sum[sum].batches.iter().flat_map(|batch| &batch.moves);
            moves
                .filter(move |inner| inner.step.from as usize == rank)
                .filter(move |inner| inner.unless_seeds_in.map(usize::from).is_none_or(is_empty))
                .map(|inner| inner.step.to as usize)
        };
        for (row, column) in iproduct!(0..x.len() / columns, 0..columns) {
            let at = row * columns + column;
            for to in targets((sums.mover, row), (sums.opponent, column)) {
                x[at] = x[at].max(-y_transposed[to * columns + column]);
            }
            for to in targets((sums.opponent, column), (sums.mover, row)) {
                y_transposed[at] = y_transposed[at].max(-x[row * columns + to]);
            }
        }
    }

    fn settles_as_its_scalar_twin_does<T: Cell + PartialEq>() {
        let mut random = fastrand::Rng::with_seed(1);
        let game = Kalah::from_flags("--pits 5 --empty-capture no").unwrap();
        let plan = Plan::new(&game, Some(12)).unwrap();
        let sowings = &Sowings::new(plan.space());
        let sides = |sum| plan.space().halves.count(sowings.sides.width, sum);
        let limit = T::LIMIT.widened();
        for (kernel, mover, opponent) in iproduct!(Kernel::available(), [1, 4, 6], [1, 3, 6]) {
            let sums = ByRole { mover, opponent };
            let columns = sides(opponent);
            let mut cell = || T::of(random.i32(-limit..limit));
            let mut matrices =
                [(); 2].map(|()| (0..sides(mover) * columns).map(|_| cell()).collect_vec());
            let mut twins = matrices.clone();
            let [pair, twin] = [&mut matrices, &mut twins].map(|[x, y_transposed]| Pair {
                sowings,
                sums,
                columns,
                x,
                y_transposed,
            });
            with_simd!(kernel.level().unwrap(), simd => pair.settle(simd));
            scalar_settle(twin);
            assert!(matrices == twins, "{kernel}, sums {mover} and {opponent}");
        }
    }

    #[test]
    fn batches_settle_as_single_cells_do() {
        settles_as_its_scalar_twin_does::<i8>();
        settles_as_its_scalar_twin_does::<i16>();
    }
}
