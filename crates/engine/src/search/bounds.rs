//! Proved bounds of a value.

use std::fmt;

use super::window::Window;
use crate::model::{Outcome, Side, Value};

/// What is proved about a value: it lies from `lower` to `upper`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Bounds {
    /// The value is at least this.
    pub lower: Value,
    /// The value is at most this.
    pub upper: Value,
}

impl Bounds {
    /// The value, if the two bounds are equal.
    pub fn value(self) -> Option<Value> {
        (self.lower == self.upper).then_some(self.lower)
    }

    /// The outcome, if the bounds settle it.
    pub fn outcome(self) -> Option<Outcome> {
        Some(self.lower.outcome()).filter(|&outcome| outcome == self.upper.outcome())
    }

    pub(super) fn of(window: &Window) -> Self {
        Self { lower: Value::from_halves(window.lower), upper: Value::from_halves(window.upper) }
    }

    /// These bounds, which are from `owner`'s point of view, as `viewer` sees them.
    #[must_use]
    pub fn seen_by(self, viewer: Side, owner: Side) -> Self {
        if viewer == owner { self } else { Self { lower: -self.upper, upper: -self.lower } }
    }
}

impl From<Value> for Bounds {
    fn from(value: Value) -> Self {
        Self { lower: value, upper: value }
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.value() {
            Some(value) => value.fmt(f),
            None => write!(f, "from {} to {}", self.lower, self.upper),
        }
    }
}
