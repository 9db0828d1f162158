//! Reading back the files that the parts have written.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use stonepurse_engine::analysis::simulation::Simulation;
use stonepurse_engine::analysis::tally::Outcomes;
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::model::{RuleOption, Value, Variant};
use stonepurse_engine::text::unmarked;

/// The folder from which the files are read.
pub(super) struct Data<'a>(pub &'a Path);

/// A row of a sweep, read back from its CSV file.
#[derive(Clone)]
pub(super) struct Swept<G> {
    pub game: G,
    pub value: Value,
    pub simulation: Option<Simulation>,
}

/// How many of the variants Red wins, draws and loses.
pub(super) fn outcomes<'a, G: 'a>(rows: impl IntoIterator<Item = &'a Swept<G>>) -> Outcomes {
    rows.into_iter().fold(Outcomes::default(), |sum, row| sum + Outcomes::of(row.value))
}

/// The mean of the variants' values.
pub(super) fn mean_value<'a, G: 'a>(rows: impl IntoIterator<Item = &'a Swept<G>>) -> f64 {
    let values: Vec<_> = rows.into_iter().map(|row| row.value.to_f64()).collect();
    values.iter().sum::<f64>() / values.len() as f64
}

#[derive(Deserialize)]
struct Columns {
    value: Value,
}

impl<G: Variant> Swept<G> {
    fn read(header: &csv::StringRecord, row: &csv::StringRecord) -> Option<Self> {
        let Columns { value } = row.deserialize(Some(header)).ok()?;
        let given = |option: &RuleOption| {
            Some((option.name, row.get(header.iter().position(|key| key == option.key())?)?))
        };
        Some(Self {
            game: G::from_options(G::OPTIONS.iter().filter_map(given)).ok()?,
            value,
            simulation: row.deserialize(Some(header)).ok(),
        })
    }
}

impl Data<'_> {
    fn read<T>(&self, name: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        let path = self.0.join(name);
        let wrong = || {
            Error::Request(format!(
                "{} is missing or damaged; make its part again",
                unmarked(path.display())
            ))
        };
        std::fs::read_to_string(&path).ok().and_then(|text| parse(&text)).ok_or_else(wrong)
    }

    pub(super) fn lines<T: DeserializeOwned>(&self, name: &str) -> Result<Vec<T>> {
        let lines = |text: &str| {
            text.lines().map(|line| serde_json::from_str(line).ok()).collect::<Option<Vec<T>>>()
        };
        self.read(&format!("{name}.jsonl"), |text| lines(text).filter(|lines| !lines.is_empty()))
    }

    /// Reads a `.jsonl` file that has only one record.
    pub(super) fn record<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        self.read(&format!("{name}.jsonl"), |text| serde_json::from_str(text).ok())
    }

    pub(super) fn sweep<G: Variant>(&self, name: &str) -> Result<Vec<Swept<G>>> {
        self.read(&format!("{name}.csv"), |text| {
            let mut reader = csv::Reader::from_reader(text.as_bytes());
            let header = reader.headers().ok()?.clone();
            let rows: Option<Vec<_>> =
                reader.records().map(|row| Swept::read(&header, &row.ok()?)).collect();
            rows.filter(|rows| !rows.is_empty())
        })
    }
}
