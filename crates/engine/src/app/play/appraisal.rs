//! The values of the moves on the board of a match.

use std::time::Instant;

use super::judge::Judge;
use super::matches::Match;
use crate::app::any_values::AnyValues;
use crate::error::Result;
use crate::model::{Outcome, Side, Value};
use crate::search::Bounds;

/// What is proved of the position on the board, for the side to move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Appraisal {
    /// The bounds of the position's value in the match.
    pub bounds: Bounds,
    /// As in a [`Record`](crate::app::Record). A search does not find it.
    pub plies_to_end: Option<u32>,
    /// The legal moves, in the order in which the rules list them.
    pub moves: Vec<AppraisedMove>,
}

/// What is proved of a move, for the side that makes it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct AppraisedMove {
    /// The bounds of the move's value in the match.
    pub bounds: Bounds,
    /// As in a [`MoveRecord`](crate::app::MoveRecord).
    pub plies_to_end: Option<u32>,
    /// The game's own value of the move, if repetition changes it.
    pub unrepeated: Option<Value>,
}

impl Judge {
    /// Values the position on the board, and each of its moves. With solved values, this finds no
    /// distances, and so is quick in any variant. A search takes up to twice its time.
    pub fn appraise(&mut self, play: &Match) -> Result<Appraisal> {
        let bounds = self.bounds_now(play)?;
        let mut appraisal = Appraisal { bounds, plies_to_end: None, moves: Vec::new() };
        if play.ending().is_some() {
            return Ok(appraisal);
        }
        appraisal.moves = match self.values() {
            Some(values) => self.solved_moves(play, &**values)?,
            None => self.searched_moves(play)?,
        };
        appraisal.reconcile(self.values().is_some());
        Ok(appraisal)
    }

    fn solved_moves(&self, play: &Match, values: &dyn AnyValues) -> Result<Vec<AppraisedMove>> {
        let mut moves = values.moves(&play.position().text)?;
        let own: Vec<Value> = moves.iter().map(|choice| choice.value).collect();
        self.count_repetition(play, play.plies().len(), &mut moves)?;
        let appraised = moves.into_iter().zip(own).map(|(choice, own)| AppraisedMove {
            bounds: choice.value.into(),
            plies_to_end: choice.plies_to_end,
            unrepeated: (own != choice.value).then_some(own),
        });
        Ok(appraised.collect())
    }

    /// The moves share the time of one search, and what a move leaves of its share goes to the
    /// later moves.
    fn searched_moves(&mut self, play: &Match) -> Result<Vec<AppraisedMove>> {
        let mover = play.position().to_move;
        let moves = self.game.moves(&play.position().text)?;
        let closings = play.closings()?;
        let mut trial = play.clone();
        let mut time = self.time;
        let mut appraised = Vec::new();
        for (legal, left) in moves.iter().zip((1..=moves.len() as u32).rev()) {
            let began = Instant::now();
            let mut bounds = trial.after(&legal.step, &legal.to, |trial| {
                let bounds = self.bounds_at(trial, trial.plies().len(), time / left)?;
                Ok(bounds.seen_by(mover, trial.position().to_move))
            })?;
            time = time.saturating_sub(began.elapsed());
            if let Some(closing) = closings.iter().find(|closing| closing.step == legal.step) {
                bounds.upper = bounds.upper.min(closing.ending.value.seen_by(mover, Side::Red));
            }
            appraised.push(AppraisedMove { bounds, plies_to_end: None, unrepeated: None });
        }
        Ok(appraised)
    }
}

impl Appraisal {
    /// Makes the position and its moves agree: the position is worth as much as its best move.
    fn reconcile(&mut self, is_solved: bool) {
        let most = |bound: fn(&AppraisedMove) -> Value| {
            self.moves.iter().map(bound).max().expect("a match that goes on has a move")
        };
        let (lower, upper) = (most(|own| own.bounds.lower), most(|own| own.bounds.upper));
        self.bounds = match is_solved {
            true => Bounds { lower, upper },
            false => {
                Bounds { lower: lower.max(self.bounds.lower), upper: upper.min(self.bounds.upper) }
            }
        };
        for own in &mut self.moves {
            own.bounds.upper = own.bounds.upper.min(self.bounds.upper);
        }
        let best = self.moves.iter().filter(|own| own.bounds.lower == self.bounds.upper);
        let plies = best.filter_map(|own| own.plies_to_end);
        let is_won = self.bounds.outcome() == Some(Outcome::Win);
        self.plies_to_end = if is_won { plies.min() } else { plies.max() };
    }
}
