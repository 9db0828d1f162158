//! The moves that end a match, or that let the other side end it.

use std::fmt;

use super::ending::{Cause, Ending};
use super::matches::{Match, Ply};
use crate::app::any_game::LegalMove;
use crate::error::Result;
use crate::model::{Score, Side};

/// How a match can end with a move, or with a reply to that move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Closing {
    /// The move.
    pub step: String,
    /// The other side's reply that would end the match, or `None` if the move itself ends it.
    pub reply: Option<Ply>,
    /// How the match would end.
    pub ending: Ending,
}

impl Match {
    /// The legal moves that end the match, and those that let the other side end it by repetition
    /// or idleness. Of several such replies, the one that is best for the other side is named.
    pub fn closings(&self) -> Result<Vec<Closing>> {
        let mut closings = Vec::new();
        if self.ending().is_some() {
            return Ok(closings);
        }
        let mover = self.position().to_move;
        let mut trial = self.is_near_endless().then(|| self.clone());
        for LegalMove { step, to, .. } in self.game.moves(&self.position().text)? {
            let found = match &mut trial {
                Some(trial) => {
                    trial.after(&step, &to, |trial| trial.end_by_now_or_reply(!mover))?
                }
                None => Ending::at(&*self.game, &to)?.map(|ending| (None, ending)),
            };
            closings.extend(found.map(|(reply, ending)| Closing { step, reply, ending }));
        }
        Ok(closings)
    }

    fn end_by_now_or_reply(&mut self, replier: Side) -> Result<Option<(Option<Ply>, Ending)>> {
        if self.ending().is_some() || self.position().to_move != replier {
            return Ok(self.ending().map(|ending| (None, ending.clone())));
        }
        let made = self.plies().len();
        let endless = |trial: &mut Self| {
            let ending = trial.ending().filter(|ending| ending.cause != Cause::Finished);
            Ok(ending.map(|ending| (Some(trial.plies()[made].clone()), ending.clone())))
        };
        let mut ends = Vec::new();
        for reply in self.game.moves(&self.position().text)? {
            ends.extend(self.after(&reply.step, &reply.to, endless)?);
        }
        Ok(ends.into_iter().min_by_key(|(_, ending)| -ending.value.seen_by(replier, Side::Red)))
    }
}

/// What the move does, as in "lets Green end the game by repetition, with s1r: Red wins (Red 4,
/// Green 3)".
impl fmt::Display for Closing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let how = match self.ending.cause {
            Cause::Finished => "",
            Cause::Repetition => " by repetition",
            Cause::Idleness => " by idleness",
        };
        match &self.reply {
            Some(Ply { side, step, .. }) => {
                write!(f, "lets {side} end the game{how}, with {step}")?
            }
            None => write!(f, "ends the game{how}")?,
        }
        write!(f, ": {}", self.ending.result)?;
        let score = |Score { red, green }| write!(f, " (Red {red}, Green {green})");
        self.ending.score.map_or(Ok(()), score)
    }
}
