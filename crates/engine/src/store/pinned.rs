//! The two ways in which a solver sees the tier store: whole slices on pinned, and single cells.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Cells, SliceId, TierStore};
use crate::error::Result;

/// Some slices, which are in memory as long as this lives.
pub struct PinnedSlices<'a> {
    store: &'a TierStore,
    ids: &'a [SliceId],
    /// Those that the store does not hold for good.
    lent: FxHashMap<SliceId, Arc<Cells>>,
}

impl<'a> PinnedSlices<'a> {
    pub(super) fn new(
        store: &'a TierStore,
        ids: &'a [SliceId],
        lent: FxHashMap<SliceId, Arc<Cells>>,
    ) -> Self {
        Self { store, ids, lent }
    }

    /// One of its slices.
    #[inline]
    pub fn slice(&self, id: SliceId) -> &Cells {
        self.store
            .held(id)
            .or_else(|| self.lent.get(&id))
            .expect("the solver has said what it reads")
    }

    /// For each tier below `tiers`, what `slices` takes from the pinned, if it has that tier.
    pub fn by_tier<T>(&self, tiers: usize, slices: impl Fn(usize) -> T) -> Vec<Option<T>> {
        let mut by_tier: Vec<_> = (0..tiers).map(|_| None).collect();
        for id in self.ids {
            by_tier[id.tier].get_or_insert_with(|| slices(id.tier));
        }
        by_tier
    }
}

/// A slice, wherever it is.
#[derive(Clone, Copy)]
pub enum SliceView<'a> {
    Here(&'a Cells),
    /// On disk or with another rank. It is read a block at a time.
    Far(&'a TierStore, SliceId),
}

impl SliceView<'_> {
    #[inline]
    pub fn len(self) -> usize {
        match self {
            Self::Here(cells) => cells.len(),
            Self::Far(store, id) => store.shape(id).len,
        }
    }

    #[inline]
    pub fn get(self, at: usize) -> Result<i16> {
        match self {
            Self::Here(cells) => Ok(cells.get(at)),
            Self::Far(store, id) => store.far_cell(id, at),
        }
    }
}
