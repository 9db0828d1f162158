//! A move, tried on a whole matrix row at once.
//!
//! Only moves from the left half are ever made. Red's moves from the right half are Green's moves
//! from the left half of the mirror image. So each tier is kept twice, with Red and with Green
//! to move, and every pass runs along rows:
//!
//! ```text
//! row of the tile        a b c d …            one left half, every right half
//! row after the move     . a b . . c d …      read as it lies, or gathered by the move's shift
//! ```

use std::ops::Range;

use fearless_simd::prelude::*;
use itertools::izip;
use stonepurse_engine::model::{BySide, Side};
use stonepurse_engine::solve::transpose::{strided, transpose};
use stonepurse_engine::solve::vectors::{Cell, HALF, LANES};

use super::entry::Terms;
use super::lifts::{Left, Lifts, Route};
use super::routes::{Moves, Routes};
use super::tiles::{Block, Row, Strided, Task, Tile};
use crate::purses::flags::carry_code;
use crate::ranking::halves::Halves;

/// A move that stays in the tier.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub from: u32,
    /// The layout after the move, as the opponent sees it.
    pub to: u32,
    /// The opponent's way out of the layout `to`.
    pub way_out: i16,
    pub terms: Terms,
}

/// A tile for Red, or its mirror image for Green.
struct View {
    side: Side,
    block: Block,
    rows: Range<usize>,
    columns: Range<usize>,
}

impl View {
    #[inline(always)]
    fn of(tile: &Tile, side: Side) -> Self {
        let rows = tile.rows.clone();
        let columns = 0..tile.columns;
        match side {
            Side::Red => Self { side, block: tile.block, rows, columns },
            Side::Green => Self { side, block: tile.block.mirror(), rows: columns, columns: rows },
        }
    }

    /// The length of a row, rounded up to whole vectors.
    #[inline(always)]
    fn stride(&self) -> usize {
        self.columns.len().next_multiple_of(LANES)
    }

    #[inline(always)]
    fn row(&self, number: usize) -> Row {
        Row { block: self.block, number }
    }

    /// What a move banks for the side that makes it, less what it banks for the opponent.
    #[inline(always)]
    fn gain(&self, route: Route) -> i32 {
        if self.side == Side::Red { route.gain } else { -route.gain }.into()
    }
}

/// The cells that moves lead to, by the coins in play and the side to move. A move into a tier that
/// is `None` is skipped.
pub(super) type Tiers<'a, T> = [Option<BySide<&'a [T]>>];

pub(super) struct Scanner<'a, S, T> {
    simd: S,
    halves: &'a Halves,
    routes: &'a Routes,
    gathered: Vec<T>,
}

impl<'a, S: Simd, T: Cell> Scanner<'a, S, T> {
    #[inline(always)]
    pub(super) fn new(simd: S, halves: &'a Halves, routes: &'a Routes) -> Self {
        Self { simd, halves, routes, gathered: Vec::new() }
    }

    #[inline(always)]
    fn view(&mut self, tile: &Tile, side: Side) -> View {
        let view = View::of(tile, side);
        self.gathered.resize(view.stride() + HALF, T::of(0));
        view
    }

    /// The cells of `tier` that a row's columns move to, padded to whole vectors.
    #[inline(always)]
    fn after<'b>(&'b mut self, view: &View, route: Route, tier: &'b [T]) -> &'b [T] {
        let row = &tier[route.target(view.block).cells(self.halves).first..];
        self.routes.lifts.shift(route).gather(row, view.columns.clone(), &mut self.gathered)
    }

    /// Raises `best` to `gain` less the opponent's value after the move.
    #[inline(always)]
    fn raise(simd: S, best: &mut [T], gain: i32, after: &[T]) {
        let gain = T::splat(simd, gain);
        for (best, after) in best.chunks_exact_mut(LANES).zip(after.chunks_exact(LANES)) {
            T::load(simd, best).max(gain - T::load(simd, after)).store_slice(best);
        }
    }

