//! One type that stands for any game of a user's own.
//!
//! The analyses are generic, and compiling them for a game takes half a minute. So they are
//! compiled once, here, for [`DynGame`], which holds the user's game behind trait objects. Only the
//! hot loops are compiled for the user's own type: the moves of a batch of positions, and search.

mod forward;
mod game;
mod position;
mod search;
mod space;

use std::sync::Arc;

use self::game::DynGame;
use super::{AnyGame, GameKind, Kind};
use crate::model::{Blueprint, Variant};
use crate::solve::Solvable;

/// The [`GameKind`] of `G`, with a [`Summary`](super::Summary) as its report.
pub fn kind_of<G: Solvable>() -> Arc<dyn GameKind> {
    if G::HAS_KERNEL {
        Arc::new(Kind::<G>::default())
    } else {
        dynamic_kind(game::blueprint::<G>())
    }
}

/// A game as an [`AnyGame`]. This serves a game that cannot be made from its options alone.
pub fn any_game<G: Solvable>(game: G) -> Arc<dyn AnyGame> {
    dynamic_game(DynGame::of(game))
}

// These two functions are not generic, so what they use is compiled in this crate.

#[inline(never)]
fn dynamic_game(game: DynGame) -> Arc<dyn AnyGame> {
    Kind::new(game.blueprint(), search::searcher).erase(game)
}

#[inline(never)]
fn dynamic_kind(blueprint: Blueprint<DynGame>) -> Arc<dyn GameKind> {
    Arc::new(Kind::new(blueprint, search::searcher))
}
