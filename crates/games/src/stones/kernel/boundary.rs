//! A tier's *boundary values*, which are all that later tiers read of it: the values of the
//! positions in which a pile has just been emptied. Each half of a tier has a slice for each
//! [band](super::bands), with Red to move:
//!
//! ```text
//! | the tile of each exit of the band | spare | in the last band, the rows |
//! ```
//!
//! An *exit* is a node in which an outer pile has just been emptied, and its whole tile is kept. A
//! *row* covers the positions in which the tile's own pile has just been emptied, and has one cell
//! for each node. There is a row for each number of stones that can have followed into that pile.
//! Cells are values, with the lead included.

use stonepurse_engine::solve::vectors::HALF;
use stonepurse_engine::store::{Slice, SliceId};

use super::graph::Graph;
use super::nodes::Exit;
use crate::stones::piles::Counts;
use crate::stones::space::StoneSpace;

/// Where a cell lies among the boundary values of one half of a tier.
pub(super) struct BoundaryCell {
    pub band: usize,
    pub at: usize,
}

/// The slice that holds `band` for the half with these living stones.
#[inline]
pub(super) fn slice(space: &StoneSpace, living: Counts, band: usize) -> SliceId {
    Slice::BOUNDARIES[2 * band + usize::from(living.red < living.green)].of(space.tier(living))
}

impl Graph {
    #[inline]
    pub(super) fn last_band(&self) -> usize {
        self.exits.len() - 1
    }

    /// The number of cells in a band before its rows. That includes spare cells, which let the
    /// band's last tile be read in whole vectors.
    #[inline]
    pub(super) fn exits_len(&self, band: usize) -> usize {
        (self.exits[band].len().max(1) - 1) * self.shape.len + self.readings.kind_span
    }

    /// The number of cells in a row. That includes spare cells, so that half a vector can be read
    /// starting at any node.
    #[inline]
    pub(super) fn row_len(&self) -> usize {
        self.nodes.all.len() + HALF
    }

    pub(super) fn boundary_len(&self, band: usize) -> usize {
        let rows = if band == self.last_band() { self.shape.emptied_states() } else { 0 };
        self.exits_len(band) + rows * self.row_len()
    }

    /// Where the boundary values have the cell of `node` with `stones` in the tile's pile, or
    /// `None` if they do not have that cell.
    #[inline]
    pub(super) fn in_boundary(&self, node: usize, stones: Counts) -> Option<BoundaryCell> {
        let shape = &self.shape;
        if let Some(Exit { band, number }) = self.nodes.exits[node] {
            let at = number as usize * shape.len + shape.in_tile(stones);
            return Some(BoundaryCell { band: band.into(), at });
        }
        let band = self.last_band();
        let at = self.exits_len(band) + stones.green * self.row_len() + node;
        (stones.red == 0 && stones.green < shape.emptied_states())
            .then_some(BoundaryCell { band, at })
    }
}
