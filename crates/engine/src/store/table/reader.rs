//! Reading a table's cells, through a bounded cache of blocks.

use std::cell::RefCell;
use std::fs::File;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use rustc_hash::FxBuildHasher;

use super::header::{Entry, TableInfo};
use crate::error::{Error, Result};
use crate::runtime::allocator::return_freed_memory;
use crate::runtime::sync::Mutex;
use crate::runtime::{Control, threads};
use crate::store::block::{self, CELLS};
use crate::store::{Cells, damaged, read_at};

pub(crate) const DEFAULT_CACHE: u64 = 256 << 20;

/// A table's `id`, and the number of a block in it.
type BlockName = (u64, u64);

static TABLES_OPENED: AtomicU64 = AtomicU64::new(0);

thread_local! {
    /// The block that this thread has last taken from the cache of any table.
    static LAST_BLOCK: RefCell<Option<(BlockName, Arc<Cells>)>> = const { RefCell::new(None) };
}

struct Section {
    len: u64,
    first_block: u64,
}

/// A table whose header and directory are checked. Each block is checked when it is read.
pub struct TableFile {
    pub(crate) path: PathBuf,
    pub(crate) info: TableInfo,
    /// A number that no other table opened by this process has.
    id: u64,
    file: File,
    sections: Vec<Section>,
    directory: Vec<Entry>,
    cache: BlockCache,
}

struct BlockCache {
    /// Blocks that stay once they are read, by number: the blocks of the first sections, or of all
    /// sections if the table fits. A look-up in these blocks takes no lock.
    kept: Vec<OnceLock<Arc<Cells>>>,
    /// The most recently used of the remaining blocks.
    recent: Option<Cache<u64, Arc<Cells>, BlockBytes, FxBuildHasher>>,
    /// The most bytes that `kept` and `recent` will hold together, without any [`ExtraCache`].
    bytes: u64,
    /// The bytes that `recent` may hold now, including any [`ExtraCache`].
    recent_bytes: Mutex<u64>,
}

/// Spare memory that a piece of work has added to a table's cache. The cache shrinks again when
/// this value is dropped.
pub struct ExtraCache<'a> {
    cache: &'a BlockCache,
    bytes: u64,
}

impl ExtraCache<'_> {
    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Shrinks the extra cache if need be, now that the work has only `spare` bytes to spare.
    pub(crate) fn keep_within(&mut self, spare: u64) {
        let returned = self.bytes.saturating_sub(extra_of(spare));
        if returned > 0 {
            self.bytes -= returned;
            self.cache.resize(|recent| recent - returned);
        }
    }
}

/// How many of the `spare` bytes a cache may take. A tenth is left, since the allocator needs slack
/// among the blocks.
fn extra_of(spare: u64) -> u64 {
    spare / 10 * 9
}

impl Drop for ExtraCache<'_> {
    fn drop(&mut self) {
        self.keep_within(0);
    }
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
        let all = most_bytes(sections);
        if all <= bytes { Self::keeping(sections, all, 0) } else { Self::keeping(&[], 0, bytes) }
    }

    /// A cache that keeps the sections `kept` for good, which must be the table's first sections
    /// and take `kept_bytes`. The remaining blocks share `recent_bytes`.
    fn keeping(kept: &[Section], kept_bytes: u64, recent_bytes: u64) -> Self {
        let blocks = kept.iter().map(|section| block::count(section.len)).sum();
        let recent = (recent_bytes / CELLS as u64).min(1 << 16) as usize;
        let recent =
            || Cache::with(recent, recent_bytes, BlockBytes, FxBuildHasher, Default::default());
        Self {
            kept: (0..blocks).map(|_: u64| OnceLock::new()).collect(),
            recent: (recent_bytes > 0).then(recent),
            bytes: kept_bytes + recent_bytes,
            recent_bytes: Mutex::new(recent_bytes),
        }
    }

    fn resize(&self, change: impl FnOnce(u64) -> u64) {
        let mut bytes = self.recent_bytes.lock();
        *bytes = change(*bytes);
        let Some(recent) = &self.recent else { return };
        let drops_blocks = recent.weight() > *bytes;
        recent.set_capacity(*bytes);
        if drops_blocks {
            return_freed_memory();
        }
    }
}

