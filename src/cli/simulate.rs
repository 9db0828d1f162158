//! `simulate`, and its flags in a sweep.

use stonepurse_engine::app::{AnyGame, Scope, Simulation, SimulationRecord, SimulationSettings};
use stonepurse_engine::error::Result;
use stonepurse_engine::text::{count, counted, percent, table, with_error};

use super::rules::Games;
use super::source::Source;
use super::terminal::Terminal;

#[derive(clap::Args)]
pub(super) struct SimulationFlags {
    /// The games to play between players who err [default: 10000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// The chance that a move is a legal one at random: P for Red, and Q for Green if that differs [default: 0.1]
    #[arg(long, value_name = "P[,Q]", value_parser = chances, allow_hyphen_values = true)]
    error: Option<(f64, f64)>,
    /// Seeds the games [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

fn chance(text: &str) -> Option<f64> {
    let chance = match text.trim().strip_suffix('%') {
        Some(percent) => percent.trim().parse::<f64>().ok()? / 100.0,
        None => text.trim().parse().ok()?,
    };
    (0.0..=1.0).contains(&chance).then_some(chance.abs())
}

fn chances(text: &str) -> Result<(f64, f64), &'static str> {
    let (red, green) = text.split_once(',').unwrap_or((text, text));
    chance(red).zip(chance(green)).ok_or(
        "write a chance from 0 to 1 with a decimal point, like 0.1 or 10%, or two like 0.1,0.2",
    )
}

impl SimulationFlags {
    /// The settings that the flags ask for, or `None` if none of the three flags was given.
    pub(super) fn settings(&self) -> Option<SimulationSettings> {
        let Self { games, error, seed } = *self;
        (games.is_some() || error.is_some() || seed.is_some())
            .then(|| SimulationSettings::given(games, error, seed))
    }
}

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    simulation: SimulationFlags,
}

impl Arguments {
    pub(super) fn run(&self, games: &Games, terminal: &Terminal) -> Result<()> {
        let control = &terminal.control;
        let game = &*self.source.game(games)?;
        let values = self.source.values(game, Scope::Whole, control)?;
        let settings = self.simulation.settings().unwrap_or_default();
        let record = values.simulation_record(&settings, control)?;
        terminal.show(&record, || Ok(describe(game, &record)))
    }
}

fn describe(
    game: &dyn AnyGame,
    SimulationRecord { value, simulation, .. }: &SimulationRecord,
) -> String {
    let Simulation { settings, red, draw, green, .. } = *simulation;
    let [red_errs, green_errs] =
        [settings.red_errs, settings.green_errs].map(|errs| (1e8 * errs).round() / 1e6);
    let results = [("Red wins", red), ("drawn", draw), ("Green wins", green)]
        .map(|(name, games)| vec![name.into(), count(games), percent(games, settings.games)]);
    format!(
        "{headline}\n\n\
         In {games}, Red has moved at random {red_errs}% of the time, and Green {green_errs}%:\n\n\
         {results}\n\
         These are the means, with their standard errors:\n  \
         Red's value is {value}.\n  \
         A game lasts {plies} plies.\n  \
         {risk}% of the moves to choose from would worsen the outcome.\n",
        headline = game.headline(*value),
        games = counted(settings.games, "game"),
        results = table(&["result", "games", "share"], results.into()),
        value = with_error(simulation.mean_value, simulation.mean_value_error, 3),
        plies = with_error(simulation.mean_plies, simulation.mean_plies_error, 2),
        risk = with_error(
            100.0 * simulation.mean_risk,
            simulation.mean_risk_error.map(|error| 100.0 * error),
            1
        ),
    )
}
