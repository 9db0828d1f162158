//! What a check knows of a value.

use std::fmt;

use crate::model::{Game, Value};

/// The least and the most that a value can be. `None` is no limit.
#[derive(Clone, Copy, Default)]
pub(crate) struct Interval {
    pub least: Option<Value>,
    pub most: Option<Value>,
}

impl Interval {
    pub(crate) fn between(least: Value, most: Value) -> Self {
        Self { least: Some(least), most: Some(most) }
    }

    pub(crate) fn exactly(value: Value) -> Self {
        Self::between(value, value)
    }

    pub(super) fn value(self) -> Option<Value> {
        self.least.filter(|_| self.least == self.most)
    }

    /// Turns the interval of the position `to` into that of the move there from `from`.
    pub(crate) fn of_move<G: Game>(self, game: &G, from: &G::Position, to: &G::Position) -> Self {
        if game.to_move(from) == game.to_move(to) {
            return self;
        }
        Self { least: self.most.map(|most| -most), most: self.least.map(|least| -least) }
    }

    /// The interval of a choice among moves that have these intervals.
    pub(super) fn best_of(moves: impl IntoIterator<Item = Self>) -> Self {
        let better = |a: Self, b: Self| Self {
            least: a.least.max(b.least),
            most: a.most.zip(b.most).map(|(a, b)| a.max(b)),
        };
        moves.into_iter().reduce(better).unwrap_or_default()
    }

    /// Whether every value of this interval is above every value of `other`.
    pub(super) fn is_above(self, other: Self) -> bool {
        self.least.zip(other.most).is_some_and(|(least, most)| least > most)
    }

    /// Whether no value lies in both intervals.
    pub(super) fn excludes(self, other: Self) -> bool {
        self.is_above(other) || other.is_above(self)
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.least, self.most) {
            (Some(least), Some(most)) if least == most => least.fmt(f),
            (Some(least), Some(most)) => write!(f, "from {least} to {most}"),
            (Some(least), None) => write!(f, "at least {least}"),
            (None, Some(most)) => write!(f, "at most {most}"),
            (None, None) => f.write_str("any value"),
        }
    }
}
