//! Kalah's board, as text.

use itertools::Itertools;
use stonepurse_engine::model::Side;

use super::Position;

pub(super) fn draw(position: &Position) -> String {
    let pit = |seeds: &u8| format!("({seeds:^3})");
    let green_pits = position.pits(Side::Green).iter().rev().map(pit).join(" ");
    let red_pits = position.pits(Side::Red).iter().map(pit).join(" ");
    let green = position.store(Side::Green);
    let red = position.store(Side::Red);
    format!("  Green [{green:^3}] {green_pits}\n              {red_pits} [{red:^3}] Red\n")
}
