//! Reading a table's cells, through a bounded cache of blocks.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use rustc_hash::FxBuildHasher;

use super::header::{Entry, TableInfo};
use crate::error::{Error, Result};
use crate::runtime::Control;
use crate::runtime::threads;
use crate::store::block::{self, CELLS};
use crate::store::{Cells, damaged, read_at};

const DEFAULT_CACHE: u64 = 256 << 20;

struct Section {
    len: u64,
    first_block: u64,
}

/// A table whose header and directory are checked. Each block is checked when it is read.
pub struct TableFile {
    pub(crate) path: PathBuf,
    pub(crate) info: TableInfo,
    file: File,
    sections: Vec<Section>,
    directory: Vec<Entry>,
    cache: BlockCache,
}

enum BlockCache {
    /// By their numbers, where all blocks fit. A look-up then takes no lock.
    All(Vec<OnceLock<Arc<Cells>>>),
    Recent(Cache<u64, Arc<Cells>, BlockBytes, FxBuildHasher>),
}

#[derive(Clone, Default)]
struct BlockBytes;

impl Weighter<u64, Arc<Cells>> for BlockBytes {
    fn weight(&self, _number: &u64, block: &Arc<Cells>) -> u64 {
        block.shape().bytes() + 192
    }
}

impl BlockCache {
    fn new(sections: &[Section], bytes: u64) -> Self {
        if most_bytes(sections) <= bytes {
            let blocks = sections.iter().map(|section| block::count(section.len)).sum();
            return Self::All((0..blocks).map(|_: u64| OnceLock::new()).collect());
        }
        let blocks = (bytes / CELLS as u64).min(1 << 16) as usize;
        Self::Recent(Cache::with(blocks, bytes, BlockBytes, FxBuildHasher, Default::default()))
    }
}

/// What all blocks take, if all are wide.
fn most_bytes(sections: &[Section]) -> u64 {
    sections.iter().map(|section| section.len * size_of::<i16>() as u64).sum()
}

impl TableFile {
    /// Takes an open file whose sections must have these lengths.
    pub(crate) fn new(path: &Path, info: TableInfo, file: File, lens: &[u64]) -> Result<Self> {
        let mut sections = Vec::new();
        let mut blocks = 0;
        for &len in lens {
            sections.push(Section { len, first_block: blocks });
            blocks += block::count(len);
        }
        let directory = info.directory(path, &file, blocks)?;
        let cache = BlockCache::new(&sections, DEFAULT_CACHE);
        Ok(Self { path: path.into(), info, file, sections, directory, cache })
    }

    pub(crate) fn with_cache(self, bytes: u64) -> Self {
        Self { cache: BlockCache::new(&self.sections, bytes), ..self }
    }

    /// The most that the cache will hold.
    pub(crate) fn cache_bytes(&self) -> u64 {
        match &self.cache {
            BlockCache::All(_) => most_bytes(&self.sections),
            BlockCache::Recent(cache) => cache.capacity(),
        }
    }

    /// Reads every block, and checks its checksum.
    pub(crate) fn check_blocks(&self, control: &Control) -> Result<()> {
        for section in &self.sections {
            let blocks = block::count(section.len);
            threads::try_map(0..blocks, |block| {
                control.check()?;
                self.read_block(section, block).map(drop)
            })?;
            control.progress(
                "reading",
                section.first_block + blocks,
                self.directory.len() as u64,
            )?;
        }
        Ok(())
    }

    fn read_block(&self, section: &Section, block: u64) -> Result<Arc<Cells>> {
        let number = section.first_block + block;
        let entry = self.directory[number as usize];
        let damage = |what| damaged(&self.path, format!("block {number} {what}"));
        if entry.len as usize > block::MAX_BYTES {
            return Err(damage("is too long"));
        }
        let bytes =
            read_at(&self.file, entry.offset, entry.len as usize).map_err(Error::at(&self.path))?;
        if crc32fast::hash(&bytes) != entry.crc {
            return Err(damage("has a wrong checksum"));
        }
        let cells = block::decode(&bytes, block::range(block, section.len).len())?;
        cells.map(Arc::new).ok_or_else(|| damage("cannot be decoded"))
    }

    /// A block of a section, through the cache.
    fn block(&self, section: usize, block: u64) -> Result<Arc<Cells>> {
        let section = &self.sections[section];
        let number = section.first_block + block;
        let read = || self.read_block(section, block);
        match &self.cache {
            BlockCache::All(blocks) => {
                let kept = &blocks[number as usize];
                let cells = kept.get().cloned().map_or_else(read, Ok)?;
                Ok(kept.get_or_init(|| cells).clone())
            }
            BlockCache::Recent(cache) => cache.get_or_insert_with(&number, read),
        }
    }

    #[inline]
    pub(crate) fn cell(&self, section: usize, offset: u64) -> Result<i16> {
        debug_assert!(offset < self.sections[section].len);
        let block = offset / CELLS as u64;
        let at = offset as usize % CELLS;
        if let BlockCache::All(blocks) = &self.cache
            && let Some(cells) = blocks[(self.sections[section].first_block + block) as usize].get()
        {
            return Ok(cells.get(at));
        }
        Ok(self.block(section, block)?.get(at))
    }

    /// For reading many cells of a section that lie near each other.
    pub(crate) fn cursor(&self, section: usize) -> Cursor<'_> {
        Cursor { table: self, section, last: None }
    }

    /// The cells of a section, block by block. They pass the cache by.
    pub(crate) fn blocks(&self, section: usize) -> impl Iterator<Item = Result<Vec<i16>>> {
        let section = &self.sections[section];
        let read = move |block| self.read_block(section, block);
        (0..block::count(section.len)).map(read).map_ok(|cells| cells.widened(0..cells.len()))
    }

    /// A whole section. It passes the cache by.
    pub(crate) fn section(&self, section: usize) -> Result<Cells> {
        let mut cells = Cells::narrow(self.sections[section].len as usize)?;
        for (number, block) in self.blocks(section).enumerate() {
            cells.put(number * CELLS, &block?)?;
        }
        Ok(cells)
    }
}

/// Holds on to the block that it has read last.
pub(crate) struct Cursor<'a> {
    table: &'a TableFile,
    section: usize,
    last: Option<(u64, Arc<Cells>)>,
}

impl Cursor<'_> {
    #[inline]
    pub(crate) fn cell(&mut self, offset: u64) -> Result<i16> {
        let block = offset / CELLS as u64;
        let (_, cells) = match &self.last {
            Some(last @ (number, _)) if *number == block => last,
            _ => self.last.insert((block, self.table.block(self.section, block)?)),
        };
        Ok(cells.get(offset as usize % CELLS))
    }
}
