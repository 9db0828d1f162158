//! `export`.

use std::path::PathBuf;

use super::inspect;
use super::rules::{RuleFlags, game_name, game_names};
use super::terminal::Terminal;
use crate::analysis::export::Format;
use crate::app::presented::{Presented, with_game};
use crate::error::{Error, Result};
use crate::runtime::replace::target_of;
use crate::{Filter, Outcome, export, solve, solve_up_to};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The game, unless a table is given
    #[arg(value_parser = game_names())]
    game: Option<String>,
    /// The file to write: .csv, .jsonl or .parquet
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Read the values from a saved table
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
    /// Only up to N stones a side, or N coins or seeds in play
    #[arg(long, value_name = "N", conflicts_with = "table")]
    up_to: Option<u32>,
    /// The stage of the purse game
    #[arg(long, value_parser = ["one", "two"], default_value = "two")]
    stage: String,
    /// Only one layer: both sides' living stones, like 30:28, or a number of coins or seeds
    #[arg(long)]
    layer: Option<String>,
    /// Only one outcome, for the side to move
    #[arg(long, value_parser = ["win", "draw", "loss"])]
    outcome: Option<String>,
    /// Only what play can reach, in either colour
    #[arg(long)]
    reachable: bool,
    /// Only N of the rows that pass the other filters
    #[arg(long, value_name = "N")]
    sample: Option<u64>,
    /// The seed of the sample
    #[arg(long, value_name = "N", default_value_t = 0, requires = "sample")]
    seed: u64,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Arguments {
    pub(super) fn run(&self, terminal: &Terminal) -> Result<()> {
        Format::of(&self.output)?;
        target_of(&self.output)?;
        with_game!(&game_name(self.game.as_deref(), self.table.as_deref())?, G => self.export::<G>(terminal))
    }

    fn export<G: Presented>(&self, terminal: &Terminal) -> Result<()> {
        let outcome = [Outcome::Win, Outcome::Draw, Outcome::Loss]
            .into_iter()
            .find(|outcome| Some(outcome.to_string()) == self.outcome);
        let Self { reachable, sample, seed, ref output, .. } = *self;
        let filter = Filter {
            stage_one: self.stage == "one",
            layer: self.layer.clone(),
            outcome,
            reachable,
            sample,
            seed,
        };
        let control = &terminal.control;
        let rows = match &self.table {
            Some(_) if !self.rules.0.is_empty() => {
                return Err(Error::Request(
                    "a table knows its rules; give either --table or rule options".into(),
                ));
            }
            Some(path) if same_file::is_same_file(path, output).unwrap_or(false) => {
                return Err(Error::Request(
                    "--output would replace the table; choose another name".into(),
                ));
            }
            Some(path) => export(&inspect::open::<G>(path, terminal)?, &filter, output, control)?,
            None => {
                let game = self.rules.game::<G>()?;
                filter.tiers(&crate::solve::Plan::new(&game, self.up_to)?, control)?;
                let solution = self.up_to.map_or_else(
                    || solve(&game, control),
                    |limit| solve_up_to(&game, limit, control),
                )?;
                export(&solution, &filter, output, control)?
            }
        };
        terminal.wrote(rows, output)
    }
}
