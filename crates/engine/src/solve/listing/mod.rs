//! The numbering of a game that has no space of its own.
//!
//! A *listing* holds the keys of the positions that play reaches. A tier is the sorted keys of one
//! layer, and a position's rank is the place of its key among them. Nothing here is generic, except
//! the thin adapters in [`rules`] and [`space`], so the engine is compiled once for all such games.

mod file;
mod ledger;
mod lister;
mod moves;
mod pages;
mod rules;
mod set;
mod sorted;
mod space;
mod table;

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

pub(super) use self::file::KeyFile;
pub(super) use self::lister::Lister;
use self::pages::{Filed, PAGE, Page, PageCache, PageSource};
use self::rules::position_of;
pub(crate) use self::rules::{Identity, KeyAdapter, KeyRules};
use self::sorted::{MISSING, SortedKeys};
pub use self::space::{Keying, Listed};
pub(super) use self::table::ListedLayout;
use crate::error::{Error, Result};
use crate::model::{Game, Place};
use crate::solve::check::guarded;

/// What the listing has learnt of a tier.
#[derive(Clone, Serialize, Deserialize)]
struct TierFacts {
    layer: u32,
    positions: u64,
    /// The most positions that have a move inside the tier.
    open: u64,
    /// The lower layers that one move can lead to, from the lowest.
    lower: Vec<u32>,
    /// The bytes that the keys take in memory.
    bytes: u64,
}

struct ListedTier {
    facts: TierFacts,
    /// The keys, or `None` if they are only in a file.
    held: Option<Arc<SortedKeys>>,
    /// The tier's pages. They are worked out when the keys are first written.
    pages: OnceLock<Vec<Page>>,
    /// The number that the tier has in the file.
    number: usize,
}

/// The keys of the positions that play reaches, by tier from the lowest layer.
pub struct Listing {
    rules: Arc<dyn KeyRules>,
    tiers: Vec<ListedTier>,
    /// The file that holds the keys which are not in memory.
    source: Option<Arc<dyn PageSource>>,
    cache: PageCache,
    /// The first section of the listing's table. It is worked out when it is first needed.
    index: OnceLock<Vec<u8>>,
    /// The most bytes that making the listing took.
    peak_bytes: u64,
}

impl Listing {
    fn new(
        rules: Arc<dyn KeyRules>,
        tiers: Vec<ListedTier>,
        source: Option<Arc<dyn PageSource>>,
        peak_bytes: u64,
    ) -> Self {
        Self { rules, tiers, source, cache: PageCache::new(), index: OnceLock::new(), peak_bytes }
    }

    pub(crate) fn tiers(&self) -> usize {
        self.tiers.len()
    }

    pub(crate) fn layer(&self, tier: usize) -> u32 {
        self.tiers[tier].facts.layer
    }

    #[inline]
    fn tier_of(&self, layer: u32) -> Option<usize> {
        self.tiers.binary_search_by_key(&layer, |tier| tier.facts.layer).ok()
    }

    fn size(&self, tier: usize) -> u64 {
        self.tiers[tier].facts.positions
    }

    fn dependencies(&self, tier: usize) -> Vec<usize> {
        self.tiers[tier].facts.lower.iter().filter_map(|&layer| self.tier_of(layer)).collect()
    }

    /// The most positions of a tier that have a move inside it.
    pub(super) fn most_open(&self, tier: usize) -> u64 {
        self.tiers[tier].facts.open
    }

    /// The most plies that a game can last, if every move lowers the layer.
    pub(super) fn longest_game(&self) -> Option<usize> {
        self.tiers.iter().all(|tier| tier.facts.open == 0).then_some(self.tiers.len())
    }

    pub(super) fn peak_bytes(&self) -> u64 {
        self.peak_bytes
    }

    /// About the most memory that the listing takes.
    fn bytes(&self) -> u64 {
        self.tiers.iter().map(ListedTier::bytes).sum::<u64>() + self.cache.bytes()
    }

    /// The bytes of the keys that solving a tier must bring from the file.
    pub(super) fn bytes_to_load(&self, tier: usize) -> u64 {
        let read = self.dependencies(tier).into_iter().chain([tier]).map(|tier| &self.tiers[tier]);
        read.filter(|tier| tier.held.is_none()).map(|tier| tier.facts.bytes).sum()
    }

