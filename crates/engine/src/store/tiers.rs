//! The tier store, which keeps solved tiers and hands out their slices.
//!
//! Each tier has one *home* rank, which keeps the tier in memory or, if the solve spills, on disk.
//! A slice is *held for good* if it stays in memory as long as the store does. A reader gets a
//! slice from the first of these places that has it:
//!
//! ```text
//! held for good ──▶ the cache ──▶ the checkpoint ──▶ the home rank
//! ```

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::block::{self, CELLS};
use super::cache::Cache;
use super::checkpoint::SliceRecord;
use super::pinned::{PinnedSlices, SliceView};
use super::remote::Homes;
use super::{Cells, Checkpoint, Shape, Slice, SliceId, SolvedTier, remote};
use crate::error::Result;
use crate::runtime::Control;
use crate::runtime::sync::{Mutex, RwLock};
use crate::runtime::workers::Workers;

/// Where the tiers of a solve are kept, and how much of this rank's memory may go to copies of the
/// slices that are on disk or on other ranks.
#[derive(Default)]
pub struct Placement {
    /// The slices of each tier that look-ups read after the solve. Other slices stay in memory only
    /// while later tiers need them.
    pub kept: &'static [Slice],
    /// The checkpoint that solved tiers are written to, if there is one.
    pub checkpoint: Option<Checkpoint>,
    /// Whether tiers are kept in the checkpoint instead of in memory.
    pub is_spilled: bool,
    /// Which rank keeps each tier, or `None` outside a cluster.
    pub homes: Option<Homes>,
    /// The bytes of the cache of slices that later tiers will read.
    pub cache: u64,
    /// The bytes of slices that one tier may load and pin at a time, beyond the cache.
    pub pinned: u64,
    /// The bytes of the cache of blocks, which serves look-ups in slices that are not in memory.
    pub blocks: u64,
}

#[derive(Default)]
struct Shelf {
    is_solved: AtomicBool,
    held: [OnceLock<Arc<Cells>>; Slice::COUNT],
}

type Blocks =
    quick_cache::sync::Cache<(SliceId, u64), Arc<Cells>, quick_cache::UnitWeighter, FxBuildHasher>;

/// The solved tiers of one solve as one rank sees them, whether they are in memory, on disk or on
/// other ranks.
pub struct TierStore {
    placement: Placement,
    shelves: Vec<Shelf>,
    /// The shapes of the solved slices that are not held for good.
    shapes: RwLock<FxHashMap<SliceId, Shape>>,
    cache: Mutex<Cache>,
    blocks: OnceLock<Blocks>,
    /// Cancelling this control ends any wait for another rank.
    control: Control,
}

impl TierStore {
    pub(crate) fn new(tiers: usize, placement: Placement, control: &Control) -> Self {
        Self {
            shelves: (0..tiers).map(|_| Shelf::default()).collect(),
            shapes: RwLock::default(),
            cache: Mutex::new(Cache::new(placement.cache)),
            blocks: OnceLock::new(),
            control: control.silent(),
            placement,
        }
    }

    pub(crate) fn checkpoint(&self) -> Option<&Checkpoint> {
        self.placement.checkpoint.as_ref()
    }

    pub(crate) fn is_spilled(&self) -> bool {
        self.placement.is_spilled
    }

    pub(crate) fn homes(&self) -> Option<&Homes> {
        self.placement.homes.as_ref()
    }

    pub(crate) fn is_home(&self, tier: usize) -> bool {
        self.homes().is_none_or(|homes| homes.is_here(tier))
    }

    /// Whether this rank must keep a tier in memory: the rank is the tier's home, and the solve
    /// does not spill.
    fn must_hold(&self, tier: usize) -> bool {
        !self.placement.is_spilled && self.is_home(tier)
    }

    fn holds_for_good(&self, id: SliceId) -> bool {
        self.must_hold(id.tier) && self.placement.kept.contains(&id.slice)
    }

    /// The bytes that a slice takes of the cache's room. A slice that this rank must keep in memory
    /// anyway takes none, so the cache never refuses it.
    fn weight(&self, id: SliceId, shape: Shape) -> u64 {
        if self.must_hold(id.tier) { 0 } else { shape.bytes() + Cells::OVERHEAD }
    }

    /// A slice that stays in memory for good, if this one does.
    #[inline]
    pub fn held(&self, SliceId { tier, slice }: SliceId) -> Option<&Arc<Cells>> {
        self.shelves[tier].held[slice.index()].get()
    }

    fn in_memory(&self, id: SliceId) -> Option<Arc<Cells>> {
        self.held(id).cloned().or_else(|| self.cache.lock().get(id))
    }

    fn on_disk(&self, id: SliceId) -> Option<(&Checkpoint, Arc<SliceRecord>)> {
        let checkpoint = self.checkpoint()?;
        Some((checkpoint, checkpoint.record(id)?))
    }

