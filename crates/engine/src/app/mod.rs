//! Calls that work on any game, whatever its type: text goes in, and typed records come out. The
//! command line and the explorer are made of these calls, and no call needs a terminal.

mod any_arrays;
mod any_game;
mod any_position;
mod any_searcher;
mod any_values;
mod dynamic;
mod erased;
#[cfg(feature = "plot")]
mod page;
mod play;
mod record;
mod start_rule;
mod sweep;

pub use any_arrays::{Among, GameArrays, ValueArrays};
pub use any_game::{
    AnyGame, BarredMove, Checked, Estimate, GameKind, LegalMove, PositionInfo, Scope,
};
pub use any_position::AnyPosition;
pub use any_searcher::{AnySearcher, EndgameTable, SearchSettings};
pub use any_values::{AnySolution, AnyTable, AnyValues};
pub use dynamic::{any_game, kind_of};
pub use erased::{FindStartRule, Kind};
#[cfg(feature = "plot")]
pub use page::{ReportPage, image_of};
pub use play::{
    AgentScore, Annotation, Appraisal, AppraisedMove, Cause, Closing, Ending, Hint, Judge,
    Judgement, Level, Line, LineEnd, Match, Opponent, OpponentSettings, Ply, Proved, Review, Slip,
    Transcript, TranscriptReader, Trial, TrialSettings, Verdict,
};
pub use record::{
    AnyReport, BoundsRecord, Puzzle, Record, SearchRecord, SearchedMove, SimulationRecord,
};
pub use start_rule::StartRule;
pub use sweep::{Axis, Measure, Order, Row, Status, Sweep, SweepFile, Timing, chart_of_rows};

pub use crate::analysis::batch::Detail;
pub use crate::analysis::by_ply::PlyOutcomes;
pub use crate::analysis::census::{Branching, Census};
pub use crate::analysis::chart::Chart;
pub use crate::analysis::pie::Pie;
pub use crate::analysis::record::{Heading, MoveRecord};
pub use crate::analysis::report::{LongestWin, Report, Summary};
pub use crate::analysis::simulation::{Simulation, SimulationSettings};
pub use crate::analysis::tally::{Comparisons, Outcomes};
pub use crate::model::{AnyRules, Score, Trail};
pub use crate::solve::Forecast;

/// Only this crate can implement the traits of `app`, so adding a method to a trait breaks no user.
mod sealed {
    pub trait Sealed: Send + Sync {}
}
