//! Looking values up, wherever they live.

use super::{Game, Value};
use crate::error::{Error, Result};

/// Exact values of a game's positions: a [`Solution`](crate::Solution), a
/// [`Table`](crate::Table) or a [`Reference`](crate::Reference).
pub trait Values: Sync {
    /// The game that they belong to.
    type Game: Game;

    /// The game, with its rules.
    fn game(&self) -> &Self::Game;

    /// The value for the side to move, or `None` if the position is not covered.
    ///
    /// # Errors
    /// If the value cannot be fetched, as from a damaged file.
    fn get(&self, position: &PositionOf<Self>) -> Result<Option<Value>>;

    /// As [`get`](Self::get), but `None` too where the value would take long to fetch.
    #[doc(hidden)]
    #[inline]
    fn get_quickly(&self, position: &PositionOf<Self>) -> Result<Option<Value>> {
        self.get(position)
    }

    /// The value for the side to move.
    ///
    /// # Errors
    /// As [`get`](Self::get), and [`Error::Outside`] if the position is not covered.
    fn value(&self, position: &PositionOf<Self>) -> Result<Value> {
        self.get(position)?.ok_or_else(|| Error::Outside(position.to_string()))
    }
}

pub(crate) type PositionOf<V> = <<V as Values>::Game as Game>::Position;