    pub(super) fn shape(&self, id: SliceId) -> Shape {
        let held = self.held(id).map(|cells| cells.shape());
        held.or_else(|| self.shapes.read().get(&id).copied()).expect("the slice is solved")
    }

    pub(crate) fn has(&self, tier: usize) -> bool {
        self.shelves[tier].is_solved.load(Relaxed)
    }

    /// Announces that a tier will read these slices, so that the cache keeps them if it can. The
    /// tier must [`release`](Self::release) them afterwards.
    pub(crate) fn expect(&self, reads: &[SliceId]) {
        let mut cache = self.cache.lock();
        reads.iter().filter(|&&id| !self.holds_for_good(id)).for_each(|&id| cache.add_reader(id));
    }

    pub(crate) fn release(&self, reads: &[SliceId]) {
        for &id in reads.iter().filter(|&&id| self.held(id).is_none()) {
            let freed = self.cache.lock().remove_reader(id);
            drop(freed);
        }
    }

    /// Adds a tier that this rank has solved. If this rank is the tier's home, it also writes the
    /// tier to the checkpoint.
    pub(crate) fn insert(&self, tier: usize, solved: &SolvedTier, workers: &Workers) -> Result<()> {
        if let Some(checkpoint) = self.checkpoint().filter(|_| self.is_home(tier)) {
            checkpoint.insert(tier, solved, workers)?;
        }
        self.list(tier, &solved.shapes());
        solved.slices().for_each(|(slice, cells)| self.offer(slice.of(tier), cells));
        Ok(())
    }

    /// Adds a tier that the checkpoint has, and loads the slices that this rank must keep in
    /// memory.
    pub(crate) fn restore(&self, tier: usize, workers: &Workers) -> Result<()> {
        let shapes =
            self.checkpoint().map(|checkpoint| checkpoint.shapes(tier)).unwrap_or_default();
        self.list(tier, &shapes);
        let shapes = shapes.into_iter().map(|(slice, shape)| (slice.of(tier), shape));
        let is_needed = |&(id, _): &(SliceId, Shape)| {
            self.holds_for_good(id) || self.must_hold(tier) && self.cache.lock().wants(id, 0)
        };
        self.load(&shapes.filter(is_needed).collect_vec(), workers).map(drop)
    }

    /// Adds a tier that another rank has solved, and fetches those of its slices that this rank
    /// will read and that the cache has room for.
    pub(crate) fn learn(
        &self,
        tier: usize,
        shapes: &[(Slice, Shape)],
        workers: &Workers,
    ) -> Result<()> {
        self.list(tier, shapes);
        let shapes = shapes.iter().map(|&(slice, shape)| (slice.of(tier), shape));
        let is_wanted =
            |&(id, shape): &(SliceId, Shape)| self.cache.lock().wants(id, self.weight(id, shape));
        self.load(&shapes.filter(is_wanted).collect_vec(), workers).map(drop)
    }

    fn list(&self, tier: usize, shapes: &[(Slice, Shape)]) {
        let shapes = shapes.iter().map(|&(slice, shape)| (slice.of(tier), shape));
        self.shapes.write().extend(shapes.filter(|&(id, _)| !self.holds_for_good(id)));
        self.shelves[tier].is_solved.store(true, Relaxed);
    }

    fn offer(&self, id: SliceId, cells: &Arc<Cells>) {
        if self.holds_for_good(id) {
            self.shelves[id.tier].held[id.slice.index()].get_or_init(|| cells.clone());
        } else {
            self.cache.lock().offer(id, cells, self.weight(id, cells.shape()));
        }
    }

    /// Loads slices from the checkpoint or from their home ranks.
    fn load(&self, slices: &[(SliceId, Shape)], workers: &Workers) -> Result<Vec<Arc<Cells>>> {
        let mut loaded: Vec<_> =
            slices.iter().map(|&(_, shape)| Cells::zeroed(shape)).try_collect()?;
        let mut on_disk = Vec::new();
        let mut elsewhere = Vec::new();
        for (&(id, _), cells) in slices.iter().zip(&mut loaded) {
            match self.on_disk(id) {
                Some(source) => on_disk
                    .extend((0..).zip(cells.runs_mut(CELLS)).map(|block| (source.clone(), block))),
                None => elsewhere.extend(remote::questions(id, 0, cells)),
            }
        }
        workers.try_map(on_disk, |((checkpoint, record), (number, mut run))| {
            checkpoint.block(&record, number).map(|block| run.copy_from(&block))
        })?;
        self.homes().map_or(Ok(()), |homes| homes.ask(elsewhere, &self.control))?;

        let loaded = loaded.into_iter().map(Arc::new).collect_vec();
        slices.iter().zip(&loaded).for_each(|(&(id, _), cells)| self.offer(id, cells));
        Ok(loaded)
    }

