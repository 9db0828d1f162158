//! What the cells of a solved tier mean.

use crate::model::{Prospect, Value};

/// How a cell stands for what is still to come for the side to move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    /// The cell counts in this unit. With half a point, a cell of 3 means 1.5 points.
    Points(Value),
    /// The cell is 0 for a draw. Otherwise its sign says who wins, and its size is one more than
    /// the plies to the end: 1 is a game that is won, and −5 a loss in four plies.
    Plies,
}

impl Scale {
    /// Cells that count half points.
    pub const HALVES: Self = Self::Points(Value::from_halves(1));

    #[inline]
    pub(crate) fn read(self, cell: i16) -> Prospect {
        match self {
            Self::Points(unit) => Value::from_halves(unit.halves() * i32::from(cell)).into(),
            Self::Plies => Prospect {
                value: Value::points(cell.signum()),
                plies_to_end: u32::from(cell.unsigned_abs()).checked_sub(1),
            },
        }
    }
}
