//! What a position or a move is worth, as one number that compares as the mover would.
//!
//! In a game with a score, the *worth* is the half points that are still to come. In a game that
//! says only who wins, it is 0 for a draw, and otherwise [`DECIDED`] less the plies to the end,
//! negated for a loss. So the best move is always the one with the greatest worth.

use crate::model::Value;
use crate::solve::Scale;

/// The worth of a game that is over and won.
pub(super) const DECIDED: i16 = i16::MAX;
/// Less than any worth: the best of no moves.
pub(super) const NOTHING: i16 = i16::MIN;

/// The arithmetic of worths under one [`Scale`].
#[derive(Clone, Copy)]
pub struct Worths {
    /// How much nearer to 0 a worth comes with each ply: 1 if plies are counted, and otherwise 0.
    decay: i16,
}

impl Worths {
    pub(super) fn of(scale: Scale) -> Self {
        Self { decay: (scale == Scale::Plies).into() }
    }

    #[inline(always)]
    pub(crate) fn counts_plies(self) -> bool {
        self.decay == 1
    }

    /// The worth of a finished position, whose result is `to_come` above its standing.
    #[inline(always)]
    pub(crate) fn of_result(self, to_come: Value) -> Result<i32, &'static str> {
        match to_come.halves() {
            halves if !self.counts_plies() => Ok(halves),
            halves @ (-2 | 0 | 2) => Ok(halves / 2 * i32::from(DECIDED)),
            _ => Err("a game without a `unit` must end in +1, 0 or −1; give it a `unit`"),
        }
    }

    /// The worth of a move that gains nothing, and leads to a position with this `worth`.
    #[inline(always)]
    pub(crate) fn before(self, worth: i32, moves_again: bool) -> i32 {
        let worth = worth - i32::from(self.decay) * worth.signum();
        if moves_again { worth } else { -worth }
    }

    /// A worth that no move can beat: that of a win in one, if plies are counted.
    #[inline(always)]
    pub(crate) fn unbeatable(self) -> i32 {
        if self.counts_plies() { (DECIDED - 1).into() } else { i32::MAX }
    }

    /// Turns a stored cell into a worth, or a worth into a stored cell.
    #[inline(always)]
    pub(super) fn convert(self, number: i16) -> i16 {
        let is_kept = (number == 0) | !self.counts_plies();
        std::hint::select_unpredictable(is_kept, number, i16::MIN.wrapping_sub(number))
    }
}
