//! `report`.

use super::plot::PlotFlag;
use super::rules::Games;
use super::terminal::Terminal;
use crate::error::Result;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The game
    game: String,
    #[command(flatten)]
    plot: PlotFlag,
}

impl Arguments {
    pub(super) fn run(&self, games: &Games, terminal: &Terminal) -> Result<()> {
        self.plot.check()?;
        let report = games.named(&self.game)?.report(&terminal.control)?;
        self.plot.draw(&report.chart)?;
        terminal.print(if terminal.json { report.json } else { report.text })
    }
}
