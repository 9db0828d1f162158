//! A value with the plies to the end.

use std::fmt::Display;

use super::{Game, Side, Value};
use crate::error::{Error, Result};

/// A value, and how long the game lasts if the values tell that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Prospect {
    /// The value.
    pub value: Value,
    /// The plies until the game is over, if the winner hurries and the loser delays. It is `None`
    /// in a drawn position, and unless the game's values say only who wins.
    pub plies_to_end: Option<u32>,
}

impl Prospect {
    /// What a move to a position with this prospect brings the side that makes the move.
    #[inline]
    pub(crate) fn before(self, mover: Side, next: Side) -> Self {
        let plies_to_end = self.plies_to_end.map(|plies| plies + 1);
        Self { value: self.value.seen_by(mover, next), plies_to_end }
    }

    /// A key that is greater for a better prospect: a higher value, a quicker win or a slower loss.
    #[inline]
    pub(crate) fn merit(self) -> (Value, i64) {
        let plies = i64::from(self.plies_to_end.unwrap_or(0));
        (self.value, if self.value > Value::ZERO { -plies } else { plies })
    }

    /// The distance to progress at `position`, if it is the plies to the end. That is so in layer
    /// 0, where the end is the only progress.
    #[inline]
    pub(crate) fn distance<G: Game>(self, game: &G, position: &G::Position) -> Option<u32> {
        self.plies_to_end.filter(|_| game.layer(position) == 0)
    }

    /// Fails if the value is that of the best of the position's `moves`, but the plies to the end
    /// are not.
    #[inline]
    pub(crate) fn check_plies(
        self,
        position: &dyn Display,
        moves: impl Iterator<Item = Self>,
    ) -> Result<()> {
        let Some(stored) = self.plies_to_end else { return Ok(()) };
        let over = Self { plies_to_end: Some(0), ..self };
        match moves.max_by_key(|prospect| prospect.merit()).unwrap_or(over) {
            Self { value, plies_to_end: Some(right) } if value == self.value && right != stored => {
                Err(Error::WrongValue(format!(
                    "the plies to the end of {position} are stored as {stored}, but the rules give \
                     {right}; solve it again"
                )))
            }
            _ => Ok(()),
        }
    }

    /// The same prospect with `standing` added to its value.
    #[inline]
    pub(crate) fn plus(self, standing: Value) -> Self {
        Self { value: self.value + standing, ..self }
    }
}

impl From<Value> for Prospect {
    #[inline]
    fn from(value: Value) -> Self {
        Self { value, plies_to_end: None }
    }
}