    /// Brings slices into memory, where they stay until the result is dropped.
    pub(crate) fn pin<'a>(
        &'a self,
        ids: &'a [SliceId],
        workers: &Workers,
    ) -> Result<PinnedSlices<'a>> {
        let mut loaded = FxHashMap::default();
        let mut missing = Vec::new();
        for &id in ids.iter().filter(|&&id| self.held(id).is_none()) {
            match self.in_memory(id) {
                Some(cells) => _ = loaded.insert(id, cells),
                None => missing.push((id, self.shape(id))),
            }
        }
        if !missing.is_empty() {
            loaded.extend(missing.iter().map(|&(id, _)| id).zip(self.load(&missing, workers)?));
        }
        Ok(PinnedSlices::new(self, ids, loaded))
    }

    /// Whether pinning these slices would have to load any of them.
    pub(crate) fn lacks_any(&self, ids: &[SliceId]) -> bool {
        ids.iter().any(|&id| self.in_memory(id).is_none())
    }

    /// Cuts a list of slices into batches to pin one after another. A batch loads at most
    /// [`Placement::pinned`] bytes, except that the slices of one tier are never split. There is at
    /// least one batch.
    pub(crate) fn batches<'a>(&self, ids: &'a [SliceId]) -> Vec<&'a [SliceId]> {
        let to_load =
            |&id: &SliceId| if self.in_memory(id).is_some() { 0 } else { self.shape(id).bytes() };
        let mut batches = Vec::new();
        let (mut batch, mut bytes) = (0..0, 0);
        for tier in ids.chunk_by(|a, b| a.tier == b.tier) {
            let more: u64 = tier.iter().map(to_load).sum();
            if bytes > 0 && bytes + more > self.placement.pinned {
                batches.push(&ids[batch.clone()]);
                (batch.start, bytes) = (batch.end, 0);
            }
            batch.end += tier.len();
            bytes += more;
        }
        batches.push(&ids[batch]);
        batches
    }

    /// In a spilled solve, asks the system to begin reading any of these slices that are not in
    /// memory.
    pub(crate) fn read_ahead(&self, ids: &[SliceId]) {
        let Some(checkpoint) = self.checkpoint().filter(|_| self.placement.is_spilled) else {
            return;
        };
        let missing = ids.iter().filter(|&&id| self.in_memory(id).is_none());
        missing
            .filter_map(|&id| checkpoint.record(id))
            .for_each(|record| checkpoint.read_ahead(&record));
    }

    /// Marks the solve as finished, so that no later run needs the checkpoint. The checkpoint is
    /// deleted now or, if the tiers are spilled to it, when the store is dropped.
    pub(crate) fn complete(&self) -> Result<()> {
        self.checkpoint().map_or(Ok(()), |checkpoint| checkpoint.complete(self.is_spilled()))
    }

    /// A whole slice, which is loaded first if it is not in memory.
    pub(crate) fn share(&self, id: SliceId, control: &Control) -> Result<Arc<Cells>> {
        match self.in_memory(id) {
            Some(cells) => Ok(cells),
            None => {
                Ok(self.load(&[(id, self.shape(id))], &Workers::alone(control))?.swap_remove(0))
            }
        }
    }

    /// A view for look-ups, of a slice that [`Placement::kept`] lists.
    #[inline]
    pub fn view(&self, id: SliceId) -> SliceView<'_> {
        self.held(id).map_or(SliceView::Far(self, id), |cells| SliceView::Here(cells))
    }

    /// A cell of a slice that is not held for good, read through the cache of blocks.
    #[cold]
    pub(super) fn far_cell(&self, id: SliceId, at: usize) -> Result<i16> {
        let blocks = self.blocks.get_or_init(|| {
            let most = self.placement.blocks as usize / CELLS / self.shape(id).width.bytes();
            Blocks::with(
                most,
                most as u64,
                quick_cache::UnitWeighter,
                FxBuildHasher,
                Default::default(),
            )
        });
        let number = (at / CELLS) as u64;
        let read = || self.run(id, block::range(number, self.shape(id).len as u64)).map(Arc::new);
        Ok(blocks.get_or_insert_with(&(id, number), read)?.get(at % CELLS))
    }

    /// A copy of a range of a slice's cells. The range must consist of whole blocks.
    pub(super) fn run(&self, id: SliceId, cells: Range<usize>) -> Result<Cells> {
        let shape = Shape { len: cells.len(), ..self.shape(id) };
        if let Some(all) = self.in_memory(id) {
            return Cells::from_le_bytes(shape.width, &all.to_le_bytes(cells));
        }
        let mut run = Cells::zeroed(shape)?;
        match self.on_disk(id) {
            Some((checkpoint, record)) => {
                for (number, mut block) in ((cells.start / CELLS) as u64..).zip(run.runs_mut(CELLS))
                {
                    block.copy_from(&checkpoint.block(&record, number)?);
                }
            }
            None => {
                let homes = self.homes().expect("a slice that is not here has a home");
                homes.ask(remote::questions(id, cells.start, &mut run).collect(), &self.control)?;
            }
        }
        Ok(run)
    }
}
