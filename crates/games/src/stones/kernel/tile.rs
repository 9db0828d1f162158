//! A tile: the values for every state of the largest pile, with the other piles held still.
//!
//! Red is to move. A tile is laid out for the opponent, who reads it: Green's stones run along a
//! row, so a lay of 2 stones into this pile reads the whole tile at an offset of 2 cells. The
//! values are worked out on a *sheet*, where Red's stones run along a row, and are then transposed
//! into the tile. Rows follow each other without gaps.
//!
//! ```text
//!    the tile    Green's stones →          the sheet   Red's stones →          a norm of 4
//!    Red's   0   v v v v c                 Green's 0   v v v v .
//!    stones  1   v v v c                   stones  1   v v v .
//!            2   v v c                             2   v v .
//!            3   v c                               3   v .
//! ```
//!
//! A `v` is the value of a position, and a `c` is the value after Green has filled and taken the
//! pile. With immediate captures, a row has one more `c` for each stone that can follow into the
//! emptied pile.

use stonepurse_engine::model::{BySide, Side};
use stonepurse_engine::solve::vectors::{Cell, HALF, LANES};

use super::chunk::span_covering;
use super::shuffle::{Moved, Shuffle};
use crate::stones::Capture;
use crate::stones::piles::{self, Counts, Piles};
use crate::stones::space::StoneSpace;

/// The index of a node's tile with `side` to move. The two tiles of each node lie side by side.
#[inline(always)]
pub(super) fn tile_of(node: usize, side: Side) -> usize {
    2 * node + side.index()
}

/// The dimensions of a variant's tiles and sheets.
pub(super) struct Shape {
    /// The index of the tile's pile (`pile`), and the norms of the other piles (`outer`).
    pub pile: usize,
    pub outer: Vec<u32>,
    pub norm: usize,
    pub must: usize,
    /// The most stones that one turn can lay in all piles (`hand`), and in the tile's pile
    /// (`deepest`).
    pub hand: usize,
    pub deepest: usize,
    /// The most stones that can follow into a pile in the turn that has emptied it. It is 0 unless
    /// captures are immediate.
    pub leftover: usize,
    /// The number of cells in a tile.
    pub len: usize,
    /// The number of cells in a sheet up to its last position, rounded up to whole chunks.
    pub span: usize,
    /// The distance in cells from the start of one tile to the start of the next.
    pub stride: usize,
}

impl Shape {
    pub(super) fn new(space: &StoneSpace) -> Self {
        let rules = &space.game.rules;
        let mut outer = rules.piles.clone();
        let pile = (0..outer.len()).max_by_key(|&pile| outer[pile]).unwrap_or(0);
        let hand = space.cap.clamp(1, rules.full_hand() as usize);
        // If the pile has room for a full hand even with all living stones in it, a higher norm
        // changes nothing. So the norm is capped there, which keeps the tile small.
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

    /// The number of cells in row 0. Each later row has one cell fewer.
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

    /// The cell of a sheet with these stones in the pile.
    #[inline(always)]
    pub(super) fn in_sheet(&self, stones: Counts) -> usize {
        self.in_tile(stones.swapped())
    }

    /// Every state of the tile's pile.
    pub(super) fn states(&self) -> impl Iterator<Item = Counts> {
        piles::states(self.norm, Counts::both(self.norm))
    }

    /// How many states the pile can have just after a capture.
    #[inline(always)]
    pub(super) fn emptied_states(&self) -> usize {
        (self.leftover + 1).min(self.norm)
    }

    /// The ways in which Green can take the pile while it holds `red` of Red's stones. Each is a
    /// pair: what the pile would hold if it were not emptied, which picks the `c` cell, and Green's
    /// stones in the pile after the turn.
    pub(super) fn captures(&self, red: usize) -> impl Iterator<Item = (Counts, usize)> + use<> {
        let norm = self.norm;
        (0..=self.leftover).map(move |more| (Counts { red, green: norm - red + more }, more % norm))
    }

    /// The number of cells in the rows where Green has at most `green` stones. It applies to a
    /// sheet, and to the opponent's tiles, which that sheet reads.
    #[inline(always)]
    pub(super) fn cells_up_to(&self, green: usize) -> usize {
        self.row_start(self.norm.min(green + 1))
    }

    /// Whether a side has a short hand in any cell of a tile, given that it has `left` stones for
    /// its reserve and the tile's pile together.
    #[inline(always)]
    pub(super) fn can_be_short(&self, left: usize) -> bool {
        left + 1 < self.norm + self.must
    }

    /// The lowest height of the tile's pile at which `must` stones may not fit, if the outer piles
    /// can take `room` stones.
    #[inline(always)]
    pub(super) fn cramped_from(&self, room: usize) -> usize {
        (self.norm + 1 + room).saturating_sub(self.must)
    }

    /// Splits a content into the outer piles and the state of the tile's pile.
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

    /// The number of *losses*: the states that the pile is left in when Green captures some of
    /// Red's stones from it. Losses are ordered by the stones lost, from 1, and then by the stones
    /// that followed into the emptied pile.
    pub(super) fn losses(&self) -> usize {
        (self.norm - 1) * self.emptied_states()
    }

    /// The shuffle that copies the values of a node's [losses](Self::losses) into the `c` cells of
    /// its tile.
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
