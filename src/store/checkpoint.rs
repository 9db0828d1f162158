//! Tiers on disk, from which a solve goes on after a stop.
//!
//! Each rank appends the blocks of its tiers to a [`Journal`] of its own: `PATH`, `PATH.1`, `PATH.2`, ….
//! A tier counts once its record follows its blocks, so any beginning of the journals is a checkpoint
//! too. Every rank can read them all, so a solve goes on with any number of ranks.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::RwLock;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::block::{self, CELLS};
use super::journal::{Frame, Journal, Kind};
use super::table::CHECKPOINT_MAGIC;
use super::{Cells, Shape, Slice, SliceId, SolvedTier};
use super::{SliceReader, bad_table};
use crate::error::{Error, Result};
use crate::runtime::cluster::Cluster;
use crate::runtime::crew::Crew;
use crate::runtime::disk::folder_of;
use crate::runtime::{Control, binary};

/// Of the journals' layout. Its first byte is where version 1 has a 1.
const VERSION: u32 = 3;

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

#[derive(Clone, Serialize, Deserialize)]
struct TierRecord {
    tier: usize,
    slices: Vec<Arc<SliceRecord>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SliceRecord {
    slice: Slice,
    shape: Shape,
    pub journal: usize,
    /// Where the frame of each block begins.
    blocks: Vec<u64>,
}

/// How a checkpoint writes its cells. It reads both.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Packing {
    Raw,
    Compressed,
}

pub struct Checkpoint {
    path: PathBuf,
    packing: Packing,
    /// The journal that this rank writes.
    own: usize,
    /// Those that it has locked: that one, and its share of any from a run with more ranks.
    locked: Vec<usize>,
    /// By number. The others are opened when they are first read.
    journals: RwLock<FxHashMap<usize, Arc<Journal>>>,
    tiers: RwLock<FxHashMap<usize, TierRecord>>,
    is_damaged: AtomicBool,
}

fn journal_path(path: &Path, number: usize) -> PathBuf {
    if number == 0 { path.into() } else { path.with_added_extension(number.to_string()) }
}

/// The numbers of the journals that are there.
fn journals_at(path: &Path) -> Vec<usize> {
    let entries = fs::read_dir(folder_of(path)).into_iter().flatten().flatten();
    let number = |entry: fs::DirEntry| {
        let found = entry.path();
        let number = found.extension()?.to_str()?.parse().ok().filter(|&number| number > 0)?;
        (found.file_name() == journal_path(path, number).file_name()).then_some(number)
    };
    path.exists().then_some(0).into_iter().chain(entries.filter_map(number)).collect()
}

impl Checkpoint {
    /// The bytes that earlier runs have left.
    pub(crate) fn bytes_at(path: &Path) -> u64 {
        let len = |number| fs::metadata(journal_path(path, number)).map_or(0, |file| file.len());
        journals_at(path).into_iter().map(len).sum()
    }

    /// Locks the files, and finds the tiers that earlier runs have left in them. All ranks call it.
    pub(crate) fn open(
        path: PathBuf,
        identity: &Identity,
        packing: Packing,
        cluster: Option<&Cluster>,
        control: &Control,
    ) -> Result<Self> {
        let (own, ranks) = cluster.map_or((0, 1), |cluster| (cluster.rank, cluster.ranks));
        let left_over =
            journals_at(&path).into_iter().filter(|&number| number > own && number % ranks == own);
        let locked: Vec<_> = [own].into_iter().chain(left_over).collect();
        let header = [&CHECKPOINT_MAGIC[..], &binary::encode(&(VERSION, identity))].concat();
        let mut journals = FxHashMap::default();
        let mut tiers = FxHashMap::default();
        for &number in &locked {
            let (journal, records) =
                Journal::take_up(journal_path(&path, number), &header, control)?;
            journals.insert(number, Arc::new(journal));
            let records = records.iter().map_while(|record| binary::decode::<TierRecord>(record));
            // A file that was renamed has the places of another.
            let records = records
                .filter(|(record, _)| record.slices.iter().all(|slice| slice.journal == number));
            tiers.extend(records.map(|(record, _)| (record.tier, record)));
        }
        let (journals, tiers) = (journals.into(), tiers.into());
        let checkpoint =
            Self { path, packing, own, locked, journals, tiers, is_damaged: false.into() };
        if let Some(cluster) = cluster {
            checkpoint.merge(cluster, control)?;
            checkpoint.check_is_shared(cluster)?;
        }
        Ok(checkpoint)
    }

    fn check_is_shared(&self, cluster: &Cluster) -> Result<()> {
        let unseen = cluster.others().find(|&rank| !journal_path(&self.path, rank).exists());
        unseen.map_or(Ok(()), |rank| {
            Err(Error::Request(format!(
                "{}: rank {} does not see what rank {rank} writes there; choose a folder that all ranks share",
                folder_of(&self.path).display(),
                cluster.rank,
            )))
        })
    }

