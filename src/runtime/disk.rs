//! The disk under a file: its room, and getting the file onto it.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::ops::Range;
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

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A file that is gone already counts as removed.
pub(crate) fn remove_file(path: &Path) -> Result<()> {
    match std::fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.map_err(Error::at(path)),
    }
}

/// Waits until a file is on the disk, where the file system offers that.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        Err(error) if matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput) => {
            Ok(())
        }
        synced => synced,
    }
}

/// The same for the names in a folder. Windows cannot open one, nor can a user who may only write to it.
pub(super) fn sync_folder(folder: &Path) -> io::Result<()> {
    File::open(folder).map_or(Ok(()), |folder| sync(&folder))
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

/// Asks the system to begin reading some bytes of a file into its cache. It is only advice.
pub(crate) fn start_reading(_file: &File, _bytes: Range<u64>) {
    #[cfg(target_os = "linux")]
    {
        let len = std::num::NonZero::new(_bytes.end - _bytes.start);
        let _ = rustix::fs::fadvise(_file, _bytes.start, len, rustix::fs::Advice::WillNeed);
    }
}
