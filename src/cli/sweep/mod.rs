//! `sweep` and `compare`: they solve many variants, with a row for each.

mod text;

use std::path::PathBuf;

use stonepurse_engine::analysis::record::json_line;
use stonepurse_engine::app::{Row, SimulationSettings, Sweep, SweepFile};
use stonepurse_engine::error::Result;
use stonepurse_engine::text::chance;

use super::cluster::ClusterFlag;
use super::plot::PlotFlag;
use super::rates::{Rates, rates};
use super::rules::Games;
use super::simulate::GameFlags;
use super::terminal::Terminal;

/// What both commands take.
#[derive(clap::Args)]
struct RowFlags {
    /// The game
    game: String,
    /// Write the rows to a .csv or .jsonl file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    plot: PlotFlag,
    /// Order the rows by a column, such as value, imbalance or mean_plies; -KEY puts the largest first, and further keys break ties
    #[arg(long, value_name = "KEY[,KEY…]", allow_hyphen_values = true)]
    sort: Option<String>,
    /// The chance that a move is a legal one at random. P,Q is one pair: P for Red, and Q for Green. For a row at each of several chances, repeat the flag or give a range such as 0..0.3:0.1 [default: 0.1]
    #[arg(long, value_name = "P[,Q]", value_parser = rates, allow_hyphen_values = true)]
    error: Vec<Rates>,
    #[command(flatten)]
    games: GameFlags,
}

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    rows: RowFlags,
    #[command(flatten)]
    cluster: ClusterFlag,
}

impl Arguments {
    pub(super) fn run(&self, games: &Games, terminal: &Terminal) -> Result<()> {
        let Self { rows, cluster } = self;
        let is_simulated = rows.games.is_given() || !rows.error.is_empty();
        let simulations = if is_simulated { rows.simulations() } else { Vec::new() };
        cluster.run(terminal, &|cluster, control| {
            let sweep = Sweep::within(games.registry.kind(&rows.game)?, &games.flags, control)?;
            let sweep = rows.sorted(sweep.simulating_each(&simulations)?)?;
            match cluster {
                Some(cluster) if !cluster.is_leader() => sweep.assist(cluster, control),
                _ => {
                    let sweep = &sweep.leading(cluster.cloned());
                    rows.run(sweep, &|rows| text::sweep(rows, sweep.order()), terminal)
                }
            }
        })
    }
}

#[derive(clap::Args)]
pub(super) struct Compare {
    #[command(flatten)]
    rows: RowFlags,
}

impl Compare {
    pub(super) fn run(&self, games: &Games, terminal: &Terminal) -> Result<()> {
        let Self { rows } = self;
        let title = games.named(&rows.game)?.title();
        let kind = games.registry.kind(&rows.game)?;
        let sweep = Sweep::comparing(kind, &games.flags, &terminal.control)?;
        let sweep = &rows.sorted(sweep.simulating_each(&rows.simulations())?)?;
        rows.run(sweep, &|rows| text::comparison(&title, rows, sweep.order()), terminal)
    }
}

impl RowFlags {
    /// The settings for each `--error`, or for the default if there is none.
    fn simulations(&self) -> Vec<SimulationSettings> {
        let given = self.error.iter().flat_map(|rates| &rates.0).copied().map(Some);
        let chances = given.chain(self.error.is_empty().then_some(None));
        chances.map(|chances| self.games.settings(chances)).collect()
    }

    fn sorted(&self, sweep: Sweep) -> Result<Sweep> {
        self.sort.iter().try_fold(sweep, |sweep, keys| sweep.sorted_by(keys))
    }

    /// A pair of chances reads like a list of two, so a remark says what it has meant.
    fn explain_pair(&self, terminal: &Terminal) {
        if let [SimulationSettings { red_errs, green_errs, .. }] = self.simulations()[..]
            && red_errs != green_errs
        {
            terminal.note(format_args!(
                "Red errs at {} of the moves, and Green at {}. For a row at each rate, write \
                 --error {red_errs} --error {green_errs}.",
                chance(red_errs),
                chance(green_errs),
            ));
        }
    }

    fn run(
        &self,
        sweep: &Sweep,
        describe: &dyn Fn(&[Row]) -> String,
        terminal: &Terminal,
    ) -> Result<()> {
        let control = &terminal.control;
        self.plot.check(control)?;
        self.explain_pair(terminal);
        let Some(output) = &self.output else {
            let rows = sweep.run(control)?;
            // Try both the plot and the text before returning an error, so that one failure does
            // not lose both.
            let drawn = self.plot.draw(|| sweep.chart(&rows), control);
            let text =
                if terminal.json { rows.iter().map(json_line).collect() } else { describe(&rows) };
            return drawn.and(terminal.print(text));
        };
        let file = SweepFile::open(sweep, output, control)?;
        if file.done() > 0 {
            terminal.note(format_args!(
                "Going on after {} of {} variants.",
                file.done(),
                sweep.variants().len()
            ));
        }
        let rows = file.finish(control)?;
        self.plot.draw(|| sweep.chart(&rows), control)?;
        terminal.wrote(rows.len() as u64, output)
    }
}
