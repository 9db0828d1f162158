//! Times the benchmarks, and makes the signature.

use std::time::{Duration, Instant};

use itertools::Itertools;
use serde::Serialize;
use stonepurse_engine::analysis::record::seconds;
use stonepurse_engine::app::{EndgameTable, Scope, SearchSettings};
use stonepurse_engine::error::Result;
use stonepurse_engine::model::options::split_flags;
use stonepurse_engine::runtime::Control;
use stonepurse_engine::runtime::threads::pool;
use stonepurse_engine::text::ratio;

use super::list::{Benchmark, Kind, Work, benchmarks};

/// Each timing is the best of `RUNS` runs, or of as many runs as begin within `ENOUGH`.
const RUNS: usize = 3;
const ENOUGH: Duration = Duration::from_secs(1);

/// The results of running all [`benchmarks`].
#[derive(Serialize)]
pub struct Suite {
    /// The timings, in the order of the benchmarks. A benchmark that uses threads is timed on one
    /// thread, and again on all threads if there are several.
    pub results: Vec<Measurement>,
    /// The most memory that the process has held, in bytes, or `None` if the system does not tell.
    pub peak_bytes: Option<u64>,
    /// The [`signature`] of this build.
    pub signature: String,
}

/// The timing of one benchmark on one number of threads.
#[derive(Serialize)]
pub struct Measurement {
    /// The game and its flags, such as `stones --piles 3,6,9`.
    pub work: String,
    /// What did the work: `reference`, `dense`, the name of a kernel, `search` or `probe`, or for
    /// look-ups, `solution` or `table`.
    pub engine: &'static str,
    /// The number of threads.
    pub threads: usize,
    /// The time of the quickest run.
    pub seconds: f64,
    /// How many of `unit` the quickest run did in a second, rounded to a whole number.
    pub per_second: f64,
    /// What `per_second` counts: `positions`, `nodes`, `look-ups` or `probes`.
    pub unit: &'static str,
    /// This rate divided by the rate of the reference engine, which solves a smaller variant of the
    /// same game on one thread. Only solves by the dense engine or a kernel have this ratio.
    pub over_baseline: Option<f64>,
    /// How many times as fast this run was as the same work on one thread, or `None` for the run on
    /// one thread itself.
    pub scaling: Option<f64>,
}

impl Suite {
    /// Times every benchmark, and computes the signature. Fails if a benchmark computes a wrong
    /// value, or if `control` cancels the work.
    pub fn run(control: &Control) -> Result<Self> {
        let benchmarks = benchmarks();
        let mut results: Vec<Measurement> = Vec::new();
        let mut baseline = None;
        for (benchmark, done) in benchmarks.iter().zip(1..) {
            results.extend(measure(
                benchmark,
                baseline.filter(|_| benchmark.kind == Kind::Solve),
                control,
            )?);
            if benchmark.kind == Kind::Reference {
                baseline = results.last().map(|reference| reference.per_second);
            }
            control.progress("measuring", done, benchmarks.len() as u64)?;
        }
        Ok(Self { results, signature: signature(control)?, peak_bytes: peak_bytes() })
    }
}

/// Times a benchmark on one thread, and also on all threads if its work uses them.
fn measure(
    benchmark: &Benchmark,
    baseline: Option<f64>,
    control: &Control,
) -> Result<Vec<Measurement>> {
    let work = benchmark.prepare(control)?;
    let most_threads = if benchmark.kind.uses_threads() { rayon::current_num_threads() } else { 1 };
    let mut measurements = Vec::new();
    let mut alone: Option<Duration> = None;
    for threads in [1, most_threads].into_iter().dedup() {
        let (time, count) = pool(threads)?.install(|| best_run(&work, control))?;
        let per_second = (count as f64 / time.as_secs_f64()).round();
        measurements.push(Measurement {
            work: benchmark.work.clone(),
            engine: benchmark.engine,
            threads,
            seconds: seconds(time),
            per_second,
            unit: benchmark.kind.unit(),
            over_baseline: baseline.map(|baseline| ratio(per_second / baseline, 1)),
            scaling: alone.map(|alone| ratio(alone.div_duration_f64(time), 1)),
        });
        alone = Some(time);
    }
    Ok(measurements)
}

/// Runs `work` several times, and returns the time and the count of the quickest run.
fn best_run(work: &Work, control: &Control) -> Result<(Duration, u64)> {
    let first_began = Instant::now();
    let mut runs = Vec::new();
    while runs.len() < RUNS && first_began.elapsed() < ENOUGH {
        let began = Instant::now();
        let count = work()?;
        runs.push((began.elapsed(), count));
        control.check()?;
    }
    Ok(runs.into_iter().min().unwrap_or_default())
}

/// A fingerprint of the engines' behaviour: the total nodes of three searches on one thread, and
/// after a hyphen, a checksum of three best lines. The signature changes when the search does, but
/// never depends on the machine or the kernel.
pub fn signature(control: &Control) -> Result<String> {
    const VARIANTS: [(&str, &str); 3] =
        [("stones", "--piles 3,5,7"), ("purses", "--purses 5"), ("kalah", "--pits 3 --seeds 4")];
    let control = &control.silent();
    let mut settings = SearchSettings::default();
    settings.hash = Some(1 << 20);
    settings.endgames = EndgameTable::None;
    pool(1)?.install(|| {
        let mut nodes = 0;
        let mut crc = crc32fast::Hasher::new();
        for (name, flags) in VARIANTS {
            let game = crate::kind(name).game(&split_flags(flags))?;
            nodes += game.searcher(&settings, control)?.search(&game.start(), control)?.nodes;
            for choice in game.solve(Scope::Whole, control)?.best_line(&game.start(), control)? {
                crc.update(choice.step.as_bytes());
            }
        }
        Ok(format!("{nodes}-{:08x}", crc.finalize()))
    })
}

/// The most memory that this process has held, where the system tells.
fn peak_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    kibibytes.parse().ok().map(|size: u64| size << 10)
}
