//! The stone game's board, as text and as a picture.

use stonepurse_engine::model::Side;

use super::{Position, Stones};
use crate::picture::Picture;

pub(super) fn draw(game: &Stones, position: &Position) -> String {
    let mut board = String::new();
    for (pile, norm) in game.rules.piles.iter().enumerate() {
        let [red, green] = position.piles[pile];
        let stones = "R".repeat(red.into()) + &"G".repeat(green.into());
        let room = ".".repeat(game.room(position, pile) as usize);
        let height = position.height(pile);
        board += &format!("  pile {}  {height:>3}/{norm:<3} {stones}{room}\n", pile + 1);
    }
    for side in Side::BOTH {
        let reserve = position.reserve(side);
        let captured = game.captured(position, side);
        board += &format!("  {side:<5}   {reserve:>3} in reserve, {captured} captured\n");
    }
    board
}

/// Draws each pile as a row of places, and the reserves under them.
pub(super) fn picture(game: &Stones, position: &Position) -> String {
    const STEP: u32 = 20;
    const LEFT: u32 = 60;
    let norms = &game.rules.piles;
    let longest = norms.iter().max().unwrap_or(&0);
    let mut picture = Picture::new(LEFT + STEP * longest, STEP * norms.len() as u32);
    for (pile, &norm) in norms.iter().enumerate() {
        let y = STEP * pile as u32 + STEP / 2;
        picture.text((0, y), "start", format_args!("pile {}", pile + 1));
        let stones =
            |side: Side| std::iter::repeat_n(side, position.piles[pile][side.index()].into());
        let mut owners = Side::BOTH.into_iter().flat_map(stones);
        (0..norm).for_each(|place| picture.stone((LEFT + STEP * place, y), owners.next()));
    }
    let notes = Side::BOTH.map(|side| {
        let (reserve, captured) = (position.reserve(side), game.captured(position, side));
        format!("{side} has {reserve} in reserve, and has captured {captured}.")
    });
    picture.svg(game, position, &notes)
}
