//! A position's moves with their values, checked against its own.

use crate::error::{Error, Result};
use crate::model::{Game, Value};
use crate::model::{PositionOf, Values};

/// Calls `visit` with each move, its result, its value and the position's, and returns the
/// position's value. That must be the best of them, or the result of a finished game.
pub(crate) fn evaluate<V: Values>(
    values: &V,
    position: &PositionOf<V>,
    mut visit: impl FnMut(<V::Game as Game>::Move, PositionOf<V>, Value, Value),
) -> Result<Value> {
    let game = values.game();
    let (stored, mover) = (values.value(position)?, game.to_move(position));
    let (mut best, mut failure) = (None, None);
    game.for_each_move(position, |step, next| match values.value(&next) {
        Ok(value) => {
            let value = value.seen_by(mover, game.to_move(&next));
            best = best.max(Some(value));
            visit(step, next, value, stored);
        }
        Err(error) => failure = Some(error),
    });
    match (failure, best.or_else(|| game.result(position))) {
        (Some(error), _) => Err(error),
        (None, Some(right)) if right == stored => Ok(stored),
        (None, right) => Err(Error::WrongValue(format!(
            "{position} is stored as {stored}, but the rules give {}; solve it again",
            right.map_or("it neither moves nor a result".into(), |value| value.to_string())
        ))),
    }
}

/// What a position's value adds to endless play, for the side to move. It is positive if that
/// side is the gainer, negative if the other is, and 0 where no distance is needed.
pub(crate) fn gain<G: Game>(game: &G, position: &G::Position, value: Value) -> i32 {
    if game.can_cycle(position) { (value - game.standing(position)).halves() } else { 0 }
}
