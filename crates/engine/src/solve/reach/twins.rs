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
//! A move adds the same to Red's bank whatever that was. So it takes twins with consecutive banks to
//! twins with consecutive banks, and one word can carry 64 of them along it.

use itertools::Itertools;

use super::Tracing;
use crate::model::{BySide, Encoding, Side, Space};
use crate::solve::{Plan, Solvable};

/// One position of a tier.
#[derive(Clone, Copy)]
pub struct Twin {
    pub rank: u64,
    pub turn: Side,
    pub red_bank: u64,
}

/// Some positions of one rank. Bit `i` of the mask stands for the one whose number is `i` after `first`.
#[derive(Clone, Copy)]
pub struct TwinSet {
    pub first: Twin,
    pub mask: u64,
}

/// How one tier numbers its positions.
#[derive(Clone, Copy)]
pub struct Twins {
    /// The ways to split what is banked.
    pub(super) splits: u64,
}

impl Twin {
    /// That of a position which has this rank.
    #[inline]
    pub fn of<G: Solvable>(game: &G, position: &G::Position, rank: u64) -> Self {
        let red_bank = (Tracing::<G>::of_game().banked)(position).red.into();
        Self { rank, turn: game.to_move(position), red_bank }
    }

    /// Its position, from any other of its rank.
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
    pub fn of<G: Solvable>(plan: &Plan<G>, tier: usize) -> Self {
        let first = plan.positions_at(tier, 0..plan.space().listed(tier).min(1));
        let banked =
            first.first().map_or(0, |first| (Tracing::<G>::of_game().banked)(first).total());
        Self { splits: u64::from(banked) + 1 }
    }

    #[inline]
    pub fn per_rank(self) -> u64 {
        2 * self.splits
    }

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

    /// The positions that have some rising numbers, each with its rank.
    pub(crate) fn positions<G: Solvable>(
        self,
        plan: &Plan<G>,
        tier: usize,
        numbers: &[u64],
    ) -> Vec<(u64, G::Position)> {
        let twins = numbers.iter().map(|&number| self.twin(number)).collect_vec();
        let ranks = twins.iter().map(|twin| twin.rank).dedup().collect_vec();
        let mut positions = Vec::with_capacity(numbers.len());
        let by_rank = twins.chunk_by(|a, b| a.rank == b.rank);
        for (twins, listed) in by_rank.zip(plan.positions_of(tier, &ranks)) {
            positions
                .extend(twins.iter().map(|twin| (twin.rank, twin.position(plan.game(), &listed))));
        }
        positions
    }
}
