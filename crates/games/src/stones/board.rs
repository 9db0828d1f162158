//! The stone game's board, as text.

use stonepurse_engine::model::Side;

use super::{Position, Stones};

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
