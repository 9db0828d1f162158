//! What a sweep finds of one variant.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::analysis::record::{Heading, seconds};
use crate::analysis::simulation::Simulation;
use crate::app::any_game::AnyGame;
use crate::app::any_values::AnyValues;
use crate::error::Result;
use crate::model::{Outcome, Value};
use crate::runtime::Control;

/// Whether a variant was solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// It was.
    Solved,
    /// It would not fit in memory, or passes a limit of the rules.
    TooLarge,
}

/// What a sweep finds of one variant. It serialises as a line of `sweep --json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// The variant.
    #[serde(flatten)]
    pub heading: Heading,
    /// Whether it was solved.
    pub status: Status,
    /// The start, for the side that moves first.
    pub value: Option<Value>,
    /// Its outcome.
    pub outcome: Option<Outcome>,
    /// The openings that keep the value.
    pub best: Vec<String>,
    /// The legal openings.
    pub moves: Option<usize>,
    /// Its size, which can pass any integer. Past a limit of the rules it is not known.
    #[serde(serialize_with = "as_count")]
    pub positions: Option<f64>,
    /// The time that it took. Variants that share their endgames are solved as one.
    pub seconds: Option<f64>,
    /// If the sweep has asked for one.
    #[serde(flatten)]
    pub simulation: Option<Simulation>,
}

/// As an integer, wherever that is exact.
fn count(count: f64) -> serde_json::Value {
    if count < 1e15 { (count as u64).into() } else { count.into() }
}

fn as_count<S: serde::Serializer>(
    positions: &Option<f64>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    positions.map(count).serialize(serializer)
}

impl Row {
    /// The columns of a CSV after the rule options. The last differs from run to run.
    pub(super) const COLUMNS: [&str; 7] =
        ["status", "value", "outcome", "best", "moves", "positions", "seconds"];

    /// Those of a simulation, which are its keys.
    pub(super) const SIMULATED: [&str; 13] = [
        "games",
        "red_errs",
        "green_errs",
        "seed",
        "red",
        "draw",
        "green",
        "mean_value",
        "mean_value_error",
        "mean_plies",
        "mean_plies_error",
        "mean_risk",
        "mean_risk_error",
    ];

    pub(super) fn too_large(heading: &Heading, positions: Option<f64>) -> Self {
        Self {
            heading: heading.clone(),
            status: Status::TooLarge,
            value: None,
            outcome: None,
            best: Vec::new(),
            moves: None,
            positions,
            seconds: None,
            simulation: None,
        }
    }

    /// From the whole solution of `game`, on which work `began` then.
    pub fn solved(
        game: &dyn AnyGame,
        solution: &dyn AnyValues,
        began: Instant,
        control: &Control,
    ) -> Result<Self> {
        let start = solution.probe(&game.start(), control)?;
        Ok(Self {
            heading: start.heading,
            status: Status::Solved,
            value: Some(start.value),
            outcome: Some(start.outcome),
            best: start.best,
            moves: Some(start.moves.len()),
            positions: Some(solution.positions() as f64),
            seconds: Some(seconds(began.elapsed())),
            simulation: None,
        })
    }

    /// The fields for [`COLUMNS`](Self::COLUMNS), with numbers as JSON writes them.
    pub(super) fn cells(&self) -> [String; Self::COLUMNS.len()] {
        fn number(number: Option<impl Serialize>) -> String {
            number.and_then(|number| serde_json::to_string(&number).ok()).unwrap_or_default()
        }
        [
            self.status.to_string(),
            number(self.value),
            self.outcome.map(|outcome| outcome.to_string()).unwrap_or_default(),
            self.best.join(" "),
            number(self.moves),
            number(self.positions.map(count)),
            number(self.seconds),
        ]
    }

    /// The same for [`SIMULATED`](Self::SIMULATED).
    pub(super) fn simulated_cells(&self) -> [String; Self::SIMULATED.len()] {
        let record = serde_json::json!(self.simulation);
        Self::SIMULATED
            .map(|key| record[key].as_number().map(ToString::to_string).unwrap_or_default())
    }
}
