//! The positions that play reaches from the start, each with its own turn and its own banks.

mod bits;
mod marks;
mod twins;

use std::ops::Range;

pub use self::bits::Bits;
pub use self::marks::{Expand, Fresh, Marks, Ranks, trace_plainly};
pub use self::twins::{Twin, TwinSet, Twins};
use super::{Plan, Solvable};
use crate::error::{Error, Result};
use crate::model::{BySide, Space};
use crate::runtime::Control;
use crate::solve::Backend;

/// What a game must tell so that play can be traced in a bit for each position.
pub struct Tracing<G: Solvable> {
    /// What each side has banked. Its total is the same all through a tier, and no move depends on it.
    pub banked: fn(&G::Position) -> BySide<u32>,
    pub with_banked: fn(G::Position, BySide<u32>) -> G::Position,
    /// Whether a move has the same text when the colours are exchanged.
    pub twins_share_moves: bool,
    /// Marks all that play reaches from the start, which is marked, among the [listed](Ranks::Listed) ranks.
    pub trace: fn(&Plan<G>, &Marks, &Control) -> Result<()>,
    /// About the least memory that this takes beside the marks.
    pub bytes: fn(&Plan<G>) -> f64,
}

impl<G: Solvable> Tracing<G> {
    /// Of a game that is known to have it, since it has marks.
    #[inline]
    fn of_game() -> Self {
        G::backend().tracing().expect("only a game that can be traced has twins")
    }
}

/// What play reaches of some plan. An endgame may number its tiers otherwise than the whole
/// variant does, but it ranks the positions in them alike.
pub(crate) struct Reachable {
    marks: Marks,
    /// By the plan's tier, that of the whole variant.
    tiers: Vec<usize>,
}

impl Reachable {
    pub(crate) fn within<G: Solvable>(
        plan: &Plan<G>,
        ranks: Ranks,
        control: &Control,
    ) -> Result<Self> {
        let whole = plan.game().space()?;
        let mut tiers = vec![0; plan.space().tiers()];
        for tier in plan.tiers().filter(|&tier| plan.space().size(tier) > 0) {
            let first = &plan.positions_at(tier, 0..1)[0];
            tiers[tier] = whole.tier_of(first).ok_or_else(|| Error::outside(first))?;
            debug_assert_eq!(whole.size(tiers[tier]), plan.space().size(tier));
        }
        Ok(Self { marks: Marks::traced(plan.game(), ranks, control)?, tiers })
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.marks.bytes()
    }

    /// How the positions of a tier are numbered.
    pub(crate) fn twins(&self, tier: usize) -> Twins {
        self.marks.twins(self.tiers[tier])
    }

    /// How many positions of a tier play reaches.
    pub(crate) fn count(&self, tier: usize) -> u64 {
        self.marks.bits(self.tiers[tier]).count()
    }

    /// Turns some rising indices below that count into the numbers of those positions.
    pub(crate) fn select(&self, tier: usize, indices: &mut [u64]) {
        self.marks.bits(self.tiers[tier]).select(indices);
    }

    /// Those that play reaches among some numbers of a tier's positions.
    pub(crate) fn among(&self, tier: usize, numbers: Range<u64>) -> Vec<u64> {
        let mut reached = Vec::new();
        self.marks.bits(self.tiers[tier]).for_each(numbers, |number| reached.push(number));
        reached
    }
}
