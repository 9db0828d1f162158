//! `info` and `verify`, and opening a table for any command.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::terminal::Terminal;
use crate::app::presented::{GAMES, Presented, with_game};
use crate::app::record::Heading;
use crate::error::{Error, Result};
use crate::text::amount;
use crate::text::bytes;
use crate::{Table, TableInfo, Values, verify};

/// The most that a command's cache of blocks takes.
const MOST_CACHE: u64 = 4 << 30;

pub(super) fn game_of(path: &Path) -> Result<String> {
    let game = TableInfo::read(path)?.game;
    if !GAMES.contains(&&*game) {
        let cause = format!(
            "the table is of the game {game:?}, which this release does not know; upgrade stonepurse"
        );
        return Err(Error::BadTable { path: path.into(), cause });
    }
    Ok(game)
}

pub(super) fn open<G: Presented>(path: &Path, terminal: &Terminal) -> Result<Table<G>> {
    Ok(Table::open(path)?.with_cache((terminal.control.budget() / 4).min(MOST_CACHE)))
}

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
#[serde(bound = "")]
struct Contents<G: Presented> {
    #[serde(flatten)]
    heading: Heading<G>,
    up_to: Option<u32>,
    positions: u64,
    format_version: u32,
    bytes: u64,
    bits_per_position: f64,
}

impl Info {
    pub(super) fn run(&self, terminal: &Terminal) -> Result<()> {
        with_game!(&game_of(&self.file)?, G => self.info::<G>(terminal))
    }

    fn info<G: Presented>(&self, terminal: &Terminal) -> Result<()> {
        let table = Table::<G>::open(&self.file)?;
        let (&TableInfo { up_to, version, bytes: size, .. }, positions) =
            (table.info(), table.positions());
        let bits = (8000.0 * size as f64 / positions as f64).round() / 1000.0;
        let heading = Heading::of(table.game());
        let contents = Contents {
            heading,
            up_to,
            positions,
            format_version: version,
            bytes: size,
            bits_per_position: bits,
        };
        terminal.show(&contents, || {
            let rules: String = table.game().options().iter().map(|(name, text)| format!(" --{name} {text}")).collect();
            let extent = up_to.map_or("the whole variant".into(), |limit| format!("the endgame, --up-to {limit}"));
            Ok(format!(
                "game       {}{rules}\ncovers     {extent}\npositions  {}\nsize       {}, {bits:.2} bits a position\nformat     version {version}\n",
                G::NAME,
                amount(positions as f64),
                bytes(size as f64),
            ))
        })
    }
}

impl Verify {
    pub(super) fn run(&self, terminal: &Terminal) -> Result<()> {
        with_game!(&game_of(&self.file)?, G => self.verify::<G>(terminal))
    }

    fn verify<G: Presented>(&self, terminal: &Terminal) -> Result<()> {
        let (table, name) = (open::<G>(&self.file, terminal)?, self.file.display());
        table.check_blocks(&terminal.control)?;
        let checked = match (!self.quick).then(|| verify(&table, &terminal.control)).transpose() {
            Err(Error::WrongValue(cause)) => {
                return Err(Error::BadTable { path: self.file.clone(), cause });
            }
            checked => checked?,
        };
        let record =
            serde_json::json!({ "file": name.to_string(), "ok": true, "values_checked": checked });
        terminal.show(&record, || {
            Ok(match checked {
                Some(count) => {
                    format!("{name} is whole, and all {} values are right.\n", amount(count as f64))
                }
                None => format!("{name} is whole. Its values were not checked.\n"),
            })
        })
    }
}
