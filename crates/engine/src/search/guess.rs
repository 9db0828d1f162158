//! The move to play, where a search has stopped before it has proved a best one.

use std::cmp::Reverse;

use itertools::Itertools;

use super::root::{RootSearch, Window};
use crate::error::Result;
use crate::model::Game;

/// Its number. It is one that earns the lower bound, unless another promises more and may earn it too.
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
    // A bound from an earlier search has come without its move.
    let bounds: Vec<_> =
        moves.iter().map(|(_, next)| search.bounds_of_move(position, next)).try_collect()?;
    Ok(bounds.iter().position_min_by_key(|bounds| Reverse((bounds.lower, bounds.upper))))
}
