//! Records as JSON, which Python gets as bytes.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use stonepurse::app::{AnyGame, AnyReport, AnyValues, ReportPage};
use stonepurse::{Control, Error, Result};

pub type Json = Vec<u8>;

pub fn json(record: &impl Serialize) -> Json {
    serde_json::to_vec(record).expect("the keys of a record are strings")
}

/// A report's JSON record, with two more keys: `text`, and `svg` for the chart.
pub fn report_json(report: &AnyReport) -> Result<Json> {
    let more = json(&Map::from_iter([
        ("text".into(), Value::from(&*report.text)),
        ("svg".into(), Value::from(report.chart.svg()?)),
    ]));
    // The two objects are joined as text, since parsing the record would sort its keys.
    let record = report.json.trim_end().strip_suffix('}').expect("a record is an object");
    Ok([record.as_bytes(), b",", &more[1..]].concat())
}

/// Makes the report from `values`, writes any `page`, and returns the [`report_json`].
pub fn report_on_page(
    game: &dyn AnyGame,
    values: &dyn AnyValues,
    page: Option<ReportPage>,
    control: &Control,
) -> Result<Json> {
    let report = values.report(control)?;
    page.iter().try_for_each(|page| page.write(game, values, &report, control))?;
    report_json(&report)
}

/// Parses an outcome or a side from the word that a record has for it, such as `win`.
pub fn word<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_value(text.into()).map_err(|error| Error::Request(error.to_string()))
}
