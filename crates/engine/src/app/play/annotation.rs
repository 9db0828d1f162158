//! A recorded game, move by move.

use itertools::Itertools;
use serde::Serialize;

use super::transcript::Transcript;
use crate::analysis::batch::Detail;
use crate::app::any_values::AnyValues;
use crate::error::{Error, Result};
use crate::model::notation::tidy;
use crate::model::{Side, Value};
use crate::runtime::Control;

/// What a move has done to the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// The move keeps the value.
    Best,
    /// The move lowers the value, but keeps the outcome.
    Inaccuracy,
    /// The move worsens the outcome, as from a win to a draw.
    Blunder,
}

impl Verdict {
    /// The verdict on a move that is worth `after`, in a position that is worth `before`.
    pub(super) fn of(before: Value, after: Value) -> Self {
        if after == before {
            Self::Best
        } else if after.outcome() == before.outcome() {
            Self::Inaccuracy
        } else {
            Self::Blunder
        }
    }
}

/// One move of a recorded game. It serialises as a line of `annotate --json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Annotation {
    /// The ply's number, from 1.
    pub ply: usize,
    /// The side that made the move.
    pub side: Side,
    /// The move.
    #[serde(rename = "move")]
    pub step: String,
    /// The value before the move, for `side`.
    pub value: Value,
    /// How much the move lowers that value.
    pub loss: Value,
    /// The moves that would have kept the value.
    pub best: Vec<String>,
    /// How serious the loss is.
    pub verdict: Verdict,
    /// The position before the move.
    pub position: String,
}

impl Transcript {
    /// Calls `take` with the annotation of each move in turn. `values` must be of the transcript's
    /// variant.
    ///
    /// # Errors
    /// As [`AnyValues::probe`].
    pub fn annotate(
        &self,
        values: &dyn AnyValues,
        control: &Control,
        take: &mut dyn FnMut(Annotation) -> Result<()>,
    ) -> Result<()> {
        let before = self.positions()[..self.moves().len()].iter();
        let before: Vec<_> = before.map(|position| self.game.parse(position)).try_collect()?;
        let mut moves = (1..).zip(self.moves());
        values.probe_each(&before, Detail::Moves, control, &mut |record| {
            let record = record?;
            let (ply, (side, step)) = moves.next().expect("each position has its move");
            let mut alike = record.moves.iter().filter(|legal| legal.to == self.positions()[ply]);
            let named = alike.clone().find(|legal| tidy(&legal.step) == *step);
            let made = alike.next().ok_or_else(|| {
                Error::Request("the values are of other rules than the record".into())
            })?;
            take(Annotation {
                ply,
                side: *side,
                step: named.map_or(step, |legal| &legal.step).clone(),
                value: record.value,
                loss: record.value - made.value,
                best: record.best,
                verdict: Verdict::of(record.value, made.value),
                position: record.position,
            })
        })
    }
}
