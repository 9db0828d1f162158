//! Holds a game's code to the promises of [`Game`] and [`Space`](crate::model::Space). A broken
//! promise would give wrong values without any other sign.

mod alike;
mod bounds;
mod guard;
mod interval;
mod sample;
mod shortcuts;
mod space;

use std::fmt::Display;

pub(crate) use self::alike::{PositionOfKey, behaviour_digest, check_alike};
pub(crate) use self::bounds::check_bounds;
pub(crate) use self::guard::guarded;
pub(crate) use self::interval::Interval;
pub(crate) use self::sample::{Effort, check_game, check_sample_of_play};
pub(crate) use self::shortcuts::{Shortcuts, UNFOUNDED_SHORTCUTS};
pub use self::space::check_space;
pub(crate) use self::space::check_tiers;
pub(super) use self::space::{check_sample_of_tier, check_start};
use crate::error::{Error, Result};
use crate::model::{Game, Value, gain_of};

pub(super) const SCORE_WITHOUT_UNIT: &str =
    "it has or can gain a `standing`, which a game without a `unit` must not; give it a `unit`";

/// The error for a promise that the game breaks at `position`.
#[cold]
pub(crate) fn broken(position: &dyn Display, why: impl Display) -> Error {
    Error::Rules(format!("the game is wrong at {position}: {why}"))
}

#[inline(always)]
pub(crate) fn check_result<G: Game>(
    game: &G,
    position: &G::Position,
    has_moves: bool,
) -> Result<()> {
    match (has_moves, game.result(position)) {
        (true, Some(_)) => Err(broken(position, "it has a `result`, and so must have no moves")),
        (false, None) => Err(broken(position, "it has no moves, and so must have a `result`")),
        _ => Ok(()),
    }
}

/// The error for an unfinished position at which a search has found no candidate.
#[cold]
pub(crate) fn without_candidates<G: Game>(game: &G, position: &G::Position) -> Error {
    let has_moves = !game.moves(position).is_empty();
    let error = check_result(game, position, has_moves).err();
    error.unwrap_or_else(|| broken(position, shortcuts::NO_CANDIDATE))
}

pub(crate) fn check_move<G: Game>(
    game: &G,
    from: &G::Position,
    step: &G::Move,
    to: &G::Position,
) -> Result<()> {
    let why = if game.layer(to) > game.layer(from) {
        "raises the layer"
    } else if game.layer(to) == game.layer(from) && gain_of(game, from, to) != Value::ZERO {
        "changes the standing, and does not lower the layer"
    } else {
        return Ok(());
    };
    Err(broken(from, format_args!("the move {step} {why}")))
}
