//! Writing a file so that a failure leaves the old file in place, and never half of the new file.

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
use crate::text::unmarked;

/// The system is asked to write the file out each time that it has grown by this many bytes, so
/// that committing a large file need not wait long.
const SENT_AT_A_TIME: usize = 4 << 20;

/// Checks that a result could be written to `path`, so that a bad path fails before the work
/// begins. Returns the file that would be replaced, and removes the temporary files that killed
/// runs have left beside that file.
pub fn check_output(path: &Path, control: &Control) -> Result<PathBuf> {
    Ok(Replacement::new(path, control)?.target)
}

/// As [`check_output`], for a file whose name must have one of some `endings`, in any case. `what`
/// names the kind of file, such as "plot".
pub fn check_named_output(
    path: &Path,
    what: &str,
    endings: &[&str],
    control: &Control,
) -> Result<()> {
    let own = path.extension().unwrap_or_default();
    if !endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)) {
        let path = unmarked(path.display());
        return Err(Error::Request(format!("{path}: a {what}'s name must end in .{}", endings[0])));
    }
    check_output(path, control).map(drop)
}

/// Whether `name` is the name of a temporary file for `target`, such as `t.spt.sp-0123abcd.tmp` for
/// `t.spt`.
fn is_temporary(name: &OsStr, target: &OsStr) -> bool {
    let rest = name.as_encoded_bytes().strip_prefix(target.as_encoded_bytes());
    let tag = rest.and_then(|rest| rest.strip_prefix(b".sp-")?.strip_suffix(b".tmp"));
    tag.is_some_and(|tag| tag.len() == 8 && tag.iter().all(u8::is_ascii_hexdigit))
}

fn clear_leftovers(target: &Path) {
    for entry in fs::read_dir(folder_of(target)).into_iter().flatten().flatten() {
        let is_ours = is_temporary(&entry.file_name(), target.file_name().unwrap_or_default());
        if is_ours && entry.file_type().is_ok_and(|kind| kind.is_file()) {
            // A leftover that cannot be removed only takes up room.
            let _ = remove_if_abandoned(&entry.path());
        }
    }
}

/// A temporary file that replaces its target when it is committed. If it is dropped before that,
/// the temporary file is removed and the target is untouched.
pub struct Replacement {
    file: BufWriter<File>,
    temporary: TempPath,
    target: PathBuf,
    /// The bytes written since the system was last asked to write the file out.
    unsent: usize,
}

impl Replacement {
    /// Creates an empty temporary file beside the file that `path` leads to. Fails if that file
    /// cannot be replaced, as when it is read-only or a folder.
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

    /// Puts the new file in place of the target. Once this returns, the new file outlasts a crash,
    /// so the checkpoint that it was made from may be deleted.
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

/// Rewrites an error about the temporary file so that it names `path`, which the user knows.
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
