//! An export into memory. The rows are stored column by column, laid out as in Apache Arrow.

use itertools::Itertools;

use super::block::{Block, OUTCOMES};
use super::columns::{Column, Field};
use super::writer::{Costs, Fill, RowWriter};
use crate::error::{Error, Result};
use crate::model::Value;
use crate::runtime::threads::{self, RESULTS_HELD};
use crate::solve::graph::Actions;

const BATCH_BYTES: usize = 1 << 20;

/// One column of an export.
pub struct Series {
    /// The column's name, as in an exported file.
    pub name: String,
    /// Whether each row has a value in this column. `None` for a column that never has empty cells.
    pub is_present: Option<Vec<bool>>,
    /// One cell for each row. An empty cell holds 0, NaN or an empty text.
    pub cells: Cells,
}

/// The cells of a [`Series`].
pub enum Cells {
    /// Whole numbers: a part of the position, or the plies.
    Counts(Vec<i32>),
    /// Values in points.
    Values(Vec<f64>),
    /// Positions, outcomes and moves.
    Texts {
        /// Where each text begins in `bytes`, and then where the last text ends. The texts `win`
        /// and `draw` have the offsets 0, 3 and 7.
        offsets: Vec<i64>,
        /// All the texts in UTF-8, with nothing between them.
        bytes: Vec<u8>,
    },
}

/// Estimates what rows with these columns cost. `position` is the text of a typical position.
pub(super) fn costs(columns: &[Column], position: &str) -> Costs {
    let width = |column: &Column| {
        let cell = match column.field {
            Field::Part(_) | Field::Plies(_) => size_of::<i32>(),
            Field::Value | Field::ToCome | Field::Move(_) => size_of::<f64>(),
            Field::Outcome | Field::Best => size_of::<i64>() + 5,
            Field::Position => size_of::<i64>() + position.len() + 3,
        };
        cell + usize::from(column.field.can_be_empty())
    };
    let row: usize = columns.iter().map(width).sum();
    Costs {
        batch_rows: BATCH_BYTES.div_ceil(row) as u64,
        written: row as f64,
        in_batch: (2 * RESULTS_HELD * row) as f64,
        per_batch: 0.0,
    }
}

/// Like `Vec::extend`, but returns an error instead of aborting when memory runs out.
fn append<T: Copy>(all: &mut Vec<T>, more: impl ExactSizeIterator<Item = T>) -> Result<()> {
    let bytes = (all.len() + more.len()) * size_of::<T>();
    all.try_reserve(more.len()).map_err(|_| Error::OutOfMemory(bytes as u64))?;
    all.extend(more);
    Ok(())
}

impl Series {
    fn new(Column { name, field }: &Column) -> Self {
        let cells = match field {
            Field::Part(_) | Field::Plies(_) => Cells::Counts(Vec::new()),
            Field::Value | Field::ToCome | Field::Move(_) => Cells::Values(Vec::new()),
            Field::Position | Field::Outcome | Field::Best => {
                Cells::Texts { offsets: vec![0], bytes: Vec::new() }
            }
        };
        Self { name: name.clone(), is_present: field.can_be_empty().then(Vec::new), cells }
    }

    fn push(&mut self, field: Field, block: &Block, words: &Words) {
        let rows = block.rows.iter();
        let numbers = 0..rows.len();
        match field {
            Field::Position => self.push_texts(numbers.map(|row| Some(block.position(row)))),
            Field::Value => self.push_values(rows.map(|row| Some(row.value()))),
            Field::Outcome => {
                self.push_texts(rows.map(|row| Some(words.outcomes[row.outcome()].as_bytes())));
            }
            Field::Best => self.push_texts(
                rows.map(|row| Some(words.actions[row.values.best? as usize].as_bytes())),
            ),
            Field::Part(at) => self.push_counts(block.parts().map(|parts| Some(parts[at]))),
            Field::ToCome => self.push_values(rows.map(|row| Some(row.values.to_come))),
            Field::Plies(until) => self.push_counts(rows.map(|row| row.values.plies(until))),
            Field::Move(action) => {
                self.push_values(numbers.map(|row| block.move_value(row, action)))
            }
        }
    }

    fn note_presence<T>(&mut self, cells: impl Iterator<Item = Option<T>>) {
        if let Some(is_present) = &mut self.is_present {
            is_present.extend(cells.map(|cell| cell.is_some()));
        }
    }

    fn push_counts(&mut self, cells: impl Iterator<Item = Option<i32>> + Clone) {
        self.note_presence(cells.clone());
        let Cells::Counts(counts) = &mut self.cells else { unreachable!("its field has counts") };
        counts.extend(cells.map(Option::unwrap_or_default));
    }

    fn push_values(&mut self, cells: impl Iterator<Item = Option<Value>> + Clone) {
        self.note_presence(cells.clone());
        let Cells::Values(values) = &mut self.cells else { unreachable!("its field has values") };
        values.extend(cells.map(|value| value.map_or(f64::NAN, Value::to_f64)));
    }

    fn push_texts<'a>(&mut self, cells: impl Iterator<Item = Option<&'a [u8]>> + Clone) {
        self.note_presence(cells.clone());
        let Cells::Texts { offsets, bytes } = &mut self.cells else {
            unreachable!("its field has texts")
        };
        for text in cells {
            bytes.extend_from_slice(text.unwrap_or_default());
            offsets.push(bytes.len() as i64);
        }
    }

    /// Adds the next rows of the same column.
    fn append(&mut self, next: Self) -> Result<()> {
        if let Some((all, more)) = self.is_present.as_mut().zip(next.is_present) {
            append(all, more.into_iter())?;
        }
        match (&mut self.cells, next.cells) {
            (Cells::Counts(all), Cells::Counts(more)) => append(all, more.into_iter()),
            (Cells::Values(all), Cells::Values(more)) => append(all, more.into_iter()),
            (Cells::Texts { offsets, bytes }, Cells::Texts { offsets: ends, bytes: more }) => {
                append(offsets, ends[1..].iter().map(|end| bytes.len() as i64 + end))?;
                append(bytes, more.into_iter())
            }
            _ => unreachable!("both are of one field"),
        }
    }
}

/// The texts of the outcomes and of the moves, which a row stores only as indices.
struct Words<'a> {
    outcomes: [String; OUTCOMES.len()],
    actions: &'a [String],
}

pub(super) struct MemoryWriter<'a> {
    columns: &'a [Column],
    series: &'a mut Vec<Series>,
}

impl<'a> MemoryWriter<'a> {
    pub(super) fn new(series: &'a mut Vec<Series>, columns: &'a [Column]) -> Self {
        *series = columns.iter().map(Series::new).collect();
        Self { columns, series }
    }
}

impl RowWriter for MemoryWriter<'_> {
    fn write(
        &mut self,
        batches: usize,
        width: usize,
        actions: &Actions,
        fill: &Fill,
    ) -> Result<()> {
        let columns = self.columns;
        let outcomes = OUTCOMES.map(|outcome| outcome.to_string());
        let words = &Words { outcomes, actions: actions.texts() };
        let gather = |batch| {
            let mut gathered = columns.iter().map(Series::new).collect_vec();
            fill(batch, &mut |block| {
                for (series, column) in gathered.iter_mut().zip(columns) {
                    series.push(column.field, block, words);
                }
            })?;
            Ok(gathered)
        };
        threads::stream_at_most(width, batches, &gather, &mut |gathered| {
            self.series.iter_mut().zip(gathered).try_for_each(|(all, next)| all.append(next))
        })
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(())
    }
}
