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
use std::ops::RangeInclusive;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::model::AnyRules;
use crate::store::{bad_table, damaged, number, read_at};

const MAGIC: [u8; 8] = *b"\x89SPT\r\n\x1a\n";
pub(crate) const CHECKPOINT_MAGIC: [u8; 8] = *b"\x89SPJ\r\n\x1a\n";
const END_MARK: [u8; 4] = *b"DONE";
/// The highest version of the format.
const VERSION: u32 = 2;
const MAX_JSON: usize = 1 << 16;
const TRAILER: u64 = 16;
const ENTRY: usize = 16;

/// What a table holds, as the JSON in its header says.
#[derive(Clone, Serialize, Deserialize)]
pub struct Description {
    /// The game's name.
    pub game: String,
    /// The rules of the variant.
    pub rules: AnyRules,
    /// The limit of an endgame table, or `None` for a whole variant.
    pub up_to: Option<u32>,
    /// What version 2 adds. A table of a built-in game has no need of it, and is of version 1.
    #[serde(flatten)]
    pub(crate) general: Option<General>,
}

/// What the general engine's tables say of themselves.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct General {
    /// The checksum of the program that wrote the table.
    pub program: u32,
    /// Whether the cells count the plies to the end, and not points.
    pub plies_to_end: bool,
    /// `None` if the game has a space of its own.
    pub keys: Option<Keys>,
}

/// What a table that holds its positions' keys says of them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Keys {
    /// The key of the start, in hex digits.
    pub start: String,
    /// The length of the first section.
    pub index_bytes: u64,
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
        let rules_alone = Self { general: None, ..self.clone() };
        format!("{:08x}", crc32fast::hash(&rules_alone.before_checksum()))
    }

    fn before_checksum(&self) -> Vec<u8> {
        let json = serde_json::to_vec(self).expect("all its keys are strings");
        let version = if self.general.is_some() { VERSION } else { 1 };
        [&MAGIC[..], &version.to_le_bytes(), &(json.len() as u32).to_le_bytes(), &json].concat()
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
    pub(crate) general: Option<General>,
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
        let Description { game, rules, up_to, general } =
            serde_json::from_slice(&header[16..end]).map_err(|error| damaged(path, error))?;
        if general.is_some() != (version == VERSION) {
            return Err(damaged(path, "its header does not fit its version"));
        }
        Ok((Self { game, up_to, version, bytes, rules, general, header }, file))
    }

    /// The checksum of the header.
    pub(super) fn checksum(&self) -> u64 {
        number(&self.header[self.header.len() - 4..])
    }

    /// Reads and checks the directory, whose number of entries must be among `blocks`.
    pub(super) fn directory(
        &self,
        path: &Path,
        file: &File,
        blocks: RangeInclusive<u64>,
    ) -> Result<Vec<Entry>> {
        let read = |offset, len: u64| read_at(file, offset, len as usize).map_err(Error::at(path));
        let trailer = read(self.bytes - TRAILER, TRAILER)?;
        if !trailer.ends_with(&END_MARK) {
            return Err(cut_short(path));
        }
        let start = number(&trailer[0..8]);
        let first = self.header.len() as u64;
        let fits =
            |len: u64| len.is_multiple_of(ENTRY as u64) && blocks.contains(&(len / ENTRY as u64));
        if start < first || !(self.bytes - TRAILER).checked_sub(start).is_some_and(fits) {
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
