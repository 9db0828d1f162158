//! `report`: the first-move advantage and other figures of one variant.

use stonepurse_engine::app::Scope;
use stonepurse_engine::error::Result;

use super::plot::PlotFlag;
use super::rules::Games;
use super::source::Source;
use super::terminal::Terminal;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    plot: PlotFlag,
    /// Also count the positions that play reaches, by the first ply at which each can stand
    #[arg(long)]
    by_ply: bool,
}

impl Arguments {
    pub(super) fn run(&self, games: &Games, terminal: &Terminal) -> Result<()> {
        let control = &terminal.control;
        self.plot.check(control)?;
        let game = self.source.game(games)?;
        let report = if self.source.table.is_some() || self.by_ply {
            let values = self.source.values(&*game, Scope::Whole, control)?;
            let mut report = values.report(control)?;
            if self.by_ply {
                report.add_by_ply(&values.by_ply(control)?);
            }
            report
        } else {
            game.report(control)?
        };
        // Try both the plot and the text before returning an error, so that one failure does not
        // lose both.
        let drawn = self.plot.draw(|| report.chart, control);
        let printed = terminal.print(if terminal.json { report.json } else { report.text });
        drawn.and(printed)
    }
}
