//! The pie rule: after the first move, the second player may change sides.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::choices::Evaluation;
use crate::error::Result;
use crate::model::{Game, Value};
use crate::solve::Values;

/// A sentence names at most this many openings.
const MOST_NAMED: usize = 8;

/// The value of the start, if Green may change sides after the first move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pie {
    /// The value for the player who opens. The other player takes the better side, so this value is
    /// never above 0. For example, openings worth 3, 1 and −2 give the opener −3, −1 and −2, and
    /// the value is −1.
    pub value: Value,
    /// The openings that get this value, sorted by their text.
    pub openings: Vec<String>,
}

impl Pie {
    /// Applies the pie rule to the start of the game.
    ///
    /// # Errors
    /// As [`Evaluation::of`].
    pub fn of<G: Game>(values: &dyn Values<Game = G>) -> Result<Self> {
        let Evaluation { value, choices, .. } = Evaluation::of(values, &values.game().start())?;
        let worse_side = |value: Value| value.min(-value);
        let fairest = choices.iter().max_set_by_key(|choice| worse_side(choice.value));
        Ok(Self {
            value: fairest.first().map_or(value, |choice| worse_side(choice.value)),
            openings: fairest.iter().map(|choice| choice.step.to_string()).sorted().collect(),
        })
    }
}

/// Writes the value and its openings in a sentence.
impl fmt::Display for Pie {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { value, openings } = self;
        if openings.is_empty() {
            return write!(f, "There is no first move after which to change sides.");
        }
        let ways = match openings.len() {
            ..=MOST_NAMED => openings.join(" or "),
            len => format!("any of the {len} best openings"),
        };
        write!(
            f,
            "If Green may change sides after the first move, the opener gets {value}, by {ways}."
        )
    }
}
