//! The built-in games of `stonepurse`. Each game's module holds everything that is specific to that
//! game: its rules, its notation and its kernel.

pub mod bench;
pub mod kalah;
mod picture;
pub mod purses;
mod ranking;
pub mod stones;

use std::sync::Arc;

use stonepurse_engine::app::{GameKind, Kind};

pub use self::kalah::Kalah;
pub use self::purses::Purses;
pub use self::stones::Stones;

/// The stone game, the purse game and Kalah, for use by name.
///
/// This function makes the compiler instantiate the engine for the three games in this crate. So
/// a change to a front end does not compile the engine again.
pub fn kinds() -> [Arc<dyn GameKind>; 3] {
    [
        Arc::new(Kind::<Stones>::reporting::<stones::StoneReport>()),
        Arc::new(Kind::reporting::<purses::PurseReport>().with_start_rule(purses::start_rule)),
        Arc::new(Kind::<Kalah>::default()),
    ]
}

/// The built-in game with this name: `stones`, `purses` or `kalah`.
///
/// # Panics
/// If no built-in game has this name.
pub fn kind(name: &str) -> Arc<dyn GameKind> {
    kinds().into_iter().find(|kind| kind.name() == name).expect("the game is built in")
}
