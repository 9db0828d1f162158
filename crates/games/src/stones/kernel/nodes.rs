//! The contents of the piles outside the tile.
//!
//! A *node* is such a content as the side to move sees it, with its stones as Red's. It has a tile for
//! each half of a tier, and the lays of one half read only the other's tiles:
//!
//! ```text
//! | node 0: Red's tile, Green's tile | node 1: Red's tile, Green's tile | …
//! ```

use stonepurse_engine::model::BySide;

use crate::stones::piles::{Counts, Piles, Ranking};

/// A node's place among the [exits](super::boundary).
#[derive(Clone, Copy)]
pub(super) struct Exit {
    pub band: u8,
    pub number: u32,
}

pub(super) struct Nodes {
    pub all: Vec<TileNode>,
    pub exits: Vec<Option<Exit>>,
    /// Of the contents, and by rank the node of each.
    pub ranking: Ranking,
    pub by_rank: Vec<u32>,
}

pub(super) struct TileNode {
    /// The stones in these piles.
    pub held: BySide<u16>,
    /// How many stones one turn could put into them.
    pub room: u16,
    /// The same content as the opponent sees it.
    pub twin: u32,
}

impl TileNode {
    /// No tier has the stones for it.
    pub(super) const SPARE: Self =
        Self { held: BySide { red: u16::MAX, green: u16::MAX }, room: 0, twin: 0 };

    /// The stones outside its piles, if so many living ones are enough for them.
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
