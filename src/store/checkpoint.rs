//! The tier store on disk, from which a solve goes on after a stop.
//!
//! ```text
//! file    magic 8 | version and `Identity`, in bincode | frame | frame | …
//! frame   kind 1 | length 4 | CRC 4 | a block of cells, or a `TierRecord` in bincode
//! ```
//!
//! Threads append frames in any order. A tier counts once its record is there, which follows all
//! its blocks and the records of the tiers that it depends on. So any beginning of the file is a
//! checkpoint too. The file is locked while it is in use.

use std::fs::File;
use std::path::PathBuf;

use parking_lot::Mutex;
use positioned_io::WriteAt;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::block::{self, CELLS, Coding, Effort};
use super::cells::{Cells, Slice, SolvedTier, Width};
use super::table::CHECKPOINT_MAGIC;
use super::{bad_table, number, read_at};
use crate::error::{Error, Result};
use crate::runtime::buffer::prefetch_all;
use crate::runtime::lock::open_locked;
use crate::runtime::threads;
use crate::runtime::{Control, Event};

/// Of this file's layout. Its first byte is where version 1 has a 1.
const VERSION: u32 = 2;

const FRAME_HEAD: usize = 9;
const BLOCK: u8 = 1;
const RECORD: u8 = 2;
/// A block that is not compressed.
const RAW_BLOCK: u8 = 3;

/// Everything that decides what the cells mean. A file with another identity is begun again.
#[derive(Serialize)]
pub(crate) struct Identity<'a> {
    /// The game, its rules and its limit.
    pub table_header: &'a [u8],
    /// The solver, and the version of the forms in which it writes slices.
    pub solver: &'a str,
    /// A checksum that changes with the code that ranks the positions.
    pub code: u32,
}

#[derive(Serialize, Deserialize)]
struct TierRecord {
    tier: usize,
    slices: Vec<SliceRecord>,
}

#[derive(Clone, Serialize, Deserialize)]
struct SliceRecord {
    slice: Slice,
    width: Width,
    len: u64,
    /// Where the frame of each block begins.
    blocks: Vec<u64>,
}

struct Frame {
    kind: u8,
    contents: Vec<u8>,
}

/// How a checkpoint writes its cells. It reads both.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Packing {
    Raw,
    Compressed,
}

struct End {
    /// It writes at offsets, so that threads share no cursor.
    writer: File,
    offset: u64,
}

pub struct Checkpoint {
    path: PathBuf,
    packing: Packing,
    file: File,
    /// Its lock keeps frames apart.
    end: Mutex<End>,
    tiers: Mutex<FxHashMap<usize, Vec<SliceRecord>>>,
}

fn to_bincode(contents: &impl Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(contents, bincode::config::standard())
        .expect("numbers and lists can be encoded")
}

/// It starts from the offset, so that a frame counts only in its own place.
fn frame_crc(offset: u64, kind: u8, contents: &[u8]) -> u32 {
    let mut crc = crc32fast::Hasher::new_with_initial(offset as u32);
    crc.update(&[kind]);
    crc.update(contents);
    crc.finalize()
}

impl Checkpoint {
    /// Locks the file, and finds the tiers that an earlier run has left in it.
    pub(crate) fn open(
        path: PathBuf,
        identity: &Identity,
        packing: Packing,
        control: &Control,
    ) -> Result<Self> {
        let failed = Error::at(path.clone());
        let mut file = open_locked(&path, control)?;
        let header = [&CHECKPOINT_MAGIC[..], &to_bincode(&(VERSION, identity))].concat();
        if !read_at(&file, 0, header.len()).is_ok_and(|found| found == header) {
            if file.metadata().map_err(&failed)?.len() > 0 {
                control.tell(Event::Restarted);
            }
            file.set_len(0).map_err(&failed)?;
            file.write_all_at(0, &header).map_err(&failed)?;
        }
        let offset = file.metadata().map_err(&failed)?.len();
        let end = Mutex::new(End { writer: file.try_clone().map_err(&failed)?, offset });
        let mut checkpoint = Self { path, packing, file, end, tiers: Mutex::default() };
        let end = checkpoint.scan(header.len() as u64, control)?;
        checkpoint.file.set_len(end).map_err(failed)?;
        checkpoint.end.get_mut().offset = end;
        Ok(checkpoint)
    }

