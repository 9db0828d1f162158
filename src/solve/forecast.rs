//! What a solve would take, before anything is spent on it.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::allotment::{FOREIGN_SHARE, Spread};
use super::files::disk_bytes;
use super::{Division, Plan, Purpose, Solution, Solvable, SolveSettings};
use crate::error::{Error, Result};
use crate::runtime::Control;

/// What the program takes whatever it solves.
const PROGRAM_BYTES: f64 = (6 << 20) as f64;
/// Trials grow until one takes the first of these times, and are given up after the second.
const TRIAL: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(4)];
/// How much more work a trial may have than the one before it.
const GROWTH: f64 = 3.0;
/// A tier that outgrows the processor's caches takes up to twice as long. With so many bytes it is half way.
const CACHED: f64 = (96 << 20) as f64;
/// Where ranks take parts of a tier, about this share of the time is not divided among them.
const UNDIVIDED: f64 = 0.4;
/// About the bytes that a thread loads from a spill in a second.
const LOADED: f64 = 6e8;

/// About what a solve would take.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Forecast {
    /// As [`Solution::positions`].
    pub positions: u64,
    /// The peak of one rank's process.
    pub memory_bytes: u64,
    /// Whether that much is allowed.
    pub fits: bool,
    /// All that is written, by all ranks.
    pub disk_bytes: u64,
    /// On machines like this one, with disks and a network that keep up. It is `None` if even the
    /// smallest trial was too large.
    pub seconds: Option<f64>,
    /// All that the ranks send each other, if they take whole tiers.
    pub traffic_bytes: Option<u64>,
}

pub(crate) fn forecast<G: Solvable>(
    game: &G,
    settings: &SolveSettings,
    ranks: usize,
    control: &Control,
) -> Result<Forecast> {
    let plan = Plan::new(game, settings.up_to)?;
    let spread = Spread { ranks, ..settings.spread() };
    let footprint = plan.footprint(settings.purpose())?;
    let allot = |budget: f64| footprint.allot(spread, plan.solver().division, &|| budget);
    let allowed = allot(control.budget() as f64);
    let (speedup, traffic) = match plan.solver().division {
        Division::Parts => {
            (1.0 / (UNDIVIDED + (1.0 - UNDIVIDED) / ranks as f64), (ranks == 1).then_some(0.0))
        }
        Division::Tiers => {
            // A slice travels for each tier that reads it, or once to each rank that can cache it.
            let for_each_tier = plan.tiers().count() as f64 * footprint.borrowed / ranks as f64;
            let is_cached = allowed.cache >= allot(f64::INFINITY).cache;
            let to_each_other =
                if is_cached { for_each_tier.min(footprint.stored) } else { for_each_tier };
            // On average, half of the most tiers can be solved side by side.
            (
                ranks.min(footprint.width.div_ceil(2)) as f64,
                Some((ranks - 1) as f64 * FOREIGN_SHARE * to_each_other),
            )
        }
    };
    // The tiers of a trial all stay in the cache.
    let on_disk =
        if spread.is_spilled { (footprint.awaited - allowed.cache).max(0.0) } else { 0.0 };
    let loading = footprint.readers * on_disk / (LOADED * rayon::current_num_threads() as f64);
    let seconds = seconds(&plan, settings, control)?.map(|seconds| seconds / speedup + loading);
    Ok(Forecast {
        positions: plan.positions(),
        memory_bytes: (allowed.bytes + PROGRAM_BYTES) as u64,
        fits: allowed.bytes.floor() <= control.budget() as f64,
        disk_bytes: disk_bytes(&plan, settings)? as u64,
        seconds: seconds.map(|seconds| (1e3 * seconds).ceil() / 1e3),
        traffic_bytes: traffic.map(|bytes| bytes as u64),
    })
}

/// Solves ever larger endgames of the variant, and scales the time of the last by the work.
fn seconds<G: Solvable>(
    plan: &Plan<G>,
    settings: &SolveSettings,
    control: &Control,
) -> Result<Option<f64>> {
    let [enough, too_long] = TRIAL;
    let folder = std::env::temp_dir();
    let uses_disk = settings.save.is_some() || settings.spill.is_some();
    let folder =
        uses_disk.then(|| tempfile::tempdir_in(&folder).map_err(Error::at(&folder))).transpose()?;
    let beside = |wanted: &Option<_>, name| {
        Some(folder.as_ref().filter(|_| wanted.is_some())?.path().join(name))
    };
    let (save, spill) = (beside(&settings.save, "table"), beside(&settings.spill, "spill"));

    let mut rate = None;
    let mut limit = 0;
    loop {
        let trial = Plan::new(plan.game(), Some(limit))?;
        let trial_work = work(&trial)?;
        let settings =
            SolveSettings { save: save.clone(), spill: spill.clone(), ..Default::default() };
        let began = Instant::now();
        match Solution::with(trial, &settings, &control.silent().until(Some(began + too_long))) {
            Ok(_) => rate = Some(began.elapsed().as_secs_f64() / trial_work),
            Err(Error::Cancelled | Error::TooLarge { .. }) => break,
            Err(error) => return Err(error),
        }
        if began.elapsed() >= enough || limit >= plan.highest_limit() {
            break;
        }
        let is_near = |limit| {
            Plan::new(plan.game(), Some(limit))
                .and_then(|next| work(&next))
                .is_ok_and(|work| work <= GROWTH * trial_work)
        };
        limit = (limit + 2..=plan.highest_limit())
            .take_while(|&limit| is_near(limit))
            .last()
            .unwrap_or(limit + 1);
    }
    control.check()?;
    let work = work(plan)?;
    Ok(rate.map(|rate| rate * work))
}

fn work<G: Solvable>(plan: &Plan<G>) -> Result<f64> {
    let footprint = plan.footprint(Purpose::Solve)?;
    let at_hand = footprint.workspace + footprint.borrowed;
    Ok((plan.solver().work)(plan) * (1.0 + at_hand / (at_hand + CACHED)))
}
