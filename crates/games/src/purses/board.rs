//! The purse game's board, as text and as a picture.

use itertools::Itertools;
use stonepurse_engine::model::{Game, Side};

use super::{Position, Purses, presentation};
use crate::picture::{HOLE, LINE, Picture};

pub(super) fn draw(game: &Purses, position: &Position) -> String {
    let numbers = (1..=position.len).map(|purse| format!("{purse:^6}")).join("");
    let commons = position.commons().iter().map(|coins| format!("({coins:^3}) ")).join("");
    let red = position.banked(Side::Red);
    let green = position.banked(Side::Green);
    let remark = presentation::remark(game, position).filter(|_| game.result(position).is_none());
    let note = remark.map(|remark| format!("  {remark}\n")).unwrap_or_default();
    format!("   Red  {numbers}Green\n  [{red:^3}] {commons}[{green:^3}]\n{note}")
}

/// Draws the row of purses, from Red's to Green's.
pub(super) fn picture(game: &Purses, position: &Position) -> String {
    let last = game.rules.purses + 1;
    let mut picture = Picture::new(HOLE * (last + 1), HOLE + LINE);
    for (purse, &coins) in (1..).zip(position.commons()) {
        picture.hole(purse, 0, coins.into(), None);
        picture.label(purse, HOLE, purse);
    }
    for (purse, side) in [(0, Side::Red), (last, Side::Green)] {
        picture.hole(purse, 0, position.banked(side).into(), Some(side));
        picture.label(purse, HOLE, side);
    }
    picture.svg(game, position, &[])
}
