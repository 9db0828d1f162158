//! A position's moves with their values, checked against the position's own value.

use crate::error::{Error, Result};
use crate::model::{Game, Prospect, USUAL_MOVES, Value};
use crate::solve::Values;

/// A legal move, with what it is worth to the side that makes it.
#[non_exhaustive]
pub struct Choice<G: Game> {
    /// The move.
    pub step: G::Move,
    /// The position after the move.
    pub to: G::Position,
    /// The final value, with best play from then on.
    pub value: Value,
    /// The plies until the game is over, counting this move, as in [`Prospect`].
    pub plies_to_end: Option<u32>,
}

impl<G: Game> Choice<G> {
    pub(crate) fn prospect(&self) -> Prospect {
        Prospect { value: self.value, plies_to_end: self.plies_to_end }
    }
}

/// A position's value, and its moves with their values.
pub struct Evaluation<G: Game> {
    /// The position's value for the side to move.
    pub value: Value,
    /// The plies until the game is over, as in [`Prospect`].
    pub plies_to_end: Option<u32>,
    /// Every legal move, in the order in which the rules list them.
    pub choices: Vec<Choice<G>>,
}

impl<G: Game> Evaluation<G> {
    /// Looks up the value of a position and of each of its moves.
    ///
    /// # Errors
    /// As [`Values::value`], and [`Error::WrongValue`] if the position's value is not the value of
    /// its best move or, in a finished game, the result.
    pub fn of(values: &dyn Values<Game = G>, position: &G::Position) -> Result<Self> {
        let game = values.game();
        let prospect @ Prospect { value, plies_to_end } = values.prospect(position)?;
        let mut choices = Vec::with_capacity(USUAL_MOVES);
        game.for_each_move(position, |step, to| {
            choices.push(Choice { step, to, value, plies_to_end })
        });
        let mover = game.to_move(position);
        for choice in &mut choices {
            Prospect { value: choice.value, plies_to_end: choice.plies_to_end } =
                values.prospect(&choice.to)?.before(mover, game.to_move(&choice.to));
        }
        check_value(game, position, value, choices.iter().map(|choice| choice.value).max())?;
        prospect.check_plies(position, choices.iter().map(Choice::prospect))?;
        Ok(Self { value, plies_to_end, choices })
    }

    pub(crate) fn prospect(&self) -> Prospect {
        Prospect { value: self.value, plies_to_end: self.plies_to_end }
    }

    /// The moves that keep the value, which means that they are worth as much as the position.
    pub fn keeping(&self) -> impl Iterator<Item = &Choice<G>> + Clone {
        self.choices.iter().filter(|choice| choice.value == self.value)
    }

    /// How many moves keep the outcome. In a won position, for example, every winning move counts,
    /// whatever its margin.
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
