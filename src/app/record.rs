//! The position record, as JSON.

use serde::Serialize;

use super::presented::{Presented, StartRule};
use crate::error::Result;
use crate::model::Values;
use crate::model::{Outcome, Side, Value, Variant};
use crate::{Choice, Probe};

/// What every record begins with.
#[derive(Serialize)]
#[serde(bound = "")]
pub(crate) struct Heading<G: Variant> {
    game: &'static str,
    rules: G::Rules,
}

impl<G: Variant> Heading<G> {
    pub(crate) fn of(game: &G) -> Self {
        Self { game: G::NAME, rules: game.rules().clone() }
    }
}

#[derive(Serialize)]
pub(crate) struct MoveRecord {
    #[serde(rename = "move")]
    pub step: String,
    pub to: String,
    pub value: Value,
    pub outcome: Outcome,
}

#[derive(Serialize)]
#[serde(bound = "")]
pub(crate) struct Record<G: Variant> {
    #[serde(flatten)]
    heading: Heading<G>,
    pub position: String,
    pub to_move: Side,
    pub value: Value,
    pub outcome: Outcome,
    pub plies: Option<u32>,
    pub best: Vec<String>,
    pub moves: Vec<MoveRecord>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_rule: Option<StartRule>,
}

impl<G: Presented> Record<G> {
    pub(crate) fn new(
        values: &impl Values<Game = G>,
        position: &G::Position,
        probe: &Probe<G>,
    ) -> Result<Self> {
        Ok(Self {
            heading: Heading::of(values.game()),
            position: position.to_string(),
            to_move: values.game().to_move(position),
            value: probe.value,
            outcome: probe.value.outcome(),
            plies: probe.plies,
            best: texts(probe.best()),
            moves: probe.moves.iter().map(MoveRecord::of).collect(),
            start_rule: G::start_rule(values, position)?,
        })
    }

    pub(crate) fn probe(values: &impl Values<Game = G>, position: &G::Position) -> Result<Self> {
        Self::new(values, position, &crate::probe(values, position)?)
    }
}

impl MoveRecord {
    pub(crate) fn of<G: Variant>(Choice { step, to, value }: &Choice<G>) -> Self {
        Self { step: step.to_string(), to: to.to_string(), value: *value, outcome: value.outcome() }
    }
}

/// The text of each move.
pub(crate) fn texts<G: Variant>(choices: &[Choice<G>]) -> Vec<String> {
    choices.iter().map(|choice| choice.step.to_string()).collect()
}

/// A time, to the microsecond.
pub(crate) fn seconds(time: std::time::Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}
