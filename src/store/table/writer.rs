//! Writing a table, section by section, beside the file that it will replace.

use std::io::Write;
use std::path::Path;

use super::header::{self, Description, Entry};
use crate::error::{Error, Result};
use crate::runtime::Control;
use crate::runtime::replace::Replacement;
use crate::runtime::threads;
use crate::store::block::{self, CELLS, Coding};

/// Of zstd. Lower levels make tables much larger, and higher ones make saving much slower.
const LEVEL: i32 = 6;
/// The blocks that are compressed side by side.
const BATCH: usize = 64;

pub struct TableWriter<'a> {
    path: &'a Path,
    control: &'a Control,
    file: Replacement,
    header: Vec<u8>,
    coding: Coding,
    /// The cells of the block at hand, and full blocks that wait to be compressed.
    block: Vec<i16>,
    waiting: Vec<Vec<i16>>,
    /// The cells that the section at hand has got.
    section_len: u64,
    directory: Vec<Entry>,
    all_blocks: u64,
    offset: u64,
}

impl<'a> TableWriter<'a> {
    /// The caller must hold the lock of the checkpoint, which has the same tag as the new file.
    pub(crate) fn new(
        path: &'a Path,
        description: &Description,
        sections: &[u64],
        coding: Coding,
        control: &'a Control,
    ) -> Result<Self> {
        let header = description.header();
        let mut file = Replacement::with_suffix(path, &format!("{}.tmp", description.tag()))?;
        file.write_all(&header).map_err(Error::at(path))?;
        Ok(Self {
            path,
            control,
            file,
            coding,
            block: Vec::new(),
            waiting: Vec::new(),
            section_len: 0,
            directory: Vec::new(),
            all_blocks: sections.iter().map(|&len| block::count(len)).sum(),
            offset: header.len() as u64,
            header,
        })
    }

    /// Adds a cell to the section at hand.
    #[inline]
    pub(crate) fn push(&mut self, cell: i16) -> Result<()> {
        self.block.push(cell);
        if self.block.len() == CELLS { self.end_block() } else { Ok(()) }
    }

    /// Adds cells to the section at hand.
    pub(crate) fn extend(&mut self, mut cells: &[i16]) -> Result<()> {
        while let Some(fitting) = cells.split_off(..CELLS - self.block.len()) {
            self.block.extend_from_slice(fitting);
            self.end_block()?;
        }
        self.block.extend_from_slice(cells);
        Ok(())
    }

    /// Ends the section at hand, which must have got `len` cells.
    pub(crate) fn end_section(&mut self, len: u64) -> Result<()> {
        if !self.block.is_empty() {
            self.end_block()?;
        }
        assert_eq!(std::mem::take(&mut self.section_len), len, "a layout fills each section");
        Ok(())
    }

    fn end_block(&mut self) -> Result<()> {
        self.section_len += self.block.len() as u64;
        self.waiting.push(std::mem::take(&mut self.block));
        if self.waiting.len() == BATCH { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        let encode = |cells: Vec<i16>| block::encode(&cells, self.coding, LEVEL);
        for bytes in
            threads::try_map(self.waiting.drain(..), encode).map_err(Error::at(self.path))?
        {
            self.file.write_all(&bytes).map_err(Error::at(self.path))?;
            let crc = crc32fast::hash(&bytes);
            self.directory.push(Entry { offset: self.offset, len: bytes.len() as u32, crc });
            self.offset += bytes.len() as u64;
        }
        self.control.progress("saving", self.directory.len() as u64, self.all_blocks)
    }

    /// Ends the file, and puts it in its place.
    pub(crate) fn finish(mut self) -> Result<()> {
        self.flush()?;
        let end = header::encode_end(&self.header, &self.directory, self.offset);
        self.file.write_all(&end).map_err(Error::at(self.path))?;
        self.file.commit()
    }
}
