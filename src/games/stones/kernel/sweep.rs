//! The stone game's kernel: one tile from the tiles that its lays read.
//!
//! A cell is the value for the side to move, in half stones, with the lead included. So a capture
//! needs no addition, and a move is worth the negation of the cell that it leads to:
//!
//! ```text
//! lays of 4 ──min──▶ mask: reserve ≥ 4 ──▶ lays of 3 ──min──▶ mask: reserve ≥ 3 ──▶ short hands
//!                                                                                       │
//!         the tile ◀── negate ◀── where there is no lay, the other side's cell (a pass) ◀┘
//! ```

use fearless_simd::prelude::*;

use super::lists::Run;
use crate::model::ByRole;
use crate::solve::vectors::{Cell, LANES};

/// The reserve of one side, in each cell of a node.
#[derive(Clone, Copy)]
pub(super) struct Hand<'a, T> {
    /// Its stones in each cell of the tile.
    pub counts: &'a [T],
    /// Its living stones outside the other piles: in a cell, the reserve is this less the count.
    pub left: i32,
}

/// What updating a tile reads.
pub(super) struct Update<'a, T> {
    /// The lays that stay in the group.
    pub staying: &'a [u32],
    pub ways_out: &'a [T],
    pub hands: ByRole<Hand<'a, T>>,
    /// The opponent's tiles in this part, and where the one of the same node begins.
    pub replies: &'a [T],
    pub passed: usize,
}

/// What an update changed.
#[derive(Clone, Copy, Default)]
pub(super) struct Change {
    pub anywhere: bool,
    /// In a cell where the opponent's reserve is empty. His short hands and passes read only those.
    pub at_empty_reserve: bool,
}

/// Works on `N` vectors of a tile at a time.
#[derive(Clone, Copy)]
pub(super) struct Sweeper<S, const N: usize> {
    pub simd: S,
    pub must: i32,
    pub norm: i32,
}

impl<S: Simd, const N: usize> Sweeper<S, N> {
    #[inline(always)]
    fn load<T: Cell>(self, cells: &[T], at: usize) -> [T::Vector<S>; N] {
        let cells = &cells[at..at + N * LANES];
        let mut vectors = [T::splat(self.simd, 0); N];
        for (vector, cells) in vectors.iter_mut().zip(cells.chunks_exact(LANES)) {
            *vector = T::load(self.simd, cells);
        }
        vectors
    }

    /// Lowers `worst` to what the lays of a run leave the opponent.
    #[inline(always)]
    fn lower<T: Cell>(self, worst: &mut [T::Vector<S>; N], run: &[u32], cells: &[T]) {
        for &offset in run {
            for (worst, next) in worst.iter_mut().zip(self.load(cells, offset as usize)) {
                *worst = worst.min(next);
            }
        }
    }

    /// The least that the legal lays of a list leave the opponent, or `LIMIT` without one, for the
    /// cells of a tile from `at` on.
    #[inline(always)]
    fn worst<T: Cell>(
        self,
        mut list: &[u32],
        hand: Hand<T>,
        cells: &[T],
        at: usize,
    ) -> [T::Vector<S>; N] {
        let cells = &cells[at..];
        let none: T::Vector<S> = SimdBase::splat(self.simd, T::LIMIT);
        let mut worst = [none; N];
        while let Some(Run { size, segment, offsets }) = Run::take(&mut list) {
            let cells = &cells[segment..];
            // The count at which the reserve is exactly this size.
            let exact = hand.left - size;
            if exact >= 0 && size >= self.must {
                self.lower(&mut worst, offsets, cells);
                if exact + 1 < self.norm {
                    let exact = T::splat(self.simd, exact);
                    for (worst, count) in worst.iter_mut().zip(self.load(hand.counts, at)) {
                        *worst = count.simd_gt(exact).select(none, *worst);
                    }
                }
            } else if exact >= 0 && exact < self.norm {
                let exact = T::splat(self.simd, exact);
                let mut short = worst;
                self.lower(&mut short, offsets, cells);
                for ((worst, short), count) in
                    worst.iter_mut().zip(short).zip(self.load(hand.counts, at))
                {
                    *worst = count.simd_eq(exact).select(short, *worst);
                }
            }
        }
        worst
    }

    /// Fills `out` with the worst for the opponent after the lays that leave the group.
    #[inline(always)]
    pub(super) fn ways_out<T: Cell>(self, list: &[u32], hand: Hand<T>, cells: &[T], out: &mut [T]) {
        for (chunk, out) in out.chunks_exact_mut(N * LANES).enumerate() {
            let worst = self.worst(list, hand, cells, chunk * N * LANES);
            for (worst, out) in worst.iter().zip(out.chunks_exact_mut(LANES)) {
                worst.store_slice(out);
            }
        }
    }

    /// Gives each cell of a tile the best of its ways out and of the lays that stay in the group.
    #[inline(always)]
    pub(super) fn update<T: Cell>(self, update: Update<T>, tile: &mut [T]) -> Change {
        let Update { staying, ways_out, hands, replies, passed } = update;
        let simd = self.simd;
        let zero = T::splat(simd, 0);
        let none: T::Vector<S> = SimdBase::splat(simd, T::LIMIT);
        let left = T::splat(simd, hands.mover.left);
        let opponent_left = T::splat(simd, hands.opponent.left);
        let mut anywhere = zero;
        let mut at_empty_reserve = zero;
        for at in (0..ways_out.len()).step_by(N * LANES) {
            let staying = self.worst(staying, hands.mover, replies, at);
            let tile = &mut tile[at..][..N * LANES];
            let passed = &replies[passed + at..][..N * LANES];
            let leaving = &ways_out[at..][..N * LANES];
            let counts = &hands.mover.counts[at..][..N * LANES];
            let opponent_counts = &hands.opponent.counts[at..][..N * LANES];
            for (vector, staying) in staying.into_iter().enumerate() {
                let at = vector * LANES;
                let worst = staying.min(T::load(simd, &leaving[at..]));
                let value = zero - worst.simd_eq(none).select(T::load(simd, &passed[at..]), worst);
                let opponent_count = T::load(simd, &opponent_counts[at..]);
                let missing = T::load(simd, &counts[at..]).simd_gt(left)
                    | opponent_count.simd_gt(opponent_left);
                let old = T::load(simd, &tile[at..]);
                let new = missing.select(old, value);
                new.store_slice(&mut tile[at..at + LANES]);
                anywhere |= new ^ old;
                at_empty_reserve |= opponent_count.simd_eq(opponent_left).select(new ^ old, zero);
            }
        }
        Change {
            anywhere: !anywhere.simd_eq(zero).all_true(),
            at_empty_reserve: !at_empty_reserve.simd_eq(zero).all_true(),
        }
    }
}
