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
    /// What each side has banked. The total of both banks is the same all through a tier, and no
    /// move depends on the banks.
    pub banked: fn(&G::Position) -> BySide<u32>,
    /// The same position with the given banks.
    pub with_banked: fn(G::Position, BySide<u32>) -> G::Position,
    /// Whether a move has the same text when the colours are exchanged.
    pub twins_share_moves: bool,
    /// Marks every position that play reaches among the [listed](Ranks::Listed) ranks. The start is
    /// already marked.
    pub trace: fn(&Plan<G>, &Marks, &Control) -> Result<()>,
    /// About the least memory that `trace` takes beside the marks.
    pub bytes: fn(&Plan<G>) -> f64,
}

impl<G: Solvable> Tracing<G> {
    /// The game's tracing. Marks and twins exist only for a game that has one.
    #[inline]
    fn of_game() -> Self {
        G::backend().tracing().expect("only a game that can be traced has twins")
    }
}

/// The positions of a plan that play reaches. An endgame may number its tiers differently from the
/// whole variant, but the ranks within a tier are the same in both.
pub(crate) struct Reachable {
    marks: Marks,
    /// For each tier of the plan, the number of the same tier in the whole variant.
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
            let first = &plan.positions_at(tier, 0..1)?[0];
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

    /// Replaces each index `i` by the number of the tier's `i`-th reachable position. The indices
    /// must rise, and be less than [`count`](Self::count).
    pub(crate) fn select(&self, tier: usize, indices: &mut [u64]) {
        self.marks.bits(self.tiers[tier]).select(indices);
    }

    /// The numbers in `numbers` whose positions play reaches.
    pub(crate) fn among(&self, tier: usize, numbers: Range<u64>) -> Vec<u64> {
        let mut reached = Vec::new();
        self.marks.bits(self.tiers[tier]).for_each(numbers, |number| reached.push(number));
        reached
    }
}
