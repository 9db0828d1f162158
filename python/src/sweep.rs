//! Sweeps, and the games that they and simulations play.

use pyo3::prelude::*;
use stonepurse::app::{Registry, SimulationSettings, Sweep};

use crate::errors::Result;
use crate::game::{Options, borrowed};
use crate::records::{Json, json};
use crate::work::{Listener, Settings};

#[pyclass(frozen, from_py_object, module = "stonepurse._native")]
#[derive(Clone, Copy)]
pub struct Games(pub SimulationSettings);

#[pymethods]
impl Games {
    /// What is `None` has the library's default.
    #[new]
    fn new(games: Option<u64>, error: Option<(f64, f64)>, seed: Option<u64>) -> Self {
        let mut settings = SimulationSettings::default();
        settings.games = games.unwrap_or(settings.games);
        settings.seed = seed.unwrap_or(settings.seed);
        if let Some((red, green)) = error {
            settings.red_errs = red;
            settings.green_errs = green;
        }
        Self(settings)
    }
}

/// The rows, and their chart.
#[pyfunction]
pub fn sweep(
    py: Python,
    name: &str,
    options: Options,
    games: Option<Games>,
    settings: Settings,
    listener: Listener,
) -> Result<(Json, String)> {
    settings.run(py, listener, |control| {
        let mut sweep = Sweep::new(Registry::standard().kind(name)?, &borrowed(&options))?;
        if let Some(Games(simulation)) = games {
            sweep = sweep.simulating(simulation)?;
        }
        let rows = sweep.run(&control)?;
        Ok((json(&rows), sweep.chart(&rows).svg()?))
    })
}
