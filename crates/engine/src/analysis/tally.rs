//! How often a value is above, at and below 0.

use std::fmt;

use derive_more::{Add, AddAssign};
use serde::{Deserialize, Serialize};

use crate::model::Value;
use crate::text::{count, percent};

/// Counts of positions by their outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Add, AddAssign, Serialize, Deserialize)]
pub struct Outcomes {
    /// The value is above 0.
    pub win: u64,
    /// It is 0.
    pub draw: u64,
    /// It is below 0.
    pub loss: u64,
}

impl Outcomes {
    /// The counts for one value.
    pub fn of(value: Value) -> Self {
        let sign = value.cmp(&Value::ZERO);
        Self { win: sign.is_gt().into(), draw: sign.is_eq().into(), loss: sign.is_lt().into() }
    }

    /// All three.
    pub fn total(self) -> u64 {
        self.win + self.draw + self.loss
    }
}

/// Counts of positions by how one case compares with another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Add, AddAssign, Serialize, Deserialize)]
pub struct Comparisons {
    /// It gives a higher value.
    pub better: u64,
    /// It gives the same.
    pub equal: u64,
    /// It gives a lower one.
    pub worse: u64,
}

impl Comparisons {
    /// The counts for one position, where the case gives `gain` more than the other.
    pub fn of(gain: Value) -> Self {
        let Outcomes { win, draw, loss } = Outcomes::of(gain);
        Self { better: win, equal: draw, worse: loss }
    }

    /// All three.
    pub fn total(self) -> u64 {
        self.better + self.equal + self.worse
    }
}

/// As in "wins in 2 (50.0%), draws in …".
impl fmt::Display for Outcomes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [win, draw, loss] =
            [self.win, self.draw, self.loss].map(|part| share(part, self.total()));
        write!(f, "wins in {win}, draws in {draw}, loses in {loss}")
    }
}

/// As in "better in 2 (50.0%), equal in …".
impl fmt::Display for Comparisons {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [better, equal, worse] =
            [self.better, self.equal, self.worse].map(|part| share(part, self.total()));
        write!(f, "better in {better}, equal in {equal}, worse in {worse}")
    }
}

fn share(part: u64, whole: u64) -> String {
    format!("{} ({})", count(part), percent(part, whole))
}
