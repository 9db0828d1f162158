//! A solved tier, as a few arrays of cells.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cells::{Cells, Shape};

/// The arrays that a solved tier can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Slice {
    /// The points that are still to come at each position, by rank. A solver may leave out the
    /// ranks that have a flag, and may add spare cells at the end.
    Values,
    /// How the positions' flags change their values, in a form that the solver chooses.
    Flags,
    /// One of up to six arrays of boundary values, numbered from 0. Boundary values are what later
    /// tiers read of this tier, in a form that the solver chooses.
    Boundary(u8),
}

impl Slice {
    /// All the [`Boundary`](Self::Boundary) slices that a tier can have.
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
            Self::Boundary(number) => 2 + usize::from(number),
        }
    }

    /// Names this slice of the tier `tier`.
    #[inline]
    pub fn of(self, tier: usize) -> SliceId {
        SliceId { tier, slice: self }
    }
}

/// One slice of one tier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SliceId {
    pub(crate) tier: usize,
    /// Which of the tier's slices is meant.
    pub slice: Slice,
}

/// The slices of one tier. Clones share the cells.
#[derive(Clone, Default)]
pub struct SolvedTier(Vec<(Slice, Arc<Cells>)>);

impl SolvedTier {
    /// Adds a slice, which the tier must not have yet.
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
