//! Lists the positions that play reaches, a layer at a time from the highest.
//!
//! No move raises the layer. So once the higher layers are done, a layer's *seeds* are known: the
//! positions that a move from above leads to. The rest of the layer is found breadth first, by the
//! moves that keep the layer.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::Level;
use itertools::Itertools;

use super::ledger::{Charge, Ledger};
use super::pages::{self, PageSource};
use super::rules::Successors;
use super::set::KeySet;
use super::sorted::{MISSING, SortedKeys};
use super::{Identity, KeyFile, KeyRules, ListedTier, Listing, TierFacts};
use crate::error::{Error, Result, Work};
use crate::runtime::allocator::return_freed_memory;
use crate::runtime::sync::Mutex;
use crate::runtime::{Control, Event, threads};
use crate::solve::general::MOST_RANKS;

/// The positions that a thread expands at a time.
const BATCH: usize = 1 << 10;
/// Progress is reported whenever this many more positions have been found.
const REPORTED: u64 = 1 << 18;
/// The bytes that the pages of a spilled listing may take for look-ups.
const SPILLED_CACHE: u64 = 2 << 20;
/// After a tier with at least this many positions, freed memory is returned to the system.
const LARGE_TIER: u64 = 1 << 16;

pub(crate) struct Lister<'a> {
    rules: Arc<dyn KeyRules>,
    /// Layers above this are passed through, and not kept.
    up_to: Option<u32>,
    file: Option<KeyFile>,
    control: &'a Control,
}

/// The keys that one batch has found to be new in its own layer.
struct Fresh<'a> {
    keys: Vec<u128>,
    _charge: Charge<'a>,
}

/// What the expansion of one layer has shown so far.
#[derive(Default)]
struct Seen {
    open: AtomicU64,
    lower: Mutex<BTreeSet<u32>>,
}

struct Run<'a> {
    lister: &'a Lister<'a>,
    ledger: &'a Ledger<'a>,
    level: Level,
    /// The layer below the one at hand, and how many keys it is expected to get.
    expected: (u32, usize),
    /// The positions found so far in the layers that are not finished.
    waiting: Mutex<BTreeMap<u32, Arc<KeySet<'a>>>>,
    /// Layers from this one up are finished, and so take no more positions.
    finished_from: u64,
    found: AtomicU64,
}

impl<'a> Lister<'a> {
    pub(crate) fn new(
        rules: Arc<dyn KeyRules>,
        up_to: Option<u32>,
        file: Option<KeyFile>,
        control: &'a Control,
    ) -> Self {
        Self { rules, up_to, file, control }
    }

    /// Lists `roots`, and all that follows them.
    pub(crate) fn list(self, roots: &[Identity]) -> Result<Listing> {
        // The memory that is free is measured now, before the listing takes any.
        self.control.budget();
        let ledger = &Ledger::new(self.control);
        let mut run = Run {
            lister: &self,
            ledger,
            waiting: Mutex::default(),
            level: self.control.kernel.level()?,
            expected: (0, 0),
            finished_from: u64::MAX,
            found: 0.into(),
        };
        let mut tiers = Vec::new();
        run.list(roots, &mut tiers).map_err(|error| run.how_far(error, &tiers))?;
        drop(run);
        let mut tiers = tiers.into_iter().map(|(tier, _)| tier).collect_vec();
        tiers.retain(|tier| self.is_kept(tier.facts.layer));
        tiers.reverse();
        return_freed_memory();
        let source = self.file.map(|file| Arc::new(file) as Arc<dyn PageSource>);
        let listing = Listing::new(self.rules, tiers, source, ledger.peak());
        listing.set_cache(SPILLED_CACHE);
        Ok(listing)
    }

    fn is_kept(&self, layer: u32) -> bool {
        self.up_to.is_none_or(|up_to| layer <= up_to)
    }

    fn is_held(&self, layer: u32) -> bool {
        self.is_kept(layer) && !self.file.as_ref().is_some_and(|file| file.is_spilled)
    }
}

impl Listing {
    /// Notes that the solve is finished, so that no later run needs the listing's checkpoint.
    pub(crate) fn complete(&self) -> Result<()> {
        self.source.as_ref().map_or(Ok(()), |source| source.complete())
    }
}

type Tiers<'a> = Vec<(ListedTier, Charge<'a>)>;

