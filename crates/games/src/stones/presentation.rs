//! How to play a variant of the stone game.

use stonepurse_engine::model::{BySide, Game, Presentation, Score, Side, Terms, Trail, Value};
use stonepurse_engine::text::{counted, listed};

use super::{Capture, Endless, LastLay, Margin, Move, Position, Rules, ShortHand, Stones};

impl Presentation<Self> for Stones {
    fn terms(&self) -> Terms {
        Terms { scored: "captured", progress: "a capture", tie_break: Some("laid last") }
    }

    fn score(&self, position: &Position) -> Option<Score> {
        Some(Score::of(BySide::from_fn(|side| self.captured(position, side))))
    }

    fn remark(&self, position: &Position) -> Option<String> {
        let mover = position.turn;
        match (self.can_lay(position, mover), self.can_lay(position, !mover)) {
            (true, _) => None,
            (false, true) => Some(format!("{mover} cannot lay, and must pass.")),
            (false, false) => Some("Nobody can lay.".into()),
        }
    }

    /// A side's stones come back only when that side takes a pile, for which it must lay.
    fn side_out(&self, position: &Position) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| position.reserve(side) == 0)
    }

    fn trail(&self, position: &Position, step: &Move) -> Trail {
        let mut trail = Trail::default();
        for (pile, &stones) in step.laid().iter().enumerate() {
            trail.places.extend(std::iter::repeat_n(pile, stones.into()));
            trail.taken.extend((u32::from(stones) >= self.room(position, pile)).then_some(pile));
        }
        trail
    }

    fn picture(&self, position: &Position) -> Option<String> {
        Some(super::board::picture(self, position))
    }

    fn guide(&self) -> Vec<String> {
        paragraphs(self)
    }

    /// A value with a half stone has two readings. For example, +2.5 is a lead of 2 stones with the
    /// last lay, or a lead of 3 stones without it.
    fn margin(&self, value: Value) -> Option<String> {
        let fewer = value.halves() / 2;
        (value.halves() % 2 == 1).then(|| match fewer {
            0 => "by 1 stone or by laying last".into(),
            _ => format!("by {fewer} or {} stones", fewer + 1),
        })
    }

    fn footnote(&self, value: Value) -> Option<&'static str> {
        if self.rules.margin == Margin::Outcome {
            Some("A value says only who wins.")
        } else if self.has_no_margins() || value == Value::ZERO || !self.values_tell_the_end() {
            None
        } else if value.halves() % 2 == 0 {
            Some("Play never ends.")
        } else {
            Some("A value counts the last lay as half a stone.")
        }
    }
}

fn paragraphs(game: &Stones) -> Vec<String> {
    let Rules { ref piles, capture, endless, .. } = game.rules;
    let setting = format!(
        "Each pile has a norm, the number of stones that fills it: here {}. Red and Green each \
         begin with {} in reserve, and Red moves first.",
        listed(piles),
        counted(game.stones.into(), "stone"),
    );
    let when = match capture {
        Capture::End => {
            "No pile may pass its norm. After your turn you take each pile that is full"
        }
        Capture::Immediate => {
            "You take a pile the moment it is full, and may go on laying in the emptied pile"
        }
    };
    let taking = format!(
        "{when}. The opponent's stones in it are captured, and your own return to your reserve."
    );
    let endless = match (endless, game.rules.margin) {
        (Endless::Score, Margin::Exact) => "Endless play is judged by the captures as they stand.",
        (Endless::Score, Margin::Outcome) => {
            "Endless play is judged by the captures as they stand. A value says only who wins: +1, \
             0 or −1."
        }
        (Endless::Draw, _) => "Endless play is a draw, so a value says only who wins: +1, 0 or −1.",
    };
    let tie = match game.rules.last_lay {
        LastLay::Nothing => "Equal captures are a draw",
        LastLay::Wins if game.has_no_margins() => "Laying last breaks a tie",
        LastLay::Wins => "Laying last breaks a tie, so a value counts it as half a stone",
    };
    let ending = format!(
        "With no legal lay you pass. When nobody can lay, whoever has captured more wins. {tie}. \
         {endless}"
    );
    [setting, turn(&game.rules), taking, ending].into_iter().chain(notation(game)).collect()
}

fn turn(rules: &Rules) -> String {
    let Rules { must, extra, short_hand, .. } = *rules;
    let most = counted(rules.full_hand().into(), "stone");
    let stones = match extra {
        0 => most,
        1 => format!("{must} or {most}"),
        _ => format!("{must} to {most}"),
    };
    if must == 1 {
        return format!("A turn lays {stones} of your colour, in any piles.");
    }
    let short = match short_hand {
        ShortHand::Spread if must > 2 => "and still use two piles if you have two stones",
        _ => "in one pile if you like",
    };
    format!(
        "A turn lays {stones} of your colour, in at least two piles. With fewer than {must} in \
         reserve, lay them all, {short}."
    )
}

fn notation(game: &Stones) -> Option<String> {
    let (step, _) = game.moves(&game.start()).pop()?;
    let laid = (1..).zip(step.laid()).filter(|&(_, &stones)| stones > 0);
    let places: Vec<_> = laid.map(|(pile, stones)| format!("{stones} in pile {pile}")).collect();
    Some(format!("A move gives the stones for each pile: {step} lays {}.", places.join(" and ")))
}
