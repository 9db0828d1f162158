//! A fixed suite that measures every engine, and checks what each computes.

use std::time::Instant;

use itertools::Itertools;
use serde::Serialize;

use crate::app::record::{seconds, texts};
use crate::error::{Error, Result};
use crate::runtime::threads::pool;
use crate::solve::Indexed;
use crate::text::ratio;
use crate::*;

/// Each timing is the best of so many runs, or of as many as begin within `ENOUGH_SECONDS`.
const RUNS: usize = 3;
const ENOUGH_SECONDS: f64 = 1.0;
const HASH: u64 = 32 << 20;

#[derive(Serialize)]
pub(crate) struct Suite {
    pub results: Vec<Measurement>,
    pub peak_bytes: Option<u64>,
    pub signature: String,
}

#[derive(Serialize)]
pub(crate) struct Measurement {
    pub work: String,
    pub engine: &'static str,
    pub threads: usize,
    pub seconds: f64,
    pub per_second: f64,
    pub unit: &'static str,
    /// Over the rate of the reference engine, on one thread and a smaller variant of the game.
    pub over_baseline: Option<f64>,
    /// Over the speed of the same work on one thread.
    pub scaling: Option<f64>,
}

/// A game's flags, a position (empty for the start), and its known value in half points.
type Case = (&'static str, &'static str, i32);

type Step<'a> = &'a dyn Fn(&mut Runner) -> Result<()>;

struct Runner<'a> {
    control: &'a Control,
    threads: Vec<usize>,
    results: Vec<Measurement>,
}

fn check<G: Variant>(
    values: impl FnOnce(&G::Position) -> Result<Option<Value>>,
    game: &G,
    (flags, position, halves): Case,
) -> Result<()> {
    let found =
        values(&if position.is_empty() { game.start() } else { game.parse_position(position)? })?;
    if found != Some(Value::from_halves(halves)) {
        return Err(Error::WrongValue(format!(
            "{} {flags} {position} came out wrong; please report this",
            G::NAME
        )));
    }
    Ok(())
}

impl Runner<'_> {
    /// Times `work`, which returns its count of `unit`, with each number of threads.
    fn measure(
        &mut self,
        (name, engine, unit): (String, &'static str, &'static str),
        threads: &[usize],
        baseline: Option<f64>,
        work: impl Fn() -> Result<u64> + Sync,
    ) -> Result<f64> {
        let (mut alone, mut per_second) = (None, 0.0);
        for &threads in threads {
            let (pool, began, mut runs) = (pool(threads)?, Instant::now(), Vec::new());
            while runs.len() < RUNS && began.elapsed().as_secs_f64() < ENOUGH_SECONDS {
                let (began, count) = (Instant::now(), pool.install(&work)?);
                runs.push((began.elapsed(), count));
                self.control.check()?;
            }
            let (time, count) = runs.into_iter().min().unwrap_or_default();
            let scaling = alone.map(|alone: f64| ratio(alone / time.as_secs_f64(), 1));
            (alone, per_second) =
                (alone.or(Some(time.as_secs_f64())), (count as f64 / time.as_secs_f64()).round());
            let over_baseline = baseline.map(|baseline| ratio(per_second / baseline, 1));
            self.results.push(Measurement {
                work: name.clone(),
                engine,
                threads,
                seconds: seconds(time),
                per_second,
                unit,
                over_baseline,
                scaling,
            });
        }
        Ok(per_second)
    }

    fn solves<G: Solvable>(
        &mut self,
        small: Case,
        (large, up_to): (Case, Option<u32>),
        kernels: &[Kernel],
    ) -> Result<()> {
        let (control, game) = (self.control.silent(), G::from_flags(small.0)?);
        let baseline = self.measure(
            (format!("{} {}", G::NAME, small.0), "reference", "positions"),
            &[1],
            None,
            || {
                let reference = Reference::solve(&game, [game.start()], &control)?;
                check(|at| reference.get(at), &game, small).map(|()| reference.positions())
            },
        )?;
        let (game, endgame) = (
            G::from_flags(large.0)?,
            up_to.map(|limit| format!(" --up-to {limit}")).unwrap_or_default(),
        );
        for &kernel in kernels {
            let (name, control) =
                (format!("{} {}{endgame}", G::NAME, large.0), control.clone().kernel(kernel));
            self.measure(
                (name, kernel.name(), "positions"),
                &self.threads.clone(),
                Some(baseline),
                || {
                    let solution = up_to.map_or_else(
                        || solve(&game, &control),
                        |limit| solve_up_to(&game, limit, &control),
                    )?;
                    check(|at| solution.get(at), &game, large).map(|()| solution.positions())
                },
            )?;
        }
        Ok(())
    }

    fn searches<G: Solvable>(&mut self, case: Case) -> Result<f64> {
        let (control, game) = (self.control.silent(), G::from_flags(case.0)?);
        self.measure(
            (format!("{} {}", G::NAME, case.0), "search", "nodes"),
            &self.threads.clone(),
            None,
            || {
                let found = Searcher::new(&game).hash(HASH).search(&game.start(), &control)?;
                control
                    .check()
                    .and_then(|()| check(|_| Ok(found.bounds.value()), &game, case))
                    .map(|()| found.nodes)
            },
        )
    }

    fn probes(&mut self) -> Result<f64> {
        let folder = tempfile::tempdir().map_err(Error::at(std::env::temp_dir()))?;
        let (game, path) = (Stones::from_flags("--piles 4,8,12")?, folder.path().join("bench.spt"));
        let (solution, table) =
            (save(&game, None, &path, &self.control.silent())?, Table::<Stones>::open(&path)?);
        let layers = crate::analysis::walk::listed(table.plan()).into_iter().step_by(16);
        let mut positions = layers.flat_map(|extent| extent.positions(table.plan())).collect_vec();
        let sum = |values: &dyn Values<Game = Stones>, positions: &[_]| {
            positions.iter().map(|at| values.value(at)).fold_ok(Value::ZERO, |a, b| a + b)
        };
        let right = sum(&solution, &positions)?;
        fastrand::Rng::with_seed(0).shuffle(&mut positions);
        self.measure(("stones --piles 4,8,12".into(), "table", "look-ups"), &[1], None, || {
            let difference = sum(&table, &positions)? - right;
            check(|_| Ok(Some(difference)), &game, ("--piles 4,8,12", "", 0))
                .map(|()| positions.len() as u64)
        })
    }
}

