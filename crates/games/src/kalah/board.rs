//! Kalah's board, as text and as a picture.

use itertools::Itertools;
use stonepurse_engine::model::Side;

use super::{Kalah, Position};
use crate::picture::{HOLE, LINE, Picture};

pub(super) fn draw(position: &Position) -> String {
    let pit = |seeds: &u8| format!("({seeds:^3})");
    let green_pits = position.pits(Side::Green).iter().rev().map(pit).join(" ");
    let red_pits = position.pits(Side::Red).iter().map(pit).join(" ");
    let green = position.store(Side::Green);
    let red = position.store(Side::Red);
    format!("  Green [{green:^3}] {green_pits}\n              {red_pits} [{red:^3}] Red\n")
}

/// Draws Green's pits above Red's, so that seeds are sown anticlockwise.
pub(super) fn picture(game: &Kalah, position: &Position) -> String {
    let last = game.rules.pits + 1;
    let mut picture = Picture::new(HOLE * (last + 1), 2 * (HOLE + LINE));
    for (column, side) in [(0, Side::Green), (last, Side::Red)] {
        picture.hole(column, LINE + HOLE / 2, position.store(side).into(), Some(side));
        picture.label(column, LINE + HOLE / 2 + HOLE, side);
    }
    for (pit, &seeds) in (1..).zip(position.pits(Side::Green).iter()) {
        picture.label(last - pit, 0, pit);
        picture.hole(last - pit, LINE, seeds.into(), Some(Side::Green));
    }
    for (pit, &seeds) in (1..).zip(position.pits(Side::Red).iter()) {
        picture.hole(pit, LINE + HOLE, seeds.into(), Some(Side::Red));
        picture.label(pit, LINE + 2 * HOLE, pit);
    }
    picture.svg(game, position, &[])
}
