//! A solved tier, as a few arrays of cells.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cells::{Cells, Shape};

/// The arrays that a solved tier can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Slice {
    /// What is still to come at each position, by rank. A solver may leave out the ranks that have
    /// a flag, and may add spare cells at the end.
    Values,
    /// What the flags change, in a form of the solver's own.
    Flags,
    /// One of the chunks that later tiers read, in a form of the solver's own.
    Boundary(u8),
}

impl Slice {
    pub const BOUNDARIES: [Self; 6] = [
        Self::Boundary(0),
        Self::Boundary(1),
        Self::Boundary(2),
        Self::Boundary(3),
        Self::Boundary(4),
        Self::Boundary(5),
    ];
    pub(super) const COUNT: usize = 2 + Self::BOUNDARIES.len();

    #[inline]
    pub(super) fn index(self) -> usize {
        match self {
            Self::Values => 0,
            Self::Flags => 1,
            Self::Boundary(chunk) => 2 + usize::from(chunk),
        }
    }

    #[inline]
    pub fn of(self, tier: usize) -> SliceId {
        SliceId { tier, slice: self }
    }
}

/// One slice of one tier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SliceId {
    pub(crate) tier: usize,
    pub slice: Slice,
}

/// The slices of one tier. Clones share them.
#[derive(Clone, Default)]
pub struct SolvedTier(Vec<(Slice, Arc<Cells>)>);

impl SolvedTier {
    pub fn with(mut self, slice: Slice, cells: impl Into<Arc<Cells>>) -> Self {
        self.0.push((slice, cells.into()));
        self
    }

    pub(crate) fn get(&self, wanted: Slice) -> Option<&Arc<Cells>> {
        self.slices().find(|&(slice, _)| slice == wanted).map(|(_, cells)| cells)
    }

    pub(super) fn slices(&self) -> impl Iterator<Item = (Slice, &Arc<Cells>)> {
        self.0.iter().map(|(slice, cells)| (*slice, cells))
    }

    pub(crate) fn shapes(&self) -> Vec<(Slice, Shape)> {
        self.slices().map(|(slice, cells)| (slice, cells.shape())).collect()
    }
}
