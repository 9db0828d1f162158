//! Looking values up in a saved table.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use quick_cache::Weighter;
use quick_cache::sync::Cache;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::block::{self, Block, CELLS};
use super::header::{Entry, TableInfo, read_at};
use super::{bad_table, damaged};
use crate::error::{Error, Result};
use crate::model::Value;
use crate::model::{Index, Indexed, Place, Values, check_shares_endgames};
use crate::runtime::Control;
use crate::solve::Solvable;

const DEFAULT_CACHE: u64 = 256 << 20;

/// A saved table, open for reading from any number of threads.
///
/// It reads and checks only the blocks that are asked for, and keeps them in a bounded cache.
/// See [`save`](crate::save) for an example.
pub struct Table<G: Solvable> {
    path: PathBuf,
    file: Mutex<File>,
    info: TableInfo,
    game: G,
    index: G::Index,
    first_blocks: Vec<u64>,
    directory: Vec<Entry>,
    cache: Cache<u64, Arc<Block>, BlockBytes, FxBuildHasher>,
}

#[derive(Clone, Default)]
struct BlockBytes;

impl Weighter<u64, Arc<Block>> for BlockBytes {
    fn weight(&self, _number: &u64, block: &Arc<Block>) -> u64 {
        block.bytes() as u64 + 128
    }
}

fn cache(bytes: u64) -> Cache<u64, Arc<Block>, BlockBytes, FxBuildHasher> {
    let blocks = (bytes / CELLS as u64).min(1 << 16) as usize;
    Cache::with(blocks, bytes, BlockBytes, FxBuildHasher, Default::default())
}

impl<G: Solvable> Table<G> {
    /// Opens a table, and checks its header and directory.
    ///
    /// # Errors
    /// [`Error::Io`], [`Error::BadTable`], or [`Error::Request`] if it is of another game.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (info, file) = TableInfo::open(path)?;
        if info.game != G::NAME {
            let (path, found, wanted) = (path.display(), info.game.escape_debug(), G::NAME);
            return Err(Error::Request(format!("{path} is a table of {found}, not of {wanted}")));
        }
        let unknown =
            |why: String| bad_table(path, format!("the table's rules are not known here ({why})"));
        let rules = serde_json::from_value(info.rules.clone())
            .map_err(|error| unknown(error.to_string()))?;
        let game = G::new(rules).map_err(|error| unknown(error.to_string()))?;
        let index = G::Index::new(&game, info.up_to)
            .map_err(|_| damaged(path, "its size does not fit its rules"))?;
        let first_blocks = block::first_blocks(index.sections());
        let directory = info.directory((path, &file), first_blocks[first_blocks.len() - 1])?;
        let (path, file, cache) = (path.to_owned(), Mutex::new(file), cache(DEFAULT_CACHE));
        Ok(Self { path, file, info, game, index, first_blocks, directory, cache })
    }

    /// Bounds the cache of blocks, which is 256 MiB at first.
    #[must_use]
    pub fn with_cache(self, bytes: u64) -> Self {
        Self { cache: cache(bytes), ..self }
    }

    /// This table as the endgames of a variant that differs only in `stones`, `coins`, `seeds`,
    /// `starter` or `tie`. It then covers the purse game's stage one only if nothing differs.
    ///
    /// # Errors
    /// [`Error::Request`] if other rules differ.
    pub fn for_game(self, game: &G) -> Result<Self> {
        check_shares_endgames(&self.game, game)?;
        Ok(Self { game: game.clone(), ..self })
    }

    #[cfg(feature = "cli")]
    pub(crate) fn cache_bytes(&self) -> u64 {
        self.cache.capacity().min(self.index.sections().iter().sum::<u64>().saturating_mul(2))
    }

    /// What the header says.
    pub fn info(&self) -> &TableInfo {
        &self.info
    }

    /// How many positions it covers, as [`Solution::positions`](crate::Solution::positions).
    pub fn positions(&self) -> u64 {
        self.index.positions()
    }

    /// Reads every block, and checks its checksum.
    ///
    /// # Errors
    /// [`Error::BadTable`], [`Error::Io`] or [`Error::Cancelled`].
    pub fn check_blocks(&self, control: &Control) -> Result<()> {
        let total = self.directory.len() as u64;
        for (section, blocks) in self.first_blocks.array_windows().enumerate() {
            let [first, end] = *blocks;
            let read =
                |number| control.check().and_then(|()| self.read_block(section, number)).map(drop);
            (first..end).into_par_iter().try_for_each(read)?;
            control.progress("reading", end, total)?;
        }
        Ok(())
    }

    fn read_block(&self, section: usize, number: u64) -> Result<Arc<Block>> {
        let entry = self.directory[number as usize];
        let damage = |what| damaged(&self.path, format!("block {number} {what}"));
        if entry.len as usize > block::MAX_BYTES {
            return Err(damage("is too long"));
        }
        let file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let bytes =
            read_at(&file, entry.offset, entry.len as usize).map_err(Error::at(&self.path))?;
        drop(file);
        if crc32fast::hash(&bytes) != entry.crc {
            return Err(damage("has a wrong checksum"));
        }
        let len =
            block::cells_in(number - self.first_blocks[section], self.index.sections()[section]);
        block::decode(&bytes, len).map(Arc::new).ok_or_else(|| damage("cannot be decoded"))
    }

    #[inline]
    fn cell(&self, Place { section, offset }: Place) -> Result<i16> {
        let number = self.first_blocks[section] + offset / CELLS as u64;
        let block = self.cache.get_or_insert_with(&number, || self.read_block(section, number))?;
        Ok(block.get(offset as usize % CELLS))
    }
}

impl<G: Solvable> std::fmt::Debug for Table<G> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Table")
            .field("path", &self.path)
            .field("game", &self.game)
            .finish_non_exhaustive()
    }
}

impl<G: Solvable> Values for Table<G> {
    type Game = G;

    fn game(&self) -> &G {
        &self.game
    }

    #[inline]
    fn get(&self, position: &G::Position) -> Result<Option<Value>> {
        let to_come = self.index.to_come(&self.game, position, |place| self.cell(place))?;
        Ok(to_come.map(|to_come| self.game.standing(position) + to_come))
    }
}

impl<G: Solvable> Indexed for Table<G> {
    fn index(&self) -> &G::Index {
        &self.index
    }
}