impl<'a> Run<'a> {
    fn list(&mut self, roots: &[Identity], tiers: &mut Tiers<'a>) -> Result<()> {
        self.resume(tiers)?;
        for root in roots {
            self.count(self.add(root.layer, &[root.key], None)?);
        }
        while let Some((layer, seeds)) = self.waiting.get_mut().pop_last() {
            // Neighbouring layers are mostly of similar size, and a good guess saves copying.
            self.expected = (layer.wrapping_sub(1), seeds.len() / 2 * 3);
            let (keys, _charge, facts) = self.close(layer, seeds)?;
            if facts.positions > MOST_RANKS {
                return Err(Error::past_numbering(facts.positions as f64, facts.bytes as f64));
            }
            let keys = Arc::new(keys);
            let tier = ListedTier {
                facts,
                held: Some(keys.clone()),
                pages: Default::default(),
                number: tiers.len(),
            };
            if let Some(file) = &self.lister.file {
                let _encoded = self.ledger.charge(pages::len(tier.pages()) as usize)?;
                file.write(&tier, &keys, self.lister.control)?;
            }
            if tier.facts.positions >= LARGE_TIER {
                return_freed_memory();
            }
            drop((keys, _charge));
            tiers.push(self.shelved(tier)?);
        }
        Ok(())
    }

    /// Drops a tier's keys unless they stay in memory, and counts what the tier then takes.
    fn shelved(&self, mut tier: ListedTier) -> Result<(ListedTier, Charge<'a>)> {
        tier.held.take_if(|_| !self.lister.is_held(tier.facts.layer));
        let charge = self.ledger.charge(tier.bytes() as usize)?;
        Ok((tier, charge))
    }

    /// Takes the tiers that an earlier run has written. Those with a move into a layer that it has
    /// not finished are expanded again.
    fn resume(&mut self, tiers: &mut Tiers<'a>) -> Result<()> {
        let Some(file) = &self.lister.file else { return Ok(()) };
        let written: Vec<_> =
            (0..).map_while(|number| file.tier(number).transpose()).try_collect()?;
        let Some(lowest) = written.last().map(|tier| tier.facts.layer) else { return Ok(()) };
        self.finished_from = lowest.into();
        let positions = written.iter().map(|tier| tier.facts.positions).sum();
        self.found = AtomicU64::new(positions);
        self.lister.control.tell(Event::ListingResumed { positions });
        for mut tier in written {
            let TierFacts { layer, bytes, ref lower, .. } = tier.facts;
            let is_needed = lower.first().is_some_and(|&lower| lower < lowest);
            if is_needed || self.lister.is_held(layer) {
                let _charge = self.ledger.charge(bytes as usize)?;
                let keys = tier.filed(file).whole()?;
                if is_needed {
                    self.expand_sorted(layer, &keys, &Seen::default())?;
                }
                tier.held = Some(Arc::new(keys));
            }
            tiers.push(self.shelved(tier)?);
        }
        Ok(())
    }

    /// Finds all positions of a layer from its `seeds`, and the seeds that they give lower layers.
    fn close(
        &self,
        layer: u32,
        seeds: Arc<KeySet<'a>>,
    ) -> Result<(SortedKeys, Charge<'a>, TierFacts)> {
        let sorted =
            |set| Arc::<KeySet>::into_inner(set).expect("no thread is adding to it").into_sorted();
        let (mut keys, mut charge) = sorted(seeds)?;
        let seen = Seen::default();
        let mut frontier = self.expand_sorted(layer, &keys, &seen)?;
        if !frontier.is_empty() {
            // The layer's new set began empty, so it has taken some seeds for new positions.
            threads::map(&mut frontier, |fresh| {
                fresh.keys.retain(|&key| keys.find(key) == MISSING)
            });
            frontier.iter().for_each(|fresh| self.count(fresh.keys.len() as u64));
            self.for_batches(&keys, &|batch| self.add(layer, batch, None).map(|_| None))?;
            drop((keys, charge));
            while !frontier.is_empty() {
                frontier = self.expand_fresh(layer, frontier, &seen)?;
            }
            (keys, charge) = sorted(self.waiting.lock().remove(&layer).expect("it has the seeds"))?;
        }
        let facts = TierFacts {
            layer,
            positions: keys.len() as u64,
            open: seen.open.into_inner(),
            lower: seen.lower.into_inner().into_iter().collect(),
            bytes: keys.bytes() as u64,
        };
        Ok((keys, charge, facts))
    }

    fn for_batches(
        &self,
        keys: &SortedKeys,
        work: &(dyn Fn(&[u128]) -> Result<Option<Fresh<'a>>> + Sync),
    ) -> Result<Vec<Fresh<'a>>> {
        let fresh =
            threads::try_map(threads::parts_of(keys.len() as u64, BATCH as u64), |ranks| {
                work(&keys.keys(ranks.map(|rank| rank as usize)))
            })?;
        Ok(fresh.into_iter().flatten().collect())
    }

