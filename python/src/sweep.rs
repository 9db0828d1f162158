//! Sweeps.

use pyo3::prelude::*;
use stonepurse::app::{Registry, Sweep};

use crate::errors::Result;
use crate::game::{Options, borrowed};
use crate::records::{Json, json};
use crate::simulation::Games;
use crate::work::{Listener, Settings};

/// Runs a sweep, and returns its rows as JSON and their chart as SVG.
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
        let mut sweep =
            Sweep::within(Registry::standard().kind(name)?, &borrowed(&options), &control)?;
        if let Some(Games(simulation)) = games {
            sweep = sweep.simulating(simulation)?;
        }
        let rows = sweep.run(&control)?;
        Ok((json(&rows), sweep.chart(&rows).svg()?))
    })
}
