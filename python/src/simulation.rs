//! The games that a simulation or a sweep plays.

use pyo3::prelude::*;
use stonepurse::app::SimulationSettings;

#[pyclass(frozen, from_py_object, module = "stonepurse._native")]
#[derive(Clone, Copy)]
pub struct Games(pub SimulationSettings);

#[pymethods]
impl Games {
    /// An argument that is `None` takes the library's default.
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
