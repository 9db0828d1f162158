//! Any game by its name: text goes in, and typed records come out. The command line and the
//! explorer are made of these calls, and none of them needs a terminal.
//!
//! A [`Registry`] finds a game by its name:
//!
//! ```
//! use stonepurse::Control;
//! use stonepurse::app::{Registry, Scope};
//!
//! let control = Control::new();
//! let game = Registry::standard().kind("purses")?.game(&[("purses", "2"), ("coins", "10")])?;
//! let record = game.solve(Scope::Whole, &control)?.probe("0/7,3/0/-", &control)?;
//! assert_eq!(record.value.to_f64(), 2.0);
//! # Ok::<(), stonepurse::Error>(())
//! ```
//!
//! A [`Report`] measures the first-move advantage:
//!
//! ```
//! use stonepurse::app::Report;
//! use stonepurse::purses::PurseReport;
//! use stonepurse::{Control, Purses, Variant};
//!
//! let report = PurseReport::new(&Purses::from_flags("--coins 10")?, &Control::new())?;
//! assert_eq!((report.figures.layouts, report.figures.ties), (66, 26));
//! # Ok::<(), stonepurse::Error>(())
//! ```
//!
//! A [`Sweep`] solves many variants:
//!
//! ```
//! use stonepurse::Control;
//! use stonepurse::app::{Registry, Sweep};
//!
//! let registry = Registry::standard();
//! let sweep = Sweep::new(registry.kind("purses")?, &[("purses", "2"), ("coins", "7..10")])?;
//! let rows = sweep.run(&Control::new())?;
//! assert_eq!(rows[1].value.map(|value| value.to_f64()), Some(1.0));
//! # Ok::<(), stonepurse::Error>(())
//! ```
//!
//! A [`Simulation`] plays games between players who err:
//!
//! ```
//! use stonepurse::Control;
//! use stonepurse::app::{Registry, Scope, SimulationSettings};
//!
//! let control = Control::new();
//! let game = Registry::standard().kind("purses")?.game(&[("purses", "2"), ("coins", "10")])?;
//! let solution = game.solve(Scope::Whole, &control)?;
//! let perfect = solution.simulate(&SimulationSettings::new(100, 0.0), &control)?;
//! assert_eq!((perfect.red, perfect.mean_value), (100, 1.0));
//! # Ok::<(), stonepurse::Error>(())
//! ```
//!
//! An [`Opponent`] plays a [`Match`]:
//!
//! ```
//! use stonepurse::Control;
//! use stonepurse::app::{Opponent, OpponentSettings, Registry};
//!
//! let game = Registry::standard().kind("purses")?.game(&[("purses", "2"), ("coins", "10")])?;
//! let start = game.start();
//! let mut engine = Opponent::new(game, &start, &OpponentSettings::default(), &Control::new())?;
//! let mut play = engine.begin(&start)?;
//! while play.ending().is_none() {
//!     engine.play(&mut play)?;
//! }
//! assert_eq!(play.ending().unwrap().result, "Red wins");
//! # Ok::<(), stonepurse::Error>(())
//! ```
//!
//! A [`Transcript`] reads the record of a game:
//!
//! ```
//! use stonepurse::app::{Registry, Transcript};
//!
//! let game = Registry::standard().kind("purses")?.game(&[])?;
//! let record = Transcript::parse(game, "1. p1 p3  # a mirror\n2. p2")?;
//! assert_eq!(record.positions().last().unwrap(), "0/1,1,1/0/-");
//! # Ok::<(), stonepurse::Error>(())
//! ```

mod registry;

pub use registry::Registry;
#[cfg(feature = "plot")]
pub use stonepurse_engine::app::ReportPage;
pub use stonepurse_engine::app::{
    Annotation, AnyGame, AnyPosition, AnyReport, AnyRules, AnySearcher, AnySolution, AnyTable,
    AnyValues, Appraisal, AppraisedMove, BarredMove, BoundsRecord, Branching, Cause, Census, Chart,
    Checked, Closing, Comparisons, Detail, EndgameTable, Ending, Estimate, Forecast, GameKind,
    Heading, Hint, Judge, Judgement, LegalMove, Level, Line, LineEnd, LongestWin, Match,
    MoveRecord, Opponent, OpponentSettings, Order, Outcomes, Pie, Ply, PlyOutcomes, PositionInfo,
    Proved, Puzzle, Record, Report, Review, Row, Scope, Score, SearchRecord, SearchSettings,
    SearchedMove, Simulation, SimulationSettings, Slip, StartRule, Status, Summary, Sweep,
    SweepFile, Trail, Transcript, TranscriptReader, Verdict,
};
