//! Where a player threw value away.

use std::fmt;

use serde::Serialize;

use super::matches::{Match, Ply};
use super::opponent::Opponent;
use crate::error::Result;
use crate::model::{Side, Value};

/// Where value was thrown away in a match.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// The moves that lost value, in the order of play.
    pub slips: Vec<Slip>,
    /// Whether the review goes back to the first move. A search may prove only the values of the
    /// later positions.
    pub is_complete: bool,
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
}

impl Review {
    /// Judges the moves of `side`, or of both sides with `None`. The review works backwards from
    /// the last move, and stops at the first value that `judge` cannot prove.
    ///
    /// # Errors
    /// As the methods of [`Opponent`].
    pub fn of(play: &Match, side: Option<Side>, judge: &mut Opponent) -> Result<Self> {
        let mut review = Self { slips: Vec::new(), is_complete: true };
        let is_judged = |ply: &&Ply| !ply.forced && side.is_none_or(|side| side == ply.side);
        for &Ply { ply, side, ref step, ref to, .. } in play.plies().iter().rev().filter(is_judged)
        {
            let position = &play.positions()[ply - 1].text;
            let after = match play.ending().filter(|_| ply == play.plies().len()) {
                Some(ending) => Some(ending.value.seen_by(side, Side::Red)),
                None => {
                    judge.value(to)?.map(|value| value.seen_by(side, play.positions()[ply].to_move))
                }
            };
            let Some((before, after)) = judge.value(position)?.zip(after) else {
                review.is_complete = false;
                break;
            };
            // A best move loses value only if it brings a position about for the third time.
            // Earlier moves are to blame for that, so the move is not counted as a slip.
            if after < before
                && let best = judge.hint(position)?.step
                && best != *step
            {
                let position = position.clone();
                review.slips.push(Slip {
                    ply,
                    side,
                    position,
                    step: step.clone(),
                    before,
                    after,
                    best,
                });
            }
        }
        review.slips.reverse();
        Ok(review)
    }
}

impl fmt::Display for Slip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { ply, side, position, step, before, after, best } = self;
        write!(
            f,
            "ply {ply}, {side} in {position}: {step} took your value from {before} to {after}; {best} keeps it."
        )
    }
}
