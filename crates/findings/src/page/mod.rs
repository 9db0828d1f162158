//! The page of findings. Every number on it is read from the files of the other parts.

mod claims;
mod erring;
mod large;
mod markdown;
mod purses;
mod stones;

use itertools::Itertools;
use stonepurse_engine::error::Result;

use self::markdown::Section;
use super::data::Data;

const INTRODUCTION: &str = "\
Two games are solved here: the stone game \"All or Nothing\" and the coin game \"Whose Purse Is \
Better\". [The rules](../docs/rules.md) explain them and their notation. Red moves first, and a *value* \
is what Red gets from the start if both play best: above 0 a win, and below 0 a loss. In the stone game, \
+0.5 is equal captures and the last lay, or one capture more without it. The author's texts leave doubts, \
and a *reading* is one way to settle one. Whatever is not named has its default, such as 12 coins.";

const METHOD: &str = "\
`cargo run --release -p stonepurse-findings results` makes this page and every file beside it, and `--only` makes one part. Values \
are exact, from [solving every position](../docs/architecture.md#why-values-are-right-on-cycles). Figures on \
players who err are from [`simulate`](../docs/commands.md#simulate), and ± is one standard error. Variants \
that differ only in the order of their piles count once.";

pub(super) fn write(data: &Data) -> Result<String> {
    let sections = [
        stones::value(data)?,
        stones::play(data)?,
        stones::handicaps(data)?,
        stones::ban(data)?,
        stones::other_piles(data)?,
        purses::value(data)?,
        purses::tie(data)?,
        purses::rule(data)?,
        erring::edge(data)?,
        erring::fair(data)?,
        claims::judged(data)?,
        large::variants(data)?,
    ];
    Ok(format!(
        "# Findings\n\n{INTRODUCTION}\n\n## Answers\n\n{}\n\n{}\n## Method\n\n{METHOD}\n",
        sections.iter().map(Section::summary).join("\n"),
        sections.iter().map(Section::text).join("\n"),
    ))
}
