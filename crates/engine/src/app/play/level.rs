//! How well the engine plays.

use fastrand::Rng;
use itertools::Itertools;
use strum::{EnumMessage, EnumString, IntoStaticStr, VariantArray};

use crate::model::Value;

/// How well the engine plays. At every level, a small error is more likely than a large one.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, EnumMessage, EnumString, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Level {
    /// Errs on most moves, by a few points
    Easy,
    /// Errs on about a third of its moves
    Medium,
    /// Errs now and then, by a point or two
    Hard,
    /// Never errs
    #[default]
    Perfect,
}

impl Level {
    /// The odds of an error that costs `loss`, against a best move. At `Hard` they are 0.1 to 1 for
    /// a loss of one point, and halve with each further point.
    fn odds(self, loss: Value) -> f64 {
        let (odds, halved_by) = match self {
            Self::Easy => (1.0, 2.5),
            Self::Medium => (0.5, 1.5),
            Self::Hard => (0.2, 1.0),
            Self::Perfect => (0.0, 1.0),
        };
        odds * (-loss.to_f64() / halved_by).exp2()
    }

    /// Decides at random whether to err. `losses` has what each move costs, and the result is the
    /// index of the mistaken move, or `None` for no error.
    ///
    /// The size of the error is drawn first, and then a move with that loss, since moves with large
    /// losses can far outnumber the others.
    pub(super) fn error(self, losses: &[Value], rng: &mut Rng) -> Option<usize> {
        let sizes =
            losses.iter().copied().filter(|&loss| loss > Value::ZERO).unique().collect_vec();
        let all: f64 = sizes.iter().map(|&loss| self.odds(loss)).sum();
        let mut draw = rng.f64() * (1.0 + all);
        let size = sizes.into_iter().find(|&loss| {
            draw -= self.odds(loss);
            draw < 0.0
        })?;
        rng.choice(losses.iter().positions(|&loss| loss == size).collect_vec())
    }
}
