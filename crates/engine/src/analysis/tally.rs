//! How often a value is above, at and below 0.

use std::fmt;

use derive_more::{Add, AddAssign};
use serde::{Deserialize, Serialize};

use crate::model::Value;
use crate::text::{count, percent};

/// Counts of positions by their outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Add, AddAssign, Serialize, Deserialize)]
pub struct Outcomes {
    /// How many positions have a value above 0.
    pub win: u64,
    /// How many positions have the value 0.
    pub draw: u64,
    /// How many positions have a value below 0.
    pub loss: u64,
}

impl Outcomes {
    /// The counts for a single value: 1 for its outcome, and 0 for the other two.
    pub fn of(value: Value) -> Self {
        let sign = value.cmp(&Value::ZERO);
        Self { win: sign.is_gt().into(), draw: sign.is_eq().into(), loss: sign.is_lt().into() }
    }

    /// The sum of the wins, the draws and the losses.
    pub fn total(self) -> u64 {
        self.win + self.draw + self.loss
    }
}

/// Counts of positions by how one case compares with another, such as having the move with not
/// having it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Add, AddAssign, Serialize, Deserialize)]
pub struct Comparisons {
    /// In how many positions the first case gives the higher value.
    pub better: u64,
    /// In how many positions both cases give the same value.
    pub equal: u64,
    /// In how many positions the first case gives the lower value.
    pub worse: u64,
}

impl Comparisons {
    /// The counts for a single position, in which the first case gives `gain` more than the second.
    pub fn of(gain: Value) -> Self {
        let Outcomes { win, draw, loss } = Outcomes::of(gain);
        Self { better: win, equal: draw, worse: loss }
    }

    /// The sum of the three counts.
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
