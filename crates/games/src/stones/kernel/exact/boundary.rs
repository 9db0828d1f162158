//! The layout of a [band](crate::stones::kernel::bands) of boundary values, with Red to move:
//!
//! ```text
//! | the tile of each exit of the band | spare | in the last band, the rows |
//! ```
//!
//! Cells are values, with the lead included.

use stonepurse_engine::solve::vectors::HALF;

use super::ExactKernel;
use crate::stones::piles::Counts;

impl<T> ExactKernel<T> {
    /// The number of cells in a band before its rows. That includes spare cells, which let the
    /// band's last tile be read in whole vectors.
    #[inline]
    pub(super) fn exits_len(&self, band: usize) -> usize {
        (self.graph.exits[band].len().max(1) - 1) * self.shape.len + self.readings.kind_span
    }

    /// The number of cells in a row. That includes spare cells, so that half a vector can be read
    /// starting at any node.
    #[inline]
    pub(super) fn row_len(&self) -> usize {
        self.graph.nodes.all.len() + HALF
    }

    pub(super) fn boundary_len(&self, band: usize) -> usize {
        let rows = if band == self.graph.last_band() { self.shape.emptied_states() } else { 0 };
        self.exits_len(band) + rows * self.row_len()
    }

    /// Where its band has the cell of `node` with `stones` in the tile's pile.
    #[inline]
    pub(super) fn in_band(&self, node: usize, stones: Counts) -> usize {
        match self.graph.nodes.exits[node] {
            Some(exit) => exit.number as usize * self.shape.len + self.shape.in_tile(stones),
            None => self.exits_len(self.graph.last_band()) + stones.green * self.row_len() + node,
        }
    }
}
