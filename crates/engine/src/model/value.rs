//! Values and outcomes.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Neg, Sub};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Side;

/// Who wins, from one side's view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    /// The value is above 0.
    Win,
    /// The value is 0.
    Draw,
    /// The value is below 0.
    Loss,
}

/// A score for one side, exact to half a point. Its negation is the other side's score.
///
/// ```
/// use stonepurse_engine::model::{Outcome, Value};
///
/// let value = Value::points(2) - Value::from_halves(1);
/// assert_eq!((value.to_string(), (-value).outcome()), ("+1.5".into(), Outcome::Loss));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(i32);

impl Value {
    /// A draw.
    pub const ZERO: Self = Self(0);

    /// A whole number of points.
    #[inline]
    pub const fn points(points: i16) -> Self {
        Self(2 * points as i32)
    }

    /// A number of half points.
    #[inline]
    pub const fn from_halves(halves: i32) -> Self {
        Self(halves)
    }

    /// The value in half points.
    #[inline]
    pub const fn halves(self) -> i32 {
        self.0
    }

    /// The value in points.
    pub fn to_f64(self) -> f64 {
        f64::from(self.0) / 2.0
    }

    /// Whether this is a win, a draw or a loss.
    #[inline]
    pub fn outcome(self) -> Outcome {
        match self.0.cmp(&0) {
            Ordering::Greater => Outcome::Win,
            Ordering::Equal => Outcome::Draw,
            Ordering::Less => Outcome::Loss,
        }
    }

    /// Converts a value from the view of `owner` to the view of `viewer`, by negating it if they
    /// are different sides.
    #[inline]
    pub fn seen_by(self, viewer: Side, owner: Side) -> Self {
        if viewer == owner { self } else { -self }
    }
}

impl Neg for Value {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(self.0.strict_neg())
    }
}

impl Add for Value {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.strict_add(other.0))
    }
}

impl Sub for Value {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0.strict_sub(other.0))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == 0 { f.pad("0") } else { f.pad(&format!("{:+}", self.to_f64())) }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 % 2 {
            0 => serializer.serialize_i32(self.0 / 2),
            _ => serializer.serialize_f64(self.to_f64()),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let points = f64::deserialize(deserializer)?;
        let value = Self((2.0 * points) as i32);
        if value.to_f64() != points {
            return Err(serde::de::Error::custom(format!("{points} is not a value")));
        }
        Ok(value)
    }
}
