//! A table's header, its directory of blocks, and its trailer.
//!
//! ```text
//! header     magic 8 | version 4 | length 4 | JSON | CRC 4
//! blocks     in any order, without gaps
//! directory  for each block, by section: offset 8 | length 4 | CRC 4
//! trailer    the directory's offset 8 | CRC of header, directory and offset 4 | end mark 4
//! ```
//!
//! Numbers are little-endian. A file is whole only if it ends with a trailer that matches.

use std::fs::File;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::model::AnyRules;
use crate::store::{bad_table, damaged, number, read_at};

const MAGIC: [u8; 8] = *b"\x89SPT\r\n\x1a\n";
pub(crate) const CHECKPOINT_MAGIC: [u8; 8] = *b"\x89SPJ\r\n\x1a\n";
const END_MARK: [u8; 4] = *b"DONE";
const VERSION: u32 = 1;
const MAX_JSON: usize = 1 << 16;
const TRAILER: u64 = 16;
const ENTRY: usize = 16;

/// What a table holds, as the JSON in its header says.
#[derive(Serialize, Deserialize)]
pub struct Description {
    /// The game's name.
    pub game: String,
    /// The rules of the variant.
    pub rules: AnyRules,
    /// The limit of an endgame table, or `None` for a whole variant.
    pub up_to: Option<u32>,
}

impl Description {
    /// The header of the table.
    pub(crate) fn header(&self) -> Vec<u8> {
        let mut bytes = self.before_checksum();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Eight hex digits for the names of an unfinished save's files, so that saves with different
    /// rules use different files.
    pub(crate) fn tag(&self) -> String {
        format!("{:08x}", crc32fast::hash(&self.before_checksum()))
    }

    fn before_checksum(&self) -> Vec<u8> {
        let json = serde_json::to_vec(self).expect("all its keys are strings");
        [&MAGIC[..], &VERSION.to_le_bytes(), &(json.len() as u32).to_le_bytes(), &json].concat()
    }
}

/// An entry of the directory: where a block lies in the file, and the block's checksum.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub offset: u64,
    pub len: u32,
    pub crc: u32,
}

/// The directory and the trailer, for a file that has `offset` bytes before them.
pub(super) fn encode_end(header: &[u8], entries: &[Entry], offset: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    for entry in entries {
        bytes.extend(entry.offset.to_le_bytes());
        bytes.extend([entry.len, entry.crc].map(u32::to_le_bytes).as_flattened());
    }
    bytes.extend(offset.to_le_bytes());
    bytes.extend(end_crc(header, &bytes).to_le_bytes());
    bytes.extend(END_MARK);
    bytes
}

/// The CRC in the trailer. It leaves out the header's own CRC: the CRC of any bytes followed by
/// their own CRC is a constant, so the sum would not depend on the header at all.
fn end_crc(header: &[u8], end: &[u8]) -> u32 {
    let mut crc = crc32fast::Hasher::new();
    crc.update(&header[..header.len() - 4]);
    crc.update(end);
    crc.finalize()
}

/// What a table's header says. Read it to learn which game to open the table as.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TableInfo {
    /// The game's [name](crate::model::Variant::NAME).
    pub game: String,
    /// The limit of an endgame table, or `None` for a whole variant.
    pub up_to: Option<u32>,
    /// The version of the format.
    pub version: u32,
    /// The size of the file.
    pub bytes: u64,
    pub(crate) rules: AnyRules,
    header: Vec<u8>,
}

impl TableInfo {
    /// Reads and checks the header.
    ///
    /// # Errors
    /// [`Error::Io`], or [`Error::BadTable`] if the file is no table that this release can read.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::open(path.as_ref()).map(|(info, _)| info)
    }

    pub(crate) fn open(path: &Path) -> Result<(Self, File)> {
        let bad = |cause: &str| Err(bad_table(path, cause));
        if !path.metadata().map_err(Error::at(path))?.is_file() {
            return bad("this is a folder or a device, not a table");
        }
        let file = File::open(path).map_err(Error::at(path))?;
        let bytes = file.metadata().map_err(Error::at(path))?.len();
        let mut header =
            read_at(&file, 0, bytes.min(MAX_JSON as u64 + 20) as usize).map_err(Error::at(path))?;
        if header.is_empty() {
            return bad("the file is empty, not a table; make one by a solve with ‹save›");
        } else if header.starts_with(&CHECKPOINT_MAGIC) {
            return bad("this is an unfinished solve; run the same solve again to finish it");
        } else if !MAGIC.starts_with(&header[..header.len().min(MAGIC.len())]) {
            return bad("this is not a stonepurse table; make one by a solve with ‹save›");
        } else if header.len() < 16 {
            return Err(cut_short(path));
        }
        let version = number(&header[8..12]) as u32;
        let end = 16 + number(&header[12..16]);
        if version > VERSION {
            return bad(&format!(
                "the table has format version {version}, and this release reads up to {VERSION}; \
                 upgrade stonepurse"
            ));
        } else if end + 4 > header.len() as u64 {
            return Err(cut_short(path));
        }
        let end = end as usize;
        header.truncate(end + 4);
        if number(&header[end..end + 4]) != u64::from(crc32fast::hash(&header[..end]))
            || version == 0
        {
            return Err(damaged(path, "the header's checksum is wrong"));
        }
        let Description { game, rules, up_to } =
            serde_json::from_slice(&header[16..end]).map_err(|error| damaged(path, error))?;
        Ok((Self { game, up_to, version, bytes, rules, header }, file))
    }

    /// Reads and checks the directory, which must have `blocks` entries.
    pub(super) fn directory(&self, path: &Path, file: &File, blocks: u64) -> Result<Vec<Entry>> {
        let read = |offset, len: u64| read_at(file, offset, len as usize).map_err(Error::at(path));
        let trailer = read(self.bytes - TRAILER, TRAILER)?;
        if !trailer.ends_with(&END_MARK) {
            return Err(cut_short(path));
        }
        let start = number(&trailer[0..8]);
        let first = self.header.len() as u64;
        if start < first || self.bytes.checked_sub(blocks * ENTRY as u64 + TRAILER) != Some(start) {
            return Err(damaged(path, "its size does not fit its rules"));
        }
        let bytes = read(start, self.bytes - start - 8)?;
        if number(&trailer[8..12]) != u64::from(end_crc(&self.header, &bytes)) {
            return Err(damaged(path, "the directory's checksum is wrong"));
        }
        let entry = |bytes: &[u8]| Entry {
            offset: number(&bytes[0..8]),
            len: number(&bytes[8..12]) as u32,
            crc: number(&bytes[12..16]) as u32,
        };
        let entries: Vec<_> = bytes.chunks_exact(ENTRY).map(entry).collect();
        let inside = |entry: &Entry| {
            entry.offset >= first && entry.offset.saturating_add(entry.len.into()) <= start
        };
        let covered: u64 = entries.iter().map(|entry| u64::from(entry.len)).sum();
        if !entries.iter().all(inside) || covered != start - first {
            return Err(damaged(path, "its blocks do not fill it"));
        }
        Ok(entries)
    }
}

fn cut_short(path: &Path) -> Error {
    bad_table(path, "the table is cut short or damaged; copy or solve it again")
}
