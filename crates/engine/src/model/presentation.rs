//! What a game tells the people who play it, beyond its rules and its notation.

use serde::Serialize;

use super::{BySide, Game, Side, Value};

/// How a game is shown to a player, in `play`, `annotate` and the explorer. Every method is
/// optional.
///
/// Implement this trait for the game, and return `self` from
/// [`Variant::presentation`](super::Variant::presentation).
pub trait Presentation<G: Game> {
    /// The game's own words for scoring and for progress.
    fn terms(&self) -> Terms {
        Terms::PLAIN
    }

    /// What each side has captured or banked, in a game that keeps such a score.
    fn score(&self, _position: &G::Position) -> Option<Score> {
        None
    }

    /// What a player should know of a position, in sentences. For a finished position, why the game
    /// is over.
    fn remark(&self, _position: &G::Position) -> Option<String> {
        None
    }

    /// The side that has nothing left but to pass, however the other side plays on. The explorer
    /// then offers to skip to the end.
    fn side_out(&self, _position: &G::Position) -> Option<Side> {
        None
    }

    /// The moves that a player would expect in a position, but that a rule forbids.
    fn barred(&self, _position: &G::Position) -> Vec<G::Move> {
        Vec::new()
    }

    /// What a move does on the board, so that the explorer can draw it.
    fn trail(&self, _position: &G::Position, _step: &G::Move) -> Trail {
        Trail::default()
    }

    /// The board as SVG, for a report's page. Without a picture, the page has the
    /// [`board`](super::Variant::board) in text.
    fn picture(&self, _position: &G::Position) -> Option<String> {
        None
    }

    /// How to play this variant, in paragraphs for a newcomer.
    fn guide(&self) -> Vec<String> {
        Vec::new()
    }

    /// The margin of a winning value in words, such as "by 3 or 4 stones". `None` says that the
    /// value itself is the margin.
    fn margin(&self, _value: Value) -> Option<String> {
        None
    }

    /// A sentence that explains `value` as the value of the start.
    fn footnote(&self, _value: Value) -> Option<&'static str> {
        None
    }
}

/// What each side has captured or banked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Score {
    /// What Red has captured or banked.
    pub red: u32,
    /// What Green has captured or banked.
    pub green: u32,
}

impl Score {
    /// The score in which each side has these points.
    pub fn of(points: BySide<impl Into<u32>>) -> Self {
        Self { red: points.red.into(), green: points.green.into() }
    }
}

/// A game's own words for scoring and for progress.
#[derive(Clone, Copy, Debug)]
pub struct Terms {
    /// The verb for scoring, such as "captured" in "Red captured 19".
    pub scored: &'static str,
    /// The words for progress, such as "a capture" in "40 moves without a capture".
    pub progress: &'static str,
    /// Why a side wins on an equal score, such as "laid last" in "Red laid last".
    pub tie_break: Option<&'static str>,
}

impl Terms {
    pub(crate) const PLAIN: Self = Self { scored: "scored", progress: "progress", tie_break: None };
    /// The words for a game whose players bank their points, as in "Red banked 19".
    pub const BANKING: Self = Self { scored: "banked", ..Self::PLAIN };
}

/// What a move does on the board. Places are numbered from 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Trail {
    /// The places that the moved pieces go to or step on, with one entry for each piece.
    pub places: Vec<usize>,
    /// The places whose pieces the move takes.
    pub taken: Vec<usize>,
}
