//! Writing a file so that a failure leaves the old one, and never half of the new.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::disk::{folder_of, start_writing_out};
use crate::error::{Error, Result};

/// A large file goes to the disk while it is made, so that its commit need not wait long.
const SENT_AT_A_TIME: usize = 4 << 20;

/// The file that a write to `path` replaces. Fails where a rename would be wrong.
pub(crate) fn target_of(path: &Path) -> Result<PathBuf> {
    let refuse =
        |why| Err(Error::Request(format!("{}: {why}; name a file to write", path.display())));
    let has_no_name =
        path.file_name().is_none() || path.to_string_lossy().ends_with(std::path::is_separator);
    match fs::metadata(path) {
        Ok(found) if found.is_file() => fs::canonicalize(path).map_err(Error::at(path)),
        Ok(_) => refuse("this is a folder or a device"),
        Err(_) if !folder_of(path).is_dir() => refuse("its folder does not exist"),
        Err(_) if has_no_name => refuse("this has no file name"),
        Err(_) => Ok(path.to_owned()),
    }
}

/// Opens a file of work in progress to read and append, unless another run has it.
pub(crate) fn open_locked(path: &Path) -> Result<File> {
    let failed = Error::at(path);
    let file = File::options().read(true).append(true).create(true).open(path).map_err(&failed)?;
    let is_at_path = || {
        Ok(same_file::Handle::from_file(file.try_clone()?)? == same_file::Handle::from_path(path)?)
    };
    let ours: io::Result<bool> = match file.try_lock() {
        Err(TryLockError::Error(error)) => return Err(failed(error)),
        Err(TryLockError::WouldBlock) => Ok(false),
        // A run that has just finished may have removed the file that we opened.
        Ok(()) => is_at_path(),
    };
    let cure = "another run is writing this file; wait for it, or choose another path";
    if ours.unwrap_or(false) {
        Ok(file)
    } else {
        Err(failed(io::Error::new(io::ErrorKind::ResourceBusy, cure)))
    }
}

/// A file beside its target, which is removed unless it is committed.
pub(crate) struct Replacement {
    file: BufWriter<File>,
    temporary: TempPath,
    target: PathBuf,
    /// The bytes since the system was last asked to write the file out.
    unsent: usize,
}

impl Replacement {
    pub(crate) fn new(path: &Path) -> Result<Self> {
        Self::with_suffix(path, &format!("{:08x}.tmp", fastrand::u32(..)))
    }

    /// With a name that the caller holds a lock for, so that a killed run's file is reused.
    pub(crate) fn with_suffix(path: &Path, suffix: &str) -> Result<Self> {
        let target = target_of(path)?;
        let beside = target.with_added_extension(suffix);
        let file = File::create(&beside).map_err(Error::at(path))?;
        let temporary = TempPath::try_from_path(beside).map_err(Error::at(path))?;
        if let Ok(old) = fs::metadata(&target) {
            file.set_permissions(old.permissions()).map_err(Error::at(path))?;
        }
        Ok(Self { file: BufWriter::with_capacity(1 << 18, file), temporary, target, unsent: 0 })
    }

    pub(crate) fn commit(mut self) -> Result<()> {
        let failed = Error::at(&self.target);
        self.file.flush().map_err(&failed)?;
        self.file.get_ref().sync_all().map_err(&failed)?;
        drop(self.file);
        self.temporary.persist(&self.target).map_err(|error| failed(error.error))
    }

    /// Writes `contents`, and commits.
    pub(crate) fn fill(mut self, contents: impl AsRef<[u8]>) -> Result<()> {
        self.write_all(contents.as_ref()).map_err(Error::at(&self.target))?;
        self.commit()
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes)?;
        self.unsent += written;
        if self.unsent >= SENT_AT_A_TIME {
            start_writing_out(self.file.get_ref());
            self.unsent = 0;
        }
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
