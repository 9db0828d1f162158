//! Telling apart the positions that share a rank.
//!
//! Such *twins* differ in their colours, or in how the banked coins or seeds are split. They play
//! alike, but play may reach only some of them, and they need not have the same outcome. A tier
//! numbers its positions by rank, then by the side to move, and then by Red's bank. With 2 banked:
//!
//! ```text
//! | rank 0                    | rank 1                    | …
//! | Red moves   | Green moves | Red moves   | Green moves |
//! | 0:2 1:1 2:0 | 0:2 1:1 2:0 | 0:2 1:1 2:0 | 0:2 1:1 2:0 |
//! ```
//!
//! A move adds the same amount to Red's bank, whatever the bank held before. So a move takes twins
//! with consecutive banks to twins with consecutive banks, and one word can carry 64 twins along
//! the move.

use itertools::Itertools;

use super::Tracing;
use crate::model::{BySide, Encoding, Side, Space};
use crate::solve::{Plan, Solvable};

/// One position of a tier.
#[derive(Clone, Copy)]
pub struct Twin {
    /// The rank that the position shares with its twins.
    pub rank: u64,
    /// The side to move.
    pub turn: Side,
    /// What Red has banked. Green has the rest of the tier's total.
    pub red_bank: u64,
}

/// Up to 64 positions of one rank.
#[derive(Clone, Copy)]
pub struct TwinSet {
    /// The position that bit 0 of the mask stands for.
    pub first: Twin,
    /// Bit `i` stands for the position whose number is `i` more than the number of `first`.
    pub mask: u64,
}

/// How one tier numbers its positions.
#[derive(Clone, Copy)]
pub struct Twins {
    /// How many ways there are to split the banked total: 3 for a total of 2.
    pub(super) splits: u64,
}

impl Twin {
    /// The twin that stands for `position`, whose rank is `rank`.
    #[inline]
    pub fn of<G: Solvable>(game: &G, position: &G::Position, rank: u64) -> Self {
        let red_bank = (Tracing::<G>::of_game().banked)(position).red.into();
        Self { rank, turn: game.to_move(position), red_bank }
    }

    /// This twin's position, made from any `other` position of the same rank.
    #[inline]
    pub(crate) fn position<G: Solvable>(self, game: &G, other: &G::Position) -> G::Position {
        let Tracing { banked, with_banked, .. } = Tracing::<G>::of_game();
        let red = self.red_bank as u32;
        let split = BySide { red, green: banked(other).total() - red };
        let exchanged =
            (game.to_move(other) != self.turn).then(|| game.encoding().with_other_colours(other));
        with_banked(exchanged.flatten().unwrap_or_else(|| other.clone()), split)
    }
}

impl Twins {
    /// The numbering of a tier of `plan`.
    pub fn of<G: Solvable>(plan: &Plan<G>, tier: usize) -> Self {
        let mut banked = 0;
        plan.space().unrank(tier, 0..plan.space().listed(tier).min(1), |first| {
            banked = (Tracing::<G>::of_game().banked)(&first).total();
        });
        Self { splits: u64::from(banked) + 1 }
    }

    /// How many positions share a rank: each split of the banks, with either side to move.
    #[inline]
    pub fn per_rank(self) -> u64 {
        2 * self.splits
    }

    /// A position's number in its tier.
    #[inline]
    pub fn number(self, Twin { rank, turn, red_bank }: Twin) -> u64 {
        (2 * rank + turn.index() as u64) * self.splits + red_bank
    }

    #[inline]
    pub(crate) fn twin(self, number: u64) -> Twin {
        let series = number / self.splits;
        Twin {
            rank: series / 2,
            turn: Side::BOTH[series as usize % 2],
            red_bank: number % self.splits,
        }
    }

    /// The positions that have these `numbers`, each with its rank. The numbers must rise.
    pub(crate) fn positions<G: Solvable>(
        self,
        plan: &Plan<G>,
        tier: usize,
        numbers: &[u64],
    ) -> Vec<(u64, G::Position)> {
        let twins = numbers.iter().map(|&number| self.twin(number)).collect_vec();
        let ranks = twins.iter().map(|twin| twin.rank).dedup().collect_vec();
        let mut positions = Vec::with_capacity(numbers.len());
        let mut by_rank = twins.chunk_by(|a, b| a.rank == b.rank);
        plan.for_each_at(tier, &ranks, |rank, listed| {
            let twins = by_rank.next().expect("each rank has a twin");
            positions.extend(twins.iter().map(|twin| (rank, twin.position(plan.game(), listed))));
        });
        positions
    }
}
