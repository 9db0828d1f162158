//! `sweep`: solves many variants, with a row for each.

use std::path::PathBuf;

use itertools::Itertools;
use stonepurse_engine::analysis::record::json_line;
use stonepurse_engine::app::{Row, Simulation, Sweep, SweepFile};
use stonepurse_engine::error::Result;
use stonepurse_engine::text::{amount, counted, percent, table, with_error};

use super::cluster::ClusterFlag;
use super::plot::PlotFlag;
use super::rules::Games;
use super::simulate::SimulationFlags;
use super::terminal::Terminal;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The game
    game: String,
    /// Write the rows to a .csv or .jsonl file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    plot: PlotFlag,
    #[command(flatten)]
    simulation: SimulationFlags,
    #[command(flatten)]
    cluster: ClusterFlag,
}

impl Arguments {
    pub(super) fn run(&self, games: &Games, terminal: &Terminal) -> Result<()> {
        self.cluster.run(terminal, &|cluster, control| {
            let mut sweep = Sweep::within(games.registry.kind(&self.game)?, &games.flags, control)?;
            if let Some(settings) = self.simulation.settings() {
                sweep = sweep.simulating(settings)?;
            }
            match cluster {
                Some(cluster) if !cluster.is_leader() => sweep.assist(cluster, control),
                _ => self.lead(&sweep.leading(cluster.cloned()), terminal),
            }
        })
    }

    fn lead(&self, sweep: &Sweep, terminal: &Terminal) -> Result<()> {
        let control = &terminal.control;
        self.plot.check(control)?;
        let Some(output) = &self.output else {
            let rows = sweep.run(control)?;
            // Try both the plot and the text before returning an error, so that one failure does
            // not lose both.
            let drawn = self.plot.draw(&sweep.chart(&rows), control);
            let text = if terminal.json {
                rows.iter().map(json_line).collect()
            } else {
                describe(sweep, &rows)
            };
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
        self.plot.draw(&sweep.chart(&rows), control)?;
        terminal.wrote(rows.len() as u64, output)
    }
}

/// The rows as a table. Its columns are the first rule option (the game's size), the other options
/// that vary, and the results.
fn describe(sweep: &Sweep, rows: &[Row]) -> String {
    const FOUND: [&str; 6] = ["value", "outcome", "keeping", "best", "positions", "seconds"];
    const SIMULATED: [&str; 5] = ["Red", "drawn", "Green", "mean value", "mean plies"];
    let simulated =
        if rows.iter().any(|row| row.simulation.is_some()) { SIMULATED.len() } else { 0 };
    let axes = sweep.axes();
    let shown = axes.iter().take(1).chain(axes.iter().skip(1).filter(|axis| axis.varies()));
    let line = |(at, row): (usize, &Row)| {
        let simulation = row.simulation.map(simulated_cells).unwrap_or_default();
        let options = shown.clone().map(|axis| axis.texts[at].clone());
        options.chain(cells(row)).chain(simulation.into_iter().take(simulated)).collect()
    };
    let options = shown.clone().map(|axis| axis.name);
    let header = options.chain(FOUND).chain(SIMULATED.into_iter().take(simulated)).collect_vec();
    let mut text = table(&header, rows.iter().enumerate().map(line).collect());
    if let Some(Simulation { settings, .. }) = rows.iter().find_map(|row| row.simulation) {
        let [red, green] = [settings.red_errs, settings.green_errs];
        let games = counted(settings.games, "game");
        text += &format!(
            "\nEach row has {games}, in which Red errs with chance {red} a move, and Green with {green}.\n"
        );
    }
    text
}

fn cells(row: &Row) -> [String; 6] {
    const MOST_BEST: usize = 4;
    let more = if row.best.len() > MOST_BEST { " …" } else { "" };
    [
        row.value.map(|value| value.to_string()).unwrap_or_default(),
        row.outcome.map_or("too large".into(), |outcome| outcome.to_string()),
        row.moves.map(|moves| format!("{} of {moves}", row.best.len())).unwrap_or_default(),
        row.best.iter().take(MOST_BEST).join(" ") + more,
        row.positions.map(amount).unwrap_or_default(),
        row.seconds.map(|seconds| format!("{seconds:.2}")).unwrap_or_default(),
    ]
}

fn simulated_cells(simulation: Simulation) -> [String; 5] {
    let share = |games| percent(games, simulation.settings.games);
    [
        share(simulation.red),
        share(simulation.draw),
        share(simulation.green),
        with_error(simulation.mean_value, simulation.mean_value_error, 2),
        with_error(simulation.mean_plies, simulation.mean_plies_error, 1),
    ]
}
