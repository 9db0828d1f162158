//! Telling one build of a program from another. The rules of a user's own game have no version, so
//! whatever was computed from them is valid only for the program that computed it.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::path::PathBuf;
use std::sync::OnceLock;

use crate::error::{Error, Result};

/// A checksum of the running program. If the program's file is gone or may not be read, the
/// checksum is random, so that no later run takes itself for this program.
pub(crate) fn checksum() -> Result<u32> {
    static CHECKSUM: OnceLock<u32> = OnceLock::new();
    if let Some(&known) = CHECKSUM.get() {
        return Ok(known);
    }
    let checksum = read_checksum().or_else(|error| match error.kind() {
        ErrorKind::NotFound | ErrorKind::PermissionDenied => Ok(fastrand::u32(..)),
        _ => Err(Error::at("this program's file")(error)),
    })?;
    Ok(*CHECKSUM.get_or_init(|| checksum))
}

fn read_checksum() -> io::Result<u32> {
    let mut program = BufReader::new(File::open(std::env::current_exe()?)?);
    let mut crc = crc32fast::Hasher::new();
    while let bytes @ [_, ..] = program.fill_buf()? {
        let len = bytes.len();
        crc.update(bytes);
        program.consume(len);
    }
    Ok(crc.finalize())
}

/// The note that this program has proved something. It is an empty file in the user's cache folder.
pub(crate) struct ProofNote(Option<PathBuf>);

impl ProofNote {
    pub(crate) fn about(name: &str) -> Result<Self> {
        let name = format!("{:08x}-{name}", checksum()?);
        Ok(Self(dirs::cache_dir().map(|cache| cache.join("stonepurse").join("proved").join(name))))
    }

    pub(crate) fn exists(&self) -> bool {
        self.0.as_ref().is_some_and(|path| path.exists())
    }

    pub(crate) fn write(&self) -> io::Result<()> {
        let path = self.0.as_ref().ok_or(ErrorKind::NotFound)?;
        fs::create_dir_all(path.parent().expect("it is in a folder"))?;
        File::create(path).map(drop)
    }
}
