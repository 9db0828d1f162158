//! Kalah's kernel. In a matrix, a row is the mover's pits and a column the opponent's.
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
use rayon::prelude::*;

use crate::error::Result;
use crate::games::kalah::EmptyCapture;
use crate::games::kalah::space::KalahIndex;
use crate::games::ranking::halves::{Half, Halves, Unranking};
use crate::games::ranking::shift::{Shift, Shifts};
use crate::model::Index;
use crate::model::Variant;
use crate::runtime::Control;
use crate::solve::cell::{Cell, cut};

/// A sowing of the rules, with the shift of the opponent's side.
struct Sowing {
    own: Half,
    banked: usize,
    spilt: usize,
    shift: usize,
    /// The last seed's place on the ring: the mover's pits, the store, the opponent's pits.
    last: usize,
}

/// What the moves of several rows may have in common: all but the rank of the mover's side.
#[derive(PartialEq, Eq, Hash)]
struct Outcome {
    shift: usize,
    /// The opponent's pit that is captured.
    opposite: Option<usize>,
    /// The seeds on the two sides, before the opponent's are taken.
    own: usize,
    other: usize,
    gain: usize,
}

/// The rows that a thread takes at a time.
const ROWS: usize = 128;

/// A move inside the layer, between two ranks of the mover's side.
struct Inner {
    from: usize,
    to: usize,
    /// The opponent's pit that must be empty, or the move is a capture.
    unless_seeds_in: Option<usize>,
}

pub(super) struct Sowings {
    /// By pit and seeds.
    sowings: Vec<Vec<Sowing>>,
    shifts: Vec<Shift>,
    sides: Unranking,
    captures_nothing: bool,
}

impl Sowings {
    pub(super) fn new(index: &KalahIndex) -> Self {
        let (pits, halves, mut shifts) = (index.game().len(), &index.halves, Shifts::default());
        let mut sowing = |pit: usize, seeds: usize| {
            let plain = index.game().sowing(pit, seeds);
            let spilt = plain.other.iter().map(|&seeds| usize::from(seeds)).sum();
            let shift = shifts.number(plain.other.map(u16::from), pits);
            Sowing {
                own: plain.own.map(u16::from),
                banked: plain.banked.into(),
                spilt,
                shift,
                last: plain.last,
            }
        };
        let sowings = (0..pits)
            .map(|pit| (0..=halves.limit).map(|seeds| sowing(pit, seeds)).collect())
            .collect();
        let sides = Unranking::new(pits, halves.limit);
        let captures_nothing = index.game().rules().empty_capture == EmptyCapture::Yes;
        Self { sowings, shifts: shifts.build(halves, &sides), sides, captures_nothing }
    }

    /// Each move of a side, the side after it, and the opponent's pit that it may capture.
    fn moves(&self, side: Half) -> impl Iterator<Item = (&Sowing, Half, Option<usize>)> {
        let pits = self.sides.width;
        (0..pits).filter(move |&pit| side[pit] > 0).map(move |pit| {
            let sowing = &self.sowings[pit][usize::from(side[pit])];
            let after: Half =
                std::array::from_fn(|at| sowing.own[at] + if at == pit { 0 } else { side[at] });
            let opposite =
                (sowing.last < pits && after[sowing.last] == 1).then(|| pits - 1 - sowing.last);
            (sowing, after, opposite)
        })
    }

    #[inline(always)]
    fn rank(&self, halves: &Halves, side: &Half) -> (usize, usize) {
        halves.rank(side[..self.sides.width].iter().copied())
    }

    /// Fills the layer above `lower`.
    pub(super) fn solve<T: Cell>(
        &self,
        halves: &Halves,
        lower: &[&[T]],
        cells: &mut [T],
        control: &Control,
    ) -> Result<()> {
        let (total, count) = (lower.len(), |sum| halves.count(self.sides.width, sum));
        let mut matrices = cut(cells, (0..=total).map(|other| count(total - other) * count(other)));
        matrices.par_iter_mut().enumerate().try_for_each(|(other, matrix)| {
            let own = total - other;
            if own == 0 || other == 0 {
                matrix.fill(T::of(own as i32 - other as i32));
                return Ok(());
            }
            matrix.par_chunks_mut(ROWS * count(other)).enumerate().try_for_each(|(part, best)| {
                self.ways_out(halves, lower, ([own, other], part * ROWS), best);
                control.check()
            })
        })?;
        let (first, second) = matrices.split_at_mut(total.div_ceil(2));
        let (middle, second) = second.split_at_mut(1 - total % 2);
        let pairs = first.par_iter_mut().zip(second.par_iter_mut().rev()).enumerate().skip(1);
        rayon::join(
            // The matrix with equal sums is its own partner.
            || {
                middle
                    .iter_mut()
                    .for_each(|x| self.settle(halves, [total / 2; 2], &mut x.to_vec(), x))
            },
            || {
                pairs
                    .rev()
                    .with_max_len(1)
                    .for_each(|(few, (y, x))| self.settle(halves, [few, total - few], x, y))
            },
        );
        Ok(())
    }

