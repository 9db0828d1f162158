//! The formats of an export, and what writing each takes.

use std::path::Path;

use super::block::Block;
use super::columns::{Column, Field};
use super::text::{Dialect, TextWriter};
use crate::analysis::record::Heading;
use crate::error::{Error, Result};
use crate::runtime::replace::Replacement;
use crate::solve::graph::Actions;

/// Calls its second argument with each block of the batch that its first one numbers.
pub(super) type Fill<'a> = dyn Fn(usize, &mut dyn FnMut(&Block)) -> Result<()> + Sync + 'a;

pub(super) trait RowWriter {
    /// Writes some batches of rows, which at most `width` threads fill and encode. `actions` has
    /// their best moves.
    fn write(&mut self, batches: usize, width: usize, actions: &Actions, fill: &Fill)
    -> Result<()>;

    /// Completes the file, and puts it in its place.
    fn finish(self: Box<Self>) -> Result<()>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Csv,
    JsonLines,
    #[cfg(feature = "parquet")]
    Parquet,
}

/// About what the rows of an export take.
#[derive(Clone, Copy)]
pub(super) struct Costs {
    /// The most rows of a batch. The file depends on nothing else of these.
    pub batch_rows: u64,
    /// The bytes of a row in the file, and in the memory of a thread while its batch is at hand.
    pub on_disk: f64,
    pub in_batch: f64,
    /// The bytes that stay in memory for each batch, until the file is complete.
    pub per_batch: f64,
}

impl Format {
    pub(crate) fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("csv") => Ok(Self::Csv),
            Some("jsonl") => Ok(Self::JsonLines),
            #[cfg(feature = "parquet")]
            Some("parquet") => Ok(Self::Parquet),
            _ => Err(Error::Request(format!(
                "{}: the name must end in .csv, .jsonl or, with the parquet feature, .parquet",
                path.display()
            ))),
        }
    }

    /// `position` is the text of a typical one.
    pub(super) fn costs(self, columns: &[Column], position: &str) -> Costs {
        let width = |column: &Column| match column.field {
            Field::Position => position.len() + 3,
            Field::Outcome | Field::Best => 5,
            Field::Value | Field::ToCome | Field::Move(_) => 4,
            Field::Part(_) | Field::Plies => 2,
        };
        let csv: usize = columns.iter().map(width).sum();
        match self {
            Self::Csv => super::text::costs(csv),
            Self::JsonLines => super::text::costs(
                csv + columns.iter().map(|column| column.name.len() + 4).sum::<usize>(),
            ),
            #[cfg(feature = "parquet")]
            Self::Parquet => super::parquet::costs(columns.len(), csv),
        }
    }

    #[cfg_attr(not(feature = "parquet"), expect(unused_variables))]
    pub(super) fn writer<'a>(
        self,
        path: &'a Path,
        columns: &'a [Column],
        heading: &Heading,
    ) -> Result<Box<dyn RowWriter + 'a>> {
        let file = Replacement::new(path)?;
        Ok(match self {
            Self::Csv => Box::new(TextWriter::new(file, path, columns, Dialect::Csv)?),
            Self::JsonLines => Box::new(TextWriter::new(file, path, columns, Dialect::JsonLines)?),
            #[cfg(feature = "parquet")]
            Self::Parquet => {
                Box::new(super::parquet::ParquetWriter::new(file, path, columns, heading)?)
            }
        })
    }
}
