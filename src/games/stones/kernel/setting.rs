//! What stays the same while one tier is solved.

use fearless_simd::Simd;

use super::digest::DigestLayout;
use super::graph::Graph;
use super::lower::{Lower, WindowLayout};
use super::tile::{Order, STEP, copy};
use crate::games::stones::piles::Counts;
use crate::games::stones::space::StoneSpace;
use crate::model::{BySide, Side, Value};
use crate::solve::vectors::Cell;

pub(super) struct Setting<'a, T> {
    pub space: &'a StoneSpace,
    pub graph: &'a Graph,
    pub digests: &'a DigestLayout,
    pub windows: WindowLayout,
    /// Each side's stones in each cell of a tile.
    pub counts: BySide<&'a [T]>,
    pub living: Counts,
    /// For each side as the victim.
    pub lower: BySide<Lower<'a, T>>,
}

impl<T: Cell> Setting<'_, T> {
    #[inline(always)]
    fn lead(&self, side: Side) -> Value {
        Value::points(self.living[side] as i16 - self.living[!side] as i16)
    }

    /// What endless play pays `side`.
    #[inline(always)]
    pub(super) fn standing(&self, side: Side) -> Value {
        self.space.game.endless_value(self.lead(side))
    }

    /// The value of a finished position with `side` to move.
    #[inline(always)]
    pub(super) fn result(&self, side: Side) -> Value {
        self.space.game.final_value(self.lead(side))
    }

    /// The stones outside a node's piles, if the tier has enough for them.
    #[inline(always)]
    pub(super) fn left(&self, node: usize) -> Option<Counts> {
        let held = self.graph.nodes[node].held.map(usize::from);
        Some(Counts {
            red: self.living.red.checked_sub(held.red)?,
            green: self.living.green.checked_sub(held.green)?,
        })
    }

    /// Fills the rows of captures in a tile of `victim`, who has `lost` stones in other piles.
    /// Cells that no legal lay reads get any value.
    #[inline(always)]
    pub(super) fn fill_captures<S: Simd>(
        &self,
        simd: S,
        tile: &mut [T],
        victim: Side,
        slot: usize,
        lost: usize,
    ) {
        let shape = &self.graph.shape;
        for more in 0..=shape.leftover {
            let end = self.windows.at(self.digests.row(slot, shape.followed(more)), lost) + 1;
            let row = (shape.norm + more) * shape.width;
            // A row of the tile runs by Red's stones, and one of the window from the largest loss.
            let (first, order) = match victim {
                Side::Red => (row, Order::Backwards),
                Side::Green => (row + more + 1, Order::Forwards),
            };
            copy(simd, &mut tile[first..], self.lower[victim].window, end - shape.norm..end, order);
        }
        tile[(shape.norm + shape.leftover + 1) * shape.width..][..STEP].fill(T::LIMIT);
    }
}