    /// Raises each layout of a task to the best of its moves of the kind `moves`.
    #[inline(always)]
    pub(super) fn raise_by(&mut self, moves: Moves, task: &Task, tiers: &Tiers<T>, out: &mut [T]) {
        let mut best = BySide::<Vec<T>>::default();
        let mut transposed = Vec::new();
        for (tile, out) in task.with_cells(out) {
            if let [cell] = out {
                self.raise_cell(moves, tile, tiers, cell);
                continue;
            }
            let mut strides = BySide::both(0);
            for side in Side::BOTH {
                let view = self.view(tile, side);
                strides[side] = view.stride();
                self.best_of(moves, &view, tiers, &mut best[side]);
            }
            transposed.resize(out.len(), T::of(0));
            transpose(
                self.simd,
                strided(&best.green[..], tile.columns, strides.green),
                strided(&mut transposed[..], tile.rows.len(), tile.columns),
            );
            let reds = best.red.chunks_exact(strides.red);
            let greens = transposed.chunks_exact(tile.columns);
            for (out, red, green) in izip!(out.chunks_exact_mut(tile.columns), reds, greens) {
                for (out, &red, &green) in izip!(out, red, green) {
                    *out = (*out).max(red).max(green);
                }
            }
        }
    }

    /// Fills `best` with the value of the best move of the kind `moves` for each cell of `view`.
    /// The rows of `best` are padded to whole vectors.
    #[inline(always)]
    fn best_of(&mut self, moves: Moves, view: &View, tiers: &Tiers<T>, best: &mut Vec<T>) {
        let Self { simd, halves, routes, .. } = *self;
        best.clear();
        best.resize(view.rows.len() * view.stride(), -T::LIMIT);
        for (number, best) in view.rows.clone().zip(best.chunks_exact_mut(view.stride())) {
            routes.for_each(
                halves,
                moves,
                view.side,
                view.row(number),
                #[inline(always)]
                |route| {
                    if let Some(tier) = &tiers[route.target(view.block).block.total] {
                        Self::raise(
                            simd,
                            best,
                            view.gain(route),
                            self.after(view, route, tier[!view.side]),
                        );
                    }
                },
            );
        }
    }

    /// Raises a tile that has a single cell. With up to three common purses, every tile does.
    #[inline(always)]
    fn raise_cell(&self, moves: Moves, tile: &Tile, tiers: &Tiers<T>, cell: &mut T) {
        let Self { halves, routes, .. } = *self;
        let mut best = cell.widened();
        for side in Side::BOTH {
            let view = View::of(tile, side);
            routes.for_each(
                halves,
                moves,
                side,
                view.row(view.rows.start),
                #[inline(always)]
                |route| {
                    let target = route.target(view.block);
                    if let Some(tier) = &tiers[target.block.total] {
                        let after = target
                            .cells(halves)
                            .at(routes.lifts.shift(route).of(view.columns.start));
                        best = best.max(view.gain(route) - tier[!side][after].widened());
                    }
                },
            );
        }
        *cell = T::of(best);
    }

    /// Finds the layouts in which passing may beat the way out. A pass is worth at most 0.
    #[inline(always)]
    pub(super) fn useful_passes(&self, tile: &Tile, ways_out: BySide<&[T]>, found: &mut Vec<Move>) {
        let zero = T::splat(self.simd, 0);
        for row in 0..tile.rows.len() {
            for column in (0..tile.columns).step_by(LANES) {
                let first = tile.start + row * tile.columns + column;
                let hoped = zero - T::load(self.simd, &ways_out.green[first..]).max(zero);
                let inside = lanes(tile.columns - column);
                let useful =
                    hoped.simd_gt(T::load(self.simd, &ways_out.red[first..])).to_bitmask() & inside;
                found.extend(ones(useful).map(|at| Move {
                    from: (first + at) as u32,
                    to: tile.mirror(row, column + at) as u32,
                    way_out: ways_out.green[first + at].into(),
                    terms: Terms::PASS,
                }));
            }
        }
    }

