//! One file of a checkpoint. Threads append frames to it in any order.
//!
//! ```text
//! file    header | frame | frame | …
//! frame   kind 1 | length 4 | label 17 | CRC 4 | contents
//! label   tier 8 | slice 1 | block 8
//! ```
//!
//! On a file system whose locks hold on one machine only, two runs can write over each other's
//! frames. So a frame's label says which block it holds, and its CRC also covers the file's header
//! and the frame's offset. A reader thus never mistakes one block for another.

use std::fs::File;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::PathBuf;

use positioned_io::WriteAt;

use super::{SliceId, block, number, read_at};
use crate::error::{Error, Result};
use crate::runtime::lock::open_locked;
use crate::runtime::sync::Mutex;
use crate::runtime::{Control, Event, disk};

/// Where the fields of a frame lie, after its kind.
const LENGTH: Range<usize> = 1..5;
const LABEL: Range<usize> = 5..22;
const CRC: Range<usize> = 22..26;
pub(super) const FRAME_HEAD: usize = CRC.end;

#[derive(Clone, Copy, PartialEq, Eq, strum::FromRepr)]
#[repr(u8)]
pub(super) enum Kind {
    Block = 1,
    /// The list of a tier's blocks. The tier counts as written only once its record is in the file.
    Record = 2,
    /// A block that is not compressed.
    RawBlock = 3,
}

/// Which block a frame holds. A record has the default label.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Label([u8; LABEL.end - LABEL.start]);

impl Label {
    pub(super) fn of(SliceId { tier, slice }: SliceId, block: u64) -> Self {
        let mut label = Self::default();
        label.0[..8].copy_from_slice(&(tier as u64).to_le_bytes());
        label.0[8] = slice.index() as u8;
        label.0[9..].copy_from_slice(&block.to_le_bytes());
        label
    }
}

pub(super) struct Frame {
    pub kind: Kind,
    pub label: Label,
    pub contents: Vec<u8>,
}

struct End {
    /// The handle for writing. All writes are at explicit offsets, so that threads share no cursor.
    writer: File,
    offset: u64,
}

pub(super) struct Journal {
    pub path: PathBuf,
    file: File,
    header_crc: u32,
    /// The end of the file. Appending holds this lock, so that frames never overlap.
    end: Mutex<End>,
}

impl Journal {
    fn new(path: PathBuf, file: File, header: &[u8]) -> Result<Self> {
        let offset = file.metadata().map_err(Error::at(&path))?.len();
        let writer = file.try_clone().map_err(Error::at(&path))?;
        let header_crc = crc32fast::hash(header);
        Ok(Self { path, file, header_crc, end: Mutex::new(End { writer, offset }) })
    }

    /// Opens a journal only for reading, since another rank has locked it.
    pub(super) fn open(path: PathBuf, header: &[u8]) -> Result<Self> {
        let file = File::open(&path).map_err(Error::at(&path))?;
        Self::new(path, file, header)
    }

    /// Locks the file, and calls `visit` with each frame and its offset, up to the first damaged
    /// frame. Whatever follows the last whole record is cut off. A file that does not begin with
    /// `header` is emptied and begun again.
    ///
    /// A failed read does not count as damage: it is returned as an error, and the file stays as it
    /// is.
    pub(super) fn take_up(
        path: PathBuf,
        header: &[u8],
        control: &Control,
        visit: &mut dyn FnMut(u64, Frame),
    ) -> Result<Self> {
        let failed = Error::at(path.clone());
        let file = open_locked(&path, control)?;
        let mut journal = Self::new(path, file, header)?;
        if journal.read(0, header.len())?.as_deref() != Some(header) {
            if journal.end.get_mut().offset > 0 {
                control.tell(Event::Restarted);
            }
            journal.file.set_len(0).map_err(&failed)?;
            journal.file.write_all_at(0, header).map_err(&failed)?;
        }
        let mut offset = header.len() as u64;
        let mut end = offset;
        while let Some(frame) = journal.frame(offset)? {
            control.check()?;
            let next = offset + (FRAME_HEAD + frame.contents.len()) as u64;
            if frame.kind == Kind::Record {
                end = next;
            }
            visit(offset, frame);
            offset = next;
        }
        journal.file.set_len(end).map_err(failed)?;
        journal.end.get_mut().offset = end;
        Ok(journal)
    }

    /// The CRC of the frame at `offset`. `head` is the bytes that the frame has before its CRC.
    fn crc(&self, offset: u64, head: &[u8], contents: &[u8]) -> [u8; 4] {
        let mut crc = crc32fast::Hasher::new_with_initial(self.header_crc);
        [&offset.to_le_bytes(), head, contents].into_iter().for_each(|bytes| crc.update(bytes));
        crc.finalize().to_le_bytes()
    }

    /// Appends a frame, and returns the offset at which the frame begins.
    pub(super) fn append(&self, kind: Kind, label: Label, contents: &[u8]) -> Result<u64> {
        let head = [&[kind as u8], &(contents.len() as u32).to_le_bytes()[..], &label.0].concat();
        let mut end = self.end.lock();
        let offset = end.offset;
        let frame = [&head[..], &self.crc(offset, &head, contents), contents].concat();
        end.writer.write_all_at(offset, &frame).map_err(Error::at(&self.path))?;
        end.offset += frame.len() as u64;
        Ok(offset)
    }

    /// Reads `len` bytes at `offset`. Returns `None` if the file ends too early.
    fn read(&self, offset: u64, len: usize) -> Result<Option<Vec<u8>>> {
        match read_at(&self.file, offset, len) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => Ok(None),
            read => read.map(Some).map_err(Error::at(&self.path)),
        }
    }

    /// The frame at `offset`, or `None` if it is short or does not match its CRC.
    pub(super) fn frame(&self, offset: u64) -> Result<Option<Frame>> {
        let Some(head) = self.read(offset, FRAME_HEAD)? else { return Ok(None) };
        let Some(kind) = Kind::from_repr(head[0]) else { return Ok(None) };
        let len = number(&head[LENGTH]);
        let most = match kind {
            Kind::Block | Kind::RawBlock => block::MAX_BYTES as u64,
            Kind::Record => self.end.lock().offset.saturating_sub(offset),
        };
        if len > most {
            return Ok(None);
        }
        let label = Label(head[LABEL].try_into().expect("a label has this length"));
        let contents = self.read(offset + FRAME_HEAD as u64, len as usize)?;
        let is_whole =
            |contents: &Vec<_>| self.crc(offset, &head[..CRC.start], contents) == head[CRC];
        Ok(contents.filter(is_whole).map(|contents| Frame { kind, label, contents }))
    }

    pub(super) fn read_ahead(&self, bytes: Range<u64>) {
        disk::start_reading(&self.file, bytes);
    }

    /// Makes all frames visible to other machines.
    pub(super) fn sync(&self) -> Result<()> {
        disk::sync(&self.file).map_err(Error::at(&self.path))
    }
}
