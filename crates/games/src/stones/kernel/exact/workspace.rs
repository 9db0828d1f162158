//! The memory in which one tier after another is solved.

use stonepurse_engine::error::Result;
use stonepurse_engine::runtime::buffer::Buffer;
use stonepurse_engine::solve::vectors::Cell;

use super::tile::Shape;
use crate::stones::kernel::graph::Graph;

pub struct Workspace<T> {
    /// The two tiles of every node.
    pub tiles: Buffer<T>,
    /// The sheets and the ways out of the level that is being solved. The next level reuses them.
    pub sheets: Buffer<T>,
    pub ways_out: Buffer<T>,
}

impl<T: Cell> Workspace<T> {
    pub(super) fn new(graph: &Graph, shape: &Shape) -> Result<Self> {
        let Shape { stride, span, .. } = *shape;
        let widest = graph.levels.iter().map(|level| level.nodes.len()).max().unwrap_or(0);
        Ok(Self {
            tiles: Buffer::zeroed(2 * graph.nodes.all.len() * stride)?,
            sheets: Buffer::zeroed(2 * widest * span)?,
            ways_out: Buffer::zeroed(2 * widest * span)?,
        })
    }
}

/// The cells of some consecutive nodes that are being solved.
pub(super) struct Open<'a, T> {
    pub tiles: &'a mut [T],
    pub sheets: &'a mut [T],
    /// For each cell of each sheet, the least value that a lay out of the group leaves the
    /// opponent.
    pub ways_out: &'a mut [T],
}

impl<'a, T> Open<'a, T> {
    /// Splits off the cells of the first `nodes` nodes and returns them. `self` keeps the rest.
    pub(super) fn split_off(&mut self, shape: &Shape, nodes: usize) -> Self {
        let take = |cells: &mut &'a mut [T], len| {
            cells.split_off_mut(..2 * nodes * len).expect("the level has these nodes")
        };
        Self {
            tiles: take(&mut self.tiles, shape.stride),
            sheets: take(&mut self.sheets, shape.span),
            ways_out: take(&mut self.ways_out, shape.span),
        }
    }

    pub(super) fn reborrow(&mut self) -> Open<'_, T> {
        Open { tiles: self.tiles, sheets: self.sheets, ways_out: self.ways_out }
    }
}
