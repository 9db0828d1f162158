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
    /// How many. The default is 10,000.
    pub games: u64,
    /// The chance that a move of Red's is a legal one at random. The default is 0.1.
    pub red_errs: f64,
    /// The same for Green.
    pub green_errs: f64,
    /// It gives the same games on any number of threads.
    pub seed: u64,
}

impl Default for SimulationSettings {
    fn default() -> Self {
        Self { games: 10_000, red_errs: 0.1, green_errs: 0.1, seed: 0 }
    }
}

impl SimulationSettings {
    /// So many games in which both sides err with this chance.
    pub fn new(games: u64, errs: f64) -> Self {
        Self { games, red_errs: errs, green_errs: errs, ..Self::default() }
    }

    /// The same games, with another seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The same games, with a chance of an error for each side.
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

/// How some games between erring players have ended. Each `…_error` is the standard error of its
/// mean, which a single game does not have.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Simulation {
    /// What was played.
    #[serde(flatten)]
    pub settings: SimulationSettings,
    /// The games that Red has won.
    pub red: u64,
    /// Those that were drawn.
    pub draw: u64,
    /// Those that Green has won.
    pub green: u64,
    /// The final value, for Red.
    pub mean_value: f64,
    /// Its standard error.
    pub mean_value_error: Option<f64>,
    /// The length of a game: to its end or, if it is scored as it stands, to its last progress.
    pub mean_plies: f64,
    /// Its standard error.
    pub mean_plies_error: Option<f64>,
    /// The share of the legal moves that would worsen the outcome, over a game's turns with a choice.
    pub mean_risk: f64,
    /// Its standard error.
    pub mean_risk_error: Option<f64>,
}

/// Over the games so far.
#[derive(Default)]
struct Sums {
    /// For Red.
    outcomes: Outcomes,
    value: Mean,
    plies: Mean,
    risk: Mean,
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
        let Course { plies, turns, risk } = playout.course;
        self.outcomes += Outcomes::of(value);
        self.value.add(value.to_f64());
        self.plies.add(plies as f64);
        self.risk.add(risk / turns.max(1) as f64);
    }
}

pub fn simulate<G: Solvable>(
    values: &dyn Indexed<Game = G>,
    settings: &SimulationSettings,
    control: &Control,
) -> Result<Simulation> {
    let Sums { outcomes, value, plies, risk } = Sums::over(values, settings, control)?;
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
    })
}
