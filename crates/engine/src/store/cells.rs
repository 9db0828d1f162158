//! Arrays of small integers.

use std::borrow::Cow;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::runtime::buffer::{Buffer, prefetch};

/// An array of integers, which take one byte each if they all fit in a byte, and otherwise two.
pub enum Cells {
    /// Cells of one byte.
    Narrow(Buffer<i8>),
    /// Cells of two bytes.
    Wide(Buffer<i16>),
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Width {
    Narrow,
    Wide,
}

impl Width {
    pub(super) fn bytes(self) -> usize {
        if self == Self::Narrow { 1 } else { 2 }
    }

    /// The narrowest width that holds all these values.
    pub(super) fn of(values: &[i16]) -> Self {
        // Unlike `any`, a fold is vectorised.
        let is_wide = values.iter().fold(false, |wide, &cell| wide | i8::try_from(cell).is_err());
        if is_wide { Self::Wide } else { Self::Narrow }
    }
}

/// The width and the length of an array of cells, which are known even while the cells themselves
/// are on disk or on another rank.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Shape {
    pub(super) width: Width,
    pub(super) len: usize,
}

impl Shape {
    pub(super) fn bytes(self) -> u64 {
        (self.len * self.width.bytes()) as u64
    }
}

impl Cells {
    /// The bytes that an array in the store takes beside its cells: its header, its padding, and
    /// the allocator's bookkeeping for both.
    pub(crate) const OVERHEAD: u64 = 176;

    pub(super) fn zeroed(Shape { width, len }: Shape) -> Result<Self> {
        Ok(match width {
            Width::Narrow => Self::Narrow(Buffer::zeroed(len)?),
            Width::Wide => Self::Wide(Buffer::zeroed(len)?),
        })
    }

    /// An array of `len` zeros, in cells of one byte.
    pub fn narrow(len: usize) -> Result<Self> {
        Self::zeroed(Shape { width: Width::Narrow, len })
    }

    /// An array of `len` zeros, in cells that are wide enough for values up to `largest`. Widening
    /// the cells later would take a copy.
    pub fn holding(len: usize, largest: usize) -> Result<Self> {
        let width = if i8::try_from(largest).is_ok() { Width::Narrow } else { Width::Wide };
        Self::zeroed(Shape { width, len })
    }

    /// A copy of `bytes`, with a byte in each cell.
    pub(crate) fn of_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_le_bytes(Width::Narrow, bytes)
    }

    /// A copy of `values`, in cells of two bytes.
    pub fn wide(values: &[i16]) -> Result<Self> {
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

    pub(super) fn shape(&self) -> Shape {
        Shape { width: self.width(), len: self.len() }
    }

    /// The cell at the index `at`.
    #[inline]
    pub fn get(&self, at: usize) -> i16 {
        match self {
            Self::Narrow(cells) => cells[at].into(),
            Self::Wide(cells) => cells[at],
        }
    }

    #[inline]
    pub(crate) fn prefetch(&self, at: usize) {
        match self {
            Self::Narrow(cells) => prefetch(&cells[at]),
            Self::Wide(cells) => prefetch(&cells[at]),
        }
    }

    /// A copy of the cells in `range`, as two-byte integers.
    pub fn widened(&self, range: Range<usize>) -> Vec<i16> {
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
        let mut cells = Self::zeroed(Shape { width, len: bytes.len() / width.bytes() })?;
        cells.runs_mut(usize::MAX).iter_mut().for_each(|all| all.copy_from_le_bytes(bytes));
        Ok(cells)
    }

    /// Cuts the array into runs of `len` cells, which threads can fill side by side.
    pub(super) fn runs_mut(&mut self, len: usize) -> Vec<RunMut<'_>> {
        match self {
            Self::Narrow(cells) => cells.chunks_mut(len).map(RunMut::Narrow).collect(),
            Self::Wide(cells) => cells.chunks_mut(len).map(RunMut::Wide).collect(),
        }
    }

    /// Writes `values` from the index `start` on. If any value needs two bytes, the whole array is
    /// made wide first.
    pub fn put(&mut self, start: usize, values: &[i16]) -> Result<()> {
        if self.width() == Width::Narrow && Width::of(values) == Width::Wide {
            let mut wide = Self::zeroed(Shape { width: Width::Wide, len: self.len() })?;
            wide.set(0, (0..self.len()).map(|at| self.get(at)));
            *self = wide;
        }
        self.set(start, values.iter().copied());
        Ok(())
    }

    /// Copies the first `places.len()` cells of `other` into `places`, and widens the array as
    /// [`put`](Self::put) does.
    pub fn copy(&mut self, places: Range<usize>, other: &Self) -> Result<()> {
        const STEP: usize = 1 << 14;
        for first in (0..places.len()).step_by(STEP) {
            self.put(places.start + first, &other.widened(first..places.len().min(first + STEP)))?;
        }
        Ok(())
    }

    /// Writes `values` from `start` on. A narrow cell takes the low byte.
    fn set(&mut self, start: usize, values: impl Iterator<Item = i16>) {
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

/// A run of consecutive cells that are to be filled.
pub(super) enum RunMut<'a> {
    Narrow(&'a mut [i8]),
    Wide(&'a mut [i16]),
}

impl RunMut<'_> {
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Narrow(cells) => cells.len(),
            Self::Wide(cells) => cells.len(),
        }
    }

    /// Fills the run from `other`, which must have the same length and must not be wider.
    pub(super) fn copy_from(&mut self, other: &Cells) {
        match (self, other) {
            (Self::Narrow(cells), Cells::Narrow(other)) => cells.copy_from_slice(other),
            (Self::Narrow(_), Cells::Wide(_)) => unreachable!("narrow cells have narrow blocks"),
            (Self::Wide(cells), _) => cells.copy_from_slice(&other.widened(0..other.len())),
        }
    }

    pub(super) fn copy_from_le_bytes(&mut self, bytes: &[u8]) {
        match self {
            Self::Narrow(cells) => cells.copy_from_slice(bytemuck::cast_slice(bytes)),
            Self::Wide(cells) => {
                let pairs = cells.iter_mut().zip(bytes.as_chunks().0);
                pairs.for_each(|(cell, &pair)| *cell = i16::from_le_bytes(pair));
            }
        }
    }
}
