//! The figures of a row that a sweep shows to people, in its table and in its chart.

use super::row::Row;
use crate::analysis::chart::{Figure, Point, Quantity};
use crate::analysis::simulation::Simulation;
use crate::model::Side;

/// One figure of a [`Simulation`].
pub struct Measure {
    /// The figure's key in a row.
    pub key: &'static str,
    /// What the figure measures, in a few words.
    pub name: &'static str,
    /// The side that more of it favours, if it can lie on either side of 0.
    favours: Option<Side>,
    unit: &'static str,
    decimals: usize,
    /// The figure and its standard error.
    of: fn(&Simulation) -> (f64, Option<f64>),
}

fn percent(mean: f64, error: Option<f64>) -> (f64, Option<f64>) {
    (100.0 * mean, error.map(|error| 100.0 * error))
}

fn share(games: u64, played: &Simulation) -> (f64, Option<f64>) {
    percent(games as f64 / played.settings.games as f64, None)
}

impl Measure {
    const fn new(
        key: &'static str,
        name: &'static str,
        unit: &'static str,
        of: fn(&Simulation) -> (f64, Option<f64>),
    ) -> Self {
        Self { key, name, favours: None, unit, decimals: 1, of }
    }

    const fn for_red(self) -> Self {
        Self { favours: Some(Side::Red), ..self }
    }

    /// The share of the games that Red has won.
    pub const RED: Self = Self::new("red", "games won by Red", "%", |all| share(all.red, all));
    /// The share of the games that were drawn.
    pub const DRAW: Self = Self::new("draw", "games drawn", "%", |all| share(all.draw, all));
    /// The share of the games that Green has won.
    pub const GREEN: Self =
        Self::new("green", "games won by Green", "%", |all| share(all.green, all));
    /// [`Simulation::edge`].
    pub const EDGE: Self =
        Self::new("edge", "Red's wins less Green's", "%", |all| percent(all.edge, all.edge_error))
            .for_red();
    /// [`Simulation::mean_value`].
    pub const VALUE: Self = Self {
        decimals: 2,
        ..Self::new("mean_value", "final value for Red", "", |all| {
            (all.mean_value, all.mean_value_error)
        })
        .for_red()
    };
    /// [`Simulation::mean_plies`].
    pub const PLIES: Self = Self::new("mean_plies", "plies in a game", "", |all| {
        (all.mean_plies, all.mean_plies_error)
    });
    /// [`Simulation::mean_choices`].
    pub const CHOICES: Self = Self::new("mean_choices", "legal moves at a turn", "", |all| {
        (all.mean_choices, all.mean_choices_error)
    });
    /// [`Simulation::mean_risk`].
    pub const RISK: Self = Self::new("mean_risk", "moves that worsen the outcome", "%", |all| {
        percent(all.mean_risk, all.mean_risk_error)
    });

    /// The columns of a table.
    pub const ALL: [Self; 8] = [
        Self::RED,
        Self::DRAW,
        Self::GREEN,
        Self::EDGE,
        Self::VALUE,
        Self::PLIES,
        Self::CHOICES,
        Self::RISK,
    ];

    /// What a designer asks of a game: is it even, decided, short, and full of choices that matter?
    pub const DRAWN: [Self; 5] = [Self::EDGE, Self::DRAW, Self::PLIES, Self::CHOICES, Self::RISK];

    /// The figure of a simulation, such as "+2.5%".
    pub fn figure(&self, played: &Simulation) -> Figure {
        let Self { unit, decimals, .. } = *self;
        let (number, _) = (self.of)(played);
        let sign = if self.favours.is_some() && number > 0.0 { "+" } else { "" };
        Figure { number, text: format!("{sign}{number:.decimals$}{unit}") }
    }

    /// The figure's standard error, in the same unit.
    pub fn error(&self, played: &Simulation) -> Option<f64> {
        (self.of)(played).1
    }

    /// The figure as a point of a curve against Red's rate of errors, in percent.
    pub fn point(&self, played: &Simulation) -> Point {
        let (y, error) = (self.of)(played);
        Point { x: 100.0 * played.settings.red_errs, y, error: error.unwrap_or(0.0) }
    }

    pub(super) fn of_row(&self, row: &Row) -> Option<Figure> {
        row.simulation.as_ref().map(|played| self.figure(played))
    }

    /// What the figure measures, with its unit.
    pub fn quantity(&self) -> Quantity {
        let name =
            if self.unit.is_empty() { self.name.into() } else { format!("{} (%)", self.name) };
        Quantity { name, favours: self.favours }
    }
}
