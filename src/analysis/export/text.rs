//! Rows as CSV and as JSON Lines.

use std::borrow::Cow;
use std::io::{self, Write};

use itertools::Itertools;

use super::{Columns, Format, Row, RowWriter};
use crate::runtime::replace::Replacement;
use crate::runtime::threads;

pub(super) struct TextWriter {
    file: Replacement,
    columns: Columns,
    format: Format,
}

impl TextWriter {
    pub(super) fn new(mut file: Replacement, columns: Columns, format: Format) -> io::Result<Self> {
        if format == Format::Csv {
            let parts = columns.parts.iter().map(|name| format!(",{}", csv_field(name))).join("");
            let to_come = if columns.to_come { ",to_come" } else { "" };
            writeln!(file, "position,value,outcome,best{parts}{to_come}")?;
        }
        Ok(Self { file, columns, format })
    }

    fn csv(&self, out: &mut Vec<u8>, row: &Row) -> io::Result<()> {
        let position = row.position.replace('"', "\"\"");
        let best = csv_field(row.best.as_deref().unwrap_or(""));
        write!(out, "\"{position}\",{},{},{best}", row.value.to_f64(), row.value.outcome())?;
        row.parts.iter().try_for_each(|part| write!(out, ",{part}"))?;
        if self.columns.to_come {
            write!(out, ",{}", row.to_come.to_f64())?;
        }
        writeln!(out)
    }

    fn json(&self, out: &mut Vec<u8>, row: &Row) -> io::Result<()> {
        write!(out, r#"{{"position":"#)?;
        serde_json::to_writer(&mut *out, &row.position)?;
        write!(
            out,
            r#","value":{},"outcome":"{}","best":"#,
            row.value.to_f64(),
            row.value.outcome()
        )?;
        serde_json::to_writer(&mut *out, &row.best)?;
        for (name, part) in self.columns.parts.iter().zip(&row.parts) {
            write!(out, ",")?;
            serde_json::to_writer(&mut *out, name)?;
            write!(out, ":{part}")?;
        }
        if self.columns.to_come {
            write!(out, r#","to_come":{}"#, row.to_come.to_f64())?;
        }
        writeln!(out, "}}")
    }
}

/// In quotes, if it needs them.
fn csv_field(text: &str) -> Cow<'_, str> {
    if text.contains([',', '"', '\r', '\n']) {
        format!("\"{}\"", text.replace('"', "\"\"")).into()
    } else {
        text.into()
    }
}

impl RowWriter for TextWriter {
    fn write(&mut self, rows: &[Row]) -> io::Result<()> {
        let line = if self.format == Format::Csv { Self::csv } else { Self::json };
        let text = |rows: &[Row]| {
            let mut out = Vec::new();
            rows.iter().try_for_each(|row| line(self, &mut out, row)).map(|()| out)
        };
        let texts = threads::try_map(rows.chunks(1 << 10), text)?;
        texts.iter().try_for_each(|text| self.file.write_all(text))
    }

    fn finish(self: Box<Self>) -> io::Result<Replacement> {
        Ok(self.file)
    }
}
