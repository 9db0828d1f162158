//! The stone game's kernel: the values of one task, in every lane of a band.
//!
//! A row holds, in half stones, what is still to come for the side to move.
//!
//! ```text
//! successors' rows ──min──▶ worst for the opponent ──reverse, negate──▶ the mover's row
//!   (opponent's lanes)      a size counts only in the lanes whose reserve allows it
//! ```
//!
//! A lane in which a side has no lay keeps `LIMIT` as its worst, and is a pass or the end.

use fearless_simd::prelude::*;

use super::band::Band;
use super::edges::{Edges, PairEdges, SIZE_SHIFT};
use crate::game::stones::{LAST_LAY, Stones};
use crate::game::{Value, Variant};
use crate::retrograde::cell::{Cell, LANES};

pub(super) type Row<T> = [T; LANES];

/// What is the same for all rows of a band.
pub(super) struct Lanes<T> {
    /// The mover's living stones, or −1 in a lane without a layer.
    living: Row<T>,
    /// What is still to come in a finished game.
    end: Row<T>,
    sum: usize,
    must: u32,
}

impl<T: Cell> Lanes<T> {
    pub(super) fn new(game: &Stones, band: Band, cap: usize) -> Self {
        let (mut living, mut end) = ([T::of(-1); LANES], [T::of(0); LANES]);
        for layer @ [own, other] in band.layers() {
            let lead = Value::points(own as i16 - other as i16);
            let to_come = game.judge(lead - LAST_LAY) - game.endless_value(lead);
            for lane in [Band::of(layer, cap).1, LANES - 1 - Band::of([other, own], cap).1] {
                (living[lane], end[lane]) = (T::of(own as i32), T::of(to_come.halves()));
            }
        }
        Self { living, end, sum: band.sum, must: game.rules().must }
    }
}

struct Sweeper<S: Simd, T: Cell> {
    simd: S,
    living: T::Vector<S>,
    /// `living` reversed: the mover's stones in the lanes of a successor.
    reversed: T::Vector<S>,
    end: T::Vector<S>,
    none: T::Vector<S>,
    must: u32,
}

impl<S: Simd, T: Cell> Sweeper<S, T> {
    /// Lowers `worst` by a list of lays, for a mover with `held` stones in the piles.
    #[inline(always)]
    fn lower(
        &self,
        mut worst: T::Vector<S>,
        held: u16,
        mut list: &[u32],
        rows: &[Row<T>],
    ) -> T::Vector<S> {
        while let [head, rest @ ..] = list {
            let (size, run);
            (size, (run, list)) =
                (head >> SIZE_SHIFT, rest.split_at((head % (1 << SIZE_SHIFT)) as usize));
            let mut with_run = worst;
            for &row in run {
                with_run = with_run.min(T::load(self.simd, &rows[row as usize]));
            }
            let needed = T::splat(self.simd, i32::from(held) + size as i32);
            worst = if size < self.must {
                self.reversed.simd_eq(needed).select(with_run, worst)
            } else {
                self.reversed.simd_lt(needed).select(worst, with_run)
            };
        }
        worst
    }

    #[inline(always)]
    fn lower_pair(
        &self,
        worst: [T::Vector<S>; 2],
        held: [u16; 2],
        (list, ends): (&[u32], [u32; 3]),
        rows: &[Row<T>],
    ) -> [T::Vector<S>; 2] {
        let (first, second) =
            (ends[0] as usize..ends[1] as usize, ends[1] as usize..ends[2] as usize);
        [
            self.lower(worst[0], held[0], &list[first], rows),
            self.lower(worst[1], held[1], &list[second], rows),
        ]
    }

    /// The row of one member. Lanes without such a position get 0, so that they never change.
    #[inline(always)]
    fn row(&self, [worst, exchanged]: [T::Vector<S>; 2], [own, other]: [u16; 2]) -> T::Vector<S> {
        let (zero, worst) = (T::splat(self.simd, 0), worst.reverse());
        let without_lay = exchanged.simd_eq(self.none).select(self.end, exchanged);
        let value = worst.simd_eq(self.none).select(without_lay, zero - worst);
        let missing = self.living.simd_lt(T::splat(self.simd, own.into()))
            | self.reversed.simd_lt(T::splat(self.simd, other.into()));
        missing.select(zero, value)
    }

    #[inline(always)]
    fn store(
        &self,
        [first, second]: [T::Vector<S>; 2],
        [own, other]: [u16; 2],
        rows: &mut [Row<T>],
    ) {
        self.row([first, second], [own, other]).store_slice(&mut rows[0]);
        self.row([second, first], [other, own]).store_slice(&mut rows[1]);
    }

    /// Sweeps a group, from the value of endless play, until it settles.
    #[inline(always)]
    fn settle(
        &self,
        (pairs, first_row): (&[PairEdges], usize),
        ways_out: &[[T::Vector<S>; 2]],
        inner: &[u32],
        rows: &mut [Row<T>],
    ) {
        loop {
            let mut again = false;
            for ((pair, &way_out), at) in pairs.iter().zip(ways_out).zip((first_row..).step_by(2)) {
                let worst = self.lower_pair(way_out, pair.held, (inner, pair.inner), rows);
                let rows = &mut rows[at..at + 2];
                let old = [T::load(self.simd, &rows[0]), T::load(self.simd, &rows[1])];
                self.store(worst, pair.held, rows);
                let same = old[0].simd_eq(T::load(self.simd, &rows[0]))
                    & old[1].simd_eq(T::load(self.simd, &rows[1]));
                again |= pair.read_early & !same.all_true();
            }
            if !again {
                return;
            }
        }
    }
}

/// Fills the rows of a task, given all `earlier` rows.
#[inline(always)]
pub(super) fn solve_task<S: Simd, T: Cell>(
    simd: S,
    lanes: &Lanes<T>,
    edges: &Edges,
    earlier: &[Row<T>],
    rows: &mut [Row<T>],
) {
    let (living, none) = (T::load(simd, &lanes.living), SimdBase::splat(simd, T::LIMIT));
    let (reversed, end) = (living.reverse(), T::load(simd, &lanes.end));
    let sweeper = Sweeper::<S, T> { simd, living, reversed, end, none, must: lanes.must };
    let (mut ways_out, mut first) = (Vec::new(), 0);
    for group in &edges.groups {
        // Pairs with more stones than the band has come first, and nothing reads them.
        let all = &edges.pairs[first..first + group.pairs];
        let rows = &mut rows[2 * first..2 * (first + group.pairs)];
        let skipped = all
            .iter()
            .take_while(|pair| usize::from(pair.held[0] + pair.held[1]) > lanes.sum)
            .count();
        first += group.pairs;
        ways_out.clear();
        for (pair, rows) in all.iter().zip(rows.chunks_exact_mut(2)).skip(skipped) {
            let worst =
                sweeper.lower_pair([none; 2], pair.held, (&edges.outer, pair.outer), earlier);
            if group.has_inner {
                ways_out.push(worst);
                rows.fill([T::of(0); LANES]);
            } else {
                sweeper.store(worst, pair.held, rows);
            }
        }
        if !ways_out.is_empty() {
            sweeper.settle((&all[skipped..], 2 * skipped), &ways_out, &edges.inner, rows);
        }
    }
}
