//! Locks on files of work in progress, so that only one run writes each file.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use same_file::Handle;

use super::Control;
use crate::error::{Error, Result};

/// On a file system without locks, a file counts as abandoned if it has not changed for this long.
const STALE_AFTER: Duration = Duration::from_secs(24 * 3600);

/// Opens or creates a file to read and write, and locks it. Fails if another run holds the lock.
///
/// The file is not opened for appending, since Windows could not truncate it then.
pub(crate) fn open_locked(path: &Path, control: &Control) -> Result<File> {
    let failed = Error::at(path);
    let file = File::options()
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)
        .map_err(&failed)?;
    let is_ours = match file.try_lock() {
        // A run that has just finished may have removed the file that we opened.
        Ok(()) => match is_at(&file, path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => false,
            found => found.map_err(&failed)?,
        },
        Err(TryLockError::WouldBlock) => false,
        Err(TryLockError::Error(_)) => {
            control.warn("this file system has no locks, so run only one job on a file at a time");
            true
        }
    };
    let cure = "another run is writing this file; wait for it, or choose another path";
    if is_ours { Ok(file) } else { Err(failed(io::Error::new(io::ErrorKind::ResourceBusy, cure))) }
}

/// The sole right to read and replace a file. The lock is on a second file beside it, since a lock
/// on the file itself would be lost each time that the file is replaced.
pub struct Claim {
    beside: PathBuf,
    _lock: File,
}

impl Claim {
    /// Claims the file at `path`. Fails if another run holds the claim.
    pub fn take(path: &Path, control: &Control) -> Result<Self> {
        let beside = path.with_added_extension("sp-lock");
        Ok(Self { _lock: open_locked(&beside, control)?, beside })
    }

    /// Claims the file at `path`, and waits while another run holds the claim. Cancelling ends the
    /// wait, unless the work was cancelled before the call: such work still has to save its
    /// results.
    pub(crate) fn wait_for(path: &Path, control: &Control) -> Result<Self> {
        const PAUSE: Duration = Duration::from_millis(20);
        const SILENT_PAUSES: u64 = 100;
        let is_winding_up = control.is_cancelled();
        let mut pauses = 0;
        loop {
            match Self::take(path, control) {
                Err(Error::Io { source, .. }) if source.kind() == io::ErrorKind::ResourceBusy => {}
                taken => return taken,
            }
            if control.is_cancelled() && !is_winding_up {
                return Err(Error::Cancelled);
            } else if pauses == SILENT_PAUSES {
                control.warn("another run is writing the checkpoint, and this one waits for it");
            }
            std::thread::sleep(PAUSE);
            pauses += 1;
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        // If the lock file cannot be removed, it stays unlocked, and the next claim takes it over.
        let _ = std::fs::remove_file(&self.beside);
    }
}

fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    Ok(Handle::from_file(file.try_clone()?)? == Handle::from_path(path)?)
}

/// Removes a file of work in progress, unless a run is still using it.
pub(super) fn remove_if_abandoned(path: &Path) -> io::Result<()> {
    // NFS locks only what is open for writing.
    let file = File::options().write(true).open(path)?;
    let is_abandoned = match file.try_lock() {
        Ok(()) => true,
        Err(TryLockError::WouldBlock) => false,
        Err(TryLockError::Error(_)) => {
            file.metadata()?.modified()?.elapsed().is_ok_and(|age| age > STALE_AFTER)
        }
    };
    if is_abandoned { std::fs::remove_file(path) } else { Ok(()) }
}
