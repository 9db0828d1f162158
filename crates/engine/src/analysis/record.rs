//! The parts that all records share. A *record* is a result that can be printed as JSON.

use serde::{Deserialize, Serialize};

use super::choices::Choice;
use crate::model::{AnyRules, Game, Outcome, Value, Variant};

/// The variant that a record is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Heading {
    /// The game's name.
    pub game: String,
    /// The variant's rules, with every default filled in.
    pub rules: AnyRules,
}

impl Heading {
    /// The heading for records about `game`.
    pub fn of<G: Variant>(game: &G) -> Self {
        Self { game: game.blueprint().name.into(), rules: AnyRules::of(game.rules()) }
    }
}

/// A legal move, with what it is worth to the side that makes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MoveRecord {
    /// The move.
    #[serde(rename = "move")]
    pub step: String,
    /// The position after the move.
    pub to: String,
    /// The final value, with best play from then on.
    pub value: Value,
    /// Whether `value` is a win, a draw or a loss.
    pub outcome: Outcome,
    /// The plies until the game is over, counting this move, as in
    /// [`Prospect`](crate::model::Prospect).
    #[serde(default)]
    pub plies_to_end: Option<u32>,
}

impl MoveRecord {
    pub(crate) fn of<G: Game>(
        &Choice { ref step, ref to, value, plies_to_end }: &Choice<G>,
    ) -> Self {
        Self {
            step: step.to_string(),
            to: to.to_string(),
            value,
            outcome: value.outcome(),
            plies_to_end,
        }
    }
}

/// A duration in seconds, rounded down to the microsecond.
pub fn seconds(time: std::time::Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}

/// A record as one line of JSON, with its keys in the order of its fields.
pub fn json_line(record: &impl Serialize) -> String {
    serde_json::to_string(record).expect("the keys of a record are strings") + "\n"
}
