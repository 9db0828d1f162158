//! The benchmarks. Each checks what it computes.

use std::fmt;
use std::sync::Arc;

use stonepurse_engine::analysis::probe::Prober;
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::model::{Game, Value, Variant};
use stonepurse_engine::runtime::{Control, Kernel};
use stonepurse_engine::search::Searcher;
use stonepurse_engine::solve::{
    Plan, Reference, Solution, Solvable, Table, Values, save, solve, solve_dense,
};

use crate::kalah::Kalah;
use crate::purses::Purses;
use crate::stones::Stones;

const HASH: u64 = 32 << 20;

/// One run of a benchmark. It returns how much work it has done: the number of positions, nodes,
/// look-ups or probes, depending on the benchmark.
pub type Work = Box<dyn Fn() -> Result<u64> + Send + Sync>;

type Prepare = Box<dyn Fn(Control) -> Result<Work> + Send + Sync>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A solve by the reference engine. Its rate is the baseline for the `Solve` benchmarks that
    /// follow it in the list.
    Reference,
    Solve,
    Search,
    LookUp,
    Probe,
}

impl Kind {
    pub(super) fn unit(self) -> &'static str {
        match self {
            Self::Reference | Self::Solve => "positions",
            Self::Search => "nodes",
            Self::LookUp => "look-ups",
            Self::Probe => "probes",
        }
    }

    pub(super) fn uses_threads(self) -> bool {
        matches!(self, Self::Solve | Self::Search)
    }
}

/// One task to time, such as solving a variant with one engine. It is displayed as the task and the
/// engine: `stones --piles 3,6,9, dense`.
pub struct Benchmark {
    /// The game and its flags.
    pub(super) work: String,
    pub(super) engine: &'static str,
    pub(super) kind: Kind,
    prepare: Prepare,
}

impl Benchmark {
    fn new<G: Variant>(
        flags: &'static str,
        engine: &'static str,
        kind: Kind,
        prepare: impl Fn(G, Control) -> Result<Work> + Send + Sync + 'static,
    ) -> Self {
        let prepare = Box::new(move |control| prepare(G::from_flags(flags)?, control));
        Self { work: format!("{} {flags}", G::NAME), engine, kind, prepare }
    }

    /// Does the set-up that is not to be timed, such as saving a table, and returns the work that
    /// is to be timed.
    pub fn prepare(&self, control: &Control) -> Result<Work> {
        (self.prepare)(control.silent())
    }
}

impl fmt::Display for Benchmark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", self.work, self.engine)
    }
}

/// A position of a variant, with the value that other solvers have found for it.
#[derive(Clone, Copy)]
struct Case {
    flags: &'static str,
    up_to: Option<u32>,
    /// `None` for the start.
    position: Option<&'static str>,
    value: f64,
}

impl Case {
    fn start(flags: &'static str, value: f64) -> Self {
        Self { flags, up_to: None, position: None, value }
    }

    fn check<G: Variant>(self, values: &dyn Values<Game = G>) -> Result<()> {
        let game = values.game();
        let position = self.position.map_or(Ok(game.start()), |text| game.parse_position(text))?;
        expect(game, values.value(&position)?.to_f64() == self.value)
    }
}

fn expect<G: Variant>(game: &G, is_right: bool) -> Result<()> {
    if is_right {
        return Ok(());
    }
    Err(Error::WrongValue(format!(
        "{} {} came out wrong; please report this",
        G::NAME,
        game.flags()
    )))
}

/// Every benchmark, for all three games: the solves, with one for each kernel that this processor
/// can run, then the searches, and then the look-ups and probes.
pub fn benchmarks() -> Vec<Benchmark> {
    let kernels = Kernel::available;
    let kalah_endgame = Case {
        flags: "--pits 6",
        up_to: Some(16),
        position: Some("1,1,1,1,0,1/13/2,3,0,3,0,0/10/r"),
        value: 6.0,
    };
    let mut all = vec![reference::<Stones>(Case::start("--piles 2,3,4 --stones 30", -3.5))];
    all.push(dense::<Stones>(Case::start("--piles 3,6,9", 3.5)));
    all.extend(
        kernels()
            .into_iter()
            .map(|with| kernel::<Stones>(Case::start("--piles 5,10,15", 0.5), with)),
    );

    all.push(reference::<Purses>(Case::start("--purses 4 --coins 12", 0.0)));
    all.push(dense::<Purses>(Case::start("--purses 6 --coins 16", 0.0)));
    all.extend(
        kernels()
            .into_iter()
            .map(|with| kernel::<Purses>(Case::start("--purses 8 --coins 16", 0.0), with)),
    );

    all.push(reference::<Kalah>(Case::start("--pits 3 --seeds 3", 2.0)));
    all.extend(kernels().into_iter().map(|with| kernel::<Kalah>(kalah_endgame, with)));

    all.push(search::<Kalah>(Case::start("--pits 5 --seeds 4", 12.0)));
    all.push(search::<Stones>(Case::start("--piles 3,6,9", 3.5)));
    all.push(search::<Purses>(Case::start("--purses 5 --coins 14", 0.0)));

    all.extend(reading::<Stones>("--piles 4,8,12"));
    all.extend(reading::<Purses>("--purses 8 --coins 16"));
    all.extend(reading::<Kalah>("--pits 4 --seeds 3"));
    all
}