    /// Takes in the records up to the first damage, and returns where the last one ends.
    fn scan(&self, mut offset: u64, control: &Control) -> Result<u64> {
        let mut end = offset;
        while let Some(Frame { kind, contents }) = self.frame(offset) {
            control.check()?;
            offset += (FRAME_HEAD + contents.len()) as u64;
            if kind == RECORD {
                let decoded =
                    bincode::serde::decode_from_slice(&contents, bincode::config::standard());
                let Ok((TierRecord { tier, slices }, _)) = decoded else { break };
                self.tiers.lock().insert(tier, slices);
                end = offset;
            }
        }
        Ok(end)
    }

    pub(crate) fn has(&self, tier: usize) -> bool {
        self.tiers.lock().contains_key(&tier)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.tiers.lock().is_empty()
    }

    pub(crate) fn remove(self) -> Result<()> {
        std::fs::remove_file(&self.path).map_err(Error::at(&self.path))
    }

    /// Writes a tier. Any number of threads may do so at once.
    pub(crate) fn insert(&self, tier: usize, solved: &SolvedTier, control: &Control) -> Result<()> {
        let mut record = TierRecord { tier, slices: Vec::new() };
        for slice in Slice::ALL {
            if let Some(cells) = solved.get(slice) {
                let blocks = self.write_blocks(cells, control)?;
                let len = cells.len() as u64;
                record.slices.push(SliceRecord { slice, width: cells.width(), len, blocks });
            }
        }
        self.append(RECORD, &to_bincode(&record))?;
        self.tiers.lock().insert(tier, record.slices);
        Ok(())
    }

    fn write_blocks(&self, cells: &Cells, control: &Control) -> Result<Vec<u64>> {
        let len = cells.len() as u64;
        threads::try_map(0..block::count(len), |number| {
            control.check()?;
            if self.packing == Packing::Raw {
                return self.append(RAW_BLOCK, &cells.to_le_bytes(block::range(number, len)));
            }
            let bytes = block::encode(
                &cells.widened(block::range(number, len)),
                Coding::Plain,
                Effort::Quick,
            );
            self.append(BLOCK, &bytes.map_err(Error::at(&self.path))?)
        })
    }

    /// Returns where the frame begins.
    fn append(&self, kind: u8, contents: &[u8]) -> Result<u64> {
        let mut end = self.end.lock();
        let offset = end.offset;
        let len = (contents.len() as u32).to_le_bytes();
        let crc = frame_crc(offset, kind, contents).to_le_bytes();
        let frame = [&[kind], &len[..], &crc, contents].concat();
        end.writer.write_all_at(offset, &frame).map_err(Error::at(&self.path))?;
        end.offset += frame.len() as u64;
        Ok(offset)
    }

    /// The frame at `offset`, if it is whole.
    fn frame(&self, offset: u64) -> Option<Frame> {
        let head = read_at(&self.file, offset, FRAME_HEAD).ok()?;
        let kind = head[0];
        let len = number(&head[1..5]);
        let most = match kind {
            BLOCK | RAW_BLOCK => block::MAX_BYTES as u64,
            RECORD => self.end.lock().offset.saturating_sub(offset),
            _ => return None,
        };
        if len > most {
            return None;
        }
        let contents = read_at(&self.file, offset + FRAME_HEAD as u64, len as usize).ok()?;
        let is_whole = u64::from(frame_crc(offset, kind, &contents)) == number(&head[5..]);
        is_whole.then_some(Frame { kind, contents })
    }

