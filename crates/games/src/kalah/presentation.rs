//! What Kalah tells the people who play it.

use stonepurse_engine::model::{BySide, Game, Presentation, Score, Side, Terms};
use stonepurse_engine::text::counted;

use super::{EmptyCapture, Kalah, Position};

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

    fn picture(&self, position: &Position) -> Option<String> {
        Some(super::board::picture(self, position))
    }

    fn guide(&self) -> Vec<String> {
        let opposite = match self.rules.empty_capture {
            EmptyCapture::Yes => "That holds even if the opposite pit is empty.",
            EmptyCapture::No => "If the opposite pit is empty, the seed stays.",
        };
        vec![
            format!(
                "Each side has a store and {}, which begin with {} each. Red moves first.",
                counted(self.rules.pits.into(), "pit"),
                counted(self.rules.seeds.into(), "seed"),
            ),
            "Lift all the seeds from one of your pits, and sow them anticlockwise, one in each pit \
             and in your own store. The opponent's store is skipped."
                .into(),
            format!(
                "If the last seed lands in your store, you move again. If it lands in an empty pit \
                 of yours, you bank it with the seeds of the opposite pit. {opposite}"
            ),
            "When one side's pits are empty, the other side banks what is left in its own. The \
             fuller store wins."
                .into(),
            "A move is the number of a pit. Pit 1 is the farthest from its owner's store.".into(),
        ]
    }
}
