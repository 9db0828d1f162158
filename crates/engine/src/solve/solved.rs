//! The tiers of a plan: solving them into a store, and reading them from it.

use std::sync::Arc;
use std::time::Instant;

use super::files::{self, Files};
use super::memory_plan::{MemoryPlan, Spread};
use super::schedule::Scheduler;
use super::solved_again::SolvedAgain;
use super::{BoxedSolver, Job, Plan, Purpose, Slices, Solvable, SolveSettings, Wanted};
use crate::error::Result;
use crate::model::{Prospect, Space};
use crate::runtime::allocator::return_freed_memory;
use crate::runtime::threads::{self, Sharing};
use crate::runtime::workers::Workers;
use crate::runtime::{Control, Event};
use crate::store::{Cells, Homes, Placement, Slice, SliceServer, SolvedTier, TierStore};

/// A tier with at least this many positions repays starting new threads to solve it again.
const SHARED: u64 = 1 << 18;
/// The most threads that are started for such a tier.
const MOST_HELPERS: usize = 8;
/// After a solve that took at least these bytes, the freed memory is returned to the system, so
/// that later work can have it.
const WORTH_RETURNING: f64 = (4 << 20) as f64;

pub(super) struct Solved<G: Solvable> {
    pub plan: Arc<Plan<G>>,
    pub solver: BoxedSolver<G>,
    _slice_server: Option<SliceServer>,
    pub store: Arc<TierStore>,
    /// The tiers that were solved again, or `None` if the solver keeps its values.
    pub again: Option<SolvedAgain>,
    pub bytes: u64,
    /// Whether every tier's values stay in memory once they have been computed.
    pub is_in_memory: bool,
}

impl<G: Solvable> Solved<G> {
    pub(super) fn solving(
        plan: Plan<G>,
        settings: &SolveSettings,
        control: &Control,
    ) -> Result<Self> {
        control.kernel.level()?;
        let memory_plan = plan.plan_memory(settings.purpose(), settings.spread(), control)?;
        let Files { checkpoint, table } = Files::open(&plan, settings, control)?;
        control
            .tell(Event::Estimate { positions: plan.positions(), bytes: memory_plan.bytes as u64 });
        let MemoryPlan { cache, pinned, blocks, .. } = memory_plan;
        let [cache, pinned, blocks] = [cache, pinned, blocks].map(|bytes| bytes as u64);
        let is_spilled = settings.spill.is_some();
        let placement =
            Placement { checkpoint, is_spilled, cache, pinned, blocks, ..Default::default() };
        let solved = Self::unsolved(plan, placement, &memory_plan, settings, control)?;
        solved.complete(&memory_plan, settings, control)?;
        if let Some((path, tiers)) = table.zip(solved.store.checkpoint()) {
            files::write(&path, &solved.plan, tiers, settings, control)?;
        }
        solved.store.complete()?;
        solved.plan.listing().map_or(Ok(()), |listing| listing.complete())?;
        if memory_plan.bytes >= WORTH_RETURNING {
            return_freed_memory();
        }
        Ok(solved)
    }

    /// Takes the `slices` of these `tiers` from `source`, and solves the plan's other tiers.
    pub(super) fn adopting(
        plan: Plan<G>,
        source: &dyn Slices,
        tiers: &[usize],
        slices: &[Slice],
        purpose: Purpose,
        control: &Control,
    ) -> Result<Self> {
        let settings = &SolveSettings::default();
        let memory_plan = plan.plan_memory(purpose, Spread::IN_MEMORY, control)?;
        let solved = Self::unsolved(plan, Placement::default(), &memory_plan, settings, control)?;
        for &tier in tiers {
            let mut adopted = SolvedTier::default();
            for &slice in slices {
                adopted = adopted.with(slice, source.slice(tier, slice, control)?);
            }
            solved.store.insert(tier, &adopted, &Workers::alone(control))?;
        }
        solved.complete(&memory_plan, settings, control)?;
        Ok(solved)
    }

