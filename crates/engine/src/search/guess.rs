//! The move to play, where a search has stopped before it has proved a best one.

use std::cmp::Reverse;

use itertools::Itertools;

use super::root::RootSearch;
use super::window::Window;
use crate::error::Result;
use crate::model::Game;

/// The index in `moves` of the move to play, or `None` if there are no moves. A move that looks
/// like earning more than the proved lower bound is preferred, unless it is known to earn less than
/// that bound. Otherwise the choice is a move that earns the lower bound.
pub(super) fn guess<G: Game>(
    search: &RootSearch<G>,
    position: &G::Position,
    moves: &[(G::Move, G::Position)],
    window: &Window,
) -> Result<Option<usize>> {
    if let Some(number) = window.promising_move()
        && search.bounds_of_move(position, &moves[number].1)?.upper.halves() >= window.lower
    {
        return Ok(Some(number));
    }
    if window.proved_move.is_some() {
        return Ok(window.proved_move);
    }
    // No move is proved, as when the bound comes from an earlier search. Take the move with the
    // best known bounds.
    let bounds: Vec<_> =
        moves.iter().map(|(_, next)| search.bounds_of_move(position, next)).try_collect()?;
    Ok(bounds.iter().position_min_by_key(|bounds| Reverse((bounds.lower, bounds.upper))))
}
