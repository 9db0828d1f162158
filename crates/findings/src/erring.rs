//! Red's edge against the rate of errors.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use stonepurse_engine::analysis::chart::Point;
use stonepurse_engine::analysis::simulation::{Simulation, SimulationSettings, simulate};
use stonepurse_engine::app::Measure;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::Value;
use stonepurse_engine::runtime::Control;
use stonepurse_engine::solve::{Indexed, Solvable, Values, solve};

/// The rate of errors that stands for good players.
pub(super) const USUAL_ERRS: f64 = 0.1;
/// The rate of errors that stands for weak players.
pub(super) const MANY_ERRS: f64 = 0.3;
const CURVE_ERRS: [f64; 10] = [0.0, 0.01, 0.02, 0.05, USUAL_ERRS, 0.15, 0.2, MANY_ERRS, 0.4, 0.5];
pub(super) const GAMES: u64 = 20_000;
/// The games for each variant of a sweep, which has too many variants to play [`GAMES`] in each.
pub(super) const SWEPT_GAMES: u64 = 2000;

/// One variant at several rates of errors.
#[derive(Serialize, Deserialize)]
pub(super) struct Series {
    pub flags: String,
    /// The value of the start, with best play.
    pub value: Value,
    pub played: Vec<Simulation>,
}

impl Series {
    pub(super) fn of<G: Solvable>(
        game: &G,
        rates: &[f64],
        seed: u64,
        control: &Control,
    ) -> Result<Self> {
        let solution = solve(game, &control.silent())?;
        let control = &control.beside(solution.bytes());
        let play = |&errs: &f64| {
            simulate(&solution, &SimulationSettings::new(GAMES, errs).with_seed(seed), control)
        };
        Ok(Self {
            flags: game.flags(),
            value: solution.value(&game.start())?,
            played: rates.iter().map(play).try_collect()?,
        })
    }

    pub(super) fn curve<G: Solvable>(game: &G, control: &Control) -> Result<Self> {
        Self::of(game, &CURVE_ERRS, 0, control)
    }

    /// The games at a rate of errors, which must be one that was played.
    pub(super) fn at(&self, errs: f64) -> &Simulation {
        let found = self.played.iter().find(|played| played.settings.red_errs == errs);
        found.expect("the rate was played")
    }

    /// Red's edge in percent, against the rate of errors. Its errors are too small to draw.
    pub(super) fn points(&self) -> Vec<Point> {
        self.played
            .iter()
            .map(|played| Point { error: 0.0, ..Measure::EDGE.point(played) })
            .collect()
    }
}
