//! `simulate`, and its flags in a sweep.

use stonepurse_engine::app::{
    AnyGame, Measure, Scope, Simulation, SimulationRecord, SimulationSettings,
};
use stonepurse_engine::error::Result;
use stonepurse_engine::text::{chance, count, counted, percent, table, with_error};

use super::rates::{Chances, chances};
use super::rules::Games;
use super::source::Source;
use super::terminal::Terminal;

#[derive(clap::Args)]
pub(super) struct GameFlags {
    /// The games to play between players who err [default: 10000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Seeds the games [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl GameFlags {
    pub(super) fn is_given(&self) -> bool {
        self.games.is_some() || self.seed.is_some()
    }

    /// The settings with these chances of an error, or with the default chances.
    pub(super) fn settings(&self, chances: Option<Chances>) -> SimulationSettings {
        SimulationSettings::given(self.games, chances, self.seed)
    }
}

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// The chance that a move is a legal one at random: P for Red, and Q for Green if that differs [default: 0.1]
    #[arg(long, value_name = "P[,Q]", value_parser = chances, allow_hyphen_values = true)]
    error: Option<Chances>,
    #[command(flatten)]
    games: GameFlags,
}

impl Arguments {
    pub(super) fn run(&self, games: &Games, terminal: &Terminal) -> Result<()> {
        let control = &terminal.control;
        let game = &*self.source.game(games)?;
        let values = self.source.values(game, Scope::Whole, control)?;
        let settings = self.games.settings(self.error);
        let record = values.simulation_record(&settings, control)?;
        terminal.show(&record, || Ok(describe(game, &record)))
    }
}

fn describe(
    game: &dyn AnyGame,
    SimulationRecord { value, simulation, .. }: &SimulationRecord,
) -> String {
    let Simulation { settings, red, draw, green, .. } = *simulation;
    let [red_errs, green_errs] = [settings.red_errs, settings.green_errs].map(chance);
    let results = [("Red wins", red), ("drawn", draw), ("Green wins", green)]
        .map(|(name, games)| vec![name.into(), count(games), percent(games, settings.games)]);
    let mean = |measure: Measure, decimals| {
        with_error(measure.figure(simulation).number, measure.error(simulation), decimals)
    };
    format!(
        "{headline}\n\n\
         In {games}, Red has moved at random {red_errs} of the time, and Green {green_errs}:\n\n\
         {results}\n\
         These are the means, with their standard errors:\n  \
         Red's wins less Green's are {edge}% of the games.\n  \
         Red's value is {value}.\n  \
         A game lasts {plies} plies.\n  \
         A turn has {choices} legal moves.\n  \
         {risk}% of the moves to choose from would worsen the outcome.\n",
        headline = game.headline(*value),
        games = counted(settings.games, "game"),
        results = table(&["result", "games", "share"], results.into()),
        edge = mean(Measure::EDGE, 1),
        value = mean(Measure::VALUE, 3),
        plies = mean(Measure::PLIES, 2),
        choices = mean(Measure::CHOICES, 1),
        risk = mean(Measure::RISK, 1),
    )
}
