//! Short solves of a variant's endgames, which tell a forecast what this machine and this game are
//! like.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::solved::Solved;
use super::{Plan, Purpose, Solvable, SolveSettings};
use crate::error::{Error, Result};
use crate::runtime::Control;

/// Trials grow until one takes at least this long.
const ENOUGH: Duration = Duration::from_millis(250);
/// A trial is given up after this long.
const TOO_LONG: Duration = Duration::from_secs(4);
/// If the solver's memory depends on the game's values, trials also grow until one has this many
/// positions.
const SAMPLE: u64 = 1 << 20;
/// How many times as much work a trial may have as the trial before it.
const GROWTH: f64 = 3.0;
/// A tier that outgrows the processor's caches takes up to twice as long. A tier that works on this
/// many bytes takes 1.5 times as long.
const CACHED: f64 = (96 << 20) as f64;

/// What one solve has shown.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct TrialSolve {
    /// The seconds for a unit of [`work`].
    pub pace: f64,
    /// As [`TierSolver::workspace_taken`](super::TierSolver::workspace_taken).
    pub workspace_taken: Option<f64>,
}

impl TrialSolve {
    /// Solves ever larger endgames, and returns the trial of the largest. Returns `None` if even
    /// the smallest endgame is too large.
    ///
    /// All ranks of a cluster solve the same endgame at the same time, and the slowest rank counts.
    /// So the forecast allows for ranks that share cores.
    pub(super) fn largest<G: Solvable>(
        plan: &Plan<G>,
        settings: &SolveSettings,
        control: &Control,
    ) -> Result<Option<Self>> {
        let folder = std::env::temp_dir();
        let uses_disk = settings.save.is_some() || settings.spill.is_some();
        let scratch = || tempfile::tempdir_in(&folder).map_err(Error::at(&folder));
        let scratch = uses_disk.then(scratch).transpose()?;
        let in_scratch = |wanted: &Option<_>, name| {
            Some(scratch.as_ref().filter(|_| wanted.is_some())?.path().join(name))
        };
        let alone = SolveSettings {
            save: in_scratch(&settings.save, "table"),
            spill: in_scratch(&settings.spill, "spill"),
            ..Default::default()
        };

        let mut largest = None;
        let mut limit = 0;
        loop {
            let endgame = Plan::new(plan.game(), Some(limit))?;
            let work = work(&endgame)?;
            let positions = endgame.positions();
            let mut trials = vec![Self::run(endgame, work, &alone, control)?];
            if let Some(cluster) = &settings.cluster {
                trials.extend(cluster.gather_notes(&trials[0], control)?);
            }
            let trials = trials.into_iter().collect::<Option<Vec<_>>>().unwrap_or_default();
            let Some(slowest) = trials.into_iter().max_by(|a, b| a.pace.total_cmp(&b.pace)) else {
                return Ok(largest);
            };
            largest = Some(slowest);
            // The smallest endgame is too unlike the rest to stop at, however slow the machine.
            let shows_pace = limit > 0 && slowest.pace * work >= ENOUGH.as_secs_f64();
            let shows_memory = slowest.workspace_taken.is_none() || positions >= SAMPLE;
            if (shows_pace && shows_memory) || limit >= plan.highest_limit() {
                return Ok(largest);
            }
            limit = next_limit(plan, limit, GROWTH * work);
        }
    }

    fn run<G: Solvable>(
        endgame: Plan<G>,
        work: f64,
        settings: &SolveSettings,
        control: &Control,
    ) -> Result<Option<Self>> {
        let began = Instant::now();
        match Solved::solving(endgame, settings, &control.silent().until(Some(began + TOO_LONG))) {
            Ok(solved) => Ok(Some(Self {
                pace: began.elapsed().as_secs_f64() / work,
                workspace_taken: solved.solver.workspace_taken(),
            })),
            Err(Error::Cancelled | Error::TooLarge { .. }) => control.check().map(|()| None),
            Err(error) => Err(error),
        }
    }
}

/// The highest endgame limit whose work is at most `most`, but at least `limit + 1`.
fn next_limit<G: Solvable>(plan: &Plan<G>, limit: u32, most: f64) -> u32 {
    let is_near = |&limit: &u32| {
        let work = Plan::new(plan.game(), Some(limit)).and_then(|endgame| work(&endgame));
        work.is_ok_and(|work| work <= most)
    };
    (limit + 2..=plan.highest_limit()).take_while(is_near).last().unwrap_or(limit + 1)
}

/// About how long a plan takes, in any unit.
pub(super) fn work<G: Solvable>(plan: &Plan<G>) -> Result<f64> {
    let footprint = plan.footprint(Purpose::Solve)?;
    let at_hand = footprint.workspace + footprint.pinned;
    Ok((plan.solver().work)(plan) * (1.0 + at_hand / (at_hand + CACHED)))
}
