//! The dense engine, which knows only a game's rules and its space.
//!
//! A tier takes three passes, each shared among the threads and the ranks:
//!
//! 1. Value the moves that leave the tier. A position's best is its *way out*.
//! 2. List the moves inside the tier that could beat the way out. Positions that have such *edges*
//!    are *open*, and the others are settled.
//! 3. Start the open ones at endless play, and sweep them until none changes. Each is dropped,
//!    with its edges, as soon as it is settled.
//!
//! Cells hold what is still to come, in half points. `docs/architecture.md` says why the values are
//! right on cycles.

mod open;
mod tier;

use std::sync::Arc;

use itertools::Itertools;

use self::tier::{DenseTier, Taken};
use super::check::{check_start, check_tiers};
use super::plan::dependencies;
use super::{
    BoxedSolver, Division, Footprint, Job, Plan, Purpose, Solvable, SolverKind, TierSolver,
};
use crate::error::{Error, Result};
use crate::model::{Space, Value};
use crate::runtime::Control;
use crate::runtime::sync::Mutex;
use crate::solve::vectors::cell_size;
use crate::store::{Slice, SliceId, SolvedTier, TierStore};

/// About the share of its cells' bytes that a tier takes on disk.
const SPILLED_SHARE: f64 = 0.25;
/// A tier up to this size is checked whole before it is solved. A larger tier is checked in
/// samples.
const CHECKED_WHOLE: u64 = 1 << 14;

pub(super) const fn kind<G: Solvable>() -> SolverKind<G> {
    SolverKind {
        form: "dense 1",
        is_dense: true,
        division: Division::Parts,
        kept: &[Slice::Values],
        footprint,
        work: |plan| plan.tiers().map(|tier| plan.space().size(tier) as f64).sum(),
        pace: 200.0,
        build,
        graphs: None,
    }
}

/// The footprint leaves the edges out. Edges take whatever memory is left, and those that do not
/// fit are listed again for each sweep.
fn footprint<G: Solvable>(plan: &Plan<G>, purpose: Purpose) -> Result<Footprint> {
    let sizes = || plan.tiers().map(|tier| plan.space().size(tier));
    let all: f64 = sizes().map(|size| size as f64).sum();
    let largest = sizes().max().unwrap_or(0);
    let (lower, upper) = plan.game().bounds(&plan.game().start());
    let cell = cell_size(upper.halves().abs_diff(lower.halves()) as usize);
    let at_hand = if purpose == Purpose::Hold { 0 } else { largest };
    let workspace = at_hand as f64 * tier::BYTES_PER_POSITION as f64;
    if largest > open::MOST_RANKS {
        return Err(Error::past_numbering(all, all * cell + workspace));
    }
    Ok(Footprint {
        workspace,
        ..Footprint::of_tiers(all * cell, largest as f64 * cell, SPILLED_SHARE)
    })
}

fn build<G: Solvable>(plan: &Plan<G>, control: &Control) -> Result<BoxedSolver<G>> {
    check_start(plan)?;
    plan.tiers().try_for_each(|tier| dependencies(&**plan.space(), tier).map(drop))?;
    Ok(Box::new(Dense {
        game: plan.game().clone(),
        space: plan.space().clone(),
        edge_bytes: control.budget() / 4 * 3,
        largest: Mutex::default(),
    }))
}

struct Dense<G: Solvable> {
    game: G,
    space: Arc<G::Space>,
    edge_bytes: u64,
    /// The size of the largest tier so far, and the memory that it took.
    largest: Mutex<Taken>,
}

impl<G: Solvable> TierSolver<G::Position> for Dense<G> {
    fn reads(&self, tier: usize) -> Vec<SliceId> {
        let lower = self.space.dependencies(tier).into_iter().sorted().dedup();
        lower.map(|lower| Slice::Values.of(lower)).collect()
    }

    fn solve(&self, job: &Job) -> Result<SolvedTier> {
        let tier = job.tier;
        let check =
            || check_tiers(&self.game, &*self.space, tier..=tier, &job.workers.control.silent());
        if self.space.size(tier) <= CHECKED_WHOLE {
            check()?;
        }
        let pass = DenseTier::new(&self.game, &*self.space, job)?;
        let Some((values, taken)) = pass.solve(self.edge_bytes)? else {
            check()?;
            let cause =
                format!("the game is wrong in tier {tier}: its moves are not always the same");
            return Err(Error::Rules(cause));
        };
        let mut largest = self.largest.lock();
        *largest = taken.max(*largest);
        Ok(SolvedTier::default().with(Slice::Values, values))
    }

    fn workspace_taken(&self) -> Option<f64> {
        let Taken { positions, bytes } = *self.largest.lock();
        Some(bytes as f64 / (positions.max(1) * tier::BYTES_PER_POSITION) as f64)
    }

    #[inline]
    fn look_up(
        &self,
        position: &G::Position,
        tier: usize,
        store: &TierStore,
    ) -> Result<Option<Value>> {
        let values = store.view(Slice::Values.of(tier));
        let rank = self.space.rank(position).map(|place| place.rank as usize);
        let Some(rank) = rank.filter(|&rank| rank < values.len()) else { return Ok(None) };
        Ok(Some(Value::from_halves(values.get(rank)?.into())))
    }
}
