//! Which file a write replaces.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::disk::folder_of;
use crate::error::{Error, Result};
use crate::text::unmarked;

const MOST_LINKS: usize = 40;

/// The file that a write to `path` replaces or creates, after following any symbolic links. Fails
/// if it would be wrong to rename a new file onto the target, as for a device or a read-only file.
pub(crate) fn target_of(path: &Path) -> Result<PathBuf> {
    let refuse = |why| {
        Err(Error::Request(format!("{}: {why}; name a file to write", unmarked(path.display()))))
    };
    let mut target = path.to_owned();
    for _ in 0..MOST_LINKS {
        if names_a_descriptor(&target) {
            return refuse("this is an open stream");
        }
        let Ok(next) = fs::read_link(&target) else { break };
        target = folder_of(&target).join(next);
    }
    let has_no_name =
        target.file_name().is_none() || target.to_string_lossy().ends_with(std::path::is_separator);
    match fs::metadata(&target) {
        Ok(found) if !found.is_file() => refuse("this is a folder or a device"),
        Ok(_) if is_own_output(&target) => refuse("this program's own output goes there"),
        Ok(found) if found.permissions().readonly() || is_forbidden(&target) => {
            refuse("this file is read-only")
        }
        Ok(_) => Ok(target),
        Err(_) if target.is_symlink() => refuse("its links go round in a circle"),
        Err(_) if !folder_of(&target).is_dir() => refuse("its folder does not exist"),
        Err(_) if has_no_name => refuse("this has no file name"),
        Err(_) => Ok(target),
    }
}

/// Whether `path` lies in a folder of open file descriptors, such as `/proc/self/fd` or `/dev/fd`.
/// `/dev/stdout` is a link into such a folder.
fn names_a_descriptor(path: &Path) -> bool {
    let is_of_descriptors = |folder: PathBuf| {
        folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev"))
    };
    fs::canonicalize(folder_of(path)).is_ok_and(is_of_descriptors)
}

fn is_own_output(path: &Path) -> bool {
    let streams = [Handle::stdout(), Handle::stderr()];
    Handle::from_path(path).is_ok_and(|file| streams.iter().flatten().any(|stream| *stream == file))
}

/// Whether this user may not write to the file. A rename ignores the file's permissions, and would
/// replace even another user's file.
fn is_forbidden(path: &Path) -> bool {
    let opened = File::options().write(true).open(path);
    opened.is_err_and(|error| error.kind() == std::io::ErrorKind::PermissionDenied)
}
