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

use fearless_simd::prelude::*;

use crate::games::stones::Capture;
use crate::games::stones::piles::Piles;
use crate::games::stones::space::StonesIndex;
use crate::model::Index;
use crate::model::{Side, Variant};
use crate::solve::cell::{Cell, LANES};

/// The cells that [`copy`] moves at a time.
pub(super) const STEP: usize = LANES / 2;

#[derive(Clone)]
pub(super) struct Shape {
    /// Which pile the tile is, and the norms of the others.
    pile: usize,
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
    pub(super) fn new(index: &StonesIndex) -> Self {
        let (rules, mut outer) = (index.game().rules(), index.norms().to_vec());
        let pile = (0..outer.len()).max_by_key(|&pile| outer[pile]).unwrap_or(0);
        let hand = (rules.must + rules.extra) as usize;
        // A pile that all living stones leave with room for a hand may as well be no higher.
        let norm = (outer.remove(pile) as usize).min(2 * index.cap + hand + 1);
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

    /// The cell with these stones of Red and Green.
    #[inline(always)]
    pub(super) fn cell(&self, [red, green]: [usize; 2]) -> usize {
        (red + green) * self.width + red
    }

    /// The cell with `own` stones of `side`, and `other` of the opponent.
    #[inline(always)]
    pub(super) fn cell_of(&self, side: Side, [own, other]: [usize; 2]) -> usize {
        self.cell(if side == Side::Red { [own, other] } else { [other, own] })
    }

    /// The cells of a tile without its gaps.
    pub(super) fn packed_len(&self) -> usize {
        packed_cell([0, self.norm])
    }

    /// How many contents the pile can have just after a capture.
    pub(super) fn emptied_states(&self) -> usize {
        (self.leftover + 1).min(self.norm)
    }

    /// The other piles, and the tile's.
    #[inline]
    pub(super) fn split(&self, piles: &Piles) -> (Piles, [usize; 2]) {
        let other =
            |at: usize| piles.get(at + usize::from(at >= self.pile)).copied().unwrap_or_default();
        (std::array::from_fn(other), piles[self.pile].map(usize::from))
    }

    /// Fills a tile from one without gaps that begins at `start`, perhaps with the colours exchanged.
    #[inline(always)]
    pub(super) fn unpack<S: Simd, T: Cell>(
        &self,
        simd: S,
        tile: &mut [T],
        (from, mut start): (&[T], usize),
        exchange: bool,
    ) {
        for height in 0..self.norm {
            copy(simd, &mut tile[height * self.width..], (from, start, height + 1), exchange);
            start += height + 1;
        }
    }

    /// Red's and Green's stones in each cell, or `LIMIT` where there is no position.
    pub(super) fn counts<T: Cell>(&self) -> [Vec<T>; 2] {
        let mut counts = [vec![T::LIMIT; self.span], vec![T::LIMIT; self.span]];
        for (red, green) in itertools::iproduct!(0..self.norm, 0..self.norm)
            .filter(|(red, green)| red + green < self.norm)
        {
            let cell = self.cell([red, green]);
            (counts[0][cell], counts[1][cell]) = (T::of(red as i32), T::of(green as i32));
        }
        counts
    }
}

/// The place of the mover's and the opponent's stones in a tile without gaps.
#[inline(always)]
pub(super) fn packed_cell([own, other]: [usize; 2]) -> usize {
    (own + other) * (own + other + 1) / 2 + own
}

/// Copies the `len` cells from `start` on, perhaps in reverse. It goes in whole steps, so it reads
/// up to a step beyond them on either side, and writes up to a step beyond their place.
#[inline(always)]
pub(super) fn copy<S: Simd, T: Cell>(
    simd: S,
    to: &mut [T],
    (from, start, len): (&[T], usize, usize),
    reverse: bool,
) {
    let mut done = 0;
    loop {
        let first = if reverse { start + len - done - STEP } else { start + done };
        let cells = T::HalfVector::<S>::from_slice(simd, &from[first..first + STEP]);
        if reverse { cells.reverse() } else { cells }.store_slice(&mut to[done..done + STEP]);
        done += STEP;
        if done >= len {
            return;
        }
    }
}
