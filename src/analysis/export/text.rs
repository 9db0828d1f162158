//! Rows as CSV and as JSON Lines.
//!
//! No field needs escaping: all text is the games' own notation, and none of it begins with a
//! sign that a spreadsheet would take for a formula.

use std::io::{self, Write};

use rayon::prelude::*;

use super::{Columns, Format, Row, RowWriter};
use crate::runtime::replace::Replacement;

pub(super) struct TextWriter {
    file: Replacement,
    columns: Columns,
    format: Format,
}

impl TextWriter {
    pub(super) fn new(mut file: Replacement, columns: Columns, format: Format) -> io::Result<Self> {
        if format == Format::Csv {
            let to_come = if columns.to_come { ",to_come" } else { "" };
            writeln!(file, "position,value,outcome,best,{}{to_come}", columns.parts.join(","))?;
        }
        Ok(Self { file, columns, format })
    }

    fn csv(&self, out: &mut Vec<u8>, row: &Row) -> io::Result<()> {
        let (value, best) = (row.value.to_f64(), row.best.as_deref().unwrap_or(""));
        write!(out, "\"{}\",{value},{},{best}", row.position, row.value.outcome())?;
        row.parts.iter().try_for_each(|part| write!(out, ",{part}"))?;
        if self.columns.to_come {
            write!(out, ",{}", row.to_come.to_f64())?;
        }
        writeln!(out)
    }

    fn json(&self, out: &mut Vec<u8>, row: &Row) -> io::Result<()> {
        let (position, value, outcome) = (&row.position, row.value.to_f64(), row.value.outcome());
        write!(out, r#"{{"position":"{position}","value":{value},"outcome":"{outcome}","best":"#)?;
        serde_json::to_writer(&mut *out, &row.best)?;
        self.columns
            .parts
            .iter()
            .zip(&row.parts)
            .try_for_each(|(name, part)| write!(out, r#","{name}":{part}"#))?;
        if self.columns.to_come {
            write!(out, r#","to_come":{}"#, row.to_come.to_f64())?;
        }
        writeln!(out, "}}")
    }
}

impl RowWriter for TextWriter {
    fn write(&mut self, rows: &[Row]) -> io::Result<()> {
        let line = if self.format == Format::Csv { Self::csv } else { Self::json };
        let text = |rows: &[Row]| {
            let mut out = Vec::new();
            rows.iter().try_for_each(|row| line(self, &mut out, row)).map(|()| out)
        };
        let texts: Vec<_> = rows.par_chunks(1 << 10).map(text).collect::<io::Result<_>>()?;
        texts.iter().try_for_each(|text| self.file.write_all(text))
    }

    fn finish(self: Box<Self>) -> io::Result<Replacement> {
        Ok(self.file)
    }
}
