//! A tile: the values for every content of the largest pile, with the other piles held still.
//!
//! ```text
//!            Red's stones →                       a norm of 4
//! height 0   v . . . .
//!        1   v v . . .        a stone of Green's is one step down,
//!        2   v v v . .        and one of Red's is one step down and right
//!        3   v v v v .
//!        4   c c c c c        the value after the capture
//!        5   - - - - -        no such move
//! ```
//!
//! So a lay reads a whole tile at a fixed offset, and one that does not fit needs no mask. With
//! immediate captures there is a row of `c` for each stone that can follow into the emptied pile.

use std::ops::Range;

use fearless_simd::prelude::*;

use crate::games::stones::Capture;
use crate::games::stones::piles::{self, Counts, Piles};
use crate::games::stones::space::StoneSpace;
use crate::model::{BySide, Side};
use crate::solve::vectors::{Cell, LANES};

/// The cells that [`copy`] moves at a time.
pub(super) const STEP: usize = LANES / 2;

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
    pub width: usize,
    /// The most stones that a capturer can have put into the pile that he has just emptied.
    pub leftover: usize,
    /// The vectors that the kernel takes at a time, and the cells that it covers in all.
    pub vectors: usize,
    pub span: usize,
    /// The cells from one tile to the next.
    pub stride: usize,
}

impl Shape {
    pub(super) fn new(space: &StoneSpace) -> Self {
        let rules = &space.game.rules;
        let mut outer = rules.piles.clone();
        let pile = (0..outer.len()).max_by_key(|&pile| outer[pile]).unwrap_or(0);
        let hand = rules.full_hand() as usize;
        // A pile that all living stones leave with room for a hand may as well be no higher.
        let norm = (outer.remove(pile) as usize).min(2 * space.cap + hand + 1);
        let leftover = if rules.capture == Capture::Immediate { hand - 1 } else { 0 };
        let width = norm + 1 + leftover;
        let needed = (norm * width).div_ceil(LANES);
        let vectors =
            [8, 4, 2].into_iter().min_by_key(|n| needed.div_ceil(*n) * (n + 2)).unwrap_or(2);
        let span = needed.next_multiple_of(vectors) * LANES;
        let stride =
            span.max((norm - 1 + hand) * (width + 1) + 1).max((norm + leftover + 1) * width + STEP);
        Self {
            pile,
            outer,
            norm,
            width,
            leftover,
            vectors,
            span,
            stride: stride.next_multiple_of(LANES),
        }
    }

    /// The cell with these stones in the pile.
    #[inline(always)]
    pub(super) fn cell(&self, stones: Counts) -> usize {
        stones.total() * self.width + stones.red
    }

    /// The cell in which the pile holds only so many stones of `side`.
    #[inline(always)]
    pub(super) fn cell_with_only(&self, side: Side, stones: usize) -> usize {
        self.cell(Counts { red: stones, green: 0 }.seen_by(side))
    }

    /// The cells of a tile without its gaps.
    pub(super) fn packed_len(&self) -> usize {
        packed_cell(Counts { red: 0, green: self.norm })
    }

    /// How many contents the pile can have just after a capture.
    #[inline(always)]
    pub(super) fn emptied_states(&self) -> usize {
        (self.leftover + 1).min(self.norm)
    }

    /// What stays in the pile, when so many more stones go in than fill it.
    #[inline(always)]
    pub(super) fn followed(&self, more: usize) -> usize {
        // The test spares a division.
        if more < self.norm { more } else { more % self.norm }
    }

    /// The other piles, and the tile's.
    #[inline]
    pub(super) fn split(&self, piles: &Piles) -> (Piles, Counts) {
        let other =
            |at: usize| piles.get(at + usize::from(at >= self.pile)).copied().unwrap_or_default();
        (std::array::from_fn(other), piles[self.pile].map(usize::from))
    }

    /// Fills a tile of `side` from the packed one that begins at `start`, where Red is to move.
    #[inline(always)]
    pub(super) fn unpack<S: Simd, T: Cell>(
        &self,
        simd: S,
        tile: &mut [T],
        side: Side,
        packed: &[T],
        mut start: usize,
    ) {
        for height in 0..self.norm {
            let row = start..start + height + 1;
            start = row.end;
            copy(simd, &mut tile[height * self.width..], packed, row, Order::exchanging(side));
        }
    }

    /// The reverse, for the tile that begins at `start`. It writes up to a step beyond the end.
    #[inline(always)]
    pub(super) fn pack<S: Simd, T: Cell>(
        &self,
        simd: S,
        packed: &mut [T],
        side: Side,
        tiles: &[T],
        start: usize,
    ) {
        for height in 0..self.norm {
            let first = start + height * self.width;
            let to = &mut packed[packed_cell(Counts { red: 0, green: height })..];
            copy(simd, to, tiles, first..first + height + 1, Order::exchanging(side));
        }
    }

    /// Each side's stones in each cell, or `LIMIT` where there is no position.
    pub(super) fn counts<T: Cell>(&self) -> BySide<Vec<T>> {
        BySide::from_fn(|side| {
            let mut counts = vec![T::LIMIT; self.span];
            for stones in piles::states(self.norm, Counts::both(self.norm)) {
                counts[self.cell(stones)] = T::of(stones[side] as i32);
            }
            counts
        })
    }
}

/// The cell with these stones in a *packed* tile, which has no gaps.
#[inline(always)]
pub(super) fn packed_cell(stones: Counts) -> usize {
    stones.total() * (stones.total() + 1) / 2 + stones.red
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    Forwards,
    Backwards,
}

impl Order {
    /// That which makes the stones of `side` Red's, in a row of a tile.
    #[inline(always)]
    fn exchanging(side: Side) -> Self {
        if side == Side::Red { Self::Forwards } else { Self::Backwards }
    }
}

/// Copies `from[run]`. It goes in whole steps, so it reads up to a step beyond the run on either
/// side, and writes up to a step beyond its length.
#[inline(always)]
pub(super) fn copy<S: Simd, T: Cell>(
    simd: S,
    to: &mut [T],
    from: &[T],
    run: Range<usize>,
    order: Order,
) {
    debug_assert!(!run.is_empty());
    let mut done = 0;
    loop {
        let first = if order == Order::Forwards { run.start + done } else { run.end - done - STEP };
        let cells = T::HalfVector::<S>::from_slice(simd, &from[first..first + STEP]);
        let cells = if order == Order::Forwards { cells } else { cells.reverse() };
        cells.store_slice(&mut to[done..done + STEP]);
        done += STEP;
        if run.start + done >= run.end {
            return;
        }
    }
}
