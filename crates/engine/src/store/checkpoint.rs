//! Tiers on disk, from which a solve goes on after a stop.
//!
//! Each rank appends the blocks of its tiers to a [`Journal`] of its own: `PATH`, `PATH.1`,
//! `PATH.2` and so on. A tier counts as written once its record follows its blocks, so journals
//! that are cut off at any point still form a checkpoint. Every rank can read all the journals, so
//! a solve can go on with any number of ranks.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::block::{self, CELLS};
use super::journal::{Frame, Journal, Kind, Label};
use super::table::CHECKPOINT_MAGIC;
use super::{Cells, Shape, Slice, SliceId, SliceReader, SolvedTier, bad_table};
use crate::error::{Error, Result};
use crate::runtime::cluster::Cluster;
use crate::runtime::disk::{folder_of, remove_file};
use crate::runtime::sync::RwLock;
use crate::runtime::workers::Workers;
use crate::runtime::{Control, binary};
use crate::text::unmarked;

/// The version of the journals' layout. A journal of another version is begun again.
const VERSION: u32 = 4;

/// A network file system may show another machine's new file late. A rank looks for such a file
/// `LOOKS` times, with this pause after each look.
const PAUSE: Duration = Duration::from_millis(100);
const LOOKS: usize = 50;

/// Everything that decides what a checkpoint's cells mean. A journal with another identity is begun
/// again.
#[derive(Serialize)]
pub struct Identity<'a> {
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
    id: SliceId,
    shape: Shape,
    pub journal: usize,
    /// Where the frame of each block begins.
    blocks: Vec<u64>,
}

impl SliceRecord {
    /// The offset and the label of each block's frame.
    fn frames(&self) -> impl Iterator<Item = (u64, Label)> {
        (0..).zip(&self.blocks).map(|(number, &offset)| (offset, Label::of(self.id, number)))
    }
}

/// How a checkpoint writes its cells. A checkpoint can read either packing, whichever it writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Packing {
    /// The cells are written as they are, which saves time.
    Raw,
    /// Each block is compressed lightly, which saves disk space.
    Compressed,
}

/// The solved tiers that are on disk, in one file for each rank. A stopped solve goes on from them,
/// a spilled solve reads them back, and a table is written from them.
pub struct Checkpoint {
    path: PathBuf,
    /// What each journal begins with.
    header: Vec<u8>,
    packing: Packing,
    /// The number of the journal that this rank writes.
    own: usize,
    /// The journals that this rank has locked: its own journal, and its share of any further
    /// journals that a run with more ranks has left.
    locked: Vec<usize>,
    /// The open journals, by number. A journal that another rank has locked is opened when it is
    /// first read.
    journals: RwLock<FxHashMap<usize, Arc<Journal>>>,
    tiers: RwLock<FxHashMap<usize, TierRecord>>,
    is_damaged: AtomicBool,
    is_complete: AtomicBool,
    control: Control,
    /// The process that owns the files. The child of a `fork` only reads them.
    owner: u32,
}

fn journal_path(path: &Path, number: usize) -> PathBuf {
    if number == 0 { path.into() } else { path.with_added_extension(number.to_string()) }
}

/// The numbers of the journals that exist at `path`. They are found by listing the folder, which
/// makes NFS ask its server. A question about a single name might be answered from a stale cache.
fn journals_at(path: &Path) -> Result<Vec<usize>> {
    let number = |found: &PathBuf| {
        let number = found.extension().and_then(|ending| ending.to_str()?.parse().ok());
        let mut candidates = [0].into_iter().chain(number);
        candidates.find(|&number| found.file_name() == journal_path(path, number).file_name())
    };
    let folder = folder_of(path);
    match fs::read_dir(folder) {
        // A user may be allowed to write to a folder, and not to list it.
        Err(error) if error.kind() == ErrorKind::PermissionDenied => {
            Ok((0..).take_while(|&number| journal_path(path, number).exists()).collect())
        }
        listed => listed
            .and_then(|entries| entries.filter_map_ok(|entry| number(&entry.path())).collect())
            .map_err(Error::at(folder)),
    }
}