impl Suite {
    pub(crate) fn run(control: &Control) -> Result<Self> {
        let threads = [1, rayon::current_num_threads()].into_iter().dedup().collect();
        let (mut runner, kernels) =
            (Runner { control, threads, results: Vec::new() }, Kernel::available());
        let steps: [Step; 6] = [
            &|runner| {
                runner.solves::<Stones>(
                    ("--piles 2,3,4 --stones 30", "", -7),
                    (("--piles 5,10,15", "", 1), None),
                    &kernels,
                )
            },
            &|runner| {
                runner.solves::<Purses>(
                    ("--purses 4 --coins 12", "", 0),
                    (("--purses 8 --coins 16", "", 0), None),
                    &kernels,
                )
            },
            &|runner| {
                let endgame = ("--pits 6", "1,1,1,1,0,1/13/2,3,0,3,0,0/10/r", 12);
                runner.solves::<Kalah>(
                    ("--pits 3 --seeds 3", "", 4),
                    (endgame, Some(16)),
                    &[Kernel::Portable],
                )
            },
            &|runner| runner.searches::<Kalah>(("--pits 5 --seeds 4", "", 24)).map(drop),
            &|runner| runner.searches::<Stones>(("--piles 3,6,9", "", 7)).map(drop),
            &|runner| runner.probes().map(drop),
        ];
        for (done, step) in (1..).zip(steps) {
            step(&mut runner)?;
            control.progress("measuring", done, steps.len() as u64)?;
        }
        Ok(Self {
            results: runner.results,
            signature: signature(control)?,
            peak_bytes: peak_bytes(),
        })
    }
}

/// The nodes of three searches on one thread, and a checksum of three best lines. It changes with
/// the search, but never with the machine or the kernel.
pub(crate) fn signature(control: &Control) -> Result<String> {
    fn part<G: Solvable>(flags: &str, control: &Control) -> Result<(u64, String)> {
        let game = G::from_flags(flags)?;
        let found = Searcher::new(&game).hash(1 << 20).search(&game.start(), control)?;
        Ok((found.nodes, texts(&best_line(&solve(&game, control)?, &game.start())?).concat()))
    }
    let control = &control.silent();
    let parts = || {
        Ok::<_, Error>([
            part::<Stones>("--piles 3,5,7", control)?,
            part::<Purses>("--purses 5", control)?,
            part::<Kalah>("--pits 3 --seeds 4", control)?,
        ])
    };
    let (nodes, lines): (Vec<_>, String) = pool(1)?.install(parts)?.into_iter().unzip();
    Ok(format!("{}-{:08x}", nodes.iter().sum::<u64>(), crc32fast::hash(lines.as_bytes())))
}

/// The most memory that this process has held, where the system tells.
fn peak_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    kibibytes.parse().ok().map(|size: u64| size << 10)
}
