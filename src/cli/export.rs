//! `export`: writes positions and their values to a file.

use std::path::PathBuf;

use stonepurse_engine::analysis::export::{Filter, Format};
use stonepurse_engine::error::Result;
use stonepurse_engine::model::Outcome;

use super::parsers::{lower_case, one_of};
use super::rules::Games;
use super::source::{Source, check_output_apart};
use super::terminal::Terminal;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Stage {
    One,
    Two,
}

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// The file to write: .csv, .jsonl or .parquet
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Only up to N stones a side, N coins or seeds in play, or layer N of another game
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
    /// The positions that play reaches without a flag, each with its own turn and banks
    #[arg(long)]
    reachable: bool,
    /// Only N of the rows that pass the other filters
    #[arg(long, value_name = "N")]
    sample: Option<u64>,
    /// The seed of the sample
    #[arg(long, value_name = "N", default_value_t = 0, requires = "sample")]
    seed: u64,
    /// An opening book: all that play reaches in at most N plies from the start, with turn and flag
    #[arg(long, value_name = "N", conflicts_with_all = ["stage", "up_to"])]
    within: Option<u32>,
    /// Only these columns, in this order: any of the usual ones, and plies
    #[arg(long, value_name = "A,B,...", value_delimiter = ',')]
    columns: Option<Vec<String>>,
    /// Add a column for each move, with its value
    #[arg(long)]
    moves: bool,
}

impl Arguments {
    pub(super) fn run(&self, games: &Games, terminal: &Terminal) -> Result<()> {
        Format::of(&self.output)?;
        check_output_apart(
            "--output",
            &self.output,
            self.source.table.as_deref(),
            &terminal.control,
        )?;
        let output = &self.output;
        let filter = self.filter();
        let control = &terminal.control;
        let game = self.source.game(games)?;
        let rows = if let Some(path) = &self.source.table {
            game.open(path, control)?.export(&filter, output, control)?
        } else {
            // Stage two does not depend on stage one. So unless the export needs the start, it is
            // enough to solve an endgame without a limit, which leaves stage one out.
            let scope = self.up_to.or((!self.needs_start()).then_some(u32::MAX)).into();
            game.check_export(scope, &filter, output, control)?;
            game.solve(scope, control)?.export(&filter, output, control)?
        };
        terminal.wrote(rows, output)
    }

    /// What play reaches is found from the start, however small the endgame is.
    pub(super) fn up_to_helps(&self) -> bool {
        !self.needs_start() && !self.reachable
    }

    /// Whether the rows lie outside every endgame.
    fn needs_start(&self) -> bool {
        self.stage == Stage::One || self.within.is_some()
    }

    fn filter(&self) -> Filter {
        let mut filter = Filter::default();
        filter.stage_one = self.stage == Stage::One;
        filter.layer = self.layer.clone();
        filter.outcome = self.outcome;
        filter.reachable = self.reachable;
        filter.sample = self.sample;
        filter.seed = self.seed;
        filter.within = self.within;
        filter.columns = self.columns.clone();
        filter.moves = self.moves;
        filter
    }
}