    fn expand_sorted(&self, layer: u32, keys: &SortedKeys, seen: &Seen) -> Result<Vec<Fresh<'a>>> {
        self.for_batches(keys, &|batch| self.expand(layer, batch, seen))
    }

    /// Expands one step of the breadth-first search, and returns the next.
    fn expand_fresh(
        &self,
        layer: u32,
        frontier: Vec<Fresh<'a>>,
        seen: &Seen,
    ) -> Result<Vec<Fresh<'a>>> {
        // Short lists are joined, so that each task has at least a batch.
        let tasks = frontier.into_iter().batching(|lists| {
            let mut len = 0;
            let is_short = |fresh: &Fresh| {
                len += fresh.keys.len();
                len < BATCH
            };
            Some(lists.take_while_inclusive(is_short).collect_vec()).filter(|task| !task.is_empty())
        });
        let found = threads::try_map(tasks, |task| {
            let keys = task.iter().flat_map(|fresh| &fresh.keys).copied().collect_vec();
            let len = keys.len().div_ceil((keys.len() / BATCH).max(1)).max(1);
            let found = keys.chunks(len).map(|batch| self.expand(layer, batch, seen));
            let found = found.flatten_ok().collect::<Result<Vec<_>>>()?;
            found.iter().for_each(|fresh| self.count(fresh.keys.len() as u64));
            Ok(found)
        })?;
        Ok(found.into_iter().flatten().collect())
    }

    /// Adds the successors of a batch to their layers. Returns those that are new in `layer`, which
    /// are not counted yet.
    fn expand(&self, layer: u32, batch: &[u128], seen: &Seen) -> Result<Option<Fresh<'a>>> {
        self.lister.control.check()?;
        let mut successors = Successors::for_batch(batch.len());
        self.lister.rules.list(layer, batch, self.level, &mut successors)?;
        seen.open.fetch_add(successors.open, Relaxed);
        let mut keys = Vec::new();
        for (next, successors) in by_layer(successors) {
            let added = self.add(next, &successors, (next == layer).then_some(&mut keys))?;
            if next < layer {
                self.count(added);
                seen.lower.lock().insert(next);
            }
        }
        if keys.is_empty() {
            return Ok(None);
        }
        keys.shrink_to_fit();
        Ok(Some(Fresh { _charge: self.ledger.charge(size_of_val(&keys[..]))?, keys }))
    }

    /// Returns how many of the keys are new.
    fn add(&self, layer: u32, keys: &[u128], new: Option<&mut Vec<u128>>) -> Result<u64> {
        if u64::from(layer) >= self.finished_from {
            return Ok(0);
        }
        let mut waiting = self.waiting.lock();
        let set = match waiting.get(&layer) {
            Some(set) => set.clone(),
            None => waiting
                .entry(layer)
                .or_insert(Arc::new(KeySet::new(self.level, self.ledger)?))
                .clone(),
        };
        drop(waiting);
        if layer == self.expected.0 {
            set.expected.store(self.expected.1, Relaxed);
        }
        set.add(keys, new)
    }

    fn count(&self, added: u64) {
        let positions = self.found.fetch_add(added, Relaxed) + added;
        if positions % REPORTED < added {
            self.lister.control.tell(Event::Listing { positions, bytes: self.ledger.used() });
        }
    }

    /// Adds to a refusal how far the listing has got.
    fn how_far(&self, mut error: Error, tiers: &Tiers) -> Error {
        if let Error::TooLarge { positions, needed, allowed: Some(_), work, .. } = &mut error {
            let held = tiers.iter().filter(|(tier, _)| tier.held.is_some());
            let held: u64 = held.map(|(tier, _)| tier.facts.bytes).sum();
            *positions = self.found.load(Relaxed) as f64;
            *work = Work::Listing { layers: tiers.len(), would_spill: held as f64 > 0.1 * *needed };
        }
        error
    }
}

/// The keys of each layer.
fn by_layer(Successors { keys, layers, .. }: Successors) -> BTreeMap<u32, Vec<u128>> {
    if let Ok(&layer) = layers.iter().all_equal_value() {
        return [(layer, keys)].into();
    }
    let mut by_layer = BTreeMap::<_, Vec<_>>::new();
    layers
        .into_iter()
        .zip(keys)
        .for_each(|(layer, key)| by_layer.entry(layer).or_default().push(key));
    by_layer
}
