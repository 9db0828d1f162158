//! A tile: the values for every content of the largest pile, with the other piles held still.
//!
//! Red is to move. A tile lies as the opponent reads it, with Green's stones along a row, so a lay
//! reads a whole tile at a fixed offset. The values are worked out on a *sheet*, which has Red's
//! stones along a row, and transposed from there. Rows follow each other without gaps.
//!
//! ```text
//!    the tile    Green's stones →          the sheet   Red's stones →          a norm of 4
//!    Red's   0   v v v v c                 Green's 0   v v v v .
//!    stones  1   v v v c                   stones  1   v v v .
//!            2   v v c                             2   v v .
//!            3   v c                               3   v .
//! ```
//!
//! A `c` is the value after Green has filled and taken the pile. With immediate captures a row has
//! another for each stone that can follow into the emptied pile.

use stonepurse_engine::model::{BySide, Side};
use stonepurse_engine::solve::vectors::{Cell, HALF, LANES};

use super::chunk::span_covering;
use super::shuffle::{Moved, Shuffle};
use crate::stones::Capture;
use crate::stones::piles::{self, Counts, Piles};
use crate::stones::space::StoneSpace;

/// The number of a node's tile with `side` to move, among those of both sides.
#[inline(always)]
pub(super) fn tile_of(node: usize, side: Side) -> usize {
    2 * node + side.index()
}

pub(super) struct Shape {
    /// Which pile the tile is, and the norms of the others.
    pub pile: usize,
    pub outer: Vec<u32>,
    pub norm: usize,
    pub must: usize,
    /// The most stones that one turn can lay, and that it can lay into this pile.
    pub hand: usize,
    pub deepest: usize,
    /// The most stones that a capturer can have put into a pile that he has just emptied.
    pub leftover: usize,
    /// The cells of a tile.
    pub len: usize,
    /// The cells of a sheet up to its last position, in whole vectors.
    pub span: usize,
    /// The cells from one tile to the next.
    pub stride: usize,
}

impl Shape {
    pub(super) fn new(space: &StoneSpace) -> Self {
        let rules = &space.game.rules;
        let mut outer = rules.piles.clone();
        let pile = (0..outer.len()).max_by_key(|&pile| outer[pile]).unwrap_or(0);
        let hand = space.cap.clamp(1, rules.full_hand() as usize);
        // A pile that all living stones leave with room for a hand may as well be no higher.
        let norm =
            (outer.remove(pile) as usize).min(2 * space.cap + rules.full_hand() as usize + 1);
        let into_one_pile = hand - usize::from(space.game.hand(hand as u32).spread);
        let deepest = into_one_pile.min(rules.fit(norm as u32) as usize);
        let leftover =
            if rules.capture == Capture::Immediate { deepest.saturating_sub(1) } else { 0 };
        let must = rules.must as usize;
        let mut shape =
            Self { pile, outer, norm, must, hand, deepest, leftover, len: 0, span: 0, stride: 0 };
        shape.len = shape.row_start(norm);
        shape.span = span_covering(shape.row_start(norm - 1) + 1);
        // A transposition writes half a vector into the last row.
        let written = shape.row_start(norm - 1) + HALF;
        shape.stride = shape.span.max(shape.len).max(written).next_multiple_of(LANES);
        shape
    }

    /// The cells of row 0.
    #[inline(always)]
    fn width(&self) -> usize {
        self.norm + self.leftover + 1
    }

    #[inline(always)]
    fn row_start(&self, row: usize) -> usize {
        row * (2 * self.width() + 1 - row) / 2
    }

    /// The cell of a tile with these stones in the pile.
    #[inline(always)]
    pub(super) fn in_tile(&self, stones: Counts) -> usize {
        self.row_start(stones.red) + stones.green
    }

    /// The same in a sheet.
    #[inline(always)]
    pub(super) fn in_sheet(&self, stones: Counts) -> usize {
        self.in_tile(stones.swapped())
    }

    /// Every content of the pile.
    pub(super) fn states(&self) -> impl Iterator<Item = Counts> {
        piles::states(self.norm, Counts::both(self.norm))
    }

    /// How many contents the pile can have just after a capture.
    #[inline(always)]
    pub(super) fn emptied_states(&self) -> usize {
        (self.leftover + 1).min(self.norm)
    }

    /// The captures that take so many of Red's stones: what the pile would hold if it stayed, and
    /// Green's stones in it afterwards.
    pub(super) fn captures(&self, red: usize) -> impl Iterator<Item = (Counts, usize)> + use<> {
        let norm = self.norm;
        (0..=self.leftover).map(move |more| (Counts { red, green: norm - red + more }, more % norm))
    }

    /// The cells of the rows in which Green has at most so many stones, in a sheet or in the
    /// opponent's tile.
    #[inline(always)]
    pub(super) fn cells_up_to(&self, green: usize) -> usize {
        self.row_start(self.norm.min(green + 1))
    }

    /// Whether a side that has so many stones outside the other piles has a short hand in any cell.
    #[inline(always)]
    pub(super) fn can_be_short(&self, left: usize) -> bool {
        left + 1 < self.norm + self.must
    }

    /// The lowest height at which a full hand may find no room, if the other piles have `room`.
    #[inline(always)]
    pub(super) fn cramped_from(&self, room: usize) -> usize {
        (self.norm + 1 + room).saturating_sub(self.must)
    }

    /// The other piles, and the tile's.
    #[inline]
    pub(super) fn split(&self, piles: &Piles) -> (Piles, Counts) {
        let other =
            |at: usize| piles.get(at + usize::from(at >= self.pile)).copied().unwrap_or_default();
        (std::array::from_fn(other), piles[self.pile].map(usize::from))
    }

    /// Each side's stones in each cell of a sheet, or `LIMIT` where there is no position.
    pub(super) fn counts<T: Cell>(&self) -> BySide<Vec<T>> {
        BySide::from_fn(|side| {
            let mut counts = vec![T::LIMIT; self.span];
            for stones in self.states() {
                counts[self.in_sheet(stones)] = T::of(stones[side] as i32);
            }
            counts
        })
    }

    /// The values after Red has lost the pile: by the stones lost, from 1, and then by those that followed.
    pub(super) fn losses(&self) -> usize {
        (self.norm - 1) * self.emptied_states()
    }

    /// Puts those into a tile.
    pub(super) fn placing_of_losses(&self) -> Shuffle {
        let moved = |(stones, followed): (Counts, usize)| Moved {
            from: ((stones.red - 1) * self.emptied_states() + followed) as u16,
            to: self.in_tile(stones) as u16,
        };
        Shuffle::new(
            (1..self.norm).flat_map(|red| self.captures(red)).map(moved).collect(),
            self.span,
        )
    }
}
