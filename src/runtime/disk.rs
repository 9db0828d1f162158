//! The disk under a file: its room, and writing to it early.

use std::fs::File;
use std::path::Path;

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

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Asks the system to begin writing what it has cached of a file. It is only advice.
#[cfg_attr(target_os = "linux", expect(unsafe_code))]
pub(super) fn start_writing_out(_file: &File) {
    #[cfg(target_os = "linux")]
    // SAFETY: the descriptor is open, and the call takes no memory.
    unsafe {
        libc::sync_file_range(
            std::os::fd::AsRawFd::as_raw_fd(_file),
            0,
            0,
            libc::SYNC_FILE_RANGE_WRITE,
        );
    }
}
