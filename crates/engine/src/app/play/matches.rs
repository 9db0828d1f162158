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
/// stands: see [`Cause`]. Its methods fail as those of [`AnyGame`] do.
pub struct Match {
    game: Arc<dyn AnyGame>,
    /// They tell where there is a gainer.
    values: Option<Arc<dyn AnyValues>>,
    /// Without them, the positions in which a search has found one.
    gains: FxHashSet<String>,
    /// One more than the plies.
    positions: Vec<PositionInfo>,
    plies: Vec<Ply>,
    ending: Option<Ending>,
}

/// A move that was made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Ply {
    /// Its number, from 1.
    pub ply: usize,
    /// Who made it.
    pub side: Side,
    /// The move.
    #[serde(rename = "move")]
    pub step: String,
    /// The position after it.
    pub to: String,
    /// Whether it is a pass that was the only legal move.
    pub forced: bool,
}

impl Match {
    /// Begins at a position. Without `values`, any 40 plies without progress end the match.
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

    /// Where play stands.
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

    /// `None` while play goes on.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    /// How to play, in paragraphs: the game's own, and the rule for endless play.
    pub fn guide(&self) -> Vec<String> {
        let mut guide = self.game.guide();
        if guide.is_empty() {
            guide.push("This game has no guide; the moves of a position can be listed.".into());
        } else {
            guide.push(Ending::rule(&*self.game));
        }
        guide
    }

    /// Makes a move for the side to move, and any forced passes. An illegal one changes nothing.
    pub fn play(&mut self, step: &str) -> Result<()> {
        self.check_open()?;
        let to = self.game.play(&self.position().text, step)?;
        self.make(&tidy(step), &to)
    }

    /// Plays a record, which may have the forced passes or not, up to its first illegal move.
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

    /// Goes back to before the last move that `side` chose, or that either did. It says whether
    /// there was one.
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

    /// What `look` sees after a legal move, which is then taken back.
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

    /// Notes that a search has found a gainer where play stands.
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

    /// Passes until there is a choice or an end.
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
        // The last position counts too, so this rule never changes a value.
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

    /// The last positions, as far back as they can come again.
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
