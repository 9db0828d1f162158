//! What each move of a match has done to the value.

use serde::Serialize;

use super::judge::Judge;
use super::matches::Match;
use crate::error::Result;
use crate::model::Value;
use crate::search::Bounds;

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
    /// A search has proved none of these in time.
    Unproved,
}

impl Verdict {
    /// The verdict on a move that is worth `after`, in a position that is worth `before`.
    pub(super) fn of(before: Bounds, after: Bounds) -> Self {
        if after.lower >= before.upper {
            Self::Best
        } else if after.upper >= before.lower {
            Self::Unproved
        } else if after.upper.outcome() != before.lower.outcome() {
            Self::Blunder
        } else if after.lower.outcome() == before.upper.outcome() {
            Self::Inaccuracy
        } else {
            Self::Unproved
        }
    }
}

/// What is proved of the value in a match, before and after a move. Both are for the side that made
/// the move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Judgement {
    /// The bounds before the move.
    pub before: Bounds,
    /// The bounds after the move.
    pub after: Bounds,
    /// What follows from them.
    pub verdict: Verdict,
}

impl Judgement {
    /// How much the move has lowered the value, if that is proved.
    pub fn loss(&self) -> Option<Value> {
        match self.verdict {
            Verdict::Best => Some(Value::ZERO),
            _ => Some(self.before.value()? - self.after.value()?),
        }
    }
}

impl Judge {
    /// Judges the plies of a match, but for the first `skipped`.
    ///
    /// The judge works backwards, so the losses add up to how the match has ended, and a search can
    /// use what it has proved of later positions. Earlier positions are harder, so each position
    /// that stays unproved halves the time for the next.
    pub fn judge(&mut self, play: &Match, skipped: usize) -> Result<Vec<Judgement>> {
        let mut time = self.time;
        let mut bounds_at = |judge: &mut Self, plies| {
            let bounds = judge.bounds_at(play, plies, time)?;
            time = if bounds.value().is_some() { time } else { time / 2 };
            Result::<_>::Ok(bounds)
        };
        let mut later = bounds_at(self, play.plies().len())?;
        let mut judgements = Vec::new();
        for ply in play.plies().iter().skip(skipped).rev() {
            let mut after = later.seen_by(ply.side, play.positions()[ply.ply].to_move);
            let from = &play.positions()[ply.ply - 1].text;
            let is_only_move =
                ply.forced || self.values().is_none() && self.game.moves(from)?.len() == 1;
            let Bounds { lower, upper } =
                if is_only_move { after } else { bounds_at(self, ply.ply - 1)? };
            let before = Bounds { lower: lower.max(after.lower), upper: upper.max(after.lower) };
            after.upper = after.upper.min(before.upper);
            let verdict = if is_only_move { Verdict::Best } else { Verdict::of(before, after) };
            judgements.push(Judgement { before, after, verdict });
            later = before;
        }
        judgements.reverse();
        Ok(judgements)
    }
}