    /// The best move that banks a seed, for some rows of the matrix with these sums.
    fn ways_out<T: Cell>(
        &self,
        halves: &Halves,
        lower: &[&[T]],
        ([own, other], first): ([usize; 2], usize),
        best: &mut [T],
    ) {
        best.fill(-T::LIMIT);
        let (pits, columns) = (self.sides.width, halves.count(self.sides.width, other));
        let mut handovers = Vec::new();
        for (row, cells) in best.chunks_exact_mut(columns).enumerate() {
            for (sowing, mut after, opposite) in self.moves(self.sides.get(own, first + row)) {
                opposite.inspect(|_| after[sowing.last] = 0);
                let ((own, rank), other) = (self.rank(halves, &after), other + sowing.spilt);
                let outcome =
                    Outcome { shift: sowing.shift, opposite, own, other, gain: sowing.banked };
                if sowing.last == pits {
                    let (next, shift) = (
                        &lower[own + other][halves.row_start(own + other, other, rank)..],
                        &self.shifts[sowing.shift],
                    );
                    let gain = T::of(sowing.banked as i32);
                    cells
                        .iter_mut()
                        .enumerate()
                        .for_each(|(at, best)| *best = (*best).max(gain + next[shift.of(at)]));
                } else if sowing.banked > 0 || opposite.is_some() {
                    handovers.push((outcome, (row * columns, rank)));
                }
            }
        }
        // After the other moves our side is the column. Moves with one outcome are taken
        // together, so that they read the same row.
        for (Outcome { shift, opposite, own, other, gain }, moves) in
            handovers.into_iter().into_group_map()
        {
            let shift = &self.shifts[shift];
            for column in 0..columns {
                let (mut gain, mut other, mut row) = (gain, other, shift.of(column));
                if let Some(opposite) = opposite {
                    let mut theirs = self.sides.get(other, row);
                    let taken = std::mem::take(&mut theirs[opposite]);
                    // A sowing that banks and ends on its own side has put a seed opposite.
                    // Any other that captures nothing stays in the layer.
                    if taken == 0 && !self.captures_nothing {
                        continue;
                    }
                    (gain, (other, row)) =
                        (gain + 1 + usize::from(taken), self.rank(halves, &theirs));
                }
                let (next, gain) = (
                    &lower[own + other][halves.row_start(own + other, own, row)..],
                    T::of(gain as i32),
                );
                let best = &mut best[column..];
                for &(place, rank) in &moves {
                    best[place] = best[place].max(gain - next[rank]);
                }
            }
        }
    }

    fn inner_moves(&self, halves: &Halves, sum: usize) -> Vec<Inner> {
        let mut inner = Vec::new();
        for from in 0..halves.count(self.sides.width, sum) {
            for (sowing, after, opposite) in self.moves(self.sides.get(sum, from)) {
                if sowing.banked == 0 && !(opposite.is_some() && self.captures_nothing) {
                    inner.push(Inner {
                        from,
                        to: self.rank(halves, &after).1,
                        unless_seeds_in: opposite,
                    });
                }
            }
        }
        inner
    }

    /// Adds the moves inside the layer to `x`, where the sides have `sums`, and to its partner.
    fn settle<T: Cell>(&self, halves: &Halves, sums: [usize; 2], x: &mut [T], y: &mut [T]) {
        let [rows, columns] = sums.map(|sum| halves.count(self.sides.width, sum));
        let [own, other] = sums.map(|sum| self.inner_moves(halves, sum));
        let stays = |step: &Inner, sum, rank| {
            step.unless_seeds_in.is_none_or(|pit| self.sides.count_at(sum, rank, pit) == 0)
        };
        let mut own = own.iter().peekable();
        for (i, row) in x.chunks_exact_mut(columns).enumerate() {
            while let Some(step) = own.next_if(|step| step.from == i) {
                for j in (0..columns).filter(|&j| stays(step, sums[1], j)) {
                    row[j] = row[j].max(-y[j * rows + step.to]);
                }
            }
            for step in other.iter().filter(|step| stays(step, sums[0], i)) {
                let cell = &mut y[step.from * rows + i];
                *cell = (*cell).max(-row[step.to]);
            }
        }
    }
}
