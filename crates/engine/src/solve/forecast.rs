//! What a solve would take, before anything is spent on it.

use std::time::Instant;

use serde::Serialize;

use super::files::disk_bytes;
use super::memory_plan::{FOREIGN_SHARE, Footprint, Spread};
use super::trial::{TrialSolve, work};
use super::{Division, Plan, Solvable, SolveSettings};
use crate::error::Result;
use crate::model::Space;
use crate::runtime::Control;

/// The memory that the program takes, whatever it solves.
const PROGRAM_BYTES: f64 = (6 << 20) as f64;
/// Where ranks take parts of a tier, about this share of the time is not divided among them.
const UNDIVIDED: f64 = 0.4;
/// Where ranks take whole tiers, they solve for about this share of the time, and otherwise copy or
/// wait.
const BUSY: f64 = 0.75;
/// About the bytes that a thread loads from a spill in a second.
const LOADED: f64 = 6e8;

/// About what a solve would take.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Forecast {
    /// As [`Solution::positions`](crate::solve::Solution::positions).
    pub positions: u64,
    /// The peak memory of one rank's process.
    pub memory_bytes: u64,
    /// Whether the solve fits in the memory that is allowed.
    pub fits: bool,
    /// The bytes that all ranks together write to disk.
    pub disk_bytes: u64,
    /// The time of the solve, on machines like this one with disks and a network that keep up. It
    /// is `None` if even the smallest trial solve was too large.
    pub seconds: Option<f64>,
    /// The bytes that the ranks send each other. It is `None` if several ranks share each tier.
    pub traffic_bytes: Option<u64>,
}

pub(crate) fn forecast<G: Solvable>(
    game: &G,
    settings: &SolveSettings,
    ranks: usize,
    control: &Control,
) -> Result<Forecast> {
    let began = Instant::now();
    let plan = Plan::to_solve(
        game,
        &SolveSettings { up_to: settings.up_to, ..Default::default() },
        control,
    )?;
    let listing_seconds = plan.listing().map(|_| began.elapsed().as_secs_f64());
    let spread = Spread { ranks, ..settings.spread() };
    let footprint = plan.footprint(settings.purpose())?;
    let plan_memory =
        |budget: f64| footprint.plan_memory(spread, plan.solver().division, &|| budget);
    let allowed = plan_memory(control.budget() as f64);
    let (speedup, traffic) = match plan.solver().division {
        Division::Parts => {
            (1.0 / (UNDIVIDED + (1.0 - UNDIVIDED) / ranks as f64), (ranks == 1).then_some(0.0))
        }
        Division::Tiers => {
            // A slice travels for each tier that reads it, or once to each rank that can cache it.
            let for_each_tier = plan.tiers().count() as f64 * footprint.pinned / ranks as f64;
            let is_cached = allowed.cache >= plan_memory(f64::INFINITY).cache;
            let to_each_other =
                if is_cached { for_each_tier.min(footprint.stored) } else { for_each_tier };
            // On average, half as many tiers can be solved side by side as at the widest point.
            let side_by_side = ranks.min(footprint.width.div_ceil(2)) as f64;
            (
                (BUSY * side_by_side).max(1.0),
                Some((ranks - 1) as f64 * FOREIGN_SHARE * to_each_other),
            )
        }
    };
    // The tiers of a trial all stay in the cache, so the time to load from disk is added.
    let on_disk =
        if spread.is_spilled { (footprint.awaited - allowed.cache).max(0.0) } else { 0.0 };
    let loading = footprint.readers * on_disk / (LOADED * rayon::current_num_threads() as f64);
    let trial = match listing_seconds {
        Some(_) => None,
        None => TrialSolve::largest(&plan, settings, control)?,
    };
    let work = work(&plan)?;
    let seconds = trial.map(|trial| trial.pace * work / speedup + loading);
    // Solving goes through the same moves as listing has, and takes about as long.
    let seconds = seconds.or(listing_seconds.map(|listing| listing + listing / speedup));

    let budget = control.budget() as f64;
    let fits = allowed.bytes.floor() <= budget;
    // A solve is refused by the most memory that it may need. A solve that is not refused keeps to
    // the budget, and the trial shows how much less it is likely to take.
    let spared = match trial.and_then(|trial| trial.workspace_taken).filter(|_| fits) {
        None => 0.0,
        Some(taken) if spread.is_scattered() => (1.0 - taken) * footprint.workspace,
        Some(taken) => footprint.stored + footprint.workspace - peak(&plan, &footprint, taken),
    };
    let bytes = (allowed.bytes - spared).min(budget.max(allowed.bytes));
    let bytes = bytes.max(plan.listing_bytes(settings.purpose()) as f64);
    Ok(Forecast {
        positions: plan.positions(),
        memory_bytes: (bytes + PROGRAM_BYTES) as u64,
        fits,
        disk_bytes: disk_bytes(&plan, settings)? as u64,
        seconds: seconds.map(|seconds| (1e3 * seconds).ceil() / 1e3),
        traffic_bytes: traffic.map(|bytes| bytes as u64),
    })
}

/// The peak memory of the solved tiers and the tier at hand together. The largest tier is taken to
/// use the share `taken` of a workspace, and smaller tiers less in proportion to their size.
fn peak<G: Solvable>(plan: &Plan<G>, footprint: &Footprint, taken: f64) -> f64 {
    let sizes = plan.tiers().map(|tier| plan.space().size(tier) as f64);
    let stored_each = footprint.stored / sizes.clone().sum::<f64>();
    let workspace_each = taken * footprint.workspace / sizes.clone().fold(1.0, f64::max);
    let mut stored = 0.0;
    let mut peak = footprint.stored;
    for size in sizes {
        peak = peak.max(stored + size * workspace_each);
        stored += size * stored_each;
    }
    peak
}
