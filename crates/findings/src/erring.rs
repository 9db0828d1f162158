//! The findings that rest on players who err: Red's edge by the rate of errors, and fair variants.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use stonepurse_engine::analysis::chart::{Curves, Point};
use stonepurse_engine::analysis::simulation::{Simulation, SimulationSettings, simulate};
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{Value, Variant};
use stonepurse_engine::runtime::Control;
use stonepurse_engine::solve::{Indexed, Solvable, Values, solve};

use super::data::Swept;

/// The rate of errors that stands for good players.
pub(super) const USUAL_ERRS: f64 = 0.1;
/// The rate of errors that stands for weak players.
pub(super) const MANY_ERRS: f64 = 0.3;
const CURVE_ERRS: [f64; 10] = [0.0, 0.01, 0.02, 0.05, USUAL_ERRS, 0.15, 0.2, MANY_ERRS, 0.4, 0.5];
const FAIR_ERRS: [f64; 3] = [0.0, USUAL_ERRS, MANY_ERRS];
pub(super) const GAMES: u64 = 20_000;
/// The games for each variant of a sweep, which has too many variants to play [`GAMES`] in each.
pub(super) const SWEPT_GAMES: u64 = 2000;

/// A variant counts as fair for erring players up to this edge, in percentage points.
pub(super) const FAIR_EDGE: f64 = 5.0;
const SHORTLIST: usize = 5;

/// Red's share of wins less Green's, in percentage points.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub points: f64,
    /// The standard error of `points`.
    pub error: f64,
}

impl Edge {
    pub(super) fn of(played: &Simulation) -> Self {
        let games = played.settings.games as f64;
        let edge = (played.red as f64 - played.green as f64) / games;
        let decided = (played.red + played.green) as f64 / games;
        Self { points: 100.0 * edge, error: 100.0 * ((decided - edge * edge) / games).sqrt() }
    }
}

impl std::fmt::Display for Edge {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:+.1} ± {:.1}", self.points, self.error)
    }
}

/// One variant at several rates of errors.
#[derive(Serialize, Deserialize)]
pub(super) struct Series {
    pub flags: String,
    pub played: Vec<Simulation>,
}

impl Series {
    fn of<G: Solvable>(game: &G, rates: &[f64], seed: u64, control: &Control) -> Result<Self> {
        let solution = solve(game, &control.silent())?;
        let control = &control.beside(solution.bytes());
        let play = |&errs: &f64| {
            simulate(&solution, &SimulationSettings::new(GAMES, errs).with_seed(seed), control)
        };
        Ok(Self { flags: game.flags(), played: rates.iter().map(play).try_collect()? })
    }

    pub(super) fn curve<G: Solvable>(game: &G, control: &Control) -> Result<Self> {
        Self::of(game, &CURVE_ERRS, 0, control)
    }

    pub(super) fn at(&self, errs: f64) -> Option<&Simulation> {
        self.played.iter().find(|played| played.settings.red_errs == errs)
    }
}

/// A curve of Red's edge for each of `series`. The first series is a variant under our defaults,
/// and the others are its other readings.
pub(super) fn curves<G: Variant>(series: &[Series]) -> Curves {
    let usual = &series[0].flags;
    let point = |played: &Simulation| {
        let Edge { points, error } = Edge::of(played);
        Point { x: 100.0 * played.settings.red_errs, y: points, margin: 2.0 * error }
    };
    let named = |Series { flags, played }: &Series| {
        let reading = flags.strip_prefix(usual.as_str()).unwrap_or(flags).trim();
        let name = if reading.is_empty() { "our defaults" } else { reading };
        (name.into(), played.iter().map(point).collect())
    };
    Curves {
        title: format!("Red's edge in {} {usual}", G::NAME),
        x: "% of moves made at random",
        y: "% Red wins − % Green wins",
        series: series.iter().map(named).collect(),
    }
}

fn is_even(played: &Simulation) -> bool {
    Edge::of(played).points.abs() <= FAIR_EDGE && 2 * played.draw < played.settings.games
}

/// Whether a variant is drawn with best play, while between erring players most games are decided
/// and Red's edge is within [`FAIR_EDGE`].
pub(super) fn is_fair<G>(row: &Swept<G>) -> bool {
    row.value == Value::ZERO && row.simulation.as_ref().is_some_and(is_even)
}

#[derive(Serialize, Deserialize)]
pub(super) struct FairVariant {
    #[serde(flatten)]
    pub series: Series,
    /// The readings under which the variant is not a draw, each with the value of the start.
    pub uneven: Vec<(String, Value)>,
}

impl FairVariant {
    fn of<G: Solvable>(series: Series, readings: &[&str], control: &Control) -> Result<Self> {
        let mut uneven = Vec::new();
        for &reading in readings {
            let game = G::from_flags(&format!("{} {reading}", series.flags))?;
            let value = solve(&game, &control.silent())?.value(&game.start())?;
            uneven.extend((value != Value::ZERO).then(|| (reading.into(), value)));
        }
        Ok(Self { series, uneven })
    }
}

/// The fair variants with the highest risk, where a variant's risk is the lower of the risks for
/// perfect and for erring players.
///
/// The candidates are the fair rows with the highest risk for erring players. Each candidate is
/// played again with another seed and must stay fair, since the best of many have had luck.
pub(super) fn fair_and_sharp<G: Solvable>(
    rows: &[Swept<G>],
    readings: &[&str],
    control: &Control,
) -> Result<Vec<FairVariant>> {
    let risk = |played: Option<&Simulation>| played.map_or(0.0, |played| played.mean_risk);
    let erring = |row: &Swept<G>| risk(row.simulation.as_ref());
    let both = |series: &Series| risk(series.at(0.0)).min(risk(series.at(USUAL_ERRS)));
    let fair =
        rows.iter().filter(|row| is_fair(row)).sorted_by(|a, b| erring(b).total_cmp(&erring(a)));
    let replay = |row: &Swept<G>| Series::of(&row.game, &FAIR_ERRS, 1, control);
    let mut replayed: Vec<_> = fair.take(2 * SHORTLIST).map(replay).try_collect()?;
    replayed.retain(|series| series.at(USUAL_ERRS).is_some_and(is_even));
    replayed.sort_by(|a, b| both(b).total_cmp(&both(a)));
    replayed
        .into_iter()
        .take(SHORTLIST)
        .map(|series| FairVariant::of::<G>(series, readings, control))
        .collect()
}