fn reference<G: Solvable>(case: Case) -> Benchmark {
    Benchmark::new(case.flags, "reference", Kind::Reference, move |game: G, control| {
        Ok(Box::new(move || {
            let reference = Reference::solve(&game, [game.start()], &control)?;
            case.check(&reference)?;
            Ok(reference.positions())
        }))
    })
}

fn dense<G: Solvable>(case: Case) -> Benchmark {
    Benchmark::new(case.flags, "dense", Kind::Solve, move |game: G, control| {
        Ok(Box::new(move || checked_size(case, &solve_dense(&game, &control)?)))
    })
}

fn kernel<G: Solvable>(case: Case, kernel: Kernel) -> Benchmark {
    let mut benchmark =
        Benchmark::new(case.flags, kernel.name(), Kind::Solve, move |game: G, control| {
            let control = control.kernel(kernel);
            Ok(Box::new(move || {
                checked_size(case, &Solution::of(Plan::new(&game, case.up_to)?, &control)?)
            }))
        });
    benchmark.work.extend(case.up_to.map(|limit| format!(" --up-to {limit}")));
    benchmark
}

fn checked_size<G: Solvable>(case: Case, solution: &Solution<G>) -> Result<u64> {
    case.check(solution)?;
    Ok(solution.positions())
}

fn search<G: Solvable>(case: Case) -> Benchmark {
    Benchmark::new(case.flags, "search", Kind::Search, move |game: G, control| {
        Ok(Box::new(move || {
            let found = Searcher::new(&game).hash(HASH).search(&game.start(), &control)?;
            control.check()?;
            expect(&game, found.bounds.value().map(Value::to_f64) == Some(case.value))?;
            Ok(found.nodes)
        }))
    })
}

/// The positions of seeded random games, shuffled.
fn random_positions<G: Game>(game: &G, count: usize) -> Vec<G::Position> {
    let mut rng = fastrand::Rng::with_seed(1);
    let next =
        |at: &G::Position| Some(rng.choice(game.moves(at)).map_or(game.start(), |(_, next)| next));
    let mut positions: Vec<_> =
        std::iter::successors(Some(game.start()), next).take(count).collect();
    rng.shuffle(&mut positions);
    positions
}

type Shared<G> = Arc<dyn Values<Game = G> + Send>;

/// Three benchmarks: look-ups in a solution in memory, look-ups in a table, and probes. The
/// solution's values are checked against the table's, and the other way round.
fn reading<G: Solvable>(flags: &'static str) -> [Benchmark; 3] {
    let look_ups = |engine, choose: fn([Shared<G>; 2]) -> [Shared<G>; 2]| {
        Benchmark::new(flags, engine, Kind::LookUp, move |game: G, control| {
            let folder = tempfile::tempdir().map_err(Error::at(std::env::temp_dir()))?;
            let path = folder.path().join("bench.spt");
            let solution = save(&game, None, &path, &control)?;
            let [timed, other] = choose([Arc::new(solution), Arc::new(Table::<G>::open(&path)?)]);
            let positions = random_positions(&game, 100_000);
            let right = sum(&*other, &positions)?;
            sum(&*timed, &positions)?;
            Ok(Box::new(move || {
                let _kept = &folder;
                expect(&game, sum(&*timed, &positions)? == right)?;
                Ok(positions.len() as u64)
            }))
        })
    };
    let probes = Benchmark::new(flags, "probe", Kind::Probe, |game: G, control| {
        let solution = solve(&game, &control)?;
        let positions = random_positions(&game, 1000);
        Ok(Box::new(move || {
            // A probe checks each value against the position's moves, so no check is needed here.
            for position in &positions {
                Prober::new(&solution, &control).probe(position)?;
            }
            Ok(positions.len() as u64)
        }))
    });
    [
        look_ups("solution", |both| both),
        look_ups("table", |[solution, table]| [table, solution]),
        probes,
    ]
}

fn sum<G: Game>(values: &dyn Values<Game = G>, positions: &[G::Position]) -> Result<Value> {
    positions.iter().try_fold(Value::ZERO, |sum, position| Ok(sum + values.value(position)?))
}
