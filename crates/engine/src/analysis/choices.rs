//! A position's moves with their values, checked against its own.

use crate::error::{Error, Result};
use crate::model::{Game, USUAL_MOVES, Value};
use crate::solve::Values;

/// A legal move, with what it is worth to the side that makes it.
#[non_exhaustive]
pub struct Choice<G: Game> {
    /// The move.
    pub step: G::Move,
    /// The position after it.
    pub to: G::Position,
    /// The final value, with best play from then on.
    pub value: Value,
}

/// A position's value, and its moves in the order of the rules.
pub struct Evaluation<G: Game> {
    pub value: Value,
    pub choices: Vec<Choice<G>>,
}

impl<G: Game> Evaluation<G> {
    /// Fails as [`check_value`] does.
    pub fn of(values: &dyn Values<Game = G>, position: &G::Position) -> Result<Self> {
        let game = values.game();
        let value = values.value(position)?;
        let mut choices = Vec::with_capacity(USUAL_MOVES);
        game.for_each_move(position, |step, to| choices.push(Choice { step, to, value }));
        for choice in &mut choices {
            choice.value = value_of_move(values, position, &choice.to)?;
        }
        check_value(game, position, value, choices.iter().map(|choice| choice.value).max())?;
        Ok(Self { value, choices })
    }

    /// The moves that keep the value.
    pub fn keeping(&self) -> impl Iterator<Item = &Choice<G>> + Clone {
        self.choices.iter().filter(|choice| choice.value == self.value)
    }

    /// How many moves keep the outcome.
    pub fn safe_moves(&self) -> usize {
        self.choices.iter().filter(|choice| choice.value.outcome() == self.value.outcome()).count()
    }
}

/// Fails unless a position's value is the best of its moves, or the result of a finished game.
#[inline]
pub(super) fn check_value<G: Game>(
    game: &G,
    position: &G::Position,
    value: Value,
    best: Option<Value>,
) -> Result<()> {
    match best.or_else(|| game.result(position)) {
        Some(right) if right == value => Ok(()),
        right => Err(wrong_value(position, value, right)),
    }
}

/// What the move from `from` to `to` is worth to the side that makes it.
pub(crate) fn value_of_move<G: Game>(
    values: &dyn Values<Game = G>,
    from: &G::Position,
    to: &G::Position,
) -> Result<Value> {
    let game = values.game();
    Ok(values.value(to)?.seen_by(game.to_move(from), game.to_move(to)))
}

pub(super) fn wrong_value(
    position: &dyn std::fmt::Display,
    stored: Value,
    right: Option<Value>,
) -> Error {
    let right = right.map_or("it no such value".into(), |value| value.to_string());
    Error::WrongValue(format!(
        "{position} is stored as {stored}, but the rules give {right}; solve it again"
    ))
}
