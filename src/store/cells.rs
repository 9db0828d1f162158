//! A solved tier, as a few arrays of small integers.

use std::borrow::Cow;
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

impl Width {
    /// The least that holds these values.
    pub(super) fn of(values: &[i16]) -> Self {
        // Unlike `any`, a fold is vectorised.
        let is_wide = values.iter().fold(false, |wide, &cell| wide | i8::try_from(cell).is_err());
        if is_wide { Self::Wide } else { Self::Narrow }
    }
}

impl Cells {
    pub(super) fn zeroed(width: Width, len: usize) -> Result<Self> {
        Ok(match width {
            Width::Narrow => Self::Narrow(Buffer::zeroed(len)?),
            Width::Wide => Self::Wide(Buffer::zeroed(len)?),
        })
    }

    /// Zeros, a byte each.
    pub(crate) fn narrow(len: usize) -> Result<Self> {
        Self::zeroed(Width::Narrow, len)
    }

    /// A copy, two bytes each.
    pub(crate) fn wide(values: &[i16]) -> Result<Self> {
        let mut cells = Buffer::zeroed(values.len())?;
        cells.copy_from_slice(values);
        Ok(Self::Wide(cells))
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

    pub(crate) fn widened(&self, range: Range<usize>) -> Vec<i16> {
        match self {
            Self::Narrow(cells) => cells[range].iter().map(|&cell| cell.into()).collect(),
            Self::Wide(cells) => cells[range].to_vec(),
        }
    }

    pub(super) fn to_le_bytes(&self, range: Range<usize>) -> Cow<'_, [u8]> {
        match self {
            Self::Narrow(cells) => bytemuck::cast_slice(&cells[range]).into(),
            Self::Wide(cells) => cells[range].iter().flat_map(|cell| cell.to_le_bytes()).collect(),
        }
    }

    pub(super) fn from_le_bytes(width: Width, bytes: &[u8]) -> Result<Self> {
        if width == Width::Wide {
            let (pairs, _) = bytes.as_chunks();
            return Self::wide(&pairs.iter().copied().map(i16::from_le_bytes).collect::<Vec<_>>());
        }
        let mut cells = Buffer::zeroed(bytes.len())?;
        cells.copy_from_slice(bytemuck::cast_slice(bytes));
        Ok(Self::Narrow(cells))
    }

    /// Writes `values` from `start` on, and makes all cells wide if one of them needs that.
    pub(crate) fn put(&mut self, start: usize, values: &[i16]) -> Result<()> {
        if self.width() == Width::Narrow && Width::of(values) == Width::Wide {
            let mut wide = Self::zeroed(Width::Wide, self.len())?;
            wide.set(0, (0..self.len()).map(|at| self.get(at)));
            *self = wide;
        }
        self.set(start, values.iter().copied());
        Ok(())
    }

    /// The same, with the first cells of `other` in `places`.
    pub(crate) fn copy(&mut self, places: Range<usize>, other: &Self) -> Result<()> {
        const STEP: usize = 1 << 14;
        for first in (0..places.len()).step_by(STEP) {
            self.put(places.start + first, &other.widened(first..places.len().min(first + STEP)))?;
        }
        Ok(())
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
    pub(crate) fn with(mut self, slice: Slice, cells: impl Into<Arc<Cells>>) -> Self {
        self.0[slice as usize] = Some(cells.into());
        self
    }

    #[inline]
    pub(crate) fn get(&self, slice: Slice) -> Option<&Cells> {
        self.0[slice as usize].as_deref()
    }

    pub(crate) fn share(&self, slice: Slice) -> Option<Arc<Cells>> {
        self.0[slice as usize].clone()
    }

    /// Drops all but these slices.
    pub(crate) fn retain(&mut self, kept: &[Slice]) {
        for slice in Slice::ALL.into_iter().filter(|slice| !kept.contains(slice)) {
            self.0[slice as usize] = None;
        }
    }
}
