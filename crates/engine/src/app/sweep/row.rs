//! What a sweep finds of one variant.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::analysis::record::{Heading, seconds};
use crate::analysis::simulation::{Simulation, SimulationSettings};
use crate::app::any_game::AnyGame;
use crate::app::any_values::AnyValues;
use crate::error::Result;
use crate::model::{Outcome, Side, Value};
use crate::runtime::Control;

/// Whether a variant was solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// The variant was solved.
    Solved,
    /// The variant would not fit in memory, or exceeds a size limit of the rules.
    TooLarge,
}

/// What a sweep finds of one variant. It serialises as a line of `sweep --json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// The variant.
    #[serde(flatten)]
    pub heading: Heading,
    /// In a comparison, the key of the one rule option in which this variant differs from the
    /// variant that it is compared with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changed: Option<String>,
    /// Whether the variant was solved.
    pub status: Status,
    /// The side that moves first, if that is not Red.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to_move: Option<Side>,
    /// The value of the start, for the side that moves first.
    pub value: Option<Value>,
    /// Whether `value` is a win, a draw or a loss.
    pub outcome: Option<Outcome>,
    /// The openings that keep the value.
    pub best: Vec<String>,
    /// The number of legal openings.
    pub moves: Option<usize>,
    /// The number of positions, as a float because it can overflow any integer type. `None` if the
    /// variant exceeds a size limit of the rules, or if its positions are too many to list.
    #[serde(serialize_with = "as_count")]
    pub positions: Option<f64>,
    /// The time that the variant took. Variants that share their endgames are solved as one, and
    /// the time of that solve counts for the largest of them.
    pub seconds: Option<f64>,
    /// The games between erring players, if the sweep asked for a simulation.
    #[serde(flatten)]
    pub simulation: Option<Simulation>,
    /// Whether the simulation was played by values that say only who wins. Every move of a lost
    /// position then keeps the value, so a player who is behind does not resist.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub only_who_wins: bool,
}

/// A count as a JSON number: an integer below 10¹⁵, where a float is sure to be exact, and
/// otherwise a float.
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
    /// The columns of a CSV after the rule options. Only `seconds` differs from run to run.
    pub(super) const COLUMNS: [&str; 7] =
        ["status", "value", "outcome", "best", "moves", "positions", "seconds"];

    /// The columns that a simulation adds. They are the keys of a [`Simulation`] in JSON.
    pub(super) const SIMULATED: [&str; 17] = [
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
        "mean_choices",
        "mean_choices_error",
        "edge",
        "edge_error",
    ];

    pub(super) fn too_large(heading: &Heading, positions: Option<f64>) -> Self {
        Self {
            heading: heading.clone(),
            changed: None,
            status: Status::TooLarge,
            to_move: None,
            value: None,
            outcome: None,
            best: Vec::new(),
            moves: None,
            positions,
            seconds: None,
            simulation: None,
            only_who_wins: false,
        }
    }

    /// The row of a solved variant. `solution` must cover all of `game`, and the row's `seconds`
    /// count from `began`.
    pub fn solved(
        game: &dyn AnyGame,
        solution: &dyn AnyValues,
        began: Instant,
        games: Option<&SimulationSettings>,
        control: &Control,
    ) -> Result<Self> {
        let start = solution.probe(&game.start(), control)?;
        let seconds = Some(seconds(began.elapsed()));
        Ok(Self {
            heading: start.heading,
            changed: None,
            status: Status::Solved,
            to_move: Some(start.to_move).filter(|&side| side != Side::Red),
            value: Some(start.value),
            outcome: Some(start.outcome),
            best: start.best,
            moves: Some(start.moves.len()),
            positions: Some(solution.positions() as f64),
            seconds,
            simulation: games.map(|games| solution.simulate(games, control)).transpose()?,
            only_who_wins: games.is_some() && game.says_only_who_wins(),
        })
    }

    /// Explains the mark of the rows that are [`only_who_wins`](Self::only_who_wins).
    pub const MARK_MEANS: &str = "* Here values say only who wins, so a simulated player who is \
                                  behind does not resist. That inflates any edge.";

    /// What follows the row's name in a table: a star if it is
    /// [`only_who_wins`](Self::only_who_wins).
    pub fn mark(&self) -> &'static str {
        if self.only_who_wins { " *" } else { "" }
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

    /// The fields for [`SIMULATED`](Self::SIMULATED), which are empty without a simulation.
    pub(super) fn simulated_cells(&self) -> [String; Self::SIMULATED.len()] {
        let record = serde_json::json!(self.simulation);
        Self::SIMULATED
            .map(|key| record[key].as_number().map(ToString::to_string).unwrap_or_default())
    }
}
