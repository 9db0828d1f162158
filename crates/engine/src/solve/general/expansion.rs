//! The moves of a batch of positions, as ranks. This is all that the general engine sees of a game.

use fearless_simd::Level;

use super::lower::LowerTiers;
use super::worth::Worths;
use crate::error::Result;

/// The largest tier whose ranks fit an edge.
pub(crate) const MOST_RANKS: u64 = 1 << 31;

/// A move inside the tier: `| rank: 31 | whether the same side moves again: 1 |`.
#[derive(Clone, Copy)]
pub struct Edge(u32);

impl Edge {
    #[inline(always)]
    pub(crate) fn new(rank: u32, moves_again: bool) -> Self {
        Self(rank << 1 | u32::from(moves_again))
    }

    #[inline(always)]
    pub(super) fn rank(self) -> usize {
        (self.0 >> 1) as usize
    }

    #[inline(always)]
    pub(crate) fn moves_again(self) -> bool {
        self.0 & 1 == 1
    }
}

/// The moves of a batch of positions of one tier.
#[derive(Default)]
pub struct Expansion {
    /// For each position, its result, or else the worth of its way out. It is `i32::MIN` if there
    /// is none.
    pub(crate) floors: Vec<i32>,
    /// For each position, where its edges end.
    pub(crate) ends: Vec<u32>,
    pub(crate) edges: Vec<Edge>,
}

impl Expansion {
    pub(crate) fn clear(&mut self) {
        self.floors.clear();
        self.ends.clear();
        self.edges.clear();
    }

    /// Ends the position whose moves were added last.
    #[inline(always)]
    pub(crate) fn end_position(&mut self, floor: i32) {
        self.floors.push(floor);
        self.ends.push(self.edges.len() as u32);
    }
}

/// Lists the moves of one tier.
pub trait Expand: Sync {
    /// Adds the positions with these rising `ranks` to `out`, which is empty. A position with an
    /// unbeatable way out needs no edges.
    fn expand(&self, ranks: &[u64], lower: &LowerTiers, out: &mut Expansion) -> Result<()>;
}

/// A game as a function on ranks. The engine calls it once for a batch of positions, so only this
/// function is compiled for each game.
pub trait RankedMoves: Send + Sync {
    /// Prepares to list the moves of a tier.
    fn of_tier(&self, tier: usize, worths: Worths, level: Level) -> Result<Box<dyn Expand + '_>>;
}
