//! What later tiers read of a tier: the positions in which a pile has just been emptied, about a
//! tenth of all. Each half of a tier has a slice for each [band](super::bands), with Red to move:
//!
//! ```text
//! | spare | a packed tile for each exit of the band | spare | in the last band, a cell for each row |
//! ```
//!
//! An *exit* has an emptied pile outside the tile. A *row* is any slot with the tile's own pile
//! emptied, and a number of stones that followed into it. Cells are values, with the lead included.

use std::ops::Range;

use super::graph::Graph;
use super::tile::{STEP, packed_cell};
use crate::games::stones::piles::Counts;
use crate::games::stones::space::StoneSpace;
use crate::store::{Slice, SliceId};

/// The cells to spare before and after the exits.
pub(super) const SPARE: usize = STEP;

pub(super) struct DigestLayout {
    /// By band, its slots.
    exits: Vec<Range<usize>>,
    pub tile_len: usize,
    /// The rows of a slot, and of all.
    pub emptied_states: usize,
    pub rows: usize,
}

/// A cell in one half of a digest.
pub(super) struct DigestCell {
    pub band: usize,
    pub at: usize,
}

/// A band of the half with these living stones.
#[inline]
pub(super) fn slice(space: &StoneSpace, living: Counts, band: usize) -> SliceId {
    Slice::DIGESTS[2 * band + usize::from(living.red < living.green)].of(space.tier(living))
}

impl DigestLayout {
    pub(super) fn new(graph: &Graph) -> Self {
        let emptied_states = graph.shape.emptied_states();
        Self {
            exits: graph.exits.clone(),
            tile_len: graph.shape.packed_len(),
            emptied_states,
            rows: graph.nodes_by_slot.len() * emptied_states,
        }
    }

    #[inline(always)]
    pub(super) fn last_band(&self) -> usize {
        self.exits.len() - 1
    }

    /// The cells of a band up to its rows.
    #[inline(always)]
    fn exits_len(&self, band: usize) -> usize {
        self.exits[band].len() * self.tile_len + 2 * SPARE
    }

    pub(super) fn len(&self, band: usize) -> usize {
        self.exits_len(band) + if band == self.last_band() { self.rows } else { 0 }
    }

    /// Where the packed tile of a slot begins, if that is an exit.
    #[inline(always)]
    pub(super) fn exit(&self, slot: usize) -> Option<DigestCell> {
        let band = self.exits.iter().position(|exits| slot < exits.end)?;
        Some(DigestCell { band, at: SPARE + (slot - self.exits[band].start) * self.tile_len })
    }

    #[inline(always)]
    pub(super) fn row(&self, slot: usize, followed: usize) -> usize {
        debug_assert!(followed < self.emptied_states);
        slot * self.emptied_states + followed
    }

    /// Where the last band has the cell of row 0.
    #[inline(always)]
    pub(super) fn first_row(&self) -> usize {
        self.exits_len(self.last_band())
    }

    /// Where a position's cell lies, if a digest has it.
    #[inline]
    pub(super) fn find(&self, slot: usize, stones: Counts) -> Option<DigestCell> {
        if let Some(tile) = self.exit(slot) {
            return Some(DigestCell { at: tile.at + packed_cell(stones), ..tile });
        }
        let is_emptied = stones.red == 0 && stones.green < self.emptied_states;
        is_emptied.then(|| DigestCell {
            band: self.last_band(),
            at: self.first_row() + self.row(slot, stones.green),
        })
    }
}
