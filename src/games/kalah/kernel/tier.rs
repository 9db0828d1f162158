//! Solves one tier of Kalah. In a matrix, a row is the mover's pits and a column the opponent's.
//!
//! Moves that bank a seed are valued first, a row at a time. Any other move stays on the mover's
//! side, lowers its rank, and leads into the matrix with the two sums exchanged:
//!
//! ```text
//!   X[i][j] needs Y[j][i'] with i' < i,   and   Y[j][i] needs X[i][j'] with j' < j
//! ```
//!
//! So for `i` in rising order, row `i` of X can be finished, and then column `i` of Y.

use itertools::Itertools;

use super::sowings::{SideMove, Sowings};
use crate::error::Result;
use crate::games::ranking::halves::{Half, Halves, Ranked};
use crate::model::ByRole;
use crate::runtime::Control;
use crate::runtime::threads;
use crate::solve::vectors::{Cell, cut};

/// The rows that a thread takes at a time.
const ROWS: usize = 128;

/// A move that banks a seed and passes the turn, without the rank of the mover's side. The moves
/// of several rows can have all this in common.
#[derive(PartialEq, Eq, Hash)]
struct Handover {
    shift: usize,
    /// The opponent's pit that is captured.
    opposite: Option<usize>,
    /// The seeds on the two sides after it, before the opponent's are taken.
    own: usize,
    other: usize,
    gain: usize,
}

/// A row that makes a handover.
struct HandingRow {
    first_cell: usize,
    /// Of the mover's side after the move.
    rank: usize,
}

/// A move inside the tier, between two ranks of the mover's side.
struct Inner {
    from: usize,
    to: usize,
    /// The opponent's pit that must be empty, or the move is a capture.
    unless_seeds_in: Option<usize>,
}

pub(super) struct TierPass<'a, T> {
    pub halves: &'a Halves,
    pub sowings: &'a Sowings,
    /// All tiers below.
    pub lower: &'a [&'a [T]],
}