    /// Tells all ranks of the tiers that each has written. All of them call it.
    pub(crate) fn merge(&self, cluster: &Cluster, control: &Control) -> Result<()> {
        self.journal(self.own)?.sync()?;
        // A network file system shows what is new only in a file that is opened anew.
        self.journals.write().retain(|number, _| self.locked.contains(number));
        let is_own = |record: &&TierRecord| {
            record.slices.iter().all(|slice| self.locked.contains(&slice.journal))
        };
        let own: Vec<_> = self.tiers.read().values().filter(is_own).cloned().collect();
        let others = cluster.gather_notes(&own, control)?.into_iter().flatten();
        self.tiers.write().extend(others.map(|record| (record.tier, record)));
        Ok(())
    }

    pub(crate) fn has(&self, tier: usize) -> bool {
        self.tiers.read().contains_key(&tier)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.tiers.read().is_empty()
    }

    /// Whether a block could not be read back.
    pub(crate) fn is_damaged(&self) -> bool {
        self.is_damaged.load(Relaxed)
    }

    /// Deletes the files that this rank has locked.
    pub(crate) fn remove(&self) -> Result<()> {
        self.tiers.write().clear();
        let journals = std::mem::take(&mut *self.journals.write());
        let mut locked = self.locked.iter().filter_map(|number| journals.get(number));
        locked.try_for_each(|journal| {
            fs::remove_file(&journal.path).map_err(Error::at(&journal.path))
        })
    }

    fn journal(&self, number: usize) -> Result<Arc<Journal>> {
        if let Some(journal) = self.journals.read().get(&number) {
            return Ok(journal.clone());
        }
        let journal = Arc::new(Journal::open(journal_path(&self.path, number))?);
        Ok(self.journals.write().entry(number).or_insert(journal).clone())
    }

    /// Writes a tier. Any number of threads may do so at once.
    pub(crate) fn insert(&self, tier: usize, solved: &SolvedTier, crew: &Crew) -> Result<()> {
        let journal = self.journal(self.own)?;
        let blocks = solved
            .slices()
            .flat_map(|(_, cells)| block::ranges(cells.len()).map(move |block| (cells, block)));
        let mut offsets = crew
            .try_map(blocks, |(cells, block)| match self.packing {
                Packing::Raw => journal.append(Kind::RawBlock, &cells.to_le_bytes(block)),
                Packing::Compressed => {
                    let bytes =
                        block::encode_quickly(cells, block).map_err(Error::at(&journal.path))?;
                    journal.append(Kind::Block, &bytes)
                }
            })?
            .into_iter();
        let record = |(slice, cells): (Slice, &Arc<Cells>)| {
            let blocks = offsets.by_ref().take(cells.len().div_ceil(CELLS)).collect();
            Arc::new(SliceRecord { slice, shape: cells.shape(), journal: self.own, blocks })
        };
        let record = TierRecord { tier, slices: solved.slices().map(record).collect() };
        journal.append(Kind::Record, &binary::encode(&record))?;
        self.tiers.write().insert(tier, record);
        Ok(())
    }

    pub(super) fn block(&self, record: &SliceRecord, number: u64) -> Result<Cells> {
        let journal = self.journal(record.journal)?;
        let frame = record.blocks.get(number as usize).and_then(|&offset| journal.frame(offset));
        let Frame { kind, contents } = frame.ok_or_else(|| self.unreadable(record.journal))?;
        let len = block::range(number, record.shape.len as u64).len();
        let cells = match kind {
            Kind::RawBlock => Some(Cells::from_le_bytes(record.shape.width, &contents)?)
                .filter(|cells| cells.len() == len),
            _ => block::decode(&contents, len)?,
        };
        cells.ok_or_else(|| self.unreadable(record.journal))
    }

    pub(super) fn record(&self, SliceId { tier, slice }: SliceId) -> Option<Arc<SliceRecord>> {
        self.tiers.read().get(&tier)?.slices.iter().find(|record| record.slice == slice).cloned()
    }

    /// The slices that it has of a tier.
    pub(super) fn shapes(&self, tier: usize) -> Vec<(Slice, Shape)> {
        let tiers = self.tiers.read();
        let slices = tiers.get(&tier).into_iter().flat_map(|record| &record.slices);
        slices.map(|record| (record.slice, record.shape)).collect()
    }

    /// The cells of a slice, or 0 if the tier has none.
    pub(crate) fn len(&self, tier: usize, slice: Slice) -> u64 {
        self.record(slice.of(tier)).map_or(0, |record| record.shape.len as u64)
    }

    pub(super) fn unreadable(&self, journal: usize) -> Error {
        self.is_damaged.store(true, Relaxed);
        bad_table(
            &journal_path(&self.path, journal),
            "it cannot be read back; the same command solves again what is damaged",
        )
    }

    /// Asks the system to bring a slice from the disk into its cache.
    pub(super) fn read_ahead(&self, record: &SliceRecord) {
        let offsets = || record.blocks.iter().copied();
        if let (Ok(journal), Some(first), Some(last)) =
            (self.journal(record.journal), offsets().min(), offsets().max())
        {
            journal.read_ahead(first..last + CELLS as u64);
        }
    }

    /// Lends a slice from its cell `start` on.
    pub(crate) fn reader(&self, tier: usize, slice: Slice, start: u64) -> Result<SliceReader<'_>> {
        let record = self.record(slice.of(tier)).ok_or_else(|| self.unreadable(self.own))?;
        Ok(SliceReader::new(self, record, start))
    }
}
