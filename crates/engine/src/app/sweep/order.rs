//! The order of a sweep's rows.

use std::cmp::Ordering;

use itertools::Itertools;
use serde_json::Value as Json;

use super::row::Row;
use crate::error::{Error, Result};
use crate::text::{quoted, suggestion};

/// The share of the openings that keep the value.
const KEEPING: &str = "keeping";
/// The size of the edge, whichever side has it.
const IMBALANCE: &str = "imbalance";
/// The two sides' chances of an error together.
const ERROR: &str = "error";

/// The columns by which the rows of a sweep are sorted. The default has none, and leaves the rows
/// in the order of their variants.
#[derive(Clone, Debug, Default)]
pub struct Order(Vec<SortKey>);

#[derive(Clone, Debug)]
struct SortKey {
    key: String,
    is_descending: bool,
}

/// What a row has in one column.
#[derive(PartialEq, PartialOrd)]
enum Cell {
    Number(f64),
    Text(String),
    List(Vec<Cell>),
}

impl Cell {
    fn of(json: &Json) -> Option<Self> {
        match json {
            Json::Null => None,
            Json::Number(number) => number.as_f64().map(Self::Number),
            Json::Array(items) => Some(Self::List(items.iter().filter_map(Self::of).collect())),
            Json::String(text) => Some(Self::Text(text.clone())),
            other => Some(Self::Text(other.to_string())),
        }
    }
}

impl SortKey {
    fn parse(text: &str, options: &[String], is_simulated: bool) -> Result<Self> {
        let tidy = |key: &str| key.trim().to_lowercase().replace(['-', ' '], "_");
        let descending = text.trim().strip_prefix('-');
        let typed = tidy(descending.unwrap_or(text));
        let found = options.iter().map(String::as_str).chain(Row::COLUMNS).chain([KEEPING]);
        let simulated = Row::SIMULATED.into_iter().chain([IMBALANCE, ERROR]);
        let keys = found.chain(simulated.clone().filter(|_| is_simulated)).collect_vec();
        if let Some(&key) = keys.iter().find(|key| tidy(key) == typed) {
            return Ok(Self { key: key.into(), is_descending: descending.is_some() });
        }
        let is_main = |key: &&str| !key.ends_with("_error");
        Err(Error::Request(if simulated.clone().contains(&&*typed) {
            format!("the column {typed} comes from games between players who err; add ‹games 1000›")
        } else {
            format!(
                "there is no column {} to sort by{}; there are {}",
                quoted(text),
                suggestion(&typed, keys.iter().copied().chain(simulated).filter(is_main)),
                keys.iter().copied().filter(is_main).join(", ")
            )
        }))
    }

    fn cell(&self, row: &Row) -> Option<Cell> {
        if let Some(option) = row.heading.rules.get(&self.key) {
            return Cell::of(option);
        }
        let number = match &*self.key {
            "outcome" => row.value?.halves().signum().into(),
            KEEPING => row.best.len() as f64 / row.moves?.max(1) as f64,
            ERROR => row.simulation.map(|all| all.settings.red_errs + all.settings.green_errs)?,
            IMBALANCE => row.simulation?.edge.abs(),
            key => return Cell::of(&serde_json::json!(row)[key]),
        };
        Some(Cell::Number(number))
    }

    /// An empty cell comes last, in either direction.
    fn compare(&self, a: &Option<Cell>, b: &Option<Cell>) -> Ordering {
        let Some((a, b)) = a.as_ref().zip(b.as_ref()) else { return a.is_none().cmp(&b.is_none()) };
        let ordering = a.partial_cmp(b).expect("no number in JSON is NaN");
        if self.is_descending { ordering.reverse() } else { ordering }
    }
}

impl Order {
    /// Reads keys with commas between them, such as `imbalance,-mean_risk`. A minus puts the largest
    /// first, and a later key breaks the ties of an earlier one. `options` are the keys of the
    /// game's rule options, and `is_simulated` says whether the rows will have simulations.
    ///
    /// # Errors
    /// [`Error::Request`] if the rows will have no such column.
    pub fn parse(keys: &str, options: &[String], is_simulated: bool) -> Result<Self> {
        keys.split(',')
            .map(|key| SortKey::parse(key, options, is_simulated))
            .try_collect()
            .map(Self)
    }

    /// The keys of the columns, without their directions.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|key| key.key.as_str())
    }

    /// Sorts `rows`. Rows that are equal in all the columns keep their order.
    pub fn sorted(&self, rows: Vec<Row>) -> Vec<Row> {
        let with_cells = |row| (self.0.iter().map(|key| key.cell(&row)).collect_vec(), row);
        let rows = rows.into_iter().map(with_cells).sorted_by(|(a, _), (b, _)| {
            let orderings = itertools::izip!(&self.0, a, b).map(|(key, a, b)| key.compare(a, b));
            orderings.fold(Ordering::Equal, Ordering::then)
        });
        rows.map(|(_, row)| row).collect()
    }
}
