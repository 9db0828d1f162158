//! The finished steps of a solve, on disk beside its table, so that it can go on after a stop.
//!
//! It has a table's header under another magic number, and then each step's blocks in order, as
//! `length 4 | CRC 4 | block`. Its name holds the header's checksum, so that other rules get
//! another file, and it is locked while in use.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use super::bad_table;
use super::block::{self, Block, Blocker};
use super::header::{number, read_at};
use crate::error::{Error, Result};
use crate::model::{Journal, Sink, Source};
use crate::runtime::Control;
use crate::runtime::replace::open_locked;

/// It is read only once or twice, so speed counts for more than size.
const LEVEL: i32 = 1;

pub(super) struct JournalFile {
    path: PathBuf,
    file: File,
    header: Vec<u8>,
    control: Control,
    /// The end of the file.
    end: u64,
    lens: Vec<u64>,
    /// Where each step that has begun begins.
    starts: Vec<u64>,
    writing: Blocker,
    reading: Vec<Option<Cursor>>,
}

struct Cursor {
    offset: u64,
    blocks_read: u64,
    block: Block,
    cells: std::ops::Range<usize>,
}

impl JournalFile {
    pub(super) fn open(path: PathBuf, header: Vec<u8>, control: &Control) -> Result<Self> {
        let (file, control, writing) = (open_locked(&path)?, control.clone(), Blocker::new(0));
        Ok(Self {
            path,
            file,
            header,
            control,
            end: 0,
            lens: Vec::new(),
            starts: Vec::new(),
            writing,
            reading: Vec::new(),
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.file.metadata().is_ok_and(|found| found.len() <= self.header.len() as u64)
    }

    pub(super) fn remove(self) -> Result<()> {
        std::fs::remove_file(&self.path).map_err(Error::at(&self.path))
    }

    /// The block at `offset`, if it is whole, and the offset after it.
    fn frame(&self, offset: u64) -> Option<(Vec<u8>, u64)> {
        let head = read_at(&self.file, offset, 8).ok()?;
        let len =
            Some(number(&head, 0..4)).filter(|len| (1..=block::MAX_BYTES as u64).contains(len))?;
        let bytes = read_at(&self.file, offset + 8, len as usize).ok()?;
        (u64::from(frame_crc(offset, &bytes)) == number(&head, 4..8))
            .then_some((bytes, offset + 8 + len))
    }

    /// Moves a cursor on to its step's next block.
    fn refill(&self, step: usize, cursor: Option<Cursor>) -> Result<Cursor> {
        let (offset, number) =
            cursor.map_or((self.starts[step], 0), |at| (at.offset, at.blocks_read));
        let len = block::cells_in(number, self.lens[step]);
        let read =
            self.frame(offset).and_then(|(bytes, next)| Some((block::decode(&bytes, len)?, next)));
        let (block, offset) =
            read.ok_or_else(|| bad_table(&self.path, "it cannot be read back; delete it"))?;
        Ok(Cursor { offset, blocks_read: number + 1, block, cells: 0..len })
    }
}

/// It starts from the offset, so that a block counts only in its own place.
fn frame_crc(offset: u64, bytes: &[u8]) -> u32 {
    let mut crc = crc32fast::Hasher::new_with_initial(offset as u32);
    crc.update(bytes);
    crc.finalize()
}

impl Journal for JournalFile {
    fn begin(&mut self, lens: &[u64]) -> Result<usize> {
        let failed = Error::at(self.path.clone());
        if !read_at(&self.file, 0, self.header.len()).is_ok_and(|found| found == self.header) {
            self.file
                .set_len(0)
                .and_then(|()| self.file.write_all(&self.header))
                .map_err(&failed)?;
        }
        self.end = self.header.len() as u64;
        for len in lens {
            self.control.check()?;
            let mut blocks = 0..len.div_ceil(block::CELLS as u64);
            let Some(end) = blocks.try_fold(self.end, |offset, _| Some(self.frame(offset)?.1))
            else {
                break;
            };
            self.starts.push(std::mem::replace(&mut self.end, end));
        }
        self.file.set_len(self.end).map_err(failed)?;
        self.lens = lens.to_vec();
        self.reading.resize_with(lens.len(), || None);
        Ok(self.starts.len())
    }
}

impl Sink for JournalFile {
    fn write(&mut self, step: usize, cells: &[i16]) -> Result<()> {
        if step == self.starts.len() {
            self.starts.push(self.end);
            self.writing = Blocker::new(self.lens[step]);
        }
        let append = |cells: Vec<i16>| {
            let bytes = block::encode(&cells, false, LEVEL)?;
            let head = [bytes.len() as u32, frame_crc(self.end, &bytes)].map(u32::to_le_bytes);
            self.end += 8 + bytes.len() as u64;
            self.file.write_all(&[head.as_flattened(), &bytes].concat())
        };
        self.writing.push(cells, append).map_err(Error::at(&self.path))?;
        self.control.check()
    }
}

impl Source for JournalFile {
    /// A step that has been read to its end can be read again.
    fn read(&mut self, step: usize, mut cells: &mut [i16]) -> Result<()> {
        while !cells.is_empty() {
            let cursor = match &mut self.reading[step] {
                Some(cursor) if !cursor.cells.is_empty() => cursor,
                _ => {
                    let spent = self.reading[step].take();
                    let cursor = self.refill(step, spent)?;
                    self.reading[step].insert(cursor)
                }
            };
            let filled;
            (filled, cells) = cells.split_at_mut(cells.len().min(cursor.cells.len()));
            filled
                .iter_mut()
                .zip(&mut cursor.cells)
                .for_each(|(cell, at)| *cell = cursor.block.get(at));
            if cursor.cells.is_empty()
                && cursor.blocks_read * block::CELLS as u64 >= self.lens[step]
            {
                self.reading[step] = None;
            }
        }
        Ok(())
    }
}
