//! The general engine, which solves any game whose positions have ranks. The ranks come from the
//! game's own space, or from a [listing](super::listing) of its keys.
//!
//! A tier takes these steps, each shared among the threads and the ranks of a cluster:
//!
//! 1. List each position's moves, once. The best move that leaves the tier is its *way out*. A
//!    position that also has moves inside the tier, its *edges*, is *open*.
//! 2. Start the open positions at endless play, and sweep them until none changes. Each is dropped,
//!    with its edges, as soon as it is settled.
//! 3. If sweeps keep changing only a few cells, go over to the [`frontier`].
//!
//! If every edge leads to a lower rank, one pass in the order of the ranks replaces steps 2 and 3.
//!
//! `docs/architecture.md` says why the values are right on cycles.

mod dense;
mod expansion;
mod frontier;
mod lower;
mod open;
mod tier;
mod worth;

use std::sync::Arc;

use itertools::Itertools;

pub(crate) use self::dense::DenseMoves;
pub use self::expansion::RankedMoves;
pub(crate) use self::expansion::{Edge, Expand, Expansion, MOST_RANKS};
pub(crate) use self::lower::LowerTiers;
use self::tier::{GeneralTier, PER_OPEN, PER_POSITION, Taken};
pub(crate) use self::worth::Worths;
use super::check::{check_sample_of_tier, check_start, check_tiers};
use super::plan::dependencies;
use super::{
    Backend, BoxedSolver, Division, Footprint, Job, Plan, Purpose, Scale, Solvable, SolverKind,
    TierSolver,
};
use crate::error::{Error, Result};
use crate::model::{Prospect, Space};
use crate::runtime::Control;
use crate::runtime::sync::Mutex;
use crate::solve::vectors::cell_size;
use crate::store::{Slice, SliceId, SolvedTier, TierStore};

/// About the share of its cells' bytes that a tier takes on disk.
const SPILLED_SHARE: f64 = 0.4;

pub(crate) const fn kind<G: Solvable>() -> SolverKind<G> {
    SolverKind {
        form: "general 1",
        is_general: true,
        division: Division::Parts,
        kept: &[Slice::Values],
        footprint,
        work: |plan| plan.tiers().map(|tier| plan.space().size(tier) as f64).sum(),
        pace: 120.0,
        extends_endgames: |_| false,
        build,
        graphs: None,
    }
}

/// The most bytes that a solved position takes.
fn cell_bytes<G: Solvable>(plan: &Plan<G>) -> f64 {
    let (lower, upper) = plan.game().bounds(&plan.game().start());
    cell_size(match plan.scale() {
        Scale::Points(_) => upper.halves().abs_diff(lower.halves()) as usize,
        Scale::Plies => plan
            .listing()
            .and_then(|listing| listing.longest_game())
            .map_or(usize::MAX, |plies| plies + 1),
    })
}

/// The footprint leaves the edges out. Edges take whatever memory is left, and those that do not
/// fit are listed again for each sweep.
fn footprint<G: Solvable>(plan: &Plan<G>, purpose: Purpose) -> Result<Footprint> {
    let sizes = || plan.tiers().map(|tier| plan.space().size(tier));
    let all: f64 = sizes().map(|size| size as f64).sum();
    let largest = sizes().max().unwrap_or(0);
    let cell = cell_bytes(plan);
    let listing = plan.listing();
    let at_hand = |tier| {
        let size = plan.space().size(tier);
        let open = listing.map_or(size, |listing| listing.most_open(tier));
        let keys = listing.map_or(0, |listing| listing.bytes_to_load(tier));
        size as f64 * PER_POSITION as f64 + open as f64 * PER_OPEN as f64 + keys as f64
    };
    let workspace =
        if purpose == Purpose::Hold { 0.0 } else { plan.tiers().map(at_hand).fold(0.0, f64::max) };
    if largest > MOST_RANKS {
        return Err(Error::past_numbering(all, all * cell + workspace));
    }
    let tiers = Footprint::of_tiers(all * cell, largest as f64 * cell, SPILLED_SHARE);
    let keys = listing.map_or(0.0, |listing| listing.disk_bytes());
    Ok(Footprint { workspace, saved: tiers.saved + keys, ..tiers })
}

fn build<G: Solvable>(plan: &Plan<G>, control: &Control) -> Result<BoxedSolver<G>> {
    check_start(plan)?;
    plan.tiers().try_for_each(|tier| dependencies(&**plan.space(), tier).map(drop))?;
    let moves = match plan.listing() {
        Some(listing) => listing.clone(),
        None => G::backend().ranked_moves(plan.game(), plan.space()),
    };
    Ok(Box::new(General {
        plan: plan.clone(),
        moves,
        edge_bytes: control.budget() / 4 * 3,
        largest: Mutex::default(),
    }))
}

struct General<G: Solvable> {
    plan: Plan<G>,
    moves: Arc<dyn RankedMoves>,
    edge_bytes: u64,
    /// The size of the largest tier so far, and the memory that it took.
    largest: Mutex<Taken>,
}

impl<G: Solvable> General<G> {
    fn solve_unchecked(&self, job: &Job) -> Result<SolvedTier> {
        let worths = Worths::of(self.plan.scale());
        let level = job.workers.control.kernel.level()?;
        let moves = self.moves.of_tier(job.tier, worths, level)?;
        let size = self.plan.space().size(job.tier);
        let (values, taken) =
            GeneralTier::new(&*moves, worths, size, self.edge_bytes, job)?.solve()?;
        let mut largest = self.largest.lock();
        *largest = taken.max(*largest);
        Ok(SolvedTier::default().with(Slice::Values, values))
    }
}

impl<G: Solvable> TierSolver<G::Position> for General<G> {
    fn reads(&self, tier: usize) -> Vec<SliceId> {
        let lower = self.plan.space().dependencies(tier).into_iter().sorted().dedup();
        lower.map(|lower| Slice::Values.of(lower)).collect()
    }

    fn solve(&self, job: &Job) -> Result<SolvedTier> {
        if self.plan.listing().is_some() || self.plan.game().is_trusted() {
            return self.solve_unchecked(job);
        }
        let (game, space) = (self.plan.game(), &**self.plan.space());
        let control = &job.workers.control.silent();
        match check_sample_of_tier(game, space, job.tier, control)
            .and_then(|()| self.solve_unchecked(job))
        {
            // A check of the whole tier names the first position that breaks a promise.
            Err(error @ Error::Rules(_)) => {
                check_tiers(game, space, job.tier..=job.tier, control).and(Err(error))
            }
            solved => solved,
        }
    }

    fn workspace_taken(&self) -> Option<f64> {
        let Taken { positions, bytes } = *self.largest.lock();
        Some(bytes as f64 / (positions.max(1) * (PER_POSITION + PER_OPEN)) as f64)
    }

    #[inline]
    fn look_up(
        &self,
        position: &G::Position,
        tier: usize,
        store: &TierStore,
    ) -> Result<Option<Prospect>> {
        let values = store.view(Slice::Values.of(tier));
        let rank = self.plan.rank_in(tier, position)?.map(|rank| rank as usize);
        let Some(rank) = rank.filter(|&rank| rank < values.len()) else { return Ok(None) };
        Ok(Some(self.plan.scale().read(values.get(rank)?)))
    }
}
