//! A game in progress, and its review.

use std::sync::Arc;

use super::any_game::{AnyGame, PositionInfo};
use super::opponent::Opponent;
use crate::error::Result;
use crate::model::{Side, Value};

/// A game counts as endless when a position stands for this many times.
const REPETITIONS: usize = 3;

/// A game in progress. Its methods fail as those of [`AnyGame`] do.
pub struct Match {
    game: Arc<dyn AnyGame>,
    position: PositionInfo,
    history: Vec<Ply>,
}

struct Ply {
    before: PositionInfo,
    step: String,
}

/// How a match has ended, with the value for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The rules say that it is over.
    Finished(Value),
    /// A position stands for the third time, so play counts as endless.
    Repeated(Value),
}

/// Where one side threw value away.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// In the order of play.
    pub slips: Vec<Slip>,
    /// Whether it goes back to the first move. Search may prove only the later values.
    pub is_complete: bool,
}

/// A move that lowered the value for the side that made it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Slip {
    /// Its number, from 1.
    pub ply: usize,
    /// The position before it.
    pub position: String,
    /// The move.
    pub step: String,
    /// The value before it.
    pub before: Value,
    /// The value after it.
    pub after: Value,
    /// A move that keeps the value.
    pub best: String,
}

impl Match {
    /// Begins at a position.
    pub fn new(game: Arc<dyn AnyGame>, from: &str) -> Result<Self> {
        Ok(Self { position: game.position(from)?, game, history: Vec::new() })
    }

    /// Where play stands.
    pub fn position(&self) -> &PositionInfo {
        &self.position
    }

    /// `None` while play goes on.
    pub fn ending(&self) -> Option<Ending> {
        let earlier = self.history.iter().filter(|ply| ply.before == self.position).count();
        let repeated =
            (earlier + 1 >= REPETITIONS).then_some(Ending::Repeated(self.position.standing));
        self.position.result.map(Ending::Finished).or(repeated)
    }

    /// Makes a move for the side to move. An illegal one changes nothing.
    pub fn play(&mut self, step: &str) -> Result<()> {
        let next = self.game.position(&self.game.play(&self.position.text, step)?)?;
        let before = std::mem::replace(&mut self.position, next);
        self.history.push(Ply { before, step: step.into() });
        Ok(())
    }

    /// Goes back to before the last move of `side`, and says whether there was one.
    pub fn undo(&mut self, side: Side) -> bool {
        let Some(last) = self.history.iter().rposition(|ply| ply.before.to_move == side) else {
            return false;
        };
        self.position = self.history[last].before.clone();
        self.history.truncate(last);
        true
    }

    /// Judges the moves of `side`, backwards and as far as `judge` proves their values.
    pub fn review(&self, side: Side, judge: &mut Opponent) -> Result<Review> {
        let mut review = Review { slips: Vec::new(), is_complete: true };
        for (at, Ply { before: from, step }) in self.history.iter().enumerate().rev() {
            if from.to_move != side {
                continue;
            }
            let to = self.history.get(at + 1).map_or(&self.position, |next| &next.before);
            let Some((before, after)) = judge.value(&from.text)?.zip(judge.value(&to.text)?) else {
                review.is_complete = false;
                break;
            };
            let after = after.seen_by(side, to.to_move);
            if after < before {
                let best = judge.hint(&from.text)?.step;
                let position = from.text.clone();
                review.slips.push(Slip {
                    ply: at + 1,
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
