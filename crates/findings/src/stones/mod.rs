//! The findings on the stone game that take more than a sweep or a report.

pub(super) mod claims;
pub(super) mod last_lay;
pub(super) mod opening;
mod survey;
pub(super) mod thumb;
pub(super) mod wave;

use stonepurse_games::stones::{Move, Position, Stones};
pub(super) use survey::Survey;

/// Whether a move takes a pile.
fn takes_a_pile(game: &Stones, position: &Position, step: &Move) -> bool {
    let fills = |(pile, &laid): (usize, &u8)| u32::from(laid) >= game.room(position, pile);
    step.laid().iter().enumerate().any(fills)
}