impl<T: Cell> TierPass<'_, T> {
    pub(super) fn solve(&self, cells: &mut [T], control: &Control) -> Result<()> {
        let total = self.lower.len();
        let sums = |opponent: usize| ByRole { mover: total - opponent, opponent };
        let lens = (0..=total).map(|opponent| self.sides(total - opponent) * self.sides(opponent));
        let mut matrices = cut(cells, lens);
        let mut parts = Vec::new();
        for (opponent, matrix) in matrices.iter_mut().enumerate() {
            if opponent == 0 || opponent == total {
                // The game is over.
                matrix.fill(T::of(total as i32 - 2 * opponent as i32));
            } else {
                let rows = matrix.chunks_mut(ROWS * self.sides(opponent)).zip((0..).step_by(ROWS));
                parts.extend(rows.map(|(best, first_row)| (sums(opponent), first_row, best)));
            }
        }
        threads::try_map(parts, |(sums, first_row, best)| {
            self.ways_out(sums, first_row, best);
            control.check()
        })?;

        // From the middle outwards, so that the largest come first.
        let (first, second) = matrices.split_at_mut(total.div_ceil(2));
        let middle = total.is_multiple_of(2).then_some(None);
        let partners = middle.into_iter().chain(first.iter_mut().rev().map(Some));
        let pairs = (total.div_ceil(2)..total).zip(second.iter_mut().zip(partners));
        threads::for_each(pairs, |(opponent, (matrix, partner))| match partner {
            Some(partner) => self.settle(sums(opponent), matrix, partner),
            // The matrix with equal sums is its own partner.
            None => self.settle(sums(opponent), &mut matrix.to_vec(), matrix),
        });
        Ok(())
    }

    /// How many sides have this sum.
    #[inline(always)]
    fn sides(&self, sum: usize) -> usize {
        self.halves.count(self.halves.left, sum)
    }

    #[inline(always)]
    fn rank(&self, side: &Half) -> Ranked {
        self.halves.rank(side[..self.halves.left].iter().copied())
    }

    /// The cells of a lower tier from a row on, where the sides have these sums.
    #[inline(always)]
    fn lower_row(&self, mover: usize, opponent: usize, row: usize) -> &[T] {
        &self.lower[mover + opponent][self.halves.row_start(mover + opponent, opponent, row)..]
    }

    /// The best move that banks a seed, for the rows of a matrix from `first_row` on.
    fn ways_out(&self, sums: ByRole<usize>, first_row: usize, best: &mut [T]) {
        best.fill(-T::LIMIT);
        let columns = self.sides(sums.opponent);
        let mut handovers = Vec::new();
        for (row, cells) in best.chunks_exact_mut(columns).enumerate() {
            for SideMove { sowing, mut after, opposite } in
                self.sowings.moves(sums.mover, first_row + row)
            {
                if opposite.is_some() {
                    after[sowing.last] = 0;
                }
                let Ranked { sum: own, rank } = self.rank(&after);
                let other = sums.opponent + sowing.spilt;
                let moves_again = sowing.last == self.halves.left;
                if moves_again {
                    let next = self.lower_row(own, other, rank);
                    let shift = &self.sowings.shifts[sowing.shift];
                    let gain = T::of(sowing.banked as i32);
                    for (column, best) in cells.iter_mut().enumerate() {
                        *best = (*best).max(gain + next[shift.of(column)]);
                    }
                } else if sowing.banked > 0 || opposite.is_some() {
                    let handover =
                        Handover { shift: sowing.shift, opposite, own, other, gain: sowing.banked };
                    handovers.push((handover, HandingRow { first_cell: row * columns, rank }));
                }
            }
        }
        for (handover, rows) in handovers.into_iter().into_group_map() {
            self.hand_over(&handover, &rows, columns, best);
        }
    }

    /// After a handover the mover's side is the column. So the rows that make the same one are
    /// taken together, and read the same row of the lower tier.
    #[inline]
    fn hand_over(&self, handover: &Handover, rows: &[HandingRow], columns: usize, best: &mut [T]) {
        let shift = &self.sowings.shifts[handover.shift];
        for column in 0..columns {
            let mut gain = handover.gain;
            let mut theirs = Ranked { sum: handover.other, rank: shift.of(column) };
            if let Some(opposite) = handover.opposite {
                let mut side = self.sowings.sides.get(theirs.sum, theirs.rank);
                let taken = std::mem::take(&mut side[opposite]);
                // A sowing that banks and ends on its own side has put a seed opposite.
                // Any other that captures nothing stays in the tier.
                if taken == 0 && !self.sowings.captures_nothing {
                    continue;
                }
                gain += 1 + usize::from(taken);
                theirs = self.rank(&side);
            }
            let next = self.lower_row(theirs.sum, handover.own, theirs.rank);
            let gain = T::of(gain as i32);
            let best = &mut best[column..];
            for row in rows {
                best[row.first_cell] = best[row.first_cell].max(gain - next[row.rank]);
            }
        }
    }

    /// The moves inside the tier of all sides with this sum, in the order of those sides.
    fn inner_moves(&self, sum: usize) -> Vec<Inner> {
        let mut inner = Vec::new();
        for from in 0..self.sides(sum) {
            for SideMove { sowing, after, opposite } in self.sowings.moves(sum, from) {
                if sowing.banked == 0 && !(opposite.is_some() && self.sowings.captures_nothing) {
                    let to = self.rank(&after).rank;
                    debug_assert!(to < from, "a move inside the tier lowers the rank");
                    inner.push(Inner { from, to, unless_seeds_in: opposite });
                }
            }
        }
        inner
    }

    /// Adds the moves inside the tier to `x`, where the sides have `sums`, and to its partner `y`.
    fn settle(&self, sums: ByRole<usize>, x: &mut [T], y: &mut [T]) {
        let rows = self.sides(sums.mover);
        let columns = self.sides(sums.opponent);
        let x_moves = self.inner_moves(sums.mover);
        let y_moves = self.inner_moves(sums.opponent);
        let stays = |step: &Inner, sum, rank| {
            step.unless_seeds_in.is_none_or(|pit| self.sowings.sides.count_at(sum, rank, pit) == 0)
        };
        let mut x_moves = x_moves.iter().peekable();
        for (i, row) in x.chunks_exact_mut(columns).enumerate() {
            while let Some(step) = x_moves.next_if(|step| step.from == i) {
                for j in (0..columns).filter(|&j| stays(step, sums.opponent, j)) {
                    row[j] = row[j].max(-y[j * rows + step.to]);
                }
            }
            for step in y_moves.iter().filter(|step| stays(step, sums.mover, i)) {
                let cell = &mut y[step.from * rows + i];
                *cell = (*cell).max(-row[step.to]);
            }
        }
    }
}