/// The bytes that all blocks take once decoded, if every cell needs two bytes.
fn most_bytes(sections: &[Section]) -> u64 {
    sections.iter().map(|section| section.len * size_of::<i16>() as u64).sum()
}

impl TableFile {
    /// Reads the directory of an open file, whose sections must have these lengths.
    pub(crate) fn new(path: &Path, info: &TableInfo, file: &File, lens: &[u64]) -> Result<Self> {
        Self::with_sections(path, info, file, lens, 0)
    }

    /// The first section of a table, for a table whose first section tells the lengths of the
    /// others.
    pub(crate) fn first_section(
        path: &Path,
        info: &TableInfo,
        file: &File,
        len: u64,
    ) -> Result<Vec<u8>> {
        Self::with_sections(path, info, file, &[len], u64::MAX)?.with_cache(0).bytes(0, 0..len)
    }

    fn with_sections(
        path: &Path,
        info: &TableInfo,
        file: &File,
        lens: &[u64],
        further_blocks: u64,
    ) -> Result<Self> {
        let file = file.try_clone().map_err(Error::at(path))?;
        let mut sections = Vec::new();
        let mut blocks = 0;
        for &len in lens {
            sections.push(Section { len, first_block: blocks });
            blocks += block::count(len);
        }
        let directory =
            info.directory(path, &file, blocks..=blocks.saturating_add(further_blocks))?;
        let cache = BlockCache::new(&sections, DEFAULT_CACHE);
        let id = TABLES_OPENED.fetch_add(1, Relaxed);
        Ok(Self { path: path.into(), info: info.clone(), id, file, sections, directory, cache })
    }

    pub(crate) fn with_cache(self, bytes: u64) -> Self {
        Self { cache: BlockCache::new(&self.sections, bytes), ..self }
    }

    /// Gives up to 15/16 of the cache to the first sections for good, reckoning `cell_bytes` for
    /// each cell. Returns how many cells those sections have.
    pub(crate) fn keep_first_sections(&mut self, cell_bytes: u64) -> u64 {
        let all = || self.sections.iter().map(|section| section.len);
        if self.keeps_all() {
            return all().sum();
        }
        let bytes = self.cache.bytes;
        let mut cells = 0;
        let fits = |len: &u64| {
            let fits = (cells + len) * cell_bytes <= bytes - bytes / 16;
            cells += if fits { *len } else { 0 };
            fits
        };
        let kept = all().take_while(fits).count();
        self.cache = BlockCache::keeping(
            &self.sections[..kept],
            cells * cell_bytes,
            bytes - cells * cell_bytes,
        );
        cells
    }

    /// Whether every block stays in the cache once it is read.
    pub(crate) fn keeps_all(&self) -> bool {
        self.cache.kept.len() == self.directory.len()
    }

    /// The most bytes that the cache will hold, without any [`ExtraCache`].
    pub(crate) fn cache_bytes(&self) -> u64 {
        self.cache.bytes
    }

