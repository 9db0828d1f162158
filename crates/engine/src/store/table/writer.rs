//! Writing a table beside the file that it will replace. Threads fill and compress chunks of the
//! table's sections side by side.

use std::io::Write;
use std::ops::Range;
use std::path::Path;

use super::header::{self, Description, Entry};
use crate::error::{Error, Result};
use crate::runtime::replace::Replacement;
use crate::runtime::{Control, threads};
use crate::store::block::{self, CELLS, Coding};
use crate::store::{Checkpoint, Slice};

/// The default number of blocks in a chunk. Progress is also reported once for this many blocks.
pub const CHUNK_BLOCKS: u64 = 64;

/// How the tiers of a checkpoint become the sections of a table.
pub trait Contents: Sync {
    /// The number of cells in each section.
    fn sections(&self) -> Vec<u64>;

    /// How the cells of each block are transformed before they are compressed.
    fn coding(&self) -> Coding {
        Coding::Plain
    }

    /// The number of blocks in a chunk, which one thread fills at a time. The bytes of the file do
    /// not depend on this number.
    fn chunk_blocks(&self) -> u64 {
        CHUNK_BLOCKS
    }

    /// Writes all cells of a chunk to `out`, in order. `tiers` has every tier of the plan.
    fn write(&self, chunk: &TableChunk, tiers: &Checkpoint, out: &mut ChunkWriter) -> Result<()>;
}

/// Consecutive whole blocks of one section, which one thread fills and compresses.
pub struct TableChunk {
    /// The number of the section.
    pub section: usize,
    /// The offsets of the chunk's cells within the section.
    pub cells: Range<u64>,
}

impl TableChunk {
    /// The number of cells in the chunk.
    #[expect(clippy::len_without_is_empty, reason = "no caller asks whether it is empty")]
    pub fn len(&self) -> u64 {
        self.cells.end - self.cells.start
    }

    /// Writes the chunk to `out` by copying a tier's values, for a section that is simply those
    /// values in the order of their ranks.
    pub fn copy_values(
        &self,
        tier: usize,
        tiers: &Checkpoint,
        out: &mut ChunkWriter,
    ) -> Result<()> {
        let mut values = tiers.reader(tier, Slice::Values, self.cells.start)?;
        values.runs(self.len(), |cells| out.extend(cells))
    }
}

fn chunks(contents: &dyn Contents) -> Vec<TableChunk> {
    let step = contents.chunk_blocks() * CELLS as u64;
    let of_section = |(section, len): (usize, u64)| {
        let chunk = move |first: u64| TableChunk { section, cells: first..len.min(first + step) };
        (0..len).step_by(step as usize).map(chunk)
    };
    contents.sections().into_iter().enumerate().flat_map(of_section).collect()
}

/// Takes the cells of a chunk, and compresses each block when it is full.
pub struct ChunkWriter<'a> {
    path: &'a Path,
    control: &'a Control,
    coding: Coding,
    block: Vec<i16>,
    cells: u64,
    encoded: Vec<Vec<u8>>,
}

impl ChunkWriter<'_> {
    /// Adds one cell. Fails if the work is cancelled or a block cannot be compressed.
    #[inline]
    pub fn push(&mut self, cell: i16) -> Result<()> {
        self.block.push(cell);
        if self.block.len() == CELLS { self.end_block() } else { Ok(()) }
    }

    /// Adds several cells, as [`push`](Self::push) adds one.
    pub fn extend(&mut self, mut cells: &[i16]) -> Result<()> {
        while let Some(fitting) = cells.split_off(..CELLS - self.block.len()) {
            self.block.extend_from_slice(fitting);
            self.end_block()?;
        }
        self.block.extend_from_slice(cells);
        Ok(())
    }

    /// Adds a cell for each byte.
    pub(crate) fn extend_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        bytes.iter().try_for_each(|&byte| self.push(byte.cast_signed().into()))
    }

    fn end_block(&mut self) -> Result<()> {
        let bytes = block::encode(&self.block, self.coding);
        self.encoded.push(bytes.map_err(Error::at(self.path))?);
        self.cells += self.block.len() as u64;
        self.block.clear();
        self.control.check()
    }

    fn finish(mut self, chunk: &TableChunk) -> Result<Vec<Vec<u8>>> {
        if !self.block.is_empty() {
            self.end_block()?;
        }
        assert_eq!(self.cells, chunk.len(), "the contents fill each chunk");
        Ok(self.encoded)
    }
}

/// Writes the table that `contents` makes of `tiers`. Any old file at `path` is replaced only once
/// the new table is whole.
pub fn write_table(
    path: &Path,
    description: &Description,
    contents: &dyn Contents,
    tiers: &Checkpoint,
    control: &Control,
) -> Result<()> {
    let header = description.header();
    let mut file = Replacement::new(path, control)?;
    file.write_all(&header).map_err(Error::at(path))?;

    let chunks = chunks(contents);
    let encode = |number: usize| {
        let coding = contents.coding();
        let mut out =
            ChunkWriter { path, control, coding, block: Vec::new(), cells: 0, encoded: Vec::new() };
        contents.write(&chunks[number], tiers, &mut out)?;
        out.finish(&chunks[number])
    };
    let all_blocks = chunks.iter().map(|chunk| block::count(chunk.len())).sum();
    let mut directory = Vec::new();
    let mut offset = header.len() as u64;
    threads::stream(chunks.len(), &encode, &mut |blocks| {
        for bytes in blocks {
            file.write_all(&bytes).map_err(Error::at(path))?;
            directory.push(Entry { offset, len: bytes.len() as u32, crc: crc32fast::hash(&bytes) });
            offset += bytes.len() as u64;
            let done = directory.len() as u64;
            if done.is_multiple_of(CHUNK_BLOCKS) || done == all_blocks {
                control.progress("saving", done, all_blocks)?;
            }
        }
        Ok(())
    })?;
    file.write_all(&header::encode_end(&header, &directory, offset)).map_err(Error::at(path))?;
    file.commit()
}