    /// Finds the inner moves that may beat the mover's way out. If the opponent's way out after a
    /// move is worth 2, the move is worth at most -2, so it matters only if the mover's way out is
    /// below -2.
    #[inline(always)]
    pub(super) fn useful_moves(
        &mut self,
        tile: &Tile,
        ways_out: BySide<&[T]>,
        found: &mut Vec<Move>,
    ) {
        let Self { simd, halves, routes, .. } = *self;
        for side in Side::BOTH {
            let view = self.view(tile, side);
            for row in view.rows.clone().map(|number| view.row(number)) {
                let own =
                    &ways_out[side][row.cells(halves).at(view.columns.start)..][..view.stride()];
                let from = match side {
                    Side::Red => row.cells(halves),
                    Side::Green => row.mirror_cells(halves),
                };
                routes.for_each(
                    halves,
                    Moves::Inner,
                    side,
                    row,
                    #[inline(always)]
                    |route| {
                        let after =
                            self.after(&view, route, ways_out[!side]).as_chunks::<LANES>().0;
                        let firsts = view.columns.clone().step_by(LANES);
                        for (first, after, own) in izip!(firsts, after, own.as_chunks().0) {
                            let useful =
                                Self::beaten(simd, after, own) & lanes(view.columns.end - first);
                            if useful != 0 {
                                Edges::new(halves, &view, from, route).push(
                                    &routes.lifts,
                                    first,
                                    useful,
                                    after,
                                    found,
                                );
                            }
                        }
                    },
                );
            }
        }
    }

    /// A bit for each lane in which the negation of `after` is above `own`.
    #[inline(always)]
    fn beaten(simd: S, after: &[T; LANES], own: &[T; LANES]) -> u64 {
        (T::splat(simd, 0) - T::load(simd, after)).simd_gt(T::load(simd, own)).to_bitmask()
    }

    /// The value of the best placement in each layout of a task, given the tier with one coin more.
    #[inline(always)]
    pub(super) fn placements(&mut self, task: &Task, fuller: &[T], out: &mut [T]) {
        let Self { simd, halves, routes: Routes { lifts, .. }, .. } = *self;
        let mut best = Vec::new();
        for (tile, out) in task.with_cells(out) {
            let view = self.view(tile, Side::Red);
            for (row, out) in view.rows.clone().zip(out.chunks_exact_mut(tile.columns)) {
                best.clear();
                best.resize(view.stride(), -T::LIMIT);
                let left = Left::new(lifts.rights.get(view.block.outer, row));
                for lift in &lifts.placements {
                    Self::raise(
                        simd,
                        &mut best,
                        0,
                        self.after(&view, lift.route(halves, &left), fuller),
                    );
                }
                out.copy_from_slice(&best[..tile.columns]);
            }
        }
    }
}

/// What the edges of one move from one row have in common.
struct Edges<'a> {
    view: &'a View,
    route: Route,
    /// By column of the row, the layout that the move starts from, as the mover sees it.
    from: Strided,
    /// By column of the target row, the layout that the move leads to, as the opponent sees it.
    to: Strided,
    /// The move's terms in the columns where it leaves a ban, or the default if it can leave none.
    terms: Terms,
    /// For a carry into the right half, the place there of the target purse. The carry leaves a ban
    /// only in the columns where that purse is empty.
    unless_coins_at: Option<usize>,
}

