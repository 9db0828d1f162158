//! What a game tells the people who play it, beyond its rules and its notation.

use serde::Serialize;

use super::BySide;

/// What each side has captured or banked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Score {
    /// Red's.
    pub red: u32,
    /// Green's.
    pub green: u32,
}

impl Score {
    pub fn of(points: BySide<impl Into<u32>>) -> Self {
        Self { red: points.red.into(), green: points.green.into() }
    }
}

/// A game's own words.
#[derive(Clone, Copy, Debug)]
pub struct Terms {
    /// As in "Red captured 19".
    pub scored: &'static str,
    /// As in "40 moves without a capture".
    pub progress: &'static str,
    /// Why a side wins on an equal score, as in "Red laid last".
    pub tie_break: Option<&'static str>,
}

impl Terms {
    pub(crate) const PLAIN: Self = Self { scored: "scored", progress: "progress", tie_break: None };
    pub const BANKING: Self = Self { scored: "banked", ..Self::PLAIN };
}

/// What a move does on the board. Places are numbered from 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Trail {
    /// The places that its pieces go to or step on, one for each piece.
    pub places: Vec<usize>,
    /// The places whose pieces it takes.
    pub taken: Vec<usize>,
}
