//! A game in progress, under the rules that make every game end.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::ending::{Cause, Ending, REPETITIONS};
use crate::analysis::self_play::IDLE_PLIES;
use crate::app::any_game::{AnyGame, PositionInfo};
use crate::app::any_values::AnyValues;
use crate::error::{Error, Result};
use crate::model::notation::tidy;
use crate::model::{PASS, Side};

/// A game in progress. Forced passes are made at once, and play that leads nowhere is scored as it
/// stands: see [`Cause`]. The methods fail as those of [`AnyGame`] do.
pub struct Match {
    game: Arc<dyn AnyGame>,
    /// Solved values, which tell whether a position has a *gainer*: a side that gets more from best
    /// play than from endless play.
    values: Option<Arc<dyn AnyValues>>,
    /// The positions in which a search has found a gainer. They are used if there are no `values`.
    gains: FxHashSet<String>,
    /// The first position, and the position after each ply.
    positions: Vec<PositionInfo>,
    plies: Vec<Ply>,
    ending: Option<Ending>,
}

/// A move that was made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Ply {
    /// The ply's number, from 1.
    pub ply: usize,
    /// The side that made the move.
    pub side: Side,
    /// The move.
    #[serde(rename = "move")]
    pub step: String,
    /// The position after the move.
    pub to: String,
    /// Whether the move is a pass that was the only legal move.
    pub forced: bool,
}

impl Match {
    /// Begins a match at the position `from`. With `values`, 40 plies without progress end the
    /// match only if neither side could gain by playing on. Without `values` they always do, unless
    /// an [`Opponent`](super::Opponent) has proved such a gain by search.
    pub fn new(
        game: Arc<dyn AnyGame>,
        from: &str,
        values: Option<Arc<dyn AnyValues>>,
    ) -> Result<Self> {
        let positions = vec![game.position(from)?];
        let gains = FxHashSet::default();
        let mut begun = Self { game, values, gains, positions, plies: Vec::new(), ending: None };
        begun.settle()?;
        Ok(begun)
    }

    /// The current position.
    pub fn position(&self) -> &PositionInfo {
        &self.positions[self.plies.len()]
    }

    /// The first position, and the one after each ply.
    pub fn positions(&self) -> &[PositionInfo] {
        &self.positions
    }

    /// The moves so far.
    pub fn plies(&self) -> &[Ply] {
        &self.plies
    }

    /// How the match has ended, or `None` while play goes on.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    /// How to play, in paragraphs: the game's own guide, and then the rule for endless play.
    pub fn guide(&self) -> Vec<String> {
        let mut guide = self.game.guide();
        if guide.is_empty() {
            guide.push("This game has no guide; the moves of a position can be listed.".into());
        } else {
            guide.push(Ending::rule(&*self.game));
        }
        guide
    }

    /// Makes a move for the side to move, and then any forced passes. An illegal move changes
    /// nothing.
    pub fn play(&mut self, step: &str) -> Result<()> {
        self.check_open()?;
        let to = self.game.play(&self.position().text, step)?;
        self.make(&tidy(step), &to)
    }

    /// Plays the moves of a recorded game, which may list the forced passes or leave them out.
    /// Fails at the first illegal move, and keeps the moves before it.
    pub fn replay<'a>(&mut self, steps: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let mut recorded = 0;
        for step in steps {
            if recorded == self.plies.len() || tidy(step) != PASS {
                recorded = self.plies.len();
                self.play(step)?;
            }
            recorded += 1;
        }
        Ok(())
    }

    /// Takes back the last move that `side` chose, and all that came after. With `None`, the move
    /// may be either side's. A forced pass is not a chosen move. Returns whether there was a move
    /// to take back.
    pub fn undo(&mut self, side: Option<Side>) -> bool {
        let is_own = |ply: &Ply| !ply.forced && side.is_none_or(|side| side == ply.side);
        let Some(last) = self.plies.iter().rposition(is_own) else { return false };
        self.rewind(last);
        true
    }

    pub(super) fn check_open(&self) -> Result<()> {
        match self.ending {
            Some(_) => Err(Error::IllegalMove("the game is over".into())),
            None => Ok(()),
        }
    }

    /// Makes a move that is known to be legal.
    pub(super) fn make(&mut self, step: &str, to: &str) -> Result<()> {
        let before = self.plies.len();
        let made = self.push(step, to, false).and_then(|()| self.settle());
        if made.is_err() {
            self.rewind(before);
        }
        made
    }

    /// Makes a legal move, calls `look`, takes the move back, and returns what `look` returned.
    pub(super) fn after<T>(
        &mut self,
        step: &str,
        to: &str,
        look: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let before = self.plies.len();
        self.make(step, to)?;
        let seen = look(self);
        self.rewind(before);
        seen
    }

    /// Notes that a search has found a gainer in the current position.
    pub(super) fn note_gain(&mut self) {
        self.gains.insert(self.position().text.clone());
    }

    /// Whether one more visit to some position would end the match.
    pub(super) fn is_near_repetition(&self) -> bool {
        self.since_progress().iter().any(|position| self.visits(position) + 1 >= REPETITIONS)
    }

    fn rewind(&mut self, plies: usize) {
        self.plies.truncate(plies);
        self.positions.truncate(plies + 1);
        self.ending = None;
    }

    fn push(&mut self, step: &str, to: &str, forced: bool) -> Result<()> {
        let side = self.position().to_move;
        self.positions.push(self.game.position(to)?);
        self.plies.push(Ply {
            ply: self.plies.len() + 1,
            side,
            step: step.into(),
            to: to.into(),
            forced,
        });
        Ok(())
    }

    /// Makes forced passes until a side has a choice or the match ends, and records any ending.
    fn settle(&mut self) -> Result<()> {
        loop {
            let position = self.position();
            if let Some(cause) = self.cause()? {
                self.ending = Some(Ending::new(&*self.game, position, cause)?);
                return Ok(());
            } else if !self.game.must_pass(&position.text)? {
                return Ok(());
            }
            self.push(PASS, &self.game.play(&position.text, PASS)?, true)?;
        }
    }

    fn cause(&self) -> Result<Option<Cause>> {
        if self.position().result.is_some() {
            return Ok(Some(Cause::Finished));
        } else if self.visits(self.position()) >= REPETITIONS {
            return Ok(Some(Cause::Repetition));
        }
        // The current position must have no gainer either, so this rule never changes a value.
        let Some(idle) = self.since_progress().last_chunk::<{ IDLE_PLIES + 1 }>() else {
            return Ok(None);
        };
        for position in idle.iter().rev() {
            if self.has_gainer(position)? {
                return Ok(None);
            }
        }
        Ok(Some(Cause::Idleness))
    }

    /// The positions since the last progress, which are the only ones that play can repeat.
    fn since_progress(&self) -> &[PositionInfo] {
        let layer = self.position().cycling_layer;
        let is_past = |position: &PositionInfo| layer.is_none() || position.cycling_layer != layer;
        &self.positions[self.positions.iter().rposition(is_past).map_or(0, |past| past + 1)..]
    }

    fn visits(&self, position: &PositionInfo) -> usize {
        self.since_progress().iter().filter(|other| other.text == position.text).count()
    }

    fn has_gainer(&self, position: &PositionInfo) -> Result<bool> {
        Ok(match &self.values {
            Some(values) => {
                values.value(&position.text)?.is_some_and(|value| value != position.standing)
            }
            None => self.gains.contains(&position.text),
        })
    }
}
