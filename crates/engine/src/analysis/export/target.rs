//! Where the rows of an export go.

use std::path::Path;

use super::columns::Column;
use super::format::Format;
use super::memory::{self, MemoryWriter, Series};
use super::writer::{Costs, RowWriter};
use crate::analysis::record::Heading;
use crate::error::Result;
use crate::runtime::Control;
use crate::runtime::disk::afford_disk;
use crate::runtime::target::target_of;

pub(crate) enum Target<'a> {
    File(&'a Path),
    Memory(&'a mut Vec<Series>),
}

impl<'a> Target<'a> {
    /// Estimates what rows with these columns cost. `position` is the text of a typical position.
    pub(super) fn costs(&self, columns: &[Column], position: &str) -> Result<Costs> {
        Ok(match self {
            Self::File(path) => Format::of(path)?.costs(columns, position),
            Self::Memory(_) => memory::costs(columns, position),
        })
    }

    /// Fails if the target, on disk or in memory, has no room for `bytes`. Otherwise returns a
    /// control with the memory that the rows leave free.
    pub(super) fn afford(&self, rows: u64, bytes: f64, control: &Control) -> Result<Control> {
        match self {
            Self::File(path) => afford_disk(&target_of(path)?, bytes).map(|()| control.clone()),
            Self::Memory(_) => control.afford(rows, bytes).map(|()| control.beside(bytes as u64)),
        }
    }

    pub(super) fn writer(
        self,
        columns: &'a [Column],
        heading: &Heading,
        control: &Control,
    ) -> Result<Box<dyn RowWriter + 'a>> {
        match self {
            Self::File(path) => Format::of(path)?.writer(path, columns, heading, control),
            Self::Memory(series) => Ok(Box::new(MemoryWriter::new(series, columns))),
        }
    }
}
