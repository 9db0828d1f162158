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
        Self(SimulationSettings::given(games, error, seed))
    }
}
