//! The rows and columns of an export.

use pyo3::prelude::*;

use crate::errors::Result;
use crate::records::word;

#[pyclass(frozen, module = "stonepurse._native")]
pub struct Filter(pub stonepurse::Filter);

#[pymethods]
impl Filter {
    #[new]
    #[pyo3(signature = (*, stage_one, layer, outcome, reachable, sample, seed, within, columns, moves))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords")]
    fn new(
        stage_one: bool,
        layer: Option<String>,
        outcome: Option<&str>,
        reachable: bool,
        sample: Option<u64>,
        seed: u64,
        within: Option<u32>,
        columns: Option<Vec<String>>,
        moves: bool,
    ) -> Result<Self> {
        let mut filter = stonepurse::Filter::default();
        filter.stage_one = stage_one;
        filter.layer = layer;
        filter.outcome = outcome.map(word).transpose()?;
        filter.reachable = reachable;
        filter.sample = sample;
        filter.seed = seed;
        filter.within = within;
        filter.columns = columns;
        filter.moves = moves;
        Ok(Self(filter))
    }
}
