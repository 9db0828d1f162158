//! The memory in which one tier after another is solved.

use super::graph::Graph;
use super::lower::WindowLayout;
use crate::error::Result;
use crate::model::{BySide, Side};
use crate::runtime::buffer::Buffer;
use crate::runtime::crew::Crew;
use crate::solve::vectors::{Cell, LANES};

/// The cells that a thread fills at a time.
const FILLED: usize = 2 << 20;

pub(super) struct Workspace<T> {
    pub tiles: Tiles<T>,
    /// For each side as the victim.
    pub windows: BySide<Buffer<T>>,
}

/// The tiles in which each side is to move, with cells to spare at both ends.
pub(super) struct Tiles<T>(BySide<Buffer<T>>);

impl<T: Cell> Workspace<T> {
    pub(super) fn new(graph: &Graph, windows: WindowLayout, crew: &Crew) -> Result<Self> {
        let tiles = |side: Side| {
            let tiles = graph.nodes.len() + graph.ghosts[side].len() + 1;
            let mut cells = Buffer::zeroed(Tiles::<T>::MARGIN + tiles * graph.shape.stride)?;
            crew.for_each(cells.chunks_mut(FILLED), |cells| cells.fill(T::LIMIT)).map(|()| cells)
        };
        let window = || Buffer::zeroed(windows.len());
        Ok(Self {
            tiles: Tiles(BySide { red: tiles(Side::Red)?, green: tiles(Side::Green)? }),
            windows: BySide { red: window()?, green: window()? },
        })
    }
}

impl<T> Tiles<T> {
    /// The cells before the first tile.
    pub(super) const MARGIN: usize = LANES;

    #[inline(always)]
    pub(super) fn with_margin(&self, side: Side) -> &[T] {
        &self.0[side]
    }

    #[inline(always)]
    pub(super) fn of(&self, side: Side) -> &[T] {
        &self.0[side][Self::MARGIN..]
    }

    /// Both sides' cells from this one on.
    pub(super) fn starting_at(&mut self, first: usize) -> BySide<&mut [T]> {
        let BySide { red, green } = &mut self.0;
        BySide { red, green }.map(|cells| &mut cells[Self::MARGIN + first..])
    }
}
