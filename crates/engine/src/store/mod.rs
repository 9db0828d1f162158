//! Where solved tiers are kept: in memory, on disk, with other ranks, and as a table. This module
//! knows no game.

mod block;
mod cache;
mod cells;
mod checkpoint;
mod journal;
mod pinned;
mod remote;
mod runs;
mod slice_reader;
mod slices;
pub mod table;
mod tiers;

use std::fs::File;
use std::path::Path;

pub use block::Coding;
pub use cells::{Cells, Shape};
pub use checkpoint::{Checkpoint, Identity, Packing};
pub use pinned::{PinnedSlices, SliceView};
use positioned_io::ReadAt;
pub(crate) use remote::{Homes, SliceServer};
pub use slice_reader::SliceReader;
pub use slices::{Slice, SliceId, SolvedTier};
pub use tiers::{Placement, TierStore};

use crate::error::Error;

/// Reads without a cursor, so that threads need no lock.
fn read_at(file: &File, offset: u64, len: usize) -> std::io::Result<Vec<u8>> {
    let mut bytes = vec![0; len];
    file.read_exact_at(offset, &mut bytes)?;
    Ok(bytes)
}

/// The little-endian number in these bytes.
fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// The [`Error::BadTable`] for the file at `path`, where `cause` says what is wrong with the file.
pub fn bad_table(path: &Path, cause: impl Into<String>) -> Error {
    Error::BadTable { path: path.into(), cause: cause.into() }
}

pub(crate) fn damaged(path: &Path, what: impl std::fmt::Display) -> Error {
    bad_table(path, format!("the table is damaged: {what}; copy or solve it again"))
}
