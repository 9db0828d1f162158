//! Keys in a file.
//!
//! A tier's keys are cut into *pages*. A page is the list of the gaps between its keys, in bincode,
//! which takes one byte for a small gap. The pages lie end to end in an array of bytes, which the
//! file compresses like any cells. An index has the first key of each page, and where the page
//! ends.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::TierFacts;
use super::sorted::SortedKeys;
use crate::error::{Error, Result};
use crate::runtime::{binary, threads};

/// The keys in a page. A tier's last page has the rest.
pub(super) const PAGE: usize = 1 << 12;
/// The bytes that a cached page takes beside its keys.
const PER_CACHED: u64 = 320;

/// An entry of the index.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Page {
    first: u128,
    /// The bytes of this page and of all pages before it.
    end: u64,
}

/// The bytes of all these pages.
pub(super) fn len(pages: &[Page]) -> u64 {
    pages.last().map_or(0, |page| page.end)
}

pub(super) fn is_in_order(pages: &[Page]) -> bool {
    pages.is_sorted_by(|page, next| page.first < next.first && page.end < next.end)
}

fn bytes_of(pages: &[Page], number: usize) -> Range<u64> {
    len(&pages[..number])..pages[number].end
}

fn encode(keys: &SortedKeys, number: usize) -> Vec<u8> {
    let ranks = number * PAGE..keys.len().min((number + 1) * PAGE);
    let keys = ranks.map(|rank| keys.get(rank));
    binary::encode(&keys.tuple_windows().map(|(key, next)| next - key).collect_vec())
}

pub(super) fn index(keys: &SortedKeys) -> Vec<Page> {
    let lens = threads::map(0..keys.len().div_ceil(PAGE), |number| encode(keys, number).len());
    let mut end = 0;
    let page = |(number, len): (usize, usize)| {
        end += len as u64;
        Page { first: keys.get(number * PAGE), end }
    };
    lens.into_iter().enumerate().map(page).collect()
}

/// Some of the bytes that the `pages` of `keys` take in a file.
pub(super) fn encoded(keys: &SortedKeys, pages: &[Page], bytes: Range<u64>) -> Vec<u8> {
    let first = pages.partition_point(|page| page.end <= bytes.start);
    let last = pages.partition_point(|page| page.end < bytes.end);
    let whole = (first..=last).map(|number| encode(keys, number)).concat();
    let skipped = (bytes.start - len(&pages[..first])) as usize;
    whole[skipped..][..(bytes.end - bytes.start) as usize].into()
}

/// A file that holds pages.
pub(super) trait PageSource: Send + Sync {
    /// Some bytes of the pages of the tier that has this `number` in the file.
    fn read(&self, number: usize, bytes: Range<u64>) -> Result<Vec<u8>>;

    /// The error for pages that make no sense.
    fn damaged(&self) -> Error;

    /// Notes that no later run will need the file.
    fn complete(&self) -> Result<()> {
        Ok(())
    }
}

/// The keys of one tier in a file.
pub(super) struct Filed<'a> {
    pub source: &'a dyn PageSource,
    pub number: usize,
    pub facts: &'a TierFacts,
    pub pages: &'a [Page],
}

impl Filed<'_> {
    /// The number of the only page that can have `key`.
    pub(super) fn page_with(&self, key: u128) -> usize {
        self.pages.partition_point(|page| page.first <= key).saturating_sub(1)
    }

    fn keys(&self, number: usize) -> Result<Vec<u128>> {
        let bytes = self.source.read(self.number, bytes_of(self.pages, number))?;
        let len = PAGE.min(self.facts.positions as usize - number * PAGE);
        let decode = || {
            let (gaps, _) = binary::decode::<Vec<u128>>(&bytes)?;
            let mut keys = Vec::with_capacity(len);
            keys.push(self.pages[number].first);
            for gap in gaps {
                keys.push(keys.last()?.checked_add(gap)?);
            }
            (keys.len() == len).then_some(keys)
        };
        decode().ok_or_else(|| self.source.damaged())
    }

    pub(super) fn page(&self, number: usize) -> Result<SortedKeys> {
        SortedKeys::of(&self.keys(number)?)
    }

    pub(super) fn whole(&self) -> Result<SortedKeys> {
        let TierFacts { positions, bytes, .. } = *self.facts;
        SortedKeys::from_pages(positions as usize, bytes as usize, &|ranks| {
            self.keys(ranks.start / PAGE)
        })
    }
}

/// About the bytes that all pages of a tier take in a [`PageCache`].
pub(super) fn cached_bytes(facts: &TierFacts) -> u64 {
    facts.bytes + facts.positions.div_ceil(PAGE as u64) * 2 * PER_CACHED
}

#[derive(Clone, Default)]
struct PageBytes;

impl Weighter<(usize, usize), Arc<SortedKeys>> for PageBytes {
    fn weight(&self, _name: &(usize, usize), page: &Arc<SortedKeys>) -> u64 {
        page.bytes() as u64 + PER_CACHED
    }
}

/// The pages that were read last, by their tier and their number.
pub(super) struct PageCache(Cache<(usize, usize), Arc<SortedKeys>, PageBytes, FxBuildHasher>);

impl PageCache {
    pub(super) fn new() -> Self {
        const USUAL_PAGES: usize = 64;
        Self(Cache::with(USUAL_PAGES, 0, PageBytes, FxBuildHasher, Default::default()))
    }

    pub(super) fn bytes(&self) -> u64 {
        self.0.capacity()
    }

    pub(super) fn resize(&self, bytes: u64) {
        self.0.set_capacity(bytes);
    }

    pub(super) fn get_or_read(
        &self,
        name: (usize, usize),
        read: impl FnOnce() -> Result<SortedKeys>,
    ) -> Result<Arc<SortedKeys>> {
        self.0.get_or_insert_with(&name, || read().map(Arc::new))
    }
}
