//! Values in words.

use crate::model::{Outcome, Presentation, Side, Value, Variant};

/// The margin of a value above 0, such as "by 3 coins".
fn margin(game: &impl Variant, value: Value) -> Option<String> {
    let unit = game.unit()?;
    Some(game.presentation().margin(value).unwrap_or_else(|| match value.halves() {
        1 => format!("by half a {unit}"),
        2 => format!("by 1 {unit}"),
        _ => format!("by {} {unit}s", value.to_f64()),
    }))
}

/// Who wins and by how much, such as "Red wins by 3 coins". `value` is the value for `side`.
pub(crate) fn result_in_words(game: &impl Variant, value: Value, side: Side) -> String {
    let winner = match value.outcome() {
        Outcome::Win => side,
        Outcome::Draw => return "the game is a draw".into(),
        Outcome::Loss => !side,
    };
    match margin(game, value.max(-value)) {
        Some(margin) => format!("{winner} wins {margin}"),
        None => format!("{winner} wins"),
    }
}

/// A sentence on who wins from the start, and on what moving first is worth. `value` is the value
/// of the start for the side that moves first.
pub fn headline(game: &impl Variant, value: Value) -> String {
    let first = game.to_move(&game.start());
    let result = result_in_words(game, value, first);
    let worth = match (value.outcome(), game.unit()) {
        (Outcome::Draw, _) => "is worth nothing".into(),
        (Outcome::Win, None) => "wins the game".into(),
        (Outcome::Loss, None) => "loses the game".into(),
        (_, Some(_)) => format!("is worth {value}"),
    };
    let footnote =
        game.presentation().footnote(value).map(|note| format!(" {note}")).unwrap_or_default();
    format!("With best play {result}, so moving first {worth}.{footnote}")
}

/// A game's name and its rule flags, such as "stones --piles 3,4".
pub(crate) fn variant_title(name: &str, flags: &str) -> String {
    format!("{name} {flags}").trim_end().into()
}
