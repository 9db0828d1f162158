//! The building blocks of the page.

use itertools::Itertools;
use stonepurse_engine::analysis::tally::Outcomes;
use stonepurse_engine::model::{Value, Variant};
use stonepurse_engine::text::count;

use crate::data::Swept;

pub(super) struct Section {
    pub title: &'static str,
    /// The section's short answer, which stands at the top of the page with a link to the section.
    pub answer: String,
    pub paragraphs: Vec<String>,
}

impl Section {
    pub(super) fn summary(&self) -> String {
        let anchor = self.title.to_lowercase().replace(' ', "-").replace('\'', "");
        format!("- **[{}](#{anchor}).** {}", self.title, self.answer)
    }

    pub(super) fn text(&self) -> String {
        format!("## {}\n\n{}\n", self.title, self.paragraphs.join("\n\n"))
    }
}

pub(super) fn table<const N: usize>(
    header: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let head = [header.join(" | "), ["---"; N].join(" | ")];
    let rows = rows.into_iter().map(|row| row.join(" | "));
    head.into_iter().chain(rows).map(|row| format!("| {row} |")).join("\n")
}

pub(super) fn share(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// Such as "9 of the 14", or "all 14".
pub(super) fn part_of(part: u64, whole: u64) -> String {
    if part == whole { format!("all {whole}") } else { format!("{part} of the {whole}") }
}

/// Such as "a win for Red (+0.5)".
pub(super) fn result(value: Value) -> String {
    match value.halves().signum() {
        1 => format!("a win for Red ({value})"),
        -1 => format!("a win for Green ({value})"),
        _ => "a draw".into(),
    }
}

/// Who wins, without the margin, such as "Red wins".
pub(super) fn winner(value: Value) -> &'static str {
    match value.halves().signum() {
        1 => "Red wins",
        -1 => "Green wins",
        _ => "is drawn",
    }
}

/// The page's name for one of the readings in `variants.rs`, which is given by its flags.
pub(super) fn named(reading: &str) -> String {
    if reading.is_empty() { "our defaults".into() } else { format!("`{reading}`") }
}

/// What a variant's flags say beyond its size.
pub(super) fn reading_of(game: &impl Variant) -> String {
    const SIZES: [&str; 3] = ["--piles", "--purses", "--coins"];
    let flags = game.flags();
    let pairs = flags.split(' ').tuples().filter(|(flag, _)| !SIZES.contains(flag));
    pairs.map(|(flag, text)| format!("{flag} {text}")).join(" ")
}

pub(super) fn under<'a, G: Variant>(
    rows: &'a [Swept<G>],
    reading: &'a str,
) -> impl Iterator<Item = &'a Swept<G>> {
    rows.iter().filter(move |row| reading_of(&row.game) == reading)
}

/// How many of the variants Red wins, draws and loses.
pub(super) fn outcomes<'a, G: 'a>(rows: impl IntoIterator<Item = &'a Swept<G>>) -> Outcomes {
    rows.into_iter().fold(Outcomes::default(), |sum, row| sum + Outcomes::of(row.value))
}

/// A table of how many variants each side wins, with a line for each reading that occurs in `rows`.
pub(super) fn winners_by_reading<G: Variant>(rows: &[Swept<G>]) -> String {
    let row = |reading: String| {
        let Outcomes { win, draw, loss } = outcomes(under(rows, &reading));
        [named(&reading), count(win), count(draw), count(loss)]
    };
    let readings = rows.iter().map(|row| reading_of(&row.game)).unique();
    table(["reading", "Red wins", "drawn", "Green wins"], readings.map(row))
}
