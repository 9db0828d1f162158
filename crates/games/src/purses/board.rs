//! The purse game's board, as text.

use itertools::Itertools;
use stonepurse_engine::model::{Game, Side};

use super::{Position, Purses, presentation};

pub(super) fn draw(game: &Purses, position: &Position) -> String {
    let numbers = (1..=position.len).map(|purse| format!("{purse:^6}")).join("");
    let commons = position.commons().iter().map(|coins| format!("({coins:^3}) ")).join("");
    let red = position.banked(Side::Red);
    let green = position.banked(Side::Green);
    let remark = presentation::remark(game, position).filter(|_| game.result(position).is_none());
    let note = remark.map(|remark| format!("  {remark}\n")).unwrap_or_default();
    format!("   Red  {numbers}Green\n  [{red:^3}] {commons}[{green:^3}]\n{note}")
}
