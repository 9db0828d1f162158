//! A game in progress, under the rules that make every game end.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::ending::{Cause, Ending, REPETITIONS};
use crate::analysis::self_play::IDLE_PLIES;
use crate::app::any_game::{AnyGame, PositionInfo};
use crate::app::any_values::AnyValues;
use crate::error::Result;
use crate::model::notation::tidy;
use crate::model::{PASS, Side};

/// A game in progress. Forced passes are made at once, and play that leads nowhere is scored as it
/// stands: see [`Cause`]. The methods fail as those of [`AnyGame`] do.
#[derive(Clone)]
pub struct Match {
    pub(super) game: Arc<dyn AnyGame>,
    gainers: Gainers,
    /// The first position, and the position after each ply.
    positions: Vec<PositionInfo>,
    /// How often each of those positions has occurred by then, that time included.
    visits: Vec<usize>,
    plies: Vec<Ply>,
    ending: Option<Ending>,
}

/// What tells whether a position has a *gainer*: a side that gets more from best play than from
/// endless play.
#[derive(Clone)]
enum Gainers {
    Solved(Arc<dyn AnyValues>),
    /// Only these positions have one, since a search has proved it.
    Found(FxHashSet<String>),
    /// Any position may have one.
    Unknown,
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
        Self::with(game, from, values.map_or(Gainers::Found(FxHashSet::default()), Gainers::Solved))
    }

    /// Begins a match that may be judged without values. Since nothing then shows that playing on
    /// would gain nothing, idleness does not end it.
    pub fn unsolved(game: Arc<dyn AnyGame>, from: &str) -> Result<Self> {
        Self::with(game, from, Gainers::Unknown)
    }

    fn with(game: Arc<dyn AnyGame>, from: &str, gainers: Gainers) -> Result<Self> {
        let positions = vec![game.position(from)?];
        let mut begun =
            Self { game, gainers, positions, visits: vec![1], plies: Vec::new(), ending: None };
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

    /// The match as it stood after `plies` plies.
    #[must_use]
    pub fn until(&self, plies: usize) -> Self {
        let mut earlier = self.clone();
        if plies < self.plies.len() {
            earlier.rewind(plies);
        }
        earlier
    }

    /// The side that has nothing left but to pass, while play goes on.
    pub fn side_out(&self) -> Result<Option<Side>> {
        self.game.side_out(&self.position().text).map(|side| side.filter(|_| self.ending.is_none()))
    }

    /// How to play, in paragraphs: the game's own guide, and then the rule for endless play, unless
    /// the game seems to have none.
    pub fn guide(&self) -> Vec<String> {
        let mut guide = self.game.guide();
        if guide.is_empty() {
            guide.push("This game has no guide; the moves of a position can be listed.".into());
        }
        if self.may_cycle() {
            guide.push(Ending::rule(&*self.game, !matches!(self.gainers, Gainers::Unknown)));
        }
        guide
    }

    /// Makes a move for the side to move, and then any forced passes. An illegal move changes
    /// nothing.
    pub fn play(&mut self, step: &str) -> Result<()> {
        self.check_open()?;
        let legal = self.game.legal_move(&self.position().text, step)?;
        self.make(&legal.step, &legal.to)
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
        self.ending.as_ref().map_or(Ok(()), |ending| Err(ending.cause.refusal()))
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
        if let Gainers::Found(found) = &mut self.gainers {
            found.insert(self.positions[self.plies.len()].text.clone());
        }
    }

    /// The positions that would end the match by coming once more, as it stood after `plies` plies.
    pub(super) fn seen_twice(&self, plies: usize) -> impl Iterator<Item = &PositionInfo> {
        let visits = self.visits[..=plies].iter().rev();
        let visited = self.since_progress(plies).iter().rev().zip(visits);
        visited.filter(|&(_, &visits)| visits == REPETITIONS - 1).map(|(position, _)| position)
    }

    /// Whether repetition or idleness may end the match within the next two moves.
    pub(super) fn is_near_endless(&self) -> bool {
        /// Two moves, each with a forced pass.
        const PLIES_AHEAD: usize = 4;
        let now = self.plies.len();
        self.seen_twice(now).next().is_some()
            || self.since_progress(now).len() + PLIES_AHEAD > IDLE_PLIES
    }

    /// Whether a position could come back: one so far, or one on the line of first moves from here.
    fn may_cycle(&self) -> bool {
        let next = |position: &PositionInfo| {
            self.game.position(&self.game.moves(&position.text).ok()?.first()?.to).ok()
        };
        let mut ahead = std::iter::successors(Some(self.position().clone()), next);
        let can_return = |position: &PositionInfo| position.cycling_layer.is_some();
        self.positions.iter().any(can_return) || ahead.any(|position| can_return(&position))
    }

    fn rewind(&mut self, plies: usize) {
        self.plies.truncate(plies);
        self.positions.truncate(plies + 1);
        self.visits.truncate(plies + 1);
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
        let to = &self.position().text;
        let alike = self.since_progress(self.plies.len()).iter().filter(|other| other.text == *to);
        self.visits.push(alike.count());
        Ok(())
    }

    /// Makes forced passes until a side has a choice or the match ends, and records any ending.
    fn settle(&mut self) -> Result<()> {
        loop {
            let position = self.position();
            if let Some(cause) = self.cause()? {
                let is_stuck = cause != Cause::Finished && !self.has_gainer(position)?;
                let out = self.game.side_out(&position.text)?.filter(|_| is_stuck);
                self.ending = Some(Ending::new(&*self.game, position, cause, out)?);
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
        } else if self.visits[self.plies.len()] >= REPETITIONS {
            return Ok(Some(Cause::Repetition));
        }
        // The current position must have no gainer either, so this rule never changes a value.
        let Some(idle) = self.since_progress(self.plies.len()).last_chunk::<{ IDLE_PLIES + 1 }>()
        else {
            return Ok(None);
        };
        for position in idle.iter().rev() {
            if self.has_gainer(position)? {
                return Ok(None);
            }
        }
        Ok(Some(Cause::Idleness))
    }

    /// The positions from the last progress up to the one after `plies` plies. They are the only
    /// ones that play could repeat from there.
    fn since_progress(&self, plies: usize) -> &[PositionInfo] {
        let positions = &self.positions[..=plies];
        let layer = positions[plies].cycling_layer;
        let is_past = |position: &PositionInfo| layer.is_none() || position.cycling_layer != layer;
        &positions[positions.iter().rposition(is_past).map_or(0, |past| past + 1)..]
    }

    fn has_gainer(&self, position: &PositionInfo) -> Result<bool> {
        Ok(match &self.gainers {
            Gainers::Solved(values) => {
                values.value(&position.text)?.is_some_and(|value| value != position.standing)
            }
            Gainers::Found(found) => found.contains(&position.text),
            Gainers::Unknown => true,
        })
    }
}
