//! Positions and moves as numbers.

use std::io::Write;

use super::{Game, Side};

/// How a game's positions and moves become numbers, for arrays, exports and simulations. Every
/// method is optional.
///
/// A position's row in an array is its [`parts`](super::Variant::parts), then its turn, and then
/// its [`flag`](Self::flag). Implement this trait for the game, and return `self` from
/// [`Variant::encoding`](super::Variant::encoding).
pub trait Encoding<G: Game> {
    /// Whether a position holds a score that makes no difference to play, as the stores of Kalah
    /// do. An export of such a game has the column `to_come`.
    fn has_bank(&self) -> bool {
        false
    }

    /// The state that a position has beyond its parts and its turn, such as "the opponent has just
    /// passed". It is 0 if there is no such state.
    fn flag(&self, _position: &G::Position) -> i32 {
        0
    }

    /// The position with these parts, this turn and this flag. There is one part for each of the
    /// game's part names.
    ///
    /// # Errors
    /// The reason why no such position exists.
    fn assemble(&self, _parts: &[u32], _turn: Side, _flag: u32) -> Result<G::Position, String> {
        Err("this game cannot make a position from its parts".into())
    }

    /// The position with the colours exchanged, if the game has such a position. The two positions
    /// must have the same value.
    fn with_other_colours(&self, _position: &G::Position) -> Option<G::Position> {
        None
    }

    /// Appends the text of a position to `out`. Override it if `Display` is too slow for an export.
    fn write_position(&self, position: &G::Position, out: &mut Vec<u8>) {
        write!(out, "{position}").expect("a vector takes any text");
    }

    /// An upper bound on the number of moves in any position, so that estimates of memory can
    /// include the lists of moves. A game that never has thousands of moves can keep the default,
    /// 0.
    fn most_moves(&self) -> f64 {
        0.0
    }

    /// A number that identifies the move: no other move may have it. If this is `None`, moves are
    /// told apart by their text.
    fn move_key(&self, _step: &G::Move) -> Option<u64> {
        None
    }

    /// A key by which the moves are sorted before a random move is drawn. Sorting makes a seed give
    /// the same games in variants that differ only in how their moves are spelt.
    fn move_order(&self, _step: &G::Move) -> u64 {
        0
    }
}
