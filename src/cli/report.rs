//! `report`.

use std::path::PathBuf;

use super::plot::PlotFlag;
use super::rules::Games;
use super::terminal::Terminal;
use crate::error::Result;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The game, unless a table is given
    game: Option<String>,
    /// Read the values from a saved table of a whole variant
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
    #[command(flatten)]
    plot: PlotFlag,
}

impl Arguments {
    pub(super) fn run(&self, games: &Games, terminal: &Terminal) -> Result<()> {
        let control = &terminal.control;
        self.plot.check(control)?;
        let game = games.of_whole_table_or_named(self.table.as_deref(), self.game.as_deref())?;
        let report = match &self.table {
            Some(path) => game.open(path, control)?.report(control)?,
            None => game.report(control)?,
        };
        // Neither is lost if the other fails.
        let drawn = self.plot.draw(&report.chart, control);
        let printed = terminal.print(if terminal.json { report.json } else { report.text });
        drawn.and(printed)
    }
}
