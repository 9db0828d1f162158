//! The records of positions and reports. They serialise as the lines that the command line prints.

use serde::Serialize;

use crate::analysis::chart::Chart;
use crate::analysis::record::{Heading, MoveRecord};
use crate::analysis::simulation::Simulation;
use crate::app::start_rule::StartRule;
use crate::model::{Outcome, Score, Side, Value};
use crate::search::{Bounds, Stop};

/// What solved values say of a position, as in [`Probe`](crate::analysis::probe::Probe).
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Record {
    /// The variant.
    #[serde(flatten)]
    pub heading: Heading,
    /// The position, as the game writes it.
    pub position: String,
    /// The side that the values speak for.
    pub to_move: Side,
    /// The final value, with best play.
    pub value: Value,
    /// Its outcome.
    pub outcome: Outcome,
    /// The distance to progress, if there is a gainer.
    pub plies: Option<u32>,
    /// What each side has captured or banked, in a game that counts so.
    pub score: Option<Score>,
    /// The moves that keep the value. Always taking the first one gets it.
    pub best: Vec<String>,
    /// Every legal move, best first.
    pub moves: Vec<MoveRecord>,
    /// Why this side begins, where a rule has just decided that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_rule: Option<StartRule>,
    /// Best play, until the game ends or a position repeats, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<Vec<String>>,
    /// How many of `best` are as quick, or as slow, as the first.
    #[serde(skip)]
    pub(super) foremost: usize,
}

/// A position with at least five moves, of which exactly one wins.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Puzzle {
    /// Its `best` is the answer.
    #[serde(flatten)]
    pub record: Record,
    /// The fewest plies that one must look ahead, judging by the score then, for the answer to come
    /// out better than every other move.
    pub difficulty: u32,
}

/// What a search has found of a position, as in [`Search`](crate::search::Search).
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SearchRecord {
    /// The variant.
    #[serde(flatten)]
    pub heading: Heading,
    /// The position, as the game writes it.
    pub position: String,
    /// The side that the values speak for.
    pub to_move: Side,
    /// What is proved of the value.
    #[serde(flatten)]
    pub proved: BoundsRecord,
    /// What each side has captured or banked, in a game that counts so.
    pub score: Option<Score>,
    /// One move that keeps the value and makes progress, if one is proved.
    pub best: Vec<String>,
    /// The positions that it expanded.
    pub nodes: u64,
    /// The time that it took.
    pub seconds: f64,
    /// Why it ended early, if it did.
    pub stopped: Option<Stop>,
    /// The move to play, if none is proved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guess: Option<String>,
    /// Every legal move, best first, if all were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<SearchedMove>>,
    /// Why this side begins, where a rule has just decided that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_rule: Option<StartRule>,
}

/// A legal move, with what is proved of its value.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SearchedMove {
    /// The move.
    #[serde(rename = "move")]
    pub step: String,
    /// The position after it.
    pub to: String,
    /// For the side that makes it.
    #[serde(flatten)]
    pub proved: BoundsRecord,
}

/// [`Bounds`], with what follows from them.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct BoundsRecord {
    /// The value, if the bounds meet.
    pub value: Option<Value>,
    /// The outcome, if they settle it.
    pub outcome: Option<Outcome>,
    /// Whether they meet.
    pub exact: bool,
    /// The bounds themselves.
    #[serde(flatten)]
    pub bounds: Bounds,
}

impl From<Bounds> for BoundsRecord {
    fn from(bounds: Bounds) -> Self {
        Self {
            value: bounds.value(),
            outcome: bounds.outcome(),
            exact: bounds.value().is_some(),
            bounds,
        }
    }
}

/// A [`Simulation`], with its variant.
#[derive(Clone, Debug, Serialize)]
pub struct SimulationRecord {
    /// The variant.
    #[serde(flatten)]
    pub heading: Heading,
    /// The start, with best play.
    pub value: Value,
    /// How the games have ended.
    #[serde(flatten)]
    pub simulation: Simulation,
}

/// Any game's report, in each form.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AnyReport {
    /// Its record, as a line of JSON.
    pub json: String,
    /// In sentences and tables.
    pub text: String,
    /// Its picture.
    pub chart: Chart,
}
