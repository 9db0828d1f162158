//! What Kalah tells the people who play it.

use stonepurse_engine::model::{BySide, Game, Presentation, Score, Side, Terms};

use super::{Kalah, Position};

impl Presentation<Self> for Kalah {
    fn terms(&self) -> Terms {
        Terms::BANKING
    }

    /// At the end, each side banks what is left in its own pits.
    fn score(&self, position: &Position) -> Option<Score> {
        let is_over = self.result(position).is_some();
        let left = |side| if is_over { position.seeds(side) as u8 } else { 0 };
        Some(Score::of(BySide::from_fn(|side| position.store(side) + left(side))))
    }

    fn remark(&self, position: &Position) -> Option<String> {
        let empty = Side::BOTH.into_iter().find(|&side| position.seeds(side) == 0)?;
        Some(format!("{empty}'s pits are empty."))
    }
}
