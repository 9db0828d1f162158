//! Values in words.

use crate::model::{Outcome, Side, Value, Variant};

/// A margin such as "half a stone" or "3 coins".
fn margin(value: Value, unit: &str) -> String {
    match value.halves().abs() {
        1 => format!("half a {unit}"),
        2 => format!("1 {unit}"),
        _ => format!("{} {unit}s", value.to_f64().abs()),
    }
}

/// Who wins and by how much, for a value of `side`.
pub(crate) fn result_in_words(game: &impl Variant, value: Value, side: Side) -> String {
    let winner = match value.outcome() {
        Outcome::Win => side,
        Outcome::Draw => return "the game is a draw".into(),
        Outcome::Loss => !side,
    };
    match game.unit() {
        Some(unit) => format!("{winner} wins by {}", margin(value, unit)),
        None => format!("{winner} wins"),
    }
}

/// Who wins from the start, and what moving first is worth.
pub(crate) fn headline(game: &impl Variant, value: Value) -> String {
    let first = game.to_move(&game.start());
    let result = result_in_words(game, value, first);
    let worth = match (value.outcome(), game.unit()) {
        (Outcome::Draw, _) => "is worth nothing".into(),
        (Outcome::Win, None) => "wins the game".into(),
        (Outcome::Loss, None) => "loses the game".into(),
        (Outcome::Win, Some(unit)) => format!("is worth {}", margin(value, unit)),
        (Outcome::Loss, Some(unit)) => format!("costs {first} {}", margin(value, unit)),
    };
    let footnote = game.footnote(value).map(|note| format!(" {note}")).unwrap_or_default();
    format!("With best play {result}, so moving first {worth}.{footnote}")
}
