//! Where a player threw value away.

use std::fmt;

use serde::Serialize;

use super::ending::Cause;
use super::judge::Judge;
use super::matches::Match;
use super::verdict::{Judgement, Verdict};
use crate::error::Result;
use crate::model::{Side, Value};

/// Where value was thrown away in a match.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// The moves that lost value, in the order of play.
    pub slips: Vec<Slip>,
    /// Whether every move is accounted for. A search may prove only the values of the later
    /// positions.
    pub is_complete: bool,
    /// What is proved of each ply, of both sides.
    pub judgements: Vec<Judgement>,
}

/// A move that lowered the value for the side that made it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Slip {
    /// The ply's number, from 1.
    pub ply: usize,
    /// The side that made the move.
    pub side: Side,
    /// The position before the move.
    pub position: String,
    /// The move.
    #[serde(rename = "move")]
    pub step: String,
    /// The value before the move, for `side`.
    pub before: Value,
    /// The value after the move, for `side`.
    pub after: Value,
    /// A move that would have kept the value.
    pub best: String,
    /// What the move does, if the rule of repetition has a part in its loss, as in "lets Green
    /// force a repetition".
    pub repetition: Option<String>,
}

impl Review {
    /// Judges the moves of `side`, or of both sides with `None`.
    ///
    /// # Errors
    /// As the methods of [`Judge`].
    pub fn of(play: &Match, side: Option<Side>, judge: &mut Judge) -> Result<Self> {
        let judgements = judge.judge(play, 0)?;
        let mut review = Self { slips: Vec::new(), is_complete: true, judgements };
        for (ply, &judgement) in play.plies().iter().zip(&review.judgements) {
            if judgement.verdict == Verdict::Best || side == Some(!ply.side) {
                continue;
            }
            let values = judgement.before.value().zip(judgement.after.value());
            let best = values.map(|_| judge.proved_move(play, ply, judgement)).transpose()?;
            let Some(((before, after), best)) = values.zip(best.flatten()) else {
                review.is_complete = false;
                continue;
            };
            let earlier = play.until(ply.ply - 1);
            let closing = earlier.closings()?.into_iter().find(|closing| {
                closing.step == ply.step && closing.ending.cause != Cause::Finished
            });
            let own_value = judge.value(&ply.to)?;
            let next = play.positions()[ply.ply].to_move;
            let is_cut = own_value.is_some_and(|own| own.seen_by(ply.side, next) > after);
            let forcing = || format!("lets {} force a repetition", !ply.side);
            review.slips.push(Slip {
                ply: ply.ply,
                side: ply.side,
                position: earlier.position().text.clone(),
                step: ply.step.clone(),
                before,
                after,
                best,
                repetition: closing
                    .map(|closing| closing.to_string())
                    .or_else(|| is_cut.then(forcing)),
            });
        }
        Ok(review)
    }
}

impl fmt::Display for Slip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { ply, side, position, step, before, after, best, repetition } = self;
        write!(f, "ply {ply}, {side} in {position}: ")?;
        write!(f, "{step} took your value from {before} to {after}; {best} keeps it.")?;
        repetition.iter().try_for_each(|effect| write!(f, " {step} {effect}."))
    }
}
