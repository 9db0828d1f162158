//! The file formats of an export, and the memory and disk space that each format takes.

use std::path::Path;

use super::columns::{Column, Field};
use super::text::{Dialect, TextWriter};
use super::writer::{Costs, RowWriter};
use crate::analysis::record::Heading;
use crate::error::{Error, Result};
use crate::runtime::Control;
use crate::runtime::replace::Replacement;
use crate::text::unmarked;

/// The format of an exported file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// Comma-separated values, after a line with the names of the columns.
    Csv,
    /// One JSON object on each line.
    JsonLines,
    /// Apache Parquet.
    #[cfg(feature = "parquet")]
    Parquet,
}

const ENDINGS: &str = if cfg!(feature = "parquet") {
    ".csv, .jsonl or .parquet"
} else {
    ".csv or .jsonl, since this build lacks the parquet feature"
};

impl Format {
    /// The format that a file's extension names, in upper or lower case.
    ///
    /// # Errors
    /// [`Error::Request`] if the extension names no format that this build has.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("csv") => Ok(Self::Csv),
            Some("jsonl") => Ok(Self::JsonLines),
            #[cfg(feature = "parquet")]
            Some("parquet") => Ok(Self::Parquet),
            _ => Err(Error::Request(format!(
                "{}: the name must end in {ENDINGS}",
                unmarked(path.display())
            ))),
        }
    }

    /// Estimates what rows with these columns cost. `position` is the text of a typical position.
    pub(super) fn costs(self, columns: &[Column], position: &str) -> Costs {
        let width = |column: &Column| match column.field {
            Field::Position => position.len() + 3,
            Field::Outcome | Field::Best => 5,
            Field::Value | Field::ToCome | Field::Move(_) => 4,
            Field::Part(_) | Field::Plies(_) => 2,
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
        control: &Control,
    ) -> Result<Box<dyn RowWriter + 'a>> {
        let file = Replacement::new(path, control)?;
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