impl<'a> Edges<'a> {
    #[inline(always)]
    fn new(halves: &Halves, view: &'a View, from: Strided, route: Route) -> Self {
        let target = route.target(view.block);
        let to = match view.side {
            Side::Red => target.mirror_cells(halves),
            Side::Green => target.cells(halves),
        };
        let mut edges =
            Self { view, route, from, to, terms: Terms::default(), unless_coins_at: None };
        let Some(carry) = route.carry else { return edges };
        let [from, to] = [carry.from, carry.to].map(|purse| usize::from(purse.get()));
        if to == halves.left && view.block.middle() > 0 {
            return edges;
        }
        let mirrored = |purse| halves.left + halves.right + 1 - purse;
        // Each code is in the view of the side that would make that carry.
        let own = |purse| if view.side == Side::Red { purse } else { mirrored(purse) };
        edges.terms.carry = carry_code(own(from), own(to));
        edges.terms.ban = carry_code(mirrored(own(to)), mirrored(own(from)));
        edges.unless_coins_at = (to > halves.left).then(|| mirrored(to) - 1);
        edges
    }

    /// Adds a move to `found` for each bit of `lanes`. Bit 0 stands for the column `first`.
    #[inline(always)]
    fn push<T: Cell>(
        &self,
        lifts: &Lifts,
        first: usize,
        lanes: u64,
        after: &[T; LANES],
        found: &mut Vec<Move>,
    ) {
        let shift = lifts.shift(self.route);
        let right_sum = self.view.block.right;
        for lane in ones(lanes) {
            let column = first + lane;
            let is_empty = |place| lifts.rights.count_at(right_sum, column, place) == 0;
            let bans = self.unless_coins_at.is_none_or(is_empty);
            found.push(Move {
                from: self.from.at(column) as u32,
                to: self.to.at(shift.of(column)) as u32,
                way_out: after[lane].into(),
                terms: std::hint::select_unpredictable(bans, self.terms, Terms::default()),
            });
        }
    }
}

/// A bit for each of the first `len` lanes of a vector. `len` must be at least 1.
#[inline(always)]
fn lanes(len: usize) -> u64 {
    u64::MAX >> (u64::BITS as usize - LANES.min(len))
}

/// The places of the set bits of `word`. The iterator knows its length beforehand, so a `Vec` that
/// it extends checks its capacity only once.
#[inline(always)]
fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    (0..word.count_ones()).map(move |_| {
        let at = word.trailing_zeros() as usize;
        word &= word - 1;
        at
    })
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};
    use stonepurse_engine::runtime::Kernel;
    use stonepurse_engine::solve::vectors::with_simd;

    use super::*;

    fn rows_are_as_their_scalar_twins<T: Cell + PartialEq>() {
        let mut random = fastrand::Rng::with_seed(1);
        let largest = T::LIMIT.widened() - 1;
        for (kernel, vectors, gain) in iproduct!(Kernel::available(), 1..4, [0, 1, largest / 2]) {
            let edges = [gain - largest, -1, 0, 1, largest - gain];
            let mut cell = || match random.bool() {
                true => random.choice(edges).unwrap(),
                false => random.i32(edges[0]..=edges[4]),
            };
            let [own, after] = [(); _].map(|()| (0..vectors * LANES).map(|_| cell()).collect_vec());
            let pairs = || own.iter().zip(&after);
            let raised = pairs().map(|(&own, after)| T::of(own.max(gain - after))).collect_vec();
            let beaten = pairs().positions(|(&own, after)| -after > own);

            let [mut best, after] =
                [&own, &after].map(|row| row.iter().copied().map(T::of).collect_vec());
            let mut places = Vec::new();
            with_simd!(kernel.level().unwrap(), simd => {
                for (first, after, own) in izip!((0..).step_by(LANES), after.as_chunks().0, best.as_chunks().0) {
                    places.extend(ones(Scanner::beaten(simd, after, own)).map(|lane| first + lane));
                }
                Scanner::raise(simd, &mut best, gain, &after);
            });
            assert_eq!(places, beaten.collect_vec(), "{kernel}");
            assert!(best == raised, "{kernel}");
        }
    }

    #[test]
    fn vectors_raise_and_compare_as_single_cells_do() {
        rows_are_as_their_scalar_twins::<i8>();
        rows_are_as_their_scalar_twins::<i16>();
    }
}