    fn block(&self, record: &SliceRecord, number: u64) -> Result<Cells> {
        let frame = record.blocks.get(number as usize).and_then(|&offset| self.frame(offset));
        let Frame { kind, contents } = frame.ok_or_else(|| self.unreadable())?;
        let len = block::range(number, record.len).len();
        let cells = match kind {
            RAW_BLOCK => Some(Cells::from_le_bytes(record.width, &contents)?)
                .filter(|cells| cells.len() == len),
            _ => block::decode(&contents, len)?,
        };
        cells.ok_or_else(|| self.unreadable())
    }

    fn record(&self, tier: usize, slice: Slice) -> Option<SliceRecord> {
        self.tiers.lock().get(&tier)?.iter().find(|record| record.slice == slice).cloned()
    }

    /// The cells of a slice, or 0 if the tier has none.
    pub(crate) fn len(&self, tier: usize, slice: Slice) -> u64 {
        self.record(tier, slice).map_or(0, |record| record.len)
    }

    fn unreadable(&self) -> Error {
        bad_table(&self.path, "it cannot be read back; delete it")
    }

    /// Reads those of `slices` that a tier has into memory.
    pub(crate) fn load(&self, tier: usize, slices: &[Slice]) -> Result<SolvedTier> {
        let mut solved = SolvedTier::default();
        for record in slices.iter().filter_map(|&slice| self.record(tier, slice)) {
            let mut cells = Cells::zeroed(record.width, record.len as usize)?;
            for number in 0..block::count(record.len) {
                let block = self.block(&record, number)?;
                let start = block::range(number, record.len).start;
                cells.set(start, block.widened(0..block.len()).into_iter());
            }
            solved = solved.with(record.slice, cells);
        }
        Ok(solved)
    }

    /// Lends a slice from its cell `start` on, with one block in memory at a time.
    pub(crate) fn reader(&self, tier: usize, slice: Slice, start: u64) -> Result<SliceReader<'_>> {
        let record = self.record(tier, slice).ok_or_else(|| self.unreadable())?;
        Ok(SliceReader { checkpoint: self, record, next: start, cells: Vec::new().into_iter() })
    }
}

/// The cells of a slice on disk, in order.
pub(crate) struct SliceReader<'a> {
    checkpoint: &'a Checkpoint,
    record: SliceRecord,
    /// The first cell after `cells`.
    next: u64,
    cells: std::vec::IntoIter<i16>,
}

impl SliceReader<'_> {
    /// Fills `out` with the next cells.
    pub(crate) fn fill(&mut self, mut out: &mut [i16]) -> Result<()> {
        self.runs(out.len() as u64, |run| {
            out.split_off_mut(..run.len()).expect("the runs fit").copy_from_slice(run);
            Ok(())
        })
    }

    /// Calls `take` with the next `len` cells, in runs.
    pub(crate) fn runs(
        &mut self,
        mut len: u64,
        mut take: impl FnMut(&[i16]) -> Result<()>,
    ) -> Result<()> {
        while len > 0 {
            if self.cells.len() == 0 {
                self.refill()?;
            }
            let run = self.cells.as_slice();
            let run = &run[..run.len().min(len as usize)];
            take(run)?;
            len -= run.len() as u64;
            self.cells.nth(run.len() - 1);
        }
        Ok(())
    }

    /// Asks the processor for the next cells, for a caller that takes turns among many readers.
    #[inline]
    pub(crate) fn prefetch(&self, len: usize) {
        prefetch_all(&self.cells.as_slice()[..len.min(self.cells.len())]);
    }

    fn refill(&mut self) -> Result<()> {
        if self.next >= self.record.len {
            return Err(self.checkpoint.unreadable());
        }
        let block = self.checkpoint.block(&self.record, self.next / CELLS as u64)?;
        self.cells = block.widened(self.next as usize % CELLS..block.len()).into_iter();
        self.next += self.cells.len() as u64;
        Ok(())
    }
}
