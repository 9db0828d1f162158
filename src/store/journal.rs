//! One file of a checkpoint. Threads append frames to it in any order.
//!
//! ```text
//! file    header | frame | frame | …
//! frame   kind 1 | length 4 | CRC 4 | contents
//! ```

use std::fs::File;
use std::ops::Range;
use std::path::PathBuf;

use parking_lot::Mutex;
use positioned_io::WriteAt;

use super::{block, number, read_at};
use crate::error::{Error, Result};
use crate::runtime::lock::open_locked;
use crate::runtime::{Control, Event, disk};

const FRAME_HEAD: usize = 9;

#[derive(Clone, Copy, PartialEq, Eq, strum::FromRepr)]
#[repr(u8)]
pub(super) enum Kind {
    Block = 1,
    /// It makes the frames before it count.
    Record = 2,
    /// A block that is not compressed.
    RawBlock = 3,
}

pub(super) struct Frame {
    pub kind: Kind,
    pub contents: Vec<u8>,
}

struct End {
    /// It writes at offsets, so that threads share no cursor.
    writer: File,
    offset: u64,
}

pub(super) struct Journal {
    pub path: PathBuf,
    file: File,
    /// Its lock keeps frames apart.
    end: Mutex<End>,
}

/// It starts from the offset, so that a frame counts only in its own place.
fn frame_crc(offset: u64, kind: Kind, contents: &[u8]) -> u32 {
    let mut crc = crc32fast::Hasher::new_with_initial(offset as u32);
    crc.update(&[kind as u8]);
    crc.update(contents);
    crc.finalize()
}

impl Journal {
    fn new(path: PathBuf, file: File) -> Result<Self> {
        let offset = file.metadata().map_err(Error::at(&path))?.len();
        let writer = file.try_clone().map_err(Error::at(&path))?;
        Ok(Self { path, file, end: Mutex::new(End { writer, offset }) })
    }

    /// For reading a file that another rank has locked.
    pub(super) fn open(path: PathBuf) -> Result<Self> {
        let file = File::open(&path).map_err(Error::at(&path))?;
        Self::new(path, file)
    }

    /// Locks the file, and returns its records up to the first damage. What follows the last of
    /// them is cut off. With another header, the file is begun again.
    pub(super) fn take_up(
        path: PathBuf,
        header: &[u8],
        control: &Control,
    ) -> Result<(Self, Vec<Vec<u8>>)> {
        let failed = Error::at(path.clone());
        let mut file = open_locked(&path, control)?;
        if !read_at(&file, 0, header.len()).is_ok_and(|found| found == header) {
            if file.metadata().map_err(&failed)?.len() > 0 {
                control.tell(Event::Restarted);
            }
            file.set_len(0).map_err(&failed)?;
            file.write_all_at(0, header).map_err(&failed)?;
        }
        let mut journal = Self::new(path, file)?;
        let mut records = Vec::new();
        let mut offset = header.len() as u64;
        let mut end = offset;
        while let Some(Frame { kind, contents }) = journal.frame(offset) {
            control.check()?;
            offset += (FRAME_HEAD + contents.len()) as u64;
            if kind == Kind::Record {
                records.push(contents);
                end = offset;
            }
        }
        journal.file.set_len(end).map_err(failed)?;
        journal.end.get_mut().offset = end;
        Ok((journal, records))
    }

    /// Returns where the frame begins.
    pub(super) fn append(&self, kind: Kind, contents: &[u8]) -> Result<u64> {
        let mut end = self.end.lock();
        let offset = end.offset;
        let len = (contents.len() as u32).to_le_bytes();
        let crc = frame_crc(offset, kind, contents).to_le_bytes();
        let frame = [&[kind as u8], &len[..], &crc, contents].concat();
        end.writer.write_all_at(offset, &frame).map_err(Error::at(&self.path))?;
        end.offset += frame.len() as u64;
        Ok(offset)
    }

    /// The frame at `offset`, if it is whole.
    pub(super) fn frame(&self, offset: u64) -> Option<Frame> {
        let head = read_at(&self.file, offset, FRAME_HEAD).ok()?;
        let kind = Kind::from_repr(head[0])?;
        let len = number(&head[1..5]);
        let most = match kind {
            Kind::Block | Kind::RawBlock => block::MAX_BYTES as u64,
            Kind::Record => self.end.lock().offset.saturating_sub(offset),
        };
        if len > most {
            return None;
        }
        let contents = read_at(&self.file, offset + FRAME_HEAD as u64, len as usize).ok()?;
        let is_whole = u64::from(frame_crc(offset, kind, &contents)) == number(&head[5..]);
        is_whole.then_some(Frame { kind, contents })
    }

    pub(super) fn read_ahead(&self, bytes: Range<u64>) {
        disk::start_reading(&self.file, bytes);
    }

    /// Makes all frames visible to other machines.
    pub(super) fn sync(&self) -> Result<()> {
        disk::sync(&self.file).map_err(Error::at(&self.path))
    }
}
