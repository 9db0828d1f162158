//! The disk that holds a file: how much room the disk has, and getting the file's bytes onto it.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

/// Fails if the disk that holds `path` has fewer than `needed` bytes free. The check passes if the
/// free space cannot be known.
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

/// Makes a path absolute, so that it stays valid if the process changes its working folder. An
/// empty path stays empty.
pub(crate) fn anchored(path: &Path) -> Result<PathBuf> {
    if path.as_os_str().is_empty() {
        return Ok(path.into());
    }
    std::path::absolute(path).map_err(Error::at(path))
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Removes a file. A file that is gone already counts as removed.
pub(crate) fn remove_file(path: &Path) -> Result<()> {
    match std::fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.map_err(Error::at(path)),
    }
}

/// Waits until a file is on the disk, where the file system offers that.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    let synced = file.sync_all();
    // On macOS, `sync_all` also asks the drive to flush, which a network share refuses. Such a
    // share still accepts a plain `fsync`.
    #[cfg(target_vendor = "apple")]
    let synced = match synced {
        Err(error) if is_not_offered(&error) => rustix::fs::fsync(file).map_err(io::Error::from),
        other => other,
    };
    synced.or_else(|error| if is_not_offered(&error) { Ok(()) } else { Err(error) })
}

fn is_not_offered(error: &io::Error) -> bool {
    // On macOS the standard library has no `ErrorKind` for these two codes.
    #[cfg(unix)]
    if matches!(error.raw_os_error(), Some(libc::ENOTSUP | libc::ENOTTY)) {
        return true;
    }
    matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
}

/// Waits until the names in a folder are on the disk. A folder that cannot be opened is skipped:
/// Windows cannot open folders, and neither can a user who may only write to the folder.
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
        /// One `fadvise` reads no more than the device's read-ahead window, which may be this
        /// small.
        const STEP: u64 = 128 << 10;
        for start in _bytes.clone().step_by(STEP as usize) {
            let len = std::num::NonZero::new(STEP.min(_bytes.end - start));
            let _ = rustix::fs::fadvise(_file, start, len, rustix::fs::Advice::WillNeed);
        }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::io::Write;

    use super::*;

    /// The bytes that this thread has asked a disk for, while it does some work.
    fn fetched_by(work: impl FnOnce()) -> u64 {
        let fetched = || {
            let counts = std::fs::read_to_string("/proc/thread-self/io").unwrap_or_default();
            let count = counts.lines().find_map(|line| line.strip_prefix("read_bytes: "));
            count.map_or(0, |count| count.parse::<u64>().unwrap())
        };
        let before = fetched();
        work();
        fetched() - before
    }

    #[test]
    fn advice_brings_in_as_much_as_reading_does() {
        const BYTES: u64 = 40 << 20;
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(&vec![1; BYTES as usize]).unwrap();
        sync(&file).unwrap();
        let forget = || rustix::fs::fadvise(&file, 0, None, rustix::fs::Advice::DontNeed).unwrap();
        forget();
        // A folder in memory has no disk to ask.
        let read = fetched_by(|| {
            positioned_io::ReadAt::read_exact_at(&file, 0, &mut vec![0; BYTES as usize]).unwrap();
        });
        forget();
        let advised = fetched_by(|| start_reading(&file, 0..BYTES));
        assert!(advised >= read / 4 * 3, "{advised} of {read}");
    }
}
