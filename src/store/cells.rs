//! A solved tier, as a few arrays of small integers.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::runtime::buffer::Buffer;

/// An array of integers, a byte each where they allow it.
pub enum Cells {
    Narrow(Buffer<i8>),
    Wide(Buffer<i16>),
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Width {
    Narrow,
    Wide,
}

impl Cells {
    pub(super) fn zeroed(width: Width, len: usize) -> Result<Self> {
        Ok(match width {
            Width::Narrow => Self::Narrow(Buffer::zeroed(len)?),
            Width::Wide => Self::Wide(Buffer::zeroed(len)?),
        })
    }

    pub(super) fn width(&self) -> Width {
        match self {
            Self::Narrow(_) => Width::Narrow,
            Self::Wide(_) => Width::Wide,
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Narrow(cells) => cells.len(),
            Self::Wide(cells) => cells.len(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Narrow(cells) => size_of_val(&cells[..]),
            Self::Wide(cells) => size_of_val(&cells[..]),
        }
    }

    #[inline]
    pub(crate) fn get(&self, at: usize) -> i16 {
        match self {
            Self::Narrow(cells) => cells[at].into(),
            Self::Wide(cells) => cells[at],
        }
    }

    pub(super) fn widened(&self, range: Range<usize>) -> Vec<i16> {
        match self {
            Self::Narrow(cells) => cells[range].iter().map(|&cell| cell.into()).collect(),
            Self::Wide(cells) => cells[range].to_vec(),
        }
    }

    /// Writes `values` from `start` on. A narrow cell takes the low byte.
    pub(super) fn set(&mut self, start: usize, values: impl Iterator<Item = i16>) {
        match self {
            Self::Narrow(cells) => {
                cells[start..].iter_mut().zip(values).for_each(|(cell, value)| *cell = value as i8);
            }
            Self::Wide(cells) => {
                cells[start..].iter_mut().zip(values).for_each(|(cell, value)| *cell = value);
            }
        }
    }
}

/// The arrays that a solved tier can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Slice {
    /// What is still to come at each position, by rank. A solver may leave out the ranks that have
    /// a flag, and may add spare cells at the end.
    Values,
    /// What the flags change, in a form of the solver's own.
    Flags,
    /// What later tiers read, in a form of the solver's own.
    Digest,
}

impl Slice {
    pub(crate) const ALL: [Self; 3] = [Self::Values, Self::Flags, Self::Digest];
}

/// The slices of one tier. Clones share them.
#[derive(Clone, Default)]
pub struct SolvedTier([Option<Arc<Cells>>; Slice::ALL.len()]);

impl SolvedTier {
    pub(crate) fn with(mut self, slice: Slice, cells: Cells) -> Self {
        self.0[slice as usize] = Some(Arc::new(cells));
        self
    }

    #[inline]
    pub(crate) fn get(&self, slice: Slice) -> Option<&Cells> {
        self.0[slice as usize].as_deref()
    }

    /// Drops all but these slices.
    pub(crate) fn retain(&mut self, kept: &[Slice]) {
        for slice in Slice::ALL.into_iter().filter(|slice| !kept.contains(slice)) {
            self.0[slice as usize] = None;
        }
    }
}
