//! Any game by its name: text goes in, and typed records come out. The command line and the
//! explorer are made of these calls, and none of them needs a terminal.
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

pub(crate) mod any_arrays;
mod any_game;
mod any_searcher;
mod any_values;
#[doc(hidden)]
pub mod bench;
#[cfg(test)]
mod cluster_tests;
mod erased;
pub(crate) mod play;
pub(crate) mod record;
mod registry;
mod sweep;

pub use any_game::{AnyGame, BarredMove, Estimate, GameKind, LegalMove, PositionInfo, Scope};
pub use any_searcher::{AnySearcher, EndgameTable, SearchSettings};
pub use any_values::{AnySolution, AnyTable, AnyValues};
pub use play::{
    Annotation, Cause, Ending, Hint, Level, Line, LineEnd, Match, Opponent, OpponentSettings, Ply,
    Review, Slip, Transcript, Verdict,
};
pub use record::{AnyReport, BoundsRecord, Puzzle, Record, SearchRecord, SearchedMove};
pub use registry::Registry;
#[cfg(feature = "cli")]
pub(crate) use sweep::Timing;
pub use sweep::{Row, Status, Sweep, SweepFile};

pub use crate::analysis::batch::Detail;
pub use crate::analysis::census::{Branching, Census};
pub use crate::analysis::chart::Chart;
pub use crate::analysis::pie::Pie;
pub use crate::analysis::record::{Heading, MoveRecord};
pub use crate::analysis::report::{Report, Summary};
pub use crate::analysis::simulation::{Simulation, SimulationSettings};
pub use crate::analysis::tally::{Comparisons, Outcomes};
pub use crate::model::{AnyRules, Score, Trail};
pub use crate::solve::Forecast;

/// Only this crate implements the traits here, so that it can add methods to them.
mod sealed {
    pub trait Sealed: Send + Sync {}
}
