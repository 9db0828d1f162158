//! Rows as Parquet, with a row group for each batch.

mod encodings;
mod group;

use std::io;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use parquet::basic::{LogicalType, Repetition, Type as Physical};
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::{ColumnDescPtr, Type};

use self::group::{Encoded, Group};
use super::columns::{Column, Field};
use super::writer::{Costs, Fill, RowWriter};
use crate::analysis::record::Heading;
use crate::error::{Error, Result};
use crate::runtime::replace::Replacement;
use crate::runtime::sync::Mutex;
use crate::runtime::threads;
use crate::solve::graph::Actions;

/// The key in the file's metadata whose value is the game and its rules, as JSON.
const METADATA_KEY: &str = "stonepurse";
/// About the memory of a group before it is encoded. A group of very wide rows takes more.
const GROUP_BYTES: usize = 5 << 20;
/// About what the footer takes in memory for a column of a group.
const PER_CHUNK: usize = 1 << 10;

/// The costs of rows that have so many `columns`, and would take about `csv` bytes each as CSV.
pub(super) fn costs(columns: usize, csv: usize) -> Costs {
    let in_batch = 4 * columns + 32;
    Costs {
        batch_rows: (GROUP_BYTES / in_batch).clamp(1 << 12, 1 << 16) as u64,
        written: csv as f64 / 20.0,
        in_batch: in_batch as f64,
        per_batch: (columns * PER_CHUNK) as f64,
    }
}

fn field_type(column: &Column) -> Result<Arc<Type>, ParquetError> {
    let (physical, logical) = match column.field {
        Field::Position | Field::Outcome | Field::Best => {
            (Physical::BYTE_ARRAY, Some(LogicalType::String))
        }
        Field::Value | Field::ToCome | Field::Move(_) => (Physical::DOUBLE, None),
        Field::Part(_) | Field::Plies(_) => (Physical::INT32, None),
    };
    let can_be_empty = column.field.can_be_empty();
    Type::primitive_type_builder(&column.name, physical)
        .with_logical_type(logical)
        .with_repetition(if can_be_empty { Repetition::OPTIONAL } else { Repetition::REQUIRED })
        .build()
        .map(Arc::new)
}

pub(super) struct ParquetWriter<'a> {
    writer: SerializedFileWriter<Replacement>,
    path: &'a Path,
    columns: &'a [Column],
    descriptors: Vec<ColumnDescPtr>,
    idle: Mutex<Vec<Group>>,
}

impl<'a> ParquetWriter<'a> {
    pub(super) fn new(
        file: Replacement,
        path: &'a Path,
        columns: &'a [Column],
        heading: &Heading,
    ) -> Result<Self> {
        let open = || -> io::Result<_> {
            let fields = columns.iter().map(field_type).try_collect()?;
            let schema = Type::group_type_builder("positions").with_fields(fields).build()?;
            let about = KeyValue::new(METADATA_KEY.into(), serde_json::to_string(heading)?);
            let properties = WriterProperties::builder().set_key_value_metadata(Some(vec![about]));
            Ok(SerializedFileWriter::new(file, Arc::new(schema), Arc::new(properties.build()))?)
        };
        let writer = open().map_err(Error::at(path))?;
        Ok(Self {
            descriptors: writer.schema_descr().columns().to_vec(),
            writer,
            path,
            columns,
            idle: Mutex::default(),
        })
    }
}

impl RowWriter for ParquetWriter<'_> {
    fn write(
        &mut self,
        batches: usize,
        width: usize,
        actions: &Actions,
        fill: &Fill,
    ) -> Result<()> {
        let Self { writer, path, columns, descriptors, idle } = self;
        let failed = |error: ParquetError| Error::at(&path)(error.into());
        let encode = |batch| {
            let kept = idle.lock().pop();
            let mut group =
                kept.map_or_else(|| Group::new(columns, descriptors), Ok).map_err(failed)?;
            fill(batch, &mut |block| group.push(block))?;
            let encoded = group.encode(actions).map_err(failed);
            idle.lock().push(group);
            encoded
        };
        let mut append = |chunks: Vec<Encoded>| {
            let mut group = writer.next_row_group()?;
            for Encoded { bytes, closed } in chunks {
                group.append_column(&bytes, closed)?;
            }
            group.close().map(drop)
        };
        threads::stream_at_most(width, batches, &encode, &mut |chunks| {
            append(chunks).map_err(failed)
        })
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.writer.into_inner().map_err(|error| Error::at(self.path)(error.into()))?.commit()
    }
}
