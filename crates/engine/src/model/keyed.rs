//! Keys that turn back into positions.

use super::Variant;

/// A game whose [`key`](super::Game::key) can be turned back into a position. Such a game is solved
/// from its rules alone: the engine lists the keys that play reaches, and numbers them itself.
///
/// Positions with the same [`canonical`](super::Game::canonical) form, or with the same key, count
/// once.
pub trait Keyed: Variant {
    /// A position that has this key. If several positions share the key, any of them will do.
    fn position_of(&self, key: u128) -> Self::Position;
}
