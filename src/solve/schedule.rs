//! Hands the tiers of a plan to a solver, wave by wave, and puts the results into the stores.

use super::{Parallelism, Plan, Solvable, TierSolver, Wanted};
use crate::error::Result;
use crate::model::Space;
use crate::runtime::threads;
use crate::runtime::{Control, Event};
use crate::store::{Checkpoint, MemoryStore, Slice, SolvedTier};

pub(super) struct Scheduler<'a, P> {
    pub solver: &'a dyn TierSolver<P>,
    /// It gives the tiers that it has, and takes the others.
    pub checkpoint: Option<&'a Checkpoint>,
    pub control: &'a Control,
}

impl<P> Scheduler<'_, P> {
    /// Solves the tiers of the plan that `store` does not have yet.
    pub(super) fn run<G: Solvable>(&self, plan: &Plan<G>, store: &mut MemoryStore) -> Result<()> {
        let is_saved = |tier| self.checkpoint.is_some_and(|checkpoint| checkpoint.has(tier));
        let mut waves = plan.waves()?;
        for wave in &mut waves {
            wave.retain(|&tier| store.get(tier).is_none() && !is_saved(tier));
        }
        waves.retain(|wave| !wave.is_empty());
        let kept_before = |wave: usize| self.solver.kept(waves.get(wave).map(|tiers| tiers[0]));
        self.restore(&plan.tiers().collect::<Vec<_>>(), kept_before(0), store)?;

        let effort = |&tier: &usize| self.solver.effort(tier).unwrap_or(plan.space().listed(tier));
        let work = |wave: &Vec<usize>| wave.iter().map(effort).sum::<u64>();
        let total = waves.iter().map(work).sum();
        let mut done = 0;
        self.control.progress("solving", done, total)?;
        for (number, wave) in waves.iter().enumerate() {
            let kept = kept_before(number + 1);
            for (tier, solved) in self.solve_wave(wave, store, kept)? {
                store.insert(tier, solved);
            }
            if kept != kept_before(number) {
                store.retain(kept);
            }
            done += work(wave);
            self.control.progress("solving", done, total)?;
        }
        self.solver.release();
        Ok(())
    }

    /// Loads what the checkpoint has of `tiers`.
    fn restore(&self, tiers: &[usize], kept: &[Slice], store: &mut MemoryStore) -> Result<()> {
        let Some(checkpoint) = self.checkpoint else { return Ok(()) };
        let saved: Vec<usize> =
            tiers.iter().copied().filter(|&tier| checkpoint.has(tier)).collect();
        if !saved.is_empty() {
            self.control.tell(Event::Resumed { done: saved.len(), total: tiers.len() });
        }
        for tier in saved {
            self.control.check()?;
            store.insert(tier, checkpoint.load(tier, kept)?);
        }
        Ok(())
    }

    fn solve_wave(
        &self,
        wave: &[usize],
        lower: &MemoryStore,
        kept: &[Slice],
    ) -> Result<Vec<(usize, SolvedTier)>> {
        let Self { solver, checkpoint, control } = *self;
        let solve = |&tier: &usize| {
            let wanted = if checkpoint.is_some() { Wanted::Whole } else { Wanted::Kept };
            let mut solved = solver.solve(tier, lower, wanted, control)?;
            if let Some(checkpoint) = checkpoint {
                checkpoint.insert(tier, &solved, control)?;
            }
            solved.retain(kept);
            Ok((tier, solved))
        };
        match solver.parallelism() {
            Parallelism::WithinTier => wave.iter().map(solve).collect(),

            Parallelism::AcrossTiers => threads::try_map(wave, solve),
        }
    }
}
