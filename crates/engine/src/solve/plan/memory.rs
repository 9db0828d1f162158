//! The memory that a plan takes.

use super::Plan;
use crate::error::{Result, Work};
use crate::model::{Space, answer_bytes};
use crate::runtime::Control;
use crate::solve::Solvable;
use crate::solve::memory_plan::{Footprint, MemoryPlan, Spread};

/// About the bytes that compressing a table takes.
const WRITING: u64 = 24 << 20;

/// The work whose memory is being estimated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Solving the plan.
    Solve,
    /// Solving the plan and saving its table.
    Save,
    /// Keeping the solved tiers for look-ups.
    Hold,
}

impl<G: Solvable> Plan<G> {
    pub(in crate::solve) fn footprint(&self, purpose: Purpose) -> Result<Footprint> {
        let writing = match purpose {
            Purpose::Solve | Purpose::Hold => 0,
            Purpose::Save => WRITING.min(4 * self.positions),
        };
        let footprint =
            (self.solver.footprint)(self, purpose)?.with_bookkeeping(self.covered.len());
        Ok(Footprint {
            fixed: footprint.fixed + self.space.bytes() as f64 + answer_bytes(&self.game) as f64,
            writing: footprint.writing + writing as f64,
            ..footprint
        })
    }

    /// Shares out the memory. Fails if the work exceeds the budget.
    pub(in crate::solve) fn plan_memory(
        &self,
        purpose: Purpose,
        spread: Spread,
        control: &Control,
    ) -> Result<MemoryPlan> {
        let memory_plan =
            self.footprint(purpose)?
                .plan_memory(spread, self.solver.division, &|| control.budget() as f64);
        let is_single = self.covered.len() == 1 && self.up_to.is_none();
        let work = if is_single { Work::SingleTier } else { Work::Solve };
        control.afford_for(work, self.positions, memory_plan.bytes.floor())?;
        Ok(memory_plan)
    }

    /// About the bytes that the work needs on one rank and without spilling. Fails if that exceeds
    /// the budget.
    pub fn afford(&self, purpose: Purpose, control: &Control) -> Result<u64> {
        let solving = self.plan_memory(purpose, Spread::IN_MEMORY, control)?.bytes as u64;
        Ok(solving.max(self.listing_bytes(purpose)))
    }

    /// The most bytes that listing the positions has taken, if that is part of the work.
    pub(in crate::solve) fn listing_bytes(&self, purpose: Purpose) -> u64 {
        self.listing
            .as_ref()
            .filter(|_| purpose != Purpose::Hold)
            .map_or(0, |listing| listing.peak_bytes())
    }
}
