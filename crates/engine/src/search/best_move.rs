//! Finds a move that keeps a known value, and does not go round in a circle.

use super::root::{RootSearch, Window};
use crate::analysis::distance::{Distances, gain};
use crate::error::{Error, Result};
use crate::model::{Game, Value, is_progress};

/// The index of a best move among the moves of `position`. The position must have moves, and its
/// `window` must be exact.
pub(super) fn best_move<G: Game>(
    search: &RootSearch<G>,
    position: &G::Position,
    window: &Window,
) -> Result<usize> {
    debug_assert!(window.is_exact());
    let game = search.game;
    let keeps = |from: &G::Position, to: &G::Position, value: Value| {
        if game.to_move(from) == game.to_move(to) {
            search.at_least(to, value.halves())
        } else {
            Ok(!search.at_least(to, 1 - value.halves())?)
        }
    };
    let value = Value::from_halves(window.lower);
    let is_gainer = gain(game, position, value) > Value::ZERO;
    let needs_distance = |next: &G::Position| is_gainer && !is_progress(game, position, next);

    // The moves that cost least to prove come first.
    let moves = game.moves(position);
    let mut order = Vec::new();
    for (number, (_, next)) in moves.iter().enumerate() {
        let bounds = search.bounds_of_move(position, next)?;
        let is_proved = window.proved_move == Some(number) || bounds.lower >= value;
        order.push((needs_distance(next), !is_proved, number));
    }
    order.sort_unstable();
    let mut numbers = Vec::new();
    let mut keeping = Vec::new();
    for (_, _, number) in order {
        let next = &moves[number].1;
        if keeps(position, next, value)? {
            if !needs_distance(next) {
                return Ok(number);
            }
            numbers.push(number);
            keeping.push(next);
        }
    }
    if keeping.is_empty() {
        let cause = format!("no move keeps the value of {position}; verify the table");
        return Err(Error::WrongValue(cause));
    }
    // The gainer takes the quickest move that keeps the value, so the distance falls with each of
    // his moves.
    let quickest =
        Distances::new(game, keeps, &search.control()).quickest(position, &keeping, value)?;
    Ok(numbers[quickest])
}
