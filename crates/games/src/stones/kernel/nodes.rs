//! The contents of the piles outside the tile.
//!
//! A *node* is such a content as the side to move sees it, with the mover's stones counted as
//! Red's. A node has a tile for each half of a tier, and the lays of one half read only the tiles
//! of the other half:
//!
//! ```text
//! | node 0: Red's tile, Green's tile | node 1: Red's tile, Green's tile | …
//! ```

use stonepurse_engine::model::{BySide, Side};

use crate::stones::piles::{Counts, Piles, Ranking};

/// The index of a node's tile with `side` to move.
#[inline(always)]
pub(super) fn tile_of(node: usize, side: Side) -> usize {
    2 * node + side.index()
}

/// A node's place among the [exits](super::bands).
#[derive(Clone, Copy)]
pub(super) struct Exit {
    pub band: u8,
    pub number: u32,
}

pub(super) struct Nodes {
    pub all: Vec<TileNode>,
    pub exits: Vec<Option<Exit>>,
    /// `ranking` ranks the contents of the outer piles, and `by_rank` gives the node of each rank.
    pub ranking: Ranking,
    pub by_rank: Vec<u32>,
}

pub(super) struct TileNode {
    /// The stones in these piles.
    pub held: BySide<u16>,
    /// How many stones one turn could put into these piles.
    pub room: u16,
    /// The node of the same content as the opponent sees it, with the colours exchanged.
    pub twin: u32,
}

impl TileNode {
    /// A node that only pads a part. It holds more stones than any tier has, so it is always
    /// skipped.
    pub(super) const SPARE: Self =
        Self { held: BySide { red: u16::MAX, green: u16::MAX }, room: 0, twin: 0 };

    /// The stones that `living` leaves for the reserves and the tile's pile, or `None` if this node
    /// holds more stones than `living` has.
    #[inline(always)]
    pub(super) fn left(&self, living: Counts) -> Option<Counts> {
        Some(Counts {
            red: living.red.checked_sub(self.held.red.into())?,
            green: living.green.checked_sub(self.held.green.into())?,
        })
    }
}

impl Nodes {
    #[inline]
    pub(super) fn of(&self, piles: &Piles) -> usize {
        self.by_rank[self.ranking.rank(piles) as usize] as usize
    }

    pub(super) fn exit(&self, node: usize) -> Exit {
        self.exits[node].expect("a capture leads to an exit")
    }
}
