//! `report`: the first-move advantage and other figures of one variant.

use std::path::PathBuf;

use stonepurse_engine::app::{ReportPage, Scope};
use stonepurse_engine::error::Result;

use super::plot::PlotFlag;
use super::rules::Games;
use super::source::{Source, check_output_apart};
use super::terminal::Terminal;

const NO_GUIDE: &str = " It does not say how to play, since the game has no `Presentation::guide`.";

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// Also write the report as one page, with the rules, the board, the openings and the charts
    #[arg(long, short, value_name = "FILE.html")]
    output: Option<PathBuf>,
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
        let page = self.output.as_deref().map(|path| {
            check_output_apart("--output", path, self.source.table.as_deref(), control)?;
            ReportPage::new(path, control)
        });
        let page = page.transpose()?;
        let game = &*self.source.game(games)?;

        let needs_values = self.source.table.is_some() || self.by_ply || page.is_some();
        let values = needs_values.then(|| self.source.values(game, Scope::Whole, control));
        let values = values.transpose()?;
        let values = values.as_deref();
        let mut report = values.map_or_else(|| game.report(control), |all| all.report(control))?;
        if let Some(values) = values.filter(|_| self.by_ply) {
            report.add_by_ply(&values.by_ply(control)?);
        }

        // Try all three outputs before returning an error, so that one failure does not lose all.
        let printed = terminal.print(if terminal.json { &report.json } else { &report.text });
        let mut pages = page.iter().zip(values);
        let written = pages.try_for_each(|(page, all)| page.write(game, all, &report, control));
        if let (Some(path), Ok(())) = (&self.output, &written) {
            let lack = if game.guide().is_empty() { NO_GUIDE } else { "" };
            terminal.note(format_args!("Wrote {}.{lack}", path.display()));
        }
        self.plot.draw(|| report.chart, control).and(written).and(printed)
    }
}
