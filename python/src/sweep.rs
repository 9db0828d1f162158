//! Sweeps and comparisons.

use pyo3::prelude::*;
use stonepurse::Error;
use stonepurse::app::{Registry, Row, Sweep};
use stonepurse_engine::app::chart_of_rows;

use crate::errors::{Exception, Result};
use crate::game::{Options, borrowed};
use crate::records::{Json, json};
use crate::simulation::Games;
use crate::work::{Listener, Settings};

/// The variants of a built-in game that a sweep or a comparison is about.
#[derive(FromPyObject)]
pub struct Variants(String, Options, bool);

impl Variants {
    fn sweep(&self, control: &stonepurse::Control) -> stonepurse::Result<Sweep> {
        let Self(name, options, is_comparison) = self;
        let make = if *is_comparison { Sweep::comparing } else { Sweep::within };
        make(Registry::standard().kind(name)?, &borrowed(options), control)
    }
}

/// Solves the variants, and returns their rows as JSON.
#[pyfunction]
pub fn sweep(
    py: Python,
    variants: Variants,
    games: Vec<Games>,
    settings: Settings,
    listener: Listener,
) -> PyResult<Json> {
    let simulations: Vec<_> = games.into_iter().map(|games| games.0).collect();
    let rows = settings.run(py, listener, |control| {
        Ok(json(&variants.sweep(&control)?.simulating_each(&simulations)?.run(&control)?))
    });
    rows.map_err(Exception::of_whole_variant)
}

/// The order of some rows. It is made before they are, so that a wrong key fails at once.
#[pyclass(frozen, module = "stonepurse._native")]
pub struct Order(stonepurse::app::Order);

#[pymethods]
impl Order {
    #[new]
    fn new(keys: Option<&str>, options: Vec<String>, is_simulated: bool) -> Result<Self> {
        let order = keys.map(|keys| stonepurse::app::Order::parse(keys, &options, is_simulated));
        Ok(Self(order.transpose()?.unwrap_or_default()))
    }

    /// Takes rows as JSON, and returns them in order, with their chart as SVG.
    fn arrange(&self, rows: &[u8]) -> Result<(Json, String)> {
        let rows: Vec<Row> =
            serde_json::from_slice(rows).map_err(|error| Error::Request(error.to_string()))?;
        let rows = self.0.sorted(rows);
        Ok((json(&rows), chart_of_rows(&rows, &self.0).svg()?))
    }
}