/// Locks the journal with this number, and returns it with the records of the tiers whose blocks
/// are all intact.
fn take_up(
    path: &Path,
    number: usize,
    header: &[u8],
    control: &Control,
) -> Result<(Journal, Vec<TierRecord>)> {
    let mut records = Vec::new();
    // The labels of the blocks that no record has listed yet, by the blocks' offsets.
    let mut unlisted = FxHashMap::default();
    let mut visit = |offset, Frame { kind, label, contents }| {
        if kind != Kind::Record {
            unlisted.insert(offset, label);
        } else if let Some((record, _)) = binary::decode::<TierRecord>(&contents) {
            let mut frames = record.slices.iter().flat_map(|slice| slice.frames());
            // In a journal that was renamed, the records point into a journal of another number, so
            // they are ignored.
            if record.slices.iter().all(|slice| slice.journal == number)
                && frames.all(|(offset, label)| unlisted.remove(&offset) == Some(label))
            {
                drop(frames);
                records.push(record);
            }
        }
    };
    let journal = Journal::take_up(journal_path(path, number), header, control, &mut visit)?;
    Ok((journal, records))
}

impl Checkpoint {
    /// The total size of the journals that earlier runs have left at `path`.
    pub(crate) fn bytes_at(path: &Path) -> Result<u64> {
        let len = |number| fs::metadata(journal_path(path, number)).map_or(0, |file| file.len());
        Ok(journals_at(path)?.into_iter().map(len).sum())
    }

    /// Locks the journals, and finds the tiers that earlier runs have left in them. In a cluster,
    /// every rank must call this.
    pub(crate) fn open(
        path: PathBuf,
        identity: &Identity,
        packing: Packing,
        cluster: Option<&Cluster>,
        control: &Control,
    ) -> Result<Self> {
        let (own, ranks) = cluster.map_or((0, 1), |cluster| (cluster.rank, cluster.ranks));
        let left_over =
            journals_at(&path)?.into_iter().filter(|&number| number > own && number % ranks == own);
        let locked: Vec<_> = [own].into_iter().chain(left_over).collect();
        let header = [&CHECKPOINT_MAGIC[..], &binary::encode(&(VERSION, identity))].concat();
        let mut journals = FxHashMap::default();
        let mut tiers = FxHashMap::default();
        for &number in &locked {
            let (journal, records) = take_up(&path, number, &header, control)?;
            journals.insert(number, Arc::new(journal));
            tiers.extend(records.into_iter().map(|record| (record.tier, record)));
        }
        let (journals, tiers) = (RwLock::new(journals), RwLock::new(tiers));
        let checkpoint = Self {
            path,
            header,
            packing,
            own,
            locked,
            journals,
            tiers,
            is_damaged: false.into(),
            is_complete: false.into(),
            control: control.silent(),
            owner: std::process::id(),
        };
        if let Some(cluster) = cluster {
            checkpoint.merge(cluster, control)?;
            checkpoint.check_is_shared(cluster, control)?;
        }
        Ok(checkpoint)
    }

    fn check_is_shared(&self, cluster: &Cluster, control: &Control) -> Result<()> {
        let first_unseen = || {
            let seen = journals_at(&self.path)?;
            Ok(cluster.others().find(|rank| !seen.contains(rank)))
        };
        for _ in 0..LOOKS {
            if first_unseen()?.is_none() {
                return Ok(());
            }
            control.check()?;
            std::thread::sleep(PAUSE);
        }
        first_unseen()?.map_or(Ok(()), |rank| {
            Err(Error::Request(format!(
                "{}: rank {} does not see what rank {rank} writes there; choose a folder that all ranks share",
                unmarked(folder_of(&self.path).display()),
                cluster.rank,
            )))
        })
    }

