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
use crate::runtime::crew::Crew;
use crate::solve::Job;
use crate::solve::vectors::{Cell, cut};
use crate::store::Slice;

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

/// By tier, the cells of those below that are in memory.
type Lower<'a, T> = [Option<&'a [T]>];

/// Some rows of a matrix.
struct Rows<'a, T> {
    sums: ByRole<usize>,
    first: usize,
    cells: &'a mut [T],
}

pub(super) struct TierPass<'a> {
    pub halves: &'a Halves,
    pub sowings: &'a Sowings,
    /// The seeds in play.
    pub total: usize,
}

impl TierPass<'_> {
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
                let rows = matrix.chunks_mut(ROWS * self.sides(opponent)).zip((0..).step_by(ROWS));
                parts.extend(rows.map(|(cells, first)| Rows {
                    sums: self.sums(opponent),
                    first,
                    cells,
                }));
            }
        }
        let mut is_first = true;
        job.borrow_in_batches(&mut |loan| {
            let lower = loan.by_tier(total, |tier| T::in_cells(loan.slice(Slice::Values.of(tier))));
            let is_first = std::mem::take(&mut is_first);
            job.crew.for_each(job.crew.own(&mut parts), |(_, rows)| {
                if is_first {
                    rows.cells.fill(-T::LIMIT);
                }
                self.ways_out(rows, &lower);
            })
        })?;
        job.crew.exchange(parts.into_iter().map(|rows| rows.cells).collect())?;
        self.settle_all(matrices, job.crew)
    }

    fn sums(&self, opponent: usize) -> ByRole<usize> {
        ByRole { mover: self.total - opponent, opponent }
    }

    fn settle_all<T: Cell>(&self, mut matrices: Vec<&mut [T]>, crew: &Crew) -> Result<()> {
        // From the middle outwards, so that the largest come first. The matrix with equal sums is its
        // own partner, and has an empty one here.
        let middle = self.total.div_ceil(2);
        let mut second = matrices.split_off(middle);
        second.pop();
        matrices.extend(self.total.is_multiple_of(2).then(Default::default));
        matrices.reverse();
        let pairs = (middle..).zip(second.iter_mut().zip(&mut matrices));
        crew.for_each(crew.own(pairs), |(_, (opponent, (matrix, partner)))| match partner {
            [] => self.settle(self.sums(opponent), &mut matrix.to_vec(), matrix),
            _ => self.settle(self.sums(opponent), matrix, partner),
        })?;
        matrices.truncate(second.len());
        crew.exchange(second)?;
        crew.exchange(matrices)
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
    fn lower_row<'l, T>(
        &self,
        lower: &Lower<'l, T>,
        mover: usize,
        opponent: usize,
        row: usize,
    ) -> Option<&'l [T]> {
        Some(&lower[mover + opponent]?[self.halves.row_start(mover + opponent, opponent, row)..])
    }

    /// Raises some rows to their best moves that bank a seed and lead to `lower`.
    fn ways_out<T: Cell>(&self, rows: &mut Rows<T>, lower: &Lower<T>) {
        let Rows { sums, first: first_row, cells: ref mut best } = *rows;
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
                    let Some(next) = self.lower_row(lower, own, other, rank) else { continue };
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
            self.hand_over(&handover, &rows, columns, lower, best);
        }
    }

    /// After a handover the mover's side is the column. So the rows that make the same one are
    /// taken together, and read the same row of the lower tier.
    #[inline]
    fn hand_over<T: Cell>(
        &self,
        handover: &Handover,
        rows: &[HandingRow],
        columns: usize,
        lower: &Lower<T>,
        best: &mut [T],
    ) {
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
            let Some(next) = self.lower_row(lower, theirs.sum, handover.own, theirs.rank) else {
                continue;
            };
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
    fn settle<T: Cell>(&self, sums: ByRole<usize>, x: &mut [T], y: &mut [T]) {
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
