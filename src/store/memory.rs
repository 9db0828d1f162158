//! The tier store in memory.

use super::{Cells, Slice, SolvedTier};

/// Keeps solved tiers, and lends their slices.
pub struct MemoryStore(Vec<Option<SolvedTier>>);

impl MemoryStore {
    pub(crate) fn new(tiers: usize) -> Self {
        Self(vec![None; tiers])
    }

    pub(crate) fn insert(&mut self, tier: usize, solved: SolvedTier) {
        self.0[tier] = Some(solved);
    }

    /// A tier, if it is solved.
    #[inline]
    pub(crate) fn get(&self, tier: usize) -> Option<&SolvedTier> {
        self.0[tier].as_ref()
    }

    /// A slice that the solver has made and asked to keep, of a tier that is solved.
    #[inline]
    pub(crate) fn slice(&self, tier: usize, slice: Slice) -> &Cells {
        self.get(tier).and_then(|solved| solved.get(slice)).expect("the slice is solved and kept")
    }

    /// Drops all but these slices of every tier.
    pub(crate) fn retain(&mut self, kept: &[Slice]) {
        for solved in self.0.iter_mut().flatten() {
            solved.retain(kept);
        }
    }
}
