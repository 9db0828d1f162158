//! `info` and `verify`.

use std::path::PathBuf;

use itertools::Itertools;
use serde::Serialize;
use stonepurse_engine::app::Heading;
use stonepurse_engine::error::{Error, Flags, Result};
use stonepurse_engine::store::table::TableInfo;
use stonepurse_engine::text::{bytes, count};

use super::rules::Games;
use super::terminal::Terminal;

#[derive(clap::Args)]
pub(super) struct Info {
    /// The table
    file: PathBuf,
}

#[derive(clap::Args)]
pub(super) struct Verify {
    /// The table
    file: PathBuf,
    /// Check only the checksums
    #[arg(long)]
    quick: bool,
}

#[derive(Serialize)]
struct Contents<'a> {
    #[serde(flatten)]
    heading: &'a Heading,
    up_to: Option<u32>,
    positions: u64,
    format_version: u32,
    bytes: u64,
    bits_per_position: f64,
}

impl Info {
    pub(super) fn run(&self, games: &Games, terminal: &Terminal) -> Result<()> {
        let game = games.registry.game_of_table(&self.file)?;
        let table = game.inspect(&self.file, &terminal.control)?;
        let &TableInfo { up_to, version, bytes: size, .. } = table.info();
        let positions = table.positions();
        let bits = (8000.0 * size as f64 / positions as f64).round() / 1000.0;
        let contents = Contents {
            heading: game.heading(),
            up_to,
            positions,
            format_version: version,
            bytes: size,
            bits_per_position: bits,
        };
        terminal.show(&contents, || {
            Ok(format!(
                "game       {name}{rules}\n\
                 covers     {extent}\n\
                 positions  {positions}\n\
                 size       {size}, {bits:.2} bits a position\n\
                 format     version {version}\n",
                name = game.heading().game,
                rules =
                    game.options().iter().map(|(name, text)| format!(" --{name} {text}")).join(""),
                extent = up_to.map_or("the whole variant".into(), |limit| format!(
                    "the endgame, --up-to {limit}"
                )),
                positions = count(positions),
                size = bytes(size as f64),
            ))
        })
    }
}

#[derive(Serialize)]
struct Verified<'a> {
    file: &'a str,
    ok: bool,
    values_checked: Option<u64>,
}

impl Verify {
    pub(super) fn run(&self, games: &Games, terminal: &Terminal) -> Result<()> {
        let control = &terminal.control;
        let table = games.registry.game_of_table(&self.file)?.inspect(&self.file, control)?;
        table.check_blocks(control)?;
        let values_checked = match (!self.quick).then(|| table.verify_and_note(control)) {
            Some(Err(error @ Error::TooLarge { .. })) => {
                let cure = "or check only the checksums with --quick";
                return Err(Error::Request(format!("{}, {cure}", error.worded(&Flags))));
            }
            checked => checked.transpose()?,
        };
        let file = &self.file.display().to_string();
        terminal.show(&Verified { file, ok: true, values_checked }, || {
            Ok(match values_checked {
                Some(values) => {
                    format!("{file} is whole, and all {} values are right.\n", count(values))
                }
                None => format!("{file} is whole. Its values were not checked.\n"),
            })
        })
    }
}
