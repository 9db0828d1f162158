//! The values that a solver does not keep. A tier is solved again when it is first asked about.

use std::sync::OnceLock;

use parking_lot::RwLock;

use super::{Plan, Purpose, Solvable};
use crate::error::Result;
use crate::model::{Place, Space, Value};
use crate::runtime::Control;
use crate::store::{Slice, SolvedTier};

/// All tiers that were asked for stay, if all of them would take no more than this.
const MOST_KEPT: u64 = 1 << 30;

pub(super) struct SolvedAgain {
    /// By tier. It is empty if they would not all fit.
    all: Vec<OnceLock<SolvedTier>>,
    /// Otherwise the last one. Its lock also makes threads wait for the one that solves.
    last: RwLock<Option<(usize, SolvedTier)>>,
}

fn value(solved: &SolvedTier, rank: u64) -> Value {
    let values = solved.get(Slice::Values).expect("a whole tier has values");
    Value::from_halves(values.get(rank as usize).into())
}

impl SolvedAgain {
    /// `None` if the plan's solver keeps its values.
    pub(super) fn for_plan<G: Solvable>(plan: &Plan<G>, control: &Control) -> Result<Option<Self>> {
        if plan.solver().keeps_values {
            return Ok(None);
        }
        let tiers = if Self::bytes(plan, control)? > 0 { plan.space().tiers() } else { 0 };
        let all = (0..tiers).map(|_| OnceLock::new()).collect();
        Ok(Some(Self { all, last: RwLock::default() }))
    }

    /// The most that it takes beyond one tier.
    pub(super) fn bytes<G: Solvable>(plan: &Plan<G>, control: &Control) -> Result<u64> {
        if plan.solver().keeps_values {
            return Ok(0);
        }
        let solving = plan.afford(Purpose::Hold, control)?;
        let spare = control.budget().saturating_sub(solving);
        let bytes = plan.positions() * size_of::<i16>() as u64;
        Ok(if bytes <= MOST_KEPT.min(spare / 2) { bytes } else { 0 })
    }

    pub(super) fn keeps_all(&self) -> bool {
        !self.all.is_empty()
    }

    /// What is still to come at a place, if its tier is here.
    #[inline]
    pub(super) fn get(&self, Place { tier, rank }: Place) -> Option<Value> {
        match self.all.get(tier) {
            Some(solved) => Some(value(solved.get()?, rank)),
            None => match &*self.last.read() {
                Some((last, solved)) if *last == tier => Some(value(solved, rank)),
                _ => None,
            },
        }
    }

    /// A whole tier, which stays if all do. Threads may solve different ones side by side.
    pub(super) fn tier(
        &self,
        tier: usize,
        solve: impl FnOnce() -> Result<SolvedTier>,
    ) -> Result<SolvedTier> {
        let Some(kept) = self.all.get(tier) else { return solve() };
        let mut solved = kept.get().cloned().map_or_else(solve, Ok)?;
        solved.retain(&[Slice::Values]);
        Ok(kept.get_or_init(|| solved).clone())
    }

    /// What is still to come at a place, with the tier from `solve` unless another thread has brought it meanwhile.
    pub(super) fn get_or_solve(
        &self,
        Place { tier, rank }: Place,
        solve: impl FnOnce() -> Result<SolvedTier>,
    ) -> Result<Value> {
        let mut last = self.last.write();
        let kept = self.all.get(tier);
        let known = last.take().filter(|(last, _)| *last == tier).map(|(_, solved)| solved);
        let mut solved = match known.or_else(|| kept?.get().cloned()) {
            Some(solved) => solved,
            None => solve()?,
        };
        solved.retain(&[Slice::Values]);
        let found = value(&solved, rank);
        match kept {
            Some(kept) => _ = kept.set(solved),
            None => *last = Some((tier, solved)),
        }
        Ok(found)
    }
}
