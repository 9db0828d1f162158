//! Finds a move that keeps a known value, and does not go round in a circle.
//!
//! A gainer must make progress, or else take a move that brings progress nearer by a measure that
//! depends on the position alone. He can then follow the best moves of separate searches.

use itertools::Itertools;

use super::root::RootSearch;
use super::window::Window;
use crate::analysis::distance::{Distances, Goal, gain};
use crate::error::{Error, Result};
use crate::model::{Game, Value, WHO_WINS, is_progress};
use crate::runtime::Control;

/// A win within this many plies is played out, even if a move out of the layer might win too. Such
/// a move can be far harder to judge.
const SHORT_WIN: u32 = 6;

impl<G: Game> RootSearch<'_, '_, G> {
    /// The index of a best move among the `moves` of `position`. There must be some, and the
    /// position's `window` must be exact.
    pub(super) fn best_move(
        &self,
        position: &G::Position,
        moves: &[(G::Move, G::Position)],
        window: &Window,
    ) -> Result<usize> {
        debug_assert!(window.is_exact());
        let game = self.game;
        let value = Value::from_halves(window.lower);
        let is_gainer = gain(game, position, value) > Value::ZERO;
        let is_enough = |number: usize| !is_gainer || is_progress(game, position, &moves[number].1);
        let mut hopeful = Vec::new();
        for (number, (_, next)) in moves.iter().enumerate() {
            let bounds = self.bounds_of_move(position, next)?;
            if is_enough(number) && (window.proved_move == Some(number) || bounds.lower >= value) {
                return Ok(number);
            }
            hopeful.extend((bounds.upper >= value).then_some(number));
        }
        let wrong_table = || {
            Error::WrongValue(format!("no move keeps the value of {position}; verify the table"))
        };
        if !is_gainer {
            let result = self.decide(position, window.lower)?;
            return (result.answer.bound >= window.lower)
                .then_some(result.step)
                .ok_or_else(wrong_table);
        }

        // The moves into a lower layer are searched beside the distances, and need the most room.
        let control = self.control();
        let control =
            &control.share(control.budget() / if game.layer(position) > 0 { 4 } else { 1 });
        let after = |numbers: &[usize]| numbers.iter().map(|&at| &moves[at].1).collect_vec();
        if game.bounds(&game.start()) == WHO_WINS && value > Value::ZERO && game.layer(position) > 0
        {
            let mut distances = self.distances(Goal::End, control);
            if let Some(at) =
                distances.quickest_within(position, &after(&hopeful), value, SHORT_WIN)?
            {
                return Ok(hopeful[at]);
            }
        }
        let (exits, inner): (Vec<_>, Vec<_>) = hopeful.into_iter().partition(|&at| is_enough(at));
        for number in exits {
            if self.earns(position, &moves[number].1, value)? {
                return Ok(number);
            }
        }
        if inner.is_empty() {
            return Err(wrong_table());
        }
        Ok(inner[self.distances(Goal::Exit, control).quickest(position, &after(&inner), value)?])
    }

    /// Whether the move from `from` to `to` earns its mover at least `value`.
    fn earns(&self, from: &G::Position, to: &G::Position, value: Value) -> Result<bool> {
        if self.game.to_move(from) == self.game.to_move(to) {
            self.at_least(to, value.halves())
        } else {
            Ok(!self.at_least(to, 1 - value.halves())?)
        }
    }

    /// Distances for which only the moves that reach the goal are searched. Whether another move
    /// keeps the value shows in its distance.
    fn distances<'d>(&'d self, goal: Goal, control: &'d Control) -> Distances<'d, G> {
        let game = self.game;
        let keeps = move |from: &G::Position, to: &G::Position, value: Value| {
            if goal.is_reached(game, from, to) {
                self.earns(from, to, value)
            } else {
                Ok(!goal.hurries(game, from, value)
                    || self.bounds_of_move(from, to)?.upper >= value)
            }
        };
        let concedes = move |from: &G::Position, value: Value| {
            for (_, to) in game.moves(from) {
                let more = value + Value::from_halves(1);
                if goal.is_reached(game, from, &to) && self.earns(from, &to, more)? {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        Distances::new(game, keeps, control).towards(goal).confirming(concedes)
    }
}
