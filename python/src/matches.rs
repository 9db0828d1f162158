//! One match, whose moves Python makes for both sides.

use pyo3::prelude::*;
use stonepurse::app;

use crate::errors::{Result, about_a_move};
use crate::game::Game;
use crate::values::Values;

#[pyclass(module = "stonepurse._native")]
pub struct Match(app::Match);

#[pymethods]
impl Match {
    /// Begins a match at the start. With `values`, idle play goes on while a side could gain.
    #[new]
    fn new(py: Python, game: &Game, values: Option<&Values>) -> Result<Self> {
        let values = values.map(|values| values.call(py)).transpose()?.map(|call| call.values);
        Ok(Self(app::Match::new(game.0.clone(), &game.0.start(), values)?))
    }

    fn position(&self) -> &str {
        &self.0.position().text
    }

    /// The side to move: 0 for Red, and 1 for Green.
    fn turn(&self) -> usize {
        self.0.position().to_move.index()
    }

    /// The final value for Red, or `None` while play goes on.
    fn result(&self) -> Option<f64> {
        self.0.ending().map(|ending| ending.value.to_f64())
    }

    fn play(&mut self, step: &str) -> Result<()> {
        Ok(self.0.play(step).map_err(about_a_move)?)
    }
}
