//! Refusing a file that would not fit on its disk.

use std::path::Path;

use super::replace::folder_of;
use crate::error::{Error, Result};

/// Fails if about `needed` bytes beside `path` are more than is free, where that can be known.
pub(crate) fn afford_disk(path: &Path, needed: f64) -> Result<()> {
    // Some file systems report no size at all, and yet take files.
    let known = fs4::statvfs(folder_of(path)).ok().filter(|disk| disk.total_space() > 0);
    match known.map(|disk| disk.available_space()) {
        Some(free) if needed > free as f64 => {
            Err(Error::NoRoom { path: path.into(), needed, free })
        }
        _ => Ok(()),
    }
}