    /// Tells every rank which tiers the other ranks have written. Every rank must call this.
    pub(crate) fn merge(&self, cluster: &Cluster, control: &Control) -> Result<()> {
        self.journal(self.own)?.sync()?;
        // A network file system shows another machine's writes only after the file is opened again,
        // so the other ranks' journals are closed here.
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

    /// Notes that the solve is finished, so that no later run needs the checkpoint. The files are
    /// deleted now or, if they are still to be read, when the checkpoint is dropped.
    pub(crate) fn complete(&self, is_still_read: bool) -> Result<()> {
        self.is_complete.store(true, Relaxed);
        if is_still_read { Ok(()) } else { self.remove() }
    }

    /// Deletes the files that this rank has locked.
    fn remove(&self) -> Result<()> {
        self.tiers.write().clear();
        let journals = std::mem::take(&mut *self.journals.write());
        let mut locked = self.locked.iter().filter_map(|number| journals.get(number));
        locked.try_for_each(|journal| remove_file(&journal.path))
    }

    fn journal(&self, number: usize) -> Result<Arc<Journal>> {
        if let Some(journal) = self.journals.read().get(&number) {
            return Ok(journal.clone());
        }
        let journal = Arc::new(Journal::open(journal_path(&self.path, number), &self.header)?);
        Ok(self.journals.write().entry(number).or_insert(journal).clone())
    }

    /// Writes a tier. Any number of threads may do so at once.
    pub(crate) fn insert(&self, tier: usize, solved: &SolvedTier, workers: &Workers) -> Result<()> {
        let journal = self.journal(self.own)?;
        let blocks = solved.slices().flat_map(|(slice, cells)| {
            let label = move |number| Label::of(slice.of(tier), number);
            (0..).map(label).zip(block::ranges(cells.len())).map(move |block| (cells, block))
        });
        let mut offsets = workers
            .try_map(blocks, |(cells, (label, block))| match self.packing {
                Packing::Raw => journal.append(Kind::RawBlock, label, &cells.to_le_bytes(block)),
                Packing::Compressed => {
                    let bytes =
                        block::encode_quickly(cells, block).map_err(Error::at(&journal.path))?;
                    journal.append(Kind::Block, label, &bytes)
                }
            })?
            .into_iter();
        let record = |(slice, cells): (Slice, &Arc<Cells>)| {
            let blocks = offsets.by_ref().take(cells.len().div_ceil(CELLS)).collect();
            Arc::new(SliceRecord {
                id: slice.of(tier),
                shape: cells.shape(),
                journal: self.own,
                blocks,
            })
        };
        let record = TierRecord { tier, slices: solved.slices().map(record).collect() };
        journal.append(Kind::Record, Label::default(), &binary::encode(&record))?;
        self.tiers.write().insert(tier, record);
        Ok(())
    }

    pub(super) fn block(&self, record: &SliceRecord, number: u64) -> Result<Cells> {
        let journal = self.journal(record.journal)?;
        let frame = match record.blocks.get(number as usize) {
            Some(&offset) => journal.frame(offset)?,
            None => None,
        };
        let Frame { kind, contents, .. } = frame
            .filter(|frame| frame.label == Label::of(record.id, number))
            .ok_or_else(|| self.unreadable(record.journal))?;
        let len = block::range(number, record.shape.len as u64).len();
        let cells = match kind {
            Kind::RawBlock => Some(Cells::from_le_bytes(record.shape.width, &contents)?)
                .filter(|cells| cells.len() == len),
            _ => block::decode(&contents, len)?,
        };
        cells.ok_or_else(|| self.unreadable(record.journal))
    }

    pub(super) fn record(&self, id: SliceId) -> Option<Arc<SliceRecord>> {
        self.tiers.read().get(&id.tier)?.slices.iter().find(|record| record.id == id).cloned()
    }

    /// The slices that the checkpoint has of a tier, each with its shape.
    pub(super) fn shapes(&self, tier: usize) -> Vec<(Slice, Shape)> {
        let tiers = self.tiers.read();
        let slices = tiers.get(&tier).into_iter().flat_map(|record| &record.slices);
        slices.map(|record| (record.id.slice, record.shape)).collect()
    }

    /// The number of cells in a slice of a tier, or 0 if the checkpoint does not have that slice.
    pub fn len(&self, tier: usize, slice: Slice) -> u64 {
        self.record(slice.of(tier)).map_or(0, |record| record.shape.len as u64)
    }

    pub(crate) fn unreadable(&self, journal: usize) -> Error {
        self.is_damaged.store(true, Relaxed);
        bad_table(
            &journal_path(&self.path, journal),
            "it is damaged, or another run is writing it too; the same command, run alone, solves again what is lost",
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

    /// A reader for a slice of a tier, which begins at the cell with the index `start`. Fails if
    /// the checkpoint does not have that slice.
    pub fn reader(&self, tier: usize, slice: Slice, start: u64) -> Result<SliceReader<'_>> {
        let record = self.record(slice.of(tier)).ok_or_else(|| self.unreadable(self.own))?;
        Ok(SliceReader::new(self, record, start))
    }
}

/// The files stay for the next run if the work was unfinished or cancelled, or if a block was
/// damaged, unless they hold no tier.
impl Drop for Checkpoint {
    fn drop(&mut self) {
        let is_done = self.is_complete.load(Relaxed)
            && !self.control.is_cancelled()
            && !self.is_damaged.load(Relaxed);
        if (is_done || self.tiers.read().is_empty()) && self.owner == std::process::id() {
            // Files that cannot be removed serve the next run, which tries to remove them again.
            let _ = self.remove();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const IDENTITY: Identity = Identity { table_header: b"", solver: "", code: 0 };

    fn open(path: &Path, identity: &Identity) -> Checkpoint {
        Checkpoint::open(path.into(), identity, Packing::Raw, None, &Control::new()).unwrap()
    }

    /// A checkpoint with these two tiers. Each tier has one cell, which holds the tier's number.
    fn written(path: &Path, identity: &Identity, tiers: [i16; 2]) -> Checkpoint {
        let checkpoint = open(path, identity);
        for tier in tiers {
            let solved = SolvedTier::default().with(Slice::Values, Cells::wide(&[tier]).unwrap());
            checkpoint.insert(tier as usize, &solved, &Workers::alone(&Control::new())).unwrap();
        }
        checkpoint
    }

    fn first_cell(checkpoint: &Checkpoint, tier: usize) -> Result<i16> {
        let mut cell = [0];
        checkpoint.reader(tier, Slice::Values, 0)?.fill(&mut cell).map(|()| cell[0])
    }

    #[test]
    fn a_block_that_another_run_has_written_over_is_not_read() {
        let other_program = Identity { code: 1, ..IDENTITY };
        for (identity, order) in [(IDENTITY, [2, 1]), (other_program, [1, 2])] {
            let folder = tempfile::tempdir().unwrap();
            let [own, other] = ["own", "other"].map(|name| folder.path().join(name));
            let checkpoint = written(&own, &IDENTITY, [1, 2]);
            assert_eq!(first_cell(&checkpoint, 1).unwrap(), 1);
            written(&other, &identity, order);
            fs::write(&own, fs::read(&other).unwrap()).unwrap();
            assert!(matches!(first_cell(&checkpoint, 1), Err(Error::BadTable { .. })));
        }
    }

    #[test]
    fn a_tier_with_another_runs_block_is_solved_again() {
        let folder = tempfile::tempdir().unwrap();
        let [own, other] = ["own", "other"].map(|name| folder.path().join(name));
        let first_record = written(&own, &IDENTITY, [1, 2]).header.len()
            + super::super::journal::FRAME_HEAD
            + size_of::<i16>();
        written(&other, &IDENTITY, [2, 1]);
        let [own_bytes, other_bytes] = [&own, &other].map(|path| fs::read(path).unwrap());
        fs::write(&own, [&other_bytes[..first_record], &own_bytes[first_record..]].concat())
            .unwrap();
        let resumed = open(&own, &IDENTITY);
        assert!(!resumed.has(1) && first_cell(&resumed, 2).unwrap() == 2);
    }
}
