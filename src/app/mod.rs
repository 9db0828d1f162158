//! Research on top of solved values: reports, sweeps, plots and the published findings.

pub(crate) mod bench;
pub(crate) mod plot;
pub(crate) mod presented;
pub(crate) mod ranges;
pub(crate) mod record;
pub(crate) mod sweep;

use std::cmp::Ordering;

use serde::Serialize;

use crate::model::Value;

/// How often something was above, at and below zero.
#[derive(Clone, Copy, Default, derive_more::Add, derive_more::AddAssign)]
pub(crate) struct Signs {
    pub above: u64,
    pub zero: u64,
    pub below: u64,
}

impl Signs {
    pub(crate) fn of(order: Ordering) -> Self {
        Self {
            above: order.is_gt().into(),
            zero: order.is_eq().into(),
            below: order.is_lt().into(),
        }
    }

    pub(crate) fn of_value(value: Value) -> Self {
        Self::of(value.cmp(&Value::ZERO))
    }

    pub(crate) fn total(self) -> u64 {
        self.above + self.zero + self.below
    }

    fn named<S: serde::Serializer>(
        self,
        names: [&str; 3],
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_map(names.into_iter().zip([self.above, self.zero, self.below]))
    }

    pub(crate) fn as_outcomes<S: serde::Serializer>(
        &self,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        self.named(["win", "draw", "loss"], serializer)
    }

    pub(crate) fn as_comparisons<S: serde::Serializer>(
        &self,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        self.named(["better", "equal", "worse"], serializer)
    }
}

/// One line of JSON.
pub(crate) fn json_line(record: &impl Serialize) -> String {
    format!("{}\n", serde_json::json!(record))
}

pub(crate) fn csv(lines: impl IntoIterator<Item = Vec<String>>) -> crate::Result<Vec<u8>> {
    let (mut text, failed) = (Vec::new(), crate::Error::at("CSV"));
    let mut writer = csv::Writer::from_writer(&mut text);
    lines
        .into_iter()
        .try_for_each(|line| writer.write_record(line))
        .map_err(|error| failed(error.into()))?;
    writer.flush().map_err(failed)?;
    drop(writer);
    Ok(text)
}
