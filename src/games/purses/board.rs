//! The purse game's board, as text.

use itertools::Itertools;

use super::{Phase, Position};
use crate::model::Side;

pub(super) fn draw(position: &Position) -> String {
    let numbers = (1..=position.len).map(|purse| format!("{purse:^6}")).join("");
    let commons = position.commons().iter().map(|coins| format!("({coins:^3}) ")).join("");
    let red = position.banked(Side::Red);
    let green = position.banked(Side::Green);
    let note = match position.phase {
        Phase::Banned { from, to } => format!("  Purse {from} may not be carried to purse {to}.\n"),
        Phase::Passed => format!("  {} has just passed.\n", !position.turn),
        _ => String::new(),
    };
    format!("   Red  {numbers}Green\n  [{red:^3}] {commons}[{green:^3}]\n{note}")
}
