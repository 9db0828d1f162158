//! Tables on disk. `docs/table-format.md` describes the bytes.

mod block;
mod header;
mod journal;
mod reader;
mod writer;

use std::path::{Path, PathBuf};

pub use header::TableInfo;
pub use reader::Table;
pub use writer::save;

use crate::error::Error;

fn bad_table(path: &Path, cause: impl Into<String>) -> Error {
    Error::BadTable { path: PathBuf::from(path), cause: cause.into() }
}

fn damaged(path: &Path, what: impl std::fmt::Display) -> Error {
    bad_table(path, format!("the table is damaged: {what}; copy or solve it again"))
}