    fn unsolved(
        plan: Plan<G>,
        placement: Placement,
        memory_plan: &MemoryPlan,
        settings: &SolveSettings,
        control: &Control,
    ) -> Result<Self> {
        let began = Instant::now();
        let kind = plan.solver();
        let solver = (kind.build)(&plan, &control.beside(memory_plan.bytes as u64))?;
        if let Some(recording) = &settings.recording {
            recording.begin(began.elapsed(), plan.footprint(settings.purpose())?.most_slots());
        }
        let tiers = plan.space().tiers();
        let chains = || (0..tiers).map(|tier| solver.chain(tier)).collect::<Vec<_>>();
        let homes = settings.cluster.clone().map(|cluster| Homes::dealing(cluster, &chains()));
        let store = Arc::new(TierStore::new(
            tiers,
            Placement { kept: kind.kept, homes, ..placement },
            control,
        ));
        let slice_server =
            settings.cluster.as_ref().map(|cluster| SliceServer::start(store.clone(), cluster));

        let (slots, all_values, bytes) = if settings.spread().is_scattered() {
            (1, 0, memory_plan.afterwards as u64)
        } else {
            let held = plan.plan_memory(Purpose::Hold, Spread::IN_MEMORY, control)?;
            let all_values = SolvedAgain::bytes(&plan, held.bytes as u64, control);
            (held.slots, all_values, held.bytes as u64 + all_values)
        };
        let again = (!kind.keeps_values())
            .then(|| SolvedAgain::new(if all_values > 0 { tiers } else { 0 }, slots));
        let is_in_memory =
            all_values > 0 || kind.keeps_values() && !settings.spread().is_scattered();
        let _slice_server = slice_server.transpose()?;
        Ok(Self { plan: Arc::new(plan), solver, _slice_server, store, again, bytes, is_in_memory })
    }

    /// Solves the tiers that the store lacks.
    fn complete(
        &self,
        memory_plan: &MemoryPlan,
        settings: &SolveSettings,
        control: &Control,
    ) -> Result<()> {
        let Self { plan, solver, store, .. } = self;
        let effort = |tier| solver.effort(tier).unwrap_or_else(|| plan.space().listed(tier));
        let scheduler = Scheduler {
            solver: &**solver,
            division: plan.solver().division,
            store,
            slots: memory_plan.slots,
            wanted: settings.wanted(),
            efforts: (0..plan.space().tiers())
                .map(|tier| plan.covers(tier).then(|| effort(tier)))
                .collect(),
            recording: settings.recording.as_deref(),
            control,
        };
        scheduler.run()
    }

    /// What the field `bytes` will be once `plan` is solved in memory. Fails if the plan does not
    /// fit.
    pub(super) fn bytes_of(plan: &Plan<G>, control: &Control) -> Result<u64> {
        let held = plan.afford(Purpose::Hold, control)?;
        Ok(held + SolvedAgain::bytes(plan, held, control))
    }

    pub(super) fn has_random_access(plan: &Plan<G>, control: &Control) -> bool {
        let keeps_all = |held| SolvedAgain::bytes(plan, held, control) > 0;
        plan.solver().keeps_values() || plan.afford(Purpose::Hold, control).is_ok_and(keeps_all)
    }

    pub(super) fn is_at_hand(&self, tier: usize) -> bool {
        let is_soon_solved = || self.is_in_memory && self.plan.space().size(tier) < SHARED;
        self.again.as_ref().is_none_or(|again| again.has(tier)) || is_soon_solved()
    }

    /// Solves a tier again for a look-up. The threads of the caller's pool may all be waiting for
    /// this tier, so a large tier gets new threads, unless memory is short.
    fn solve_for_look_up(&self, again: &SolvedAgain, tier: usize) -> Result<Arc<Cells>> {
        let control = &Control::new();
        let is_shared = again.has_slots_to_spare() && self.plan.space().size(tier) >= SHARED;
        let together = || self.solve_again(tier, &Workers::new(Sharing::ALL, None, control));
        let solved = is_shared.then(|| threads::apart(MOST_HELPERS, together)).flatten();
        solved.unwrap_or_else(|| self.solve_again(tier, &Workers::alone(control)))
    }

    fn solve_again(&self, tier: usize, workers: &Workers) -> Result<Arc<Cells>> {
        let job = Job {
            tier,
            wanted: Wanted::Whole,
            workers,
            store: &self.store,
            reads: &self.solver.reads(tier),
        };
        Ok(self.solver.solve(&job)?.get(Slice::Values).expect("a whole tier has values").clone())
    }

    #[inline]
    pub(super) fn to_come(&self, position: &G::Position, tier: usize) -> Result<Option<Prospect>> {
        let kept = || self.solver.look_up(position, tier, &self.store);
        let Some(again) = &self.again else { return kept() };
        let Some(place) = self.plan.space().rank(position) else { return Ok(None) };
        let to_come =
            match again.get(place).map_or_else(kept, |to_come| Ok(Some(to_come.into())))? {
                Some(to_come) => to_come,
                None => again.get_or_solve(place, &|| self.solve_for_look_up(again, tier))?.into(),
            };
        Ok(Some(to_come))
    }
}

impl<G: Solvable> Slices for Solved<G> {
    fn slice(&self, tier: usize, slice: Slice, control: &Control) -> Result<Arc<Cells>> {
        match &self.again {
            Some(again) => again.tier(tier, &|| self.solve_again(tier, &Workers::alone(control))),
            None => self.store.share(slice.of(tier), control),
        }
    }
}
