//! Rows as Parquet.

use std::io;
use std::sync::Arc;

use parquet::basic::{Compression, Encoding, ZstdLevel};
use parquet::data_type::{ByteArray, ByteArrayType, DataType, DoubleType, Int32Type};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;

use super::{Columns, Row, RowWriter};
use crate::analysis::record::Heading;
use crate::runtime::replace::Replacement;

/// Under it are the game and its rules, as JSON.
const METADATA_KEY: &str = "stonepurse";
/// Tiers can be tiny, so rows are gathered until a group has this many.
const GROUP_ROWS: usize = 1 << 17;

pub(super) struct ParquetWriter {
    writer: SerializedFileWriter<Replacement>,
    columns: Columns,
    waiting: Vec<Row>,
}

impl ParquetWriter {
    pub(super) fn new(file: Replacement, columns: Columns, heading: &Heading) -> io::Result<Self> {
        let parts: String =
            columns.parts.iter().map(|name| format!("required int32 {name};")).collect();
        let to_come = if columns.to_come { "required double to_come;" } else { "" };
        let schema = parse_message_type(&format!(
            "message positions {{ required binary position (STRING); required double value; \
             required binary outcome (STRING); optional binary best (STRING); {parts} {to_come} }}"
        ))?;
        let about = KeyValue::new(METADATA_KEY.into(), serde_json::to_string(heading)?);
        // A position mostly begins as the one before it does.
        let properties = WriterProperties::builder()
            .set_key_value_metadata(Some(vec![about]))
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_column_dictionary_enabled("position".into(), false)
            .set_column_encoding("position".into(), Encoding::DELTA_BYTE_ARRAY);
        let writer =
            SerializedFileWriter::new(file, Arc::new(schema), Arc::new(properties.build()))?;
        Ok(Self { writer, columns, waiting: Vec::new() })
    }

    fn flush(&mut self) -> Result<()> {
        let rows = std::mem::take(&mut self.waiting);
        let mut group = self.writer.next_row_group()?;
        let text = |text: &str| ByteArray::from(text);
        column::<ByteArrayType>(&mut group, rows.iter().map(|row| text(&row.position)), None)?;
        column::<DoubleType>(&mut group, rows.iter().map(|row| row.value.to_f64()), None)?;
        column::<ByteArrayType>(
            &mut group,
            rows.iter().map(|row| text(&row.value.outcome().to_string())),
            None,
        )?;
        let present: Vec<_> = rows.iter().map(|row| i16::from(row.best.is_some())).collect();
        column::<ByteArrayType>(
            &mut group,
            rows.iter().filter_map(|row| row.best.as_deref().map(text)),
            Some(&present),
        )?;
        for part in 0..self.columns.parts.len() {
            column::<Int32Type>(&mut group, rows.iter().map(|row| row.parts[part]), None)?;
        }
        if self.columns.to_come {
            column::<DoubleType>(&mut group, rows.iter().map(|row| row.to_come.to_f64()), None)?;
        }
        group.close().map(drop)
    }
}

fn column<T: DataType>(
    group: &mut SerializedRowGroupWriter<'_, Replacement>,
    cells: impl Iterator<Item = T::T>,
    present: Option<&[i16]>,
) -> Result<()> {
    let mut column =
        group.next_column()?.ok_or_else(|| ParquetError::General("too many columns".into()))?;
    column.typed::<T>().write_batch(&cells.collect::<Vec<_>>(), present, None)?;
    column.close()
}

impl RowWriter for ParquetWriter {
    fn write(&mut self, rows: &[Row]) -> io::Result<()> {
        self.waiting.extend_from_slice(rows);
        if self.waiting.len() >= GROUP_ROWS {
            self.flush()?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> io::Result<Replacement> {
        if !self.waiting.is_empty() {
            self.flush()?;
        }
        Ok(self.writer.into_inner()?)
    }
}
