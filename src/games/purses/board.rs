//! The purse game for people.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use crate::analysis::probe::Choice;
use crate::app::presented::Presented;
use crate::error::Result;
use crate::games::purses::{Move, Phase, Position, Purses};
use crate::model::Values;
use crate::model::{Side, Value};

/// The weaker-first-move rule at work. The two values are Red's.
#[derive(Serialize)]
pub(crate) struct StartRule {
    pub red_carry: u16,
    pub green_carry: u16,
    pub begins: Side,
    pub red_begins: Value,
    pub green_begins: Value,
}

impl StartRule {
    /// For a layout in which all coins are placed.
    pub(crate) fn of(values: &impl Values<Game = Purses>, position: &Position) -> Result<Self> {
        let game = values.game();
        let [red_carry, green_carry] = game.best_carries(position);
        let begun_by = |side| values.value(&game.moving(position.commons(), [0, 0], side));
        let (red_begins, green_begins) = (begun_by(Side::Red)?, -begun_by(Side::Green)?);
        Ok(Self { red_carry, green_carry, begins: position.turn, red_begins, green_begins })
    }
}

impl fmt::Display for StartRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { red_carry, green_carry, begins, red_begins, green_begins } = self;
        writeln!(
            f,
            "Red's best carry is {red_carry} and Green's is {green_carry}, so {begins} begins stage two."
        )?;
        writeln!(f, "Red's value is {red_begins} if Red begins, and {green_begins} if Green does.")
    }
}

impl Presented for Purses {
    const PIECE: &'static str = "coin";

    fn board(&self, position: &Position) -> String {
        let numbers = (1..=self.len()).map(|purse| format!("{purse:^6}")).join("");
        let commons = position.commons().iter().map(|coins| format!("({coins:^3}) ")).join("");
        let (red, green) = (position.banked(Side::Red), position.banked(Side::Green));
        let note = match position.phase {
            Phase::Banned { from, to } => {
                format!("  Purse {from} may not be carried to purse {to}.\n")
            }
            Phase::Passed => format!("  {} has just passed.\n", !position.turn),
            _ => String::new(),
        };
        format!("   Red  {numbers}Green\n  [{red:^3}] {commons}[{green:^3}]\n{note}")
    }

    fn start_rule(
        values: &impl Values<Game = Self>,
        position: &Position,
    ) -> Result<Option<StartRule>> {
        (position.phase == Phase::Placed).then(|| StartRule::of(values, position)).transpose()
    }

    fn remarks(values: &impl Values<Game = Self>, line: &[Choice<Self>]) -> Result<String> {
        let Some(Choice { to, .. }) = line.iter().find(|choice| choice.to.phase == Phase::Placed)
        else {
            return Ok(String::new());
        };
        let (board, rule) = (values.game().board(to), StartRule::of(values, to)?);
        Ok(format!("Best play ends stage one in {to}:\n\n{board}\n{rule}\n"))
    }

    fn trail(&self, position: &Position, step: &Move) -> Vec<usize> {
        match *step {
            Move::Place(purse) => vec![purse.into()],
            Move::Carry(from, way) | Move::Sow(from, way) => {
                self.path(from.into(), way, position.row[usize::from(from)]).collect()
            }
            Move::Pass => Vec::new(),
        }
    }
}
