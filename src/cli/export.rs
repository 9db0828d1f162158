//! `export`.

use std::path::PathBuf;

use super::parsers::{lower_case, one_of};
use super::rules::Games;
use super::terminal::Terminal;
use crate::analysis::export::{Filter, Format};
use crate::error::{Error, Result};
use crate::model::Outcome;
use crate::runtime::replace::target_of;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Stage {
    One,
    Two,
}

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The game, unless a table is given
    game: Option<String>,
    /// The file to write: .csv, .jsonl or .parquet
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Read the values from a saved table
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
    /// Only up to N stones a side, N coins or seeds in play, or tier N of another game
    #[arg(long, value_name = "N", conflicts_with = "table")]
    up_to: Option<u32>,
    /// The stage of the purse game
    #[arg(long, value_enum, default_value_t = Stage::Two)]
    stage: Stage,
    /// Only one layer: both sides' living stones, like 30:28, or a number of coins or seeds
    #[arg(long)]
    layer: Option<String>,
    /// Only one outcome, for the side to move
    #[arg(long, value_parser = one_of(&[Outcome::Win, Outcome::Draw, Outcome::Loss], lower_case))]
    outcome: Option<Outcome>,
    /// Only what play can reach, in either colour
    #[arg(long)]
    reachable: bool,
    /// Only N of the rows that pass the other filters
    #[arg(long, value_name = "N")]
    sample: Option<u64>,
    /// The seed of the sample
    #[arg(long, value_name = "N", default_value_t = 0, requires = "sample")]
    seed: u64,
}

impl Arguments {
    pub(super) fn run(&self, games: &Games, terminal: &Terminal) -> Result<()> {
        self.check(games)?;
        let Self { outcome, reachable, sample, seed, ref output, .. } = *self;
        let stage_one = self.stage == Stage::One;
        let filter =
            Filter { stage_one, layer: self.layer.clone(), outcome, reachable, sample, seed };
        let control = &terminal.control;
        let game = games.of_table_or_named(self.table.as_deref(), self.game.as_deref())?;
        let rows = if let Some(path) = &self.table {
            game.open(path, control)?.export(&filter, output, control)?
        } else {
            game.check_export(self.up_to.into(), &filter, output, control)?;
            game.solve(self.up_to.into(), control)?.export(&filter, output, control)?
        };
        terminal.wrote(rows, output)
    }

    /// Fails before any work, if the arguments do not fit together.
    fn check(&self, games: &Games) -> Result<()> {
        Format::of(&self.output)?;
        target_of(&self.output)?;
        let refuse = |why: &str| Err(Error::Request(why.into()));
        match &self.table {
            Some(_) if !games.flags.is_empty() => {
                refuse("a table knows its rules; give either --table or rule options")
            }
            Some(table) if same_file::is_same_file(table, &self.output).unwrap_or(false) => {
                refuse("--output would replace the table; choose another name")
            }
            _ => Ok(()),
        }
    }
}
