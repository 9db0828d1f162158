//! Reading back the files that the parts have written.

use std::collections::HashMap;
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::app::sweep::COLUMNS;
use crate::error::{Error, Result};
use crate::model::{Value, Variant};

pub(super) struct Data<'a>(pub &'a Path);

/// A row of a sweep.
#[derive(Clone)]
pub(super) struct Swept<G> {
    pub game: G,
    pub value: Value,
    pub best: Vec<String>,
    pub moves: u32,
    pub line_length: u32,
    pub safe_share: f64,
}

impl Data<'_> {
    fn read<T>(&self, name: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        let path = self.0.join(name);
        let wrong = || {
            Error::Request(format!("{} is missing or damaged; make its part again", path.display()))
        };
        std::fs::read_to_string(&path).ok().and_then(|text| parse(&text)).ok_or_else(wrong)
    }

    pub(super) fn lines<T: DeserializeOwned>(&self, name: &str) -> Result<Vec<T>> {
        let lines = |text: &str| {
            text.lines().map(|line| serde_json::from_str(line).ok()).collect::<Option<Vec<T>>>()
        };
        self.read(&format!("{name}.jsonl"), |text| lines(text).filter(|lines| !lines.is_empty()))
    }

    pub(super) fn sweep<G: Variant>(&self, name: &str) -> Result<Vec<Swept<G>>> {
        let row = |fields: HashMap<String, String>| {
            let options = fields.iter().filter(|(key, _)| !COLUMNS.contains(&key.as_str()));
            let options: Vec<_> =
                options.map(|(key, text)| (key.replace('_', "-"), text)).collect();
            let number = |key: &str| fields.get(key)?.parse::<f64>().ok();
            Some(Swept {
                game: G::from_options(
                    options.iter().map(|(name, text)| (name.as_str(), text.as_str())),
                )
                .ok()?,
                value: Value::from_halves((2.0 * number("value")?) as i32),
                best: fields.get("best")?.split_whitespace().map(String::from).collect(),
                moves: number("moves")? as u32,
                line_length: number("line_length")? as u32,
                safe_share: number("safe_share")?,
            })
        };
        let rows = |text: &str| {
            csv::Reader::from_reader(text.as_bytes())
                .deserialize()
                .map(|fields| row(fields.ok()?))
                .collect::<Option<Vec<_>>>()
        };
        self.read(&format!("{name}.csv"), |text| rows(text).filter(|rows| !rows.is_empty()))
    }
}
