//! The start rule, or weaker-first-move rule: who begins stage two, and what beginning is worth.

use itertools::Itertools;
use stonepurse_engine::app::StartRule;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{BySide, Game, Side, Value};
use stonepurse_engine::solve::Values;

use super::{Phase, Position, Purses, Starter};

/// Who begins stage two once the last coin is placed, and Red's value with either beginner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Beginning {
    /// The most coins that one carry could bring to Red.
    pub red_carry: u16,
    /// The most coins that one carry could bring to Green.
    pub green_carry: u16,
    /// The side that the rule picks.
    pub begins: Side,
    /// Red's value if Red begins.
    pub red_begins: Value,
    /// Red's value if Green begins.
    pub green_begins: Value,
    starter: Starter,
}

/// The start rule's decision in `position`, or `None` unless the last coin has just been placed.
pub(crate) fn start_rule(
    values: &dyn Values<Game = Purses>,
    position: &Position,
) -> Result<Option<StartRule>> {
    if position.phase != Phase::Placed {
        return Ok(None);
    }
    let beginning = Beginning::of(values, position)?;
    let Beginning { red_carry, green_carry, begins, red_begins, green_begins, .. } = beginning;
    let figures = [("red_carry", red_carry.into()), ("green_carry", green_carry.into())].into();
    Ok(Some(StartRule { figures, begins, red_begins, green_begins, reason: beginning.reason() }))
}

impl Beginning {
    /// Applies the start rule to `position`, in which the last coin must just have been placed.
    ///
    /// # Errors
    /// If `values` does not cover stage two from this position, or cannot be read.
    pub fn of(values: &dyn Values<Game = Purses>, position: &Position) -> Result<Self> {
        let game = values.game();
        let carries = game.best_carries(position);
        let begun_by = |turn| {
            if !game.must_carry(position) {
                return values.value(&game.moving(position.commons(), BySide::both(0), turn));
            }
            let openings = game.moves(&Position { turn, ..*position });
            let replies = openings.iter().map(|(_, next)| values.value(next));
            replies.process_results(|replies| -replies.min().expect("a coin is in play"))
        };
        Ok(Self {
            red_carry: carries.red,
            green_carry: carries.green,
            begins: position.turn,
            red_begins: begun_by(Side::Red)?,
            green_begins: -begun_by(Side::Green)?,
            starter: game.rules.starter,
        })
    }

    /// Who begins and why, in a sentence that gives no value away.
    fn reason(&self) -> String {
        let Self { red_carry, green_carry, begins, .. } = self;
        let carries = format!("Red's best carry is {red_carry} and Green's is {green_carry}");
        match self.starter {
            Starter::Red | Starter::Green => {
                format!("In this variant {begins} always begins stage two.")
            }
            _ if red_carry == green_carry => {
                format!("{carries}. That is a tie, so {begins} begins stage two.")
            }
            Starter::Weaker => {
                format!("{carries}, so {begins}, with the smaller, begins stage two.")
            }
            Starter::Stronger => {
                format!("{carries}, so {begins}, with the larger, begins stage two.")
            }
        }
    }

    pub(crate) fn carries(&self) -> BySide<u16> {
        BySide { red: self.red_carry, green: self.green_carry }
    }

    /// Red's value if `beginner` begins.
    pub fn begun_by(&self, beginner: Side) -> Value {
        if beginner == Side::Red { self.red_begins } else { self.green_begins }
    }
}