    /// Lets the cache use most of the `spare` bytes until the result is dropped. Returns `None` if
    /// there is no cache of recent blocks to widen, as when all blocks are kept anyway.
    pub(crate) fn widen_cache(&self, spare: u64) -> Option<ExtraCache<'_>> {
        self.cache.recent.as_ref()?;
        let bytes =
            extra_of(spare).min(most_bytes(&self.sections).saturating_sub(self.cache.bytes));
        self.cache.resize(|recent| recent + bytes);
        Some(ExtraCache { cache: &self.cache, bytes })
    }

    pub(crate) fn directory_bytes(&self) -> u64 {
        (size_of_val(&self.directory[..]) + size_of_val(&self.cache.kept[..])) as u64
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
        let bytes = match read_at(&self.file, entry.offset, entry.len as usize) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => Err(damage("is cut off")),
            read => read.map_err(Error::at(&self.path)),
        }?;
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
        if let Some(kept) = self.cache.kept.get(number as usize) {
            let cells = kept.get().cloned().map_or_else(read, Ok)?;
            return Ok(kept.get_or_init(|| cells).clone());
        }
        self.cache
            .recent
            .as_ref()
            .map_or_else(read, |recent| recent.get_or_insert_with(&number, read))
    }

    /// The block that holds a cell, if that block is kept for good and has been read already.
    #[inline]
    fn kept(&self, section: usize, offset: u64) -> Option<&Arc<Cells>> {
        debug_assert!(offset < self.sections[section].len);
        let number = self.sections[section].first_block + offset / CELLS as u64;
        self.cache.kept.get(number as usize)?.get()
    }

    /// The cell at `offset` in a section, read through the cache. Fails if the cell's block cannot
    /// be read or is damaged.
    #[inline]
    pub fn cell(&self, section: usize, offset: u64) -> Result<i16> {
        let at = offset as usize % CELLS;
        match self.kept(section, offset) {
            Some(cells) => Ok(cells.get(at)),
            None => self.cell_by_cache(section, offset),
        }
    }

    /// Reads a cell whose block `kept` does not have. Consecutive look-ups mostly fall in the same
    /// block, so each thread remembers its last block, and reads that block without taking a lock.
    fn cell_by_cache(&self, section: usize, offset: u64) -> Result<i16> {
        let block = offset / CELLS as u64;
        let name = (self.id, self.sections[section].first_block + block);
        LAST_BLOCK.with_borrow_mut(|last| {
            let (_, cells) = match last {
                Some(last) if last.0 == name => last,
                _ => last.insert((name, self.block(section, block)?)),
            };
            Ok(cells.get(offset as usize % CELLS))
        })
    }

    /// Asks the processor to bring a cell into its cache, if the cell's block is kept and in
    /// memory.
    #[inline]
    pub(crate) fn prefetch(&self, section: usize, offset: u64) {
        if let Some(cells) = self.kept(section, offset) {
            cells.prefetch(offset as usize % CELLS);
        }
    }

    /// Some cells of a section whose cells are bytes, read through the cache.
    pub(crate) fn bytes(&self, section: usize, cells: Range<u64>) -> Result<Vec<u8>> {
        let mut cursor = self.cursor(section);
        cells.map(|offset| Ok(cursor.cell(offset)? as u8)).collect()
    }

    /// A name that only tables with the same contents share.
    pub(crate) fn fingerprint(&self) -> String {
        let mut crc = crc32fast::Hasher::new();
        self.directory.iter().for_each(|entry| crc.update(&entry.crc.to_le_bytes()));
        format!("{:08x}-{:08x}-{}", self.info.checksum(), crc.finalize(), self.info.bytes)
    }

    /// A cursor for reading many cells of a section that lie near each other.
    pub fn cursor(&self, section: usize) -> Cursor<'_> {
        Cursor { table: self, section, last: None }
    }

    /// The cells of a section, block by block. The blocks are read from the file, bypassing the
    /// cache.
    pub fn blocks(&self, section: usize) -> impl Iterator<Item = Result<Vec<i16>>> {
        let section = &self.sections[section];
        let read = move |block| self.read_block(section, block);
        (0..block::count(section.len)).map(read).map_ok(|cells| cells.widened(0..cells.len()))
    }

    /// All the cells of a section. They are read from the file, bypassing the cache.
    pub fn section(&self, section: usize) -> Result<Cells> {
        let mut cells = Cells::narrow(self.sections[section].len as usize)?;
        for (number, block) in self.blocks(section).enumerate() {
            cells.put(number * CELLS, &block?)?;
        }
        Ok(cells)
    }
}

/// Reads cells of one section, and holds on to the block that it has read last.
pub struct Cursor<'a> {
    table: &'a TableFile,
    section: usize,
    last: Option<(u64, Arc<Cells>)>,
}

impl Cursor<'_> {
    /// The cell at `offset` in the section. Fails if the cell's block cannot be read or is damaged.
    #[inline]
    pub fn cell(&mut self, offset: u64) -> Result<i16> {
        let block = offset / CELLS as u64;
        let (_, cells) = match &self.last {
            Some(last @ (number, _)) if *number == block => last,
            _ => self.last.insert((block, self.table.block(self.section, block)?)),
        };
        Ok(cells.get(offset as usize % CELLS))
    }
}
