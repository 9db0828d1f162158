//! The two ways in which a solver reads the tier store: whole slices that are pinned in memory, and
//! single cells of a slice that may be anywhere.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Cells, SliceId, TierStore};
use crate::error::Result;

/// Slices that stay in memory until this value is dropped.
pub struct PinnedSlices<'a> {
    store: &'a TierStore,
    ids: &'a [SliceId],
    /// The pinned slices that the store does not hold for good.
    loaded: FxHashMap<SliceId, Arc<Cells>>,
}

impl<'a> PinnedSlices<'a> {
    pub(super) fn new(
        store: &'a TierStore,
        ids: &'a [SliceId],
        loaded: FxHashMap<SliceId, Arc<Cells>>,
    ) -> Self {
        Self { store, ids, loaded }
    }

    /// The slices that are pinned.
    pub(crate) fn ids(&self) -> &[SliceId] {
        self.ids
    }

    /// The cells of a pinned slice. Panics if the slice is neither pinned nor held for good by the
    /// store.
    #[inline]
    pub fn slice(&self, id: SliceId) -> &Cells {
        self.store
            .held(id)
            .or_else(|| self.loaded.get(&id))
            .expect("the solver has said what it reads")
    }

    /// A list with an entry for each tier below `tiers`. The entry is `Some(slices(tier))` if any
    /// slice of that tier is pinned, and otherwise `None`.
    pub fn by_tier<T>(&self, tiers: usize, slices: impl Fn(usize) -> T) -> Vec<Option<T>> {
        let mut by_tier: Vec<_> = (0..tiers).map(|_| None).collect();
        for id in self.ids {
            by_tier[id.tier].get_or_insert_with(|| slices(id.tier));
        }
        by_tier
    }
}

/// A slice whose cells can be read one by one, wherever the slice is kept.
#[derive(Clone, Copy)]
pub enum SliceView<'a> {
    /// The slice is held in this process's memory.
    Here(&'a Cells),
    /// The slice is on disk or on another rank, and is fetched a block at a time.
    Far(&'a TierStore, SliceId),
}

impl SliceView<'_> {
    /// The number of cells in the slice.
    #[inline]
    #[expect(clippy::len_without_is_empty, reason = "no caller asks whether it is empty")]
    pub fn len(self) -> usize {
        match self {
            Self::Here(cells) => cells.len(),
            Self::Far(store, id) => store.shape(id).len,
        }
    }

    /// The cell at the index `at`. Fails if the cell's block has to be fetched and cannot be.
    #[inline]
    pub fn get(self, at: usize) -> Result<i16> {
        match self {
            Self::Here(cells) => Ok(cells.get(at)),
            Self::Far(store, id) => store.far_cell(id, at),
        }
    }
}
