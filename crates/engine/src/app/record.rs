//! The records of positions and reports. They serialise as the lines that the command line prints.

use serde::Serialize;

use crate::analysis::by_ply::PlyOutcomes;
use crate::analysis::chart::Chart;
use crate::analysis::record::{Heading, MoveRecord, json_line};
use crate::analysis::simulation::Simulation;
use crate::app::start_rule::StartRule;
use crate::model::{Outcome, Score, Side, Value};
use crate::search::{Bounds, Stop};
use crate::text::{count, table};

/// What solved values say of a position, as in [`Probe`](crate::analysis::probe::Probe).
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Record {
    /// The variant.
    #[serde(flatten)]
    pub heading: Heading,
    /// The position, as the game writes it.
    pub position: String,
    /// The side to move. All values are seen from this side.
    pub to_move: Side,
    /// The final value, with best play.
    pub value: Value,
    /// Whether `value` is a win, a draw or a loss.
    pub outcome: Outcome,
    /// The plies until the next capture, banked coin or the end, if the *gainer* hurries and the
    /// other side delays. The gainer is the side that gets more from best play than from endless
    /// play. `None` if neither side does, or if the game has no cycles.
    pub plies: Option<u32>,
    /// The plies until the game is over, if the winner hurries and the loser delays. `None` in a
    /// drawn position, and unless the game's values say only who wins.
    pub plies_to_end: Option<u32>,
    /// What each side has captured or banked, if the game keeps such a score.
    pub score: Option<Score>,
    /// The moves that keep the value. A player who always makes the first of them achieves the
    /// value.
    pub best: Vec<String>,
    /// Every legal move, best first.
    pub moves: Vec<MoveRecord>,
    /// Why the side to move begins, if a rule has just decided who does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_rule: Option<StartRule>,
    /// The moves of best play until the game ends or a position repeats, if the line was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<Vec<String>>,
    /// How many moves at the front of `best` have the same distance to progress as the first.
    #[serde(skip)]
    pub(super) foremost: usize,
}

/// A position with at least five moves, of which exactly one wins.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Puzzle {
    /// The position's record, whose `best` is the answer.
    #[serde(flatten)]
    pub record: Record,
    /// How many plies a player must look ahead to see that the answer beats every other move, if he
    /// judges each line by the score at its end.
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
    /// The side to move. All values are seen from this side.
    pub to_move: Side,
    /// What is proved of the value.
    #[serde(flatten)]
    pub proved: BoundsRecord,
    /// What each side has captured or banked, if the game keeps such a score.
    pub score: Option<Score>,
    /// One move that keeps the value and makes progress, if one is proved.
    pub best: Vec<String>,
    /// How many positions the search expanded.
    pub nodes: u64,
    /// The time that the search took.
    pub seconds: f64,
    /// Why the search ended early, if it did.
    pub stopped: Option<Stop>,
    /// The move that looks best, if no move is proved to keep the value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guess: Option<String>,
    /// Every legal move, best first, if all were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<SearchedMove>>,
    /// Why the side to move begins, if a rule has just decided who does.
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
    /// The position after the move.
    pub to: String,
    /// What is proved of the move's value, for the side that makes the move.
    #[serde(flatten)]
    pub proved: BoundsRecord,
}

/// [`Bounds`], with what follows from them.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct BoundsRecord {
    /// The value, if the bounds meet.
    pub value: Option<Value>,
    /// The outcome, if the bounds settle it.
    pub outcome: Option<Outcome>,
    /// Whether the bounds meet.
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
    /// The value of the start, with best play.
    pub value: Value,
    /// How the games have ended.
    #[serde(flatten)]
    pub simulation: Simulation,
}

/// Any game's report: as JSON, as text and as a chart.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AnyReport {
    /// The report as a line of JSON.
    pub json: String,
    /// The report in sentences and tables.
    pub text: String,
    /// The report as a chart.
    pub chart: Chart,
}

impl AnyReport {
    /// Adds the counts of [`AnyValues::by_ply`](super::AnyValues::by_ply).
    pub fn add_by_ply(&mut self, by_ply: &[PlyOutcomes]) {
        let fields = self.json.trim_end().strip_suffix('}').expect("a report is an object");
        self.json = format!("{fields},\"by_ply\":{}}}\n", json_line(&by_ply).trim_end());
        let row = |&PlyOutcomes { ply, outcomes }: &PlyOutcomes| {
            [ply.into(), outcomes.total(), outcomes.win, outcomes.draw, outcomes.loss]
                .map(count)
                .into()
        };
        self.text +=
            "\nThe positions that play reaches, by their first ply, for the side to move:\n\n";
        self.text +=
            &table(&["ply", "positions", "won", "drawn", "lost"], by_ply.iter().map(row).collect());
    }
}
