//! What tells the rows of a sweep apart.

use itertools::Itertools;

use super::row::Row;
use crate::text::chance;

/// A rule option or the rate of errors, with the value that it has in each row of a sweep.
pub struct Axis {
    /// The option's name.
    pub name: String,
    /// The option's value as text, for each row in order.
    pub texts: Vec<String>,
}

impl Axis {
    /// An axis for each rule option, whether or not the rows differ in it.
    pub fn of_rules(rows: &[Row]) -> Vec<Self> {
        let keys = rows.iter().take(1).flat_map(|row| row.heading.rules.keys());
        let axis = |key: &str| Self {
            name: key.replace('_', "-"),
            texts: rows.iter().map(|row| row.heading.rules.text(key)).collect(),
        };
        keys.map(axis).collect()
    }

    /// The axis of the chance of an error. Where the two sides' chances differ, it names both.
    pub fn of_errors(rows: &[Row]) -> Self {
        let text = |row: &Row| {
            let settings = row.simulation?.settings;
            let [red, green] = [settings.red_errs, settings.green_errs].map(chance);
            Some(if red == green { red } else { format!("Red {red}, Green {green}") })
        };
        let texts = rows.iter().map(|row| text(row).unwrap_or_default()).collect();
        Self { name: "error".into(), texts }
    }

    /// Whether the rows have more than one value on this axis. An empty text does not count.
    pub fn varies(&self) -> bool {
        !self.texts.iter().filter(|text| !text.is_empty()).all_equal()
    }

    /// Whether the rows that agree on all of `others` agree on this axis too, as the reserve
    /// follows from the piles.
    pub(super) fn follows_from(&self, others: &[Self]) -> bool {
        let place = |at: usize| others.iter().map(|axis| &axis.texts[at]).collect_vec();
        let groups = self.texts.iter().enumerate().into_group_map_by(|&(at, _)| place(at));
        groups.values().all(|group| group.iter().map(|(_, text)| text).all_equal())
    }
}
