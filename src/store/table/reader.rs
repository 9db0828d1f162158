//! Reading a table's cells, through a bounded cache of blocks.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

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

type BlockCache = Cache<u64, Arc<Cells>, BlockBytes, FxBuildHasher>;

#[derive(Clone, Default)]
struct BlockBytes;

impl Weighter<u64, Arc<Cells>> for BlockBytes {
    fn weight(&self, _number: &u64, block: &Arc<Cells>) -> u64 {
        block.bytes() as u64 + 192
    }
}

fn cache(bytes: u64) -> BlockCache {
    let blocks = (bytes / CELLS as u64).min(1 << 16) as usize;
    Cache::with(blocks, bytes, BlockBytes, FxBuildHasher, Default::default())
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
        Ok(Self { path: path.into(), info, file, sections, directory, cache: cache(DEFAULT_CACHE) })
    }

    pub(crate) fn with_cache(self, bytes: u64) -> Self {
        Self { cache: cache(bytes), ..self }
    }

    /// The most that the cache will hold.
    pub(crate) fn cache_bytes(&self) -> u64 {
        let cells: u64 = self.sections.iter().map(|section| section.len).sum();
        self.cache.capacity().min(2 * cells)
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

    #[inline]
    pub(crate) fn cell(&self, section: usize, offset: u64) -> Result<i16> {
        let section = &self.sections[section];
        debug_assert!(offset < section.len);
        let block = offset / CELLS as u64;
        let read = || self.read_block(section, block);
        let cells = self.cache.get_or_insert_with(&(section.first_block + block), read)?;
        Ok(cells.get(offset as usize % CELLS))
    }
}
