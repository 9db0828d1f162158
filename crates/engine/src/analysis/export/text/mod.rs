//! Rows as CSV and as JSON Lines.

mod line;

use std::io::Write;
use std::path::Path;

use itertools::Itertools;

pub(super) use self::line::Dialect;
use self::line::Line;
use super::columns::Column;
use super::writer::{Costs, Fill, RowWriter};
use crate::error::{Error, Result};
use crate::runtime::replace::Replacement;
use crate::runtime::threads::{self, RESULTS_HELD};
use crate::solve::graph::Actions;

/// About the bytes of text in a batch. So little text stays in the processor's cache until it is
/// written.
const BATCH_BYTES: usize = 1 << 18;

/// The costs of rows whose lines have about `line` bytes.
pub(super) fn costs(line: usize) -> Costs {
    Costs {
        batch_rows: BATCH_BYTES.div_ceil(line) as u64,
        written: line as f64,
        in_batch: (2 * RESULTS_HELD * line) as f64,
        per_batch: 0.0,
    }
}

pub(super) struct TextWriter<'a> {
    file: Replacement,
    path: &'a Path,
    columns: &'a [Column],
    dialect: Dialect,
}

impl<'a> TextWriter<'a> {
    pub(super) fn new(
        mut file: Replacement,
        path: &'a Path,
        columns: &'a [Column],
        dialect: Dialect,
    ) -> Result<Self> {
        if dialect == Dialect::Csv {
            let names = columns.iter().map(|column| dialect.word(&column.name)).join(",");
            writeln!(file, "{names}").map_err(Error::at(path))?;
        }
        Ok(Self { file, path, columns, dialect })
    }
}

impl RowWriter for TextWriter<'_> {
    fn write(
        &mut self,
        batches: usize,
        width: usize,
        actions: &Actions,
        fill: &Fill,
    ) -> Result<()> {
        let Self { ref mut file, path, columns, dialect } = *self;
        let line = Line::new(columns, dialect, actions);
        let text = |batch| {
            let mut out = Vec::with_capacity(BATCH_BYTES + BATCH_BYTES / 2);
            fill(batch, &mut |block| line.write_all(block, &mut out)).map(|()| out)
        };
        threads::stream_at_most(width, batches, &text, &mut |text| {
            file.write_all(&text).map_err(Error::at(path))
        })
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.file.commit()
    }
}
