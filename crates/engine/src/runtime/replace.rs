//! Writing a file so that a failure leaves the old one, and never half of the new.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::Control;
use super::disk::{folder_of, start_writing_out, sync, sync_folder};
use super::exhaustion::remove_on_refusal;
use super::lock::{open_locked, remove_if_abandoned};
use super::target::target_of;
use crate::error::{Error, Result};

/// A large file goes to the disk while it is made, so that its commit need not wait long.
const SENT_AT_A_TIME: usize = 4 << 20;

/// Fails before the work, if its result could not be written to `path`. It gives the file that
/// would be replaced, and clears what killed runs have left beside it.
pub fn check_output(path: &Path, control: &Control) -> Result<PathBuf> {
    Ok(Replacement::new(path, control)?.target)
}

/// Whether `name` is that of a replacement for the file named `target`.
fn is_temporary(name: &OsStr, target: &OsStr) -> bool {
    let rest = name.as_encoded_bytes().strip_prefix(target.as_encoded_bytes());
    let tag = rest.and_then(|rest| rest.strip_prefix(b".sp-")?.strip_suffix(b".tmp"));
    tag.is_some_and(|tag| tag.len() == 8 && tag.iter().all(u8::is_ascii_hexdigit))
}

fn clear_leftovers(target: &Path) {
    for entry in fs::read_dir(folder_of(target)).into_iter().flatten().flatten() {
        let is_ours = is_temporary(&entry.file_name(), target.file_name().unwrap_or_default());
        if is_ours && entry.file_type().is_ok_and(|kind| kind.is_file()) {
            // One that stays only takes room.
            let _ = remove_if_abandoned(&entry.path());
        }
    }
}

/// A file beside its target, which is removed unless it is committed.
pub struct Replacement {
    file: BufWriter<File>,
    temporary: TempPath,
    target: PathBuf,
    /// The bytes since the system was last asked to write the file out.
    unsent: usize,
}

impl Replacement {
    pub fn new(path: &Path, control: &Control) -> Result<Self> {
        let target = target_of(path)?;
        clear_leftovers(&target);
        let beside = target.with_added_extension(format!("sp-{:08x}.tmp", fastrand::u32(..)));
        let file = open_locked(&beside, control).map_err(|error| unwritable(path, error))?;
        remove_on_refusal(&beside);
        let temporary = TempPath::try_from_path(beside).map_err(Error::at(path))?;
        if fs::metadata(&target).is_ok_and(|old| file.set_permissions(old.permissions()).is_err()) {
            control
                .warn("this file system cannot give the new file the permissions of the old one");
        }
        Ok(Self { file: BufWriter::with_capacity(1 << 18, file), temporary, target, unsent: 0 })
    }

    /// Once this returns, the file outlasts a crash, so its checkpoint may go.
    pub(crate) fn commit(mut self) -> Result<()> {
        let failed = Error::at(&self.target);
        self.file.flush().map_err(&failed)?;
        sync(self.file.get_ref()).map_err(&failed)?;
        // The file stays open, since its lock keeps other runs from clearing it away.
        // On Windows only `fs::rename` replaces a file that is open, as a table may be.
        fs::rename(&self.temporary, &self.target).map_err(&failed)?;
        self.temporary.disable_cleanup(true);
        sync_folder(folder_of(&self.target)).map_err(&failed)
    }

    /// Writes `contents`, and commits.
    pub fn fill(mut self, contents: impl AsRef<[u8]>) -> Result<()> {
        self.write_all(contents.as_ref()).map_err(Error::at(&self.target))?;
        self.commit()
    }
}

/// Names the file that the user knows, and not the one beside it.
fn unwritable(path: &Path, error: Error) -> Error {
    let Error::Io { source, .. } = error else { return error };
    let cause = format!("no file can be made in its folder ({source}); choose another");
    Error::at(path)(io::Error::new(source.kind(), cause))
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