    /// About the bytes that the keys take in a file.
    pub(super) fn disk_bytes(&self) -> f64 {
        const COMPRESSED_SHARE: f64 = 0.5;
        COMPRESSED_SHARE * self.tiers.iter().map(|tier| tier.facts.bytes as f64).sum::<f64>()
    }

    /// Lets the pages that are read from the file take this much memory. Returns how much of it
    /// they can use.
    pub(super) fn set_cache(&self, bytes: u64) -> u64 {
        let filed = self.tiers.iter().filter(|tier| tier.held.is_none());
        self.cache.resize(bytes.min(filed.map(|tier| pages::cached_bytes(&tier.facts)).sum()));
        self.cache.bytes()
    }

    fn filed(&self, tier: usize) -> Filed<'_> {
        let source = self.source.as_deref().expect("keys that are not held are in a file");
        self.tiers[tier].filed(source)
    }

    fn page(&self, tier: usize, page: usize) -> Result<Arc<SortedKeys>> {
        self.cache.get_or_read((tier, page), || self.filed(tier).page(page))
    }

    /// All keys of a tier, which are read from the file if need be.
    fn whole(&self, tier: usize) -> Result<Arc<SortedKeys>> {
        self.tiers[tier].held.clone().map_or_else(|| self.filed(tier).whole().map(Arc::new), Ok)
    }

    /// The place of a position, or `None` if it is not listed.
    pub(super) fn find(&self, Identity { layer, key }: Identity) -> Result<Option<Place>> {
        let Some(tier) = self.tier_of(layer) else { return Ok(None) };
        let (first, rank) = match &self.tiers[tier].held {
            Some(keys) => (0, keys.find(key)),
            None => {
                let page = self.filed(tier).page_with(key);
                (page * PAGE, self.page(tier, page)?.find(key))
            }
        };
        Ok((rank != MISSING).then_some(Place { tier, rank: first as u64 + u64::from(rank) }))
    }

    /// The positions that have these rising ranks in a tier. The keys may come from a table that
    /// other rules have made, so each is checked.
    pub(super) fn positions<G: Game>(
        &self,
        game: &G,
        of_key: fn(&G, u128) -> G::Position,
        tier: usize,
        ranks: &[u64],
    ) -> Result<Vec<G::Position>> {
        let position = |key| {
            let position = guarded(|| position_of(game, self.layer(tier), key, of_key));
            position.ok().and_then(Result::ok).ok_or_else(|| {
                let text = self.rules.text(key);
                Error::WrongValue(format!(
                    "{text} is stored under a key that the rules do not give it; solve it again"
                ))
            })
        };
        self.keys(tier, ranks)?.into_iter().map(position).collect()
    }

    /// The keys that have these rising ranks in a tier.
    fn keys(&self, tier: usize, ranks: &[u64]) -> Result<Vec<u128>> {
        if let Some(keys) = &self.tiers[tier].held {
            return Ok(keys.keys(ranks.iter().map(|&rank| rank as usize)));
        }
        let mut keys = Vec::with_capacity(ranks.len());
        for ranks in ranks.chunk_by(|a, b| a / PAGE as u64 == b / PAGE as u64) {
            let page = self.page(tier, ranks[0] as usize / PAGE)?;
            keys.extend(ranks.iter().map(|&rank| page.get(rank as usize % PAGE)));
        }
        Ok(keys)
    }
}

impl ListedTier {
    fn bytes(&self) -> u64 {
        let pages = self.pages.get().map_or(0, |pages| size_of_val(&pages[..]));
        let facts = size_of::<Self>() + size_of_val(&self.facts.lower[..]);
        let keys = self.held.as_ref().map_or(0, |keys| keys.bytes() + size_of::<SortedKeys>());
        (pages + facts + keys) as u64
    }

    fn filed<'a>(&'a self, source: &'a dyn PageSource) -> Filed<'a> {
        let pages = self.pages.get().expect("keys that are in a file have pages");
        Filed { source, number: self.number, facts: &self.facts, pages }
    }

    fn pages(&self) -> &[Page] {
        self.pages.get_or_init(|| pages::index(self.held.as_ref().expect("the keys are somewhere")))
    }
}
