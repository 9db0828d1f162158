//! The building blocks of the page.

use itertools::Itertools;
use stonepurse_engine::analysis::simulation::Simulation;
use stonepurse_engine::analysis::tally::Outcomes;
use stonepurse_engine::app::Measure;
use stonepurse_engine::model::{Outcome, Value, Variant};
use stonepurse_engine::text::count;

use crate::data::{Swept, outcomes};
use crate::variants::Reading;

pub(super) struct Section {
    /// A question.
    pub title: &'static str,
    /// The answer to it, which no other place on the page repeats.
    pub headline: String,
    /// The commands that show the answer.
    pub commands: Vec<String>,
    pub paragraphs: Vec<String>,
}

impl Section {
    pub(super) fn link(&self) -> String {
        let anchor = self.title.to_lowercase().replace(' ', "-").replace(['\'', '?', ','], "");
        format!("- [{}](#{anchor})", self.title)
    }

    pub(super) fn text(&self) -> String {
        let Self { title, headline, commands, paragraphs } = self;
        let (commands, paragraphs) = (commands.join("\n"), paragraphs.join("\n\n"));
        format!("## {title}\n\n**{headline}**\n\n```sh\n{commands}\n```\n\n{paragraphs}\n")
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

/// A share from 0 to 1, such as "12%". A share that would look like none or all gets a decimal.
pub(super) fn share(share: f64) -> String {
    let is_near_an_end = share.min(1.0 - share) < 0.01 && share != 0.0 && share != 1.0;
    format!("{:.*}%", usize::from(is_near_an_end), 100.0 * share)
}

pub(super) fn share_of(part: u64, whole: u64) -> String {
    share(part as f64 / whole.max(1) as f64)
}

/// Such as "9 of the 14", "all 14" or "none of the 14".
pub(super) fn part_of(part: u64, whole: u64) -> String {
    match part {
        0 => format!("none of the {}", count(whole)),
        _ if part == whole => format!("all {}", count(whole)),
        _ => format!("{} of the {}", count(part), count(whole)),
    }
}

/// Such as "a, b and c".
pub(super) fn and(items: impl IntoIterator<Item = impl ToString>) -> String {
    match &items.into_iter().map(|item| item.to_string()).collect_vec()[..] {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        few => few.concat(),
    }
}

/// Such as "Red wins".
pub(super) fn winner(value: Value) -> &'static str {
    match value.outcome() {
        Outcome::Win => "Red wins",
        Outcome::Draw => "nobody wins",
        Outcome::Loss => "Green wins",
    }
}

/// Such as "Red wins (+0.5)".
pub(super) fn result(value: Value) -> String {
    format!("{} ({value})", winner(value))
}

pub(super) fn edge(played: &Simulation) -> String {
    Measure::EDGE.figure(played).text
}

impl Reading {
    /// The reading in words, with the flag that chooses it.
    pub(super) fn named(self) -> String {
        if self.flags.is_empty() {
            self.words.into()
        } else {
            format!("{} (`{}`)", self.words, self.flags)
        }
    }
}

/// A table of how many of the variants in `rows` each side wins, under each of the `readings`.
pub(super) fn winners_by_reading<G: Variant>(rows: &[Swept<G>], readings: &[Reading]) -> String {
    let row = |reading: &Reading| {
        let Outcomes { win, draw, loss } = outcomes(reading.among(rows));
        [reading.named(), count(win), count(draw), count(loss)]
    };
    table(["rules", "Red wins", "drawn", "Green wins"], readings.iter().map(row))
}
