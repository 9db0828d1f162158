//! The matches of an agent against the engine. Python calls the agent between calls of `advance`,
//! on the caller's thread.

use std::num::NonZero;

use pyo3::prelude::*;
use stonepurse::Error;
use stonepurse_engine::app::{self, TrialSettings};

use crate::errors::Result;
use crate::records::{Json, json, word};
use crate::values::Values;

#[pyclass(module = "stonepurse._native")]
pub struct Trial {
    trial: app::Trial,
    values: Py<Values>,
}

#[pymethods]
impl Trial {
    #[new]
    fn new(
        py: Python,
        values: Py<Values>,
        games: NonZero<u64>,
        side: Option<&str>,
        start: String,
        level: &str,
        seed: u64,
    ) -> Result<Self> {
        let level = level.parse().map_err(|_| Error::Request(format!("{level:?} is no level")))?;
        let side = side.map(word).transpose()?;
        let settings = TrialSettings { games, side, start, level, seed };
        let known = values.get();
        let perfect = known.call(py)?.values;
        let trial =
            known.run(py, None, |_, _| app::Trial::new(known.game.clone(), perfect, settings))?;
        Ok(Self { trial, values })
    }

    /// Makes the agent's move, if `step` has one, and plays on until the agent's next turn. Returns
    /// that position, or `None` after the last match.
    fn advance(&mut self, py: Python, step: Option<&str>) -> Result<Option<String>> {
        self.values.get().run(py, None, |_, control| {
            step.map_or(Ok(()), |step| self.trial.play(step, control))?;
            Ok(self.trial.next_position(control)?.map(String::from))
        })
    }

    fn played(&self) -> u64 {
        self.trial.played()
    }

    fn score(&self) -> Json {
        json(&self.trial.score())
    }
}
