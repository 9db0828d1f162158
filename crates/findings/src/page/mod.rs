//! The page of findings. Every figure on it is read from the files of the other parts.

mod claims;
mod designs;
mod erring;
mod large;
mod markdown;
mod piles;
mod purses;
mod standard;
mod start_rule;
mod thumb;

use itertools::Itertools;
use stonepurse_engine::error::Result;

use self::markdown::Section;
use super::data::Data;

pub(super) fn write(data: &Data) -> Result<String> {
    let sections = [
        standard::winner(data)?,
        standard::last_lay(data)?,
        standard::handicaps(data)?,
        thumb::stones(data)?,
        piles::winners(data)?,
        piles::wave(data)?,
        purses::winner(data)?,
        purses::ties(data)?,
        start_rule::fairness(data)?,
        thumb::purses(data)?,
        erring::edge(data)?,
        designs::choice(data)?,
        claims::judged(data)?,
        large::variants(data)?,
    ];
    Ok(format!(
        include_str!("frame.md"),
        contents = sections.iter().map(Section::link).join("\n"),
        sections = sections.iter().map(Section::text).join("\n"),
    ))
}
