//! What becomes of the first-move advantage when players err.

use serde::{Deserialize, Serialize};

use super::mean::Mean;
use super::self_play::{Course, Players, Playout, SelfPlay};
use super::tally::Outcomes;
use crate::error::{Error, Result};
use crate::model::BySide;
use crate::runtime::Control;
use crate::solve::{Indexed, Solvable};

/// The games that a [`Simulation`] plays.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SimulationSettings {
    /// How many games to play. The default is 10,000.
    pub games: u64,
    /// The chance that Red errs at a move, by playing a legal move at random. The default is 0.1.
    pub red_errs: f64,
    /// The chance that Green errs at a move. The default is 0.1.
    pub green_errs: f64,
    /// The seed of the random choices. A seed gives the same games on any number of threads.
    pub seed: u64,
}

impl Default for SimulationSettings {
    fn default() -> Self {
        Self { games: 10_000, red_errs: 0.1, green_errs: 0.1, seed: 0 }
    }
}

impl SimulationSettings {
    /// Settings for `games` games, in which each side errs at a move with the chance `errs`.
    pub fn new(games: u64, errs: f64) -> Self {
        Self { games, red_errs: errs, green_errs: errs, ..Self::default() }
    }

    /// The default settings, but for those that are given. `errs` is Red's chance and Green's.
    pub fn given(games: Option<u64>, errs: Option<(f64, f64)>, seed: Option<u64>) -> Self {
        let usual = Self::default();
        let (red_errs, green_errs) = errs.unwrap_or((usual.red_errs, usual.green_errs));
        let games = games.unwrap_or(usual.games);
        Self { games, red_errs, green_errs, seed: seed.unwrap_or(usual.seed) }
    }

    /// These settings with another seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// These settings with a separate chance of an error for each side.
    #[must_use]
    pub fn with_errors(self, red_errs: f64, green_errs: f64) -> Self {
        Self { red_errs, green_errs, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.games == 0 {
            return Err(Error::Request("a simulation needs at least one game".into()));
        }
        match [self.red_errs, self.green_errs].iter().find(|errs| !(0.0..=1.0).contains(*errs)) {
            Some(errs) => Err(Error::Request(format!(
                "the chance of an error is {errs}; it must be from 0 to 1"
            ))),
            None => Ok(()),
        }
    }
}

/// The results of some games between players who err. Each `…_error` field is the standard error of
/// the mean before it, and is `None` if only one game was played.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Simulation {
    /// The settings with which the games were played.
    #[serde(flatten)]
    pub settings: SimulationSettings,
    /// How many games Red won.
    pub red: u64,
    /// How many games were drawn.
    pub draw: u64,
    /// How many games Green won.
    pub green: u64,
    /// The mean final value, for Red.
    pub mean_value: f64,
    /// The standard error of `mean_value`.
    pub mean_value_error: Option<f64>,
    /// The mean length of a game in plies. A game that is stopped and scored as it stands counts
    /// only up to its last progress.
    pub mean_plies: f64,
    /// The standard error of `mean_plies`.
    pub mean_plies_error: Option<f64>,
    /// The share of the legal moves that would worsen the outcome. The share is averaged over the
    /// turns of a game that offer a choice, and then over the games.
    pub mean_risk: f64,
    /// The standard error of `mean_risk`.
    pub mean_risk_error: Option<f64>,
    /// The number of legal moves, averaged over the plies of a game, and then over the games.
    pub mean_choices: f64,
    /// The standard error of `mean_choices`.
    pub mean_choices_error: Option<f64>,
    /// Red's share of the wins less Green's, from −1 to 1.
    pub edge: f64,
    /// The standard error of `edge`.
    pub edge_error: Option<f64>,
}

/// The totals of the games played so far.
#[derive(Default)]
struct Sums {
    /// Red's wins, draws and losses.
    outcomes: Outcomes,
    value: Mean,
    plies: Mean,
    risk: Mean,
    choices: Mean,
    edge: Mean,
}

impl Sums {
    fn over<G: Solvable>(
        values: &dyn Indexed<Game = G>,
        settings: &SimulationSettings,
        control: &Control,
    ) -> Result<Self> {
        settings.check()?;
        let SimulationSettings { games, red_errs, green_errs, seed } = *settings;
        let error = BySide { red: red_errs, green: green_errs };
        let players = Players { error, sought: |_| None };
        let mut series = SelfPlay::new(values, players, seed, control)?;
        let mut sums = Self::default();
        while let done = sums.outcomes.total()
            && done < games
        {
            let batch = series.room.min(games - done);
            let progress =
                |share| control.progress("playing", done + (share * batch as f64) as u64, games);
            series.batch(batch, &progress)?.iter().for_each(|playout| sums.add(playout));
        }
        control.progress("playing", games, games)?;
        Ok(sums)
    }

    fn add<G: Solvable>(&mut self, playout: &Playout<G>) {
        let value = playout.result.expect("the game is over");
        let Course { plies, moves, turns, risk } = playout.course;
        self.outcomes += Outcomes::of(value);
        self.value.add(value.to_f64());
        self.plies.add(plies as f64);
        self.risk.add(risk / turns.max(1) as f64);
        self.choices.add(moves as f64 / plies.max(1) as f64);
        self.edge.add(value.halves().signum().into());
    }
}

/// Plays the games that `settings` describes, and sums up their results.
///
/// # Errors
/// [`Error::Request`] if the settings ask for no games or have a chance outside 0 to 1, and as
/// [`probe`](crate::analysis::ask::probe).
pub fn simulate<G: Solvable>(
    values: &dyn Indexed<Game = G>,
    settings: &SimulationSettings,
    control: &Control,
) -> Result<Simulation> {
    let Sums { outcomes, value, plies, risk, choices, edge } =
        Sums::over(values, settings, control)?;
    Ok(Simulation {
        settings: *settings,
        red: outcomes.win,
        draw: outcomes.draw,
        green: outcomes.loss,
        mean_value: value.get(),
        mean_value_error: value.error(),
        mean_plies: plies.get(),
        mean_plies_error: plies.error(),
        mean_risk: risk.get(),
        mean_risk_error: risk.error(),
        mean_choices: choices.get(),
        mean_choices_error: choices.error(),
        edge: edge.get(),
        edge_error: edge.error(),
    })
}
