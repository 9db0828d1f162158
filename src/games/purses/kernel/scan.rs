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

use super::entry::Terms;
use super::lifts::{Carry, Choices, Left, Lift, Lifts};
use super::tiles::{Block, Row, Strided, Tile};
use crate::games::purses::flags::carry_code;
use crate::games::ranking::halves::Halves;
use crate::model::{BySide, Side};
use crate::solve::transpose::{strided, transpose};
use crate::solve::vectors::{Cell, HALF, LANES};

/// A move that stays in the tier.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub from: u32,
    /// The layout that the opponent gets, as he sees it, and his best way out of it.
    pub to: u32,
    pub way_out: i16,
    pub terms: Terms,
}

/// A tile for Red, or its mirror image for Green.
struct View {
    side: Side,
    block: Block,
    rows: Range<usize>,
    columns: Range<usize>,
    /// The purses that the side moves from. The middle one is Red's.
    purses: usize,
}

/// Which moves a pass tries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Moves {
    Banking,
    Inner,
    /// The inner moves that no ban can forbid.
    NeverBanned,
}

/// What such a pass keeps from one tile to the next.
#[derive(Default)]
pub(super) struct Scratch<T> {
    /// By the rows of each side's view, in whole vectors.
    best: BySide<Vec<T>>,
    transposed: Vec<T>,
}

pub(super) struct Scanner<'a, S, T> {
    simd: S,
    halves: &'a Halves,
    lifts: &'a Lifts,
    gathered: Vec<T>,
    useful: Vec<u32>,
}

impl<'a, S: Simd, T: Cell> Scanner<'a, S, T> {
    #[inline(always)]
    pub(super) fn new(simd: S, halves: &'a Halves, lifts: &'a Lifts) -> Self {
        Self { simd, halves, lifts, gathered: Vec::new(), useful: Vec::new() }
    }

    #[inline(always)]
    fn view(&mut self, tile: &Tile, side: Side) -> View {
        let rows = tile.rows.clone();
        let columns = 0..tile.columns;
        let view = match side {
            Side::Red => View { side, block: tile.block, rows, columns, purses: self.halves.left },
            Side::Green => View {
                side,
                block: tile.block.mirror(),
                rows: columns,
                columns: rows,
                purses: self.halves.right,
            },
        };
        self.gathered.resize(view.columns.len().next_multiple_of(LANES) + HALF, T::of(0));
        view
    }

    #[inline(always)]
    fn left(&self, block: Block, row: usize) -> Left {
        Left::new(
            self.lifts.lefts.get(block.total - block.right, block.first_rank(self.halves) + row),
        )
    }

    /// The moves from each purse of a left half that the side of `view` moves from.
    #[inline(always)]
    fn choices<'l>(
        &self,
        view: &View,
        left: &'l Left,
    ) -> impl Iterator<Item = &'a Choices> + use<'a, 'l, S, T> {
        let purses = self.lifts.by_purse[..view.purses].iter();
        purses.zip(&left.coins).map(|(choices, &coins)| &choices[usize::from(coins)])
    }

    /// The cells of `tier` that a row's columns move to, padded to whole vectors.
    #[inline(always)]
    fn after<'b>(&'b mut self, view: &View, lift: &Lift, target: Row, tier: &'b [T]) -> &'b [T] {
        let row = &tier[target.cells(self.halves).first..];
        self.lifts.shifts[lift.shift].gather(row, view.columns.clone(), &mut self.gathered)
    }

    /// Raises `best` to `gain` less the opponent's value after the move.
    #[inline(always)]
    fn raise(simd: S, best: &mut [T], gain: i32, after: &[T]) {
        let gain = T::splat(simd, gain);
        for (best, after) in best.chunks_exact_mut(LANES).zip(after.chunks_exact(LANES)) {
            T::load(simd, best).max(gain - T::load(simd, after)).store_slice(best);
        }
    }

    /// Raises each layout to the best of some moves. `tiers` has the cells that they lead to, by their
    /// coins and with each side to move, and moves to other tiers are left out.
    #[inline(always)]
    pub(super) fn raise_by(
        &mut self,
        moves: Moves,
        tile: &Tile,
        tiers: &[Option<BySide<&[T]>>],
        out: &mut [T],
        scratch: &mut Scratch<T>,
    ) {
        let Scratch { best, transposed } = scratch;
        let simd = self.simd;
        let mut strides = BySide::both(0);
        for side in Side::BOTH {
            let view = self.view(tile, side);
            let sign = if side == Side::Red { 1 } else { -1 };
            let stride = view.columns.len().next_multiple_of(LANES);
            strides[side] = stride;
            let best = &mut best[side];
            best.clear();
            best.resize(view.rows.len() * stride, -T::LIMIT);
            for (row, best) in view.rows.clone().zip(best.chunks_exact_mut(stride)) {
                let left = self.left(view.block, row);
                for choices in self.choices(&view, &left) {
                    for lift in
                        if moves == Moves::Banking { &choices.banking } else { &choices.inner }
                    {
                        if moves == Moves::NeverBanned
                            && lift.bannable(self.halves, &left).is_some()
                        {
                            continue;
                        }
                        let target = lift.target(self.halves, view.block, &left);
                        let Some(tier) = &tiers[target.block.total] else { continue };
                        let after = self.after(&view, lift, target, tier[!side]);
                        Self::raise(simd, best, sign * lift.gain, after);
                    }
                }
            }
        }
        let rows = tile.rows.len();
        transposed.resize(out.len(), T::of(0));
        transpose(
            simd,
            strided(&best.green[..], tile.columns, strides.green),
            strided(&mut transposed[..], rows, tile.columns),
        );
        let greens = transposed.chunks_exact(tile.columns);
        for (out, red, green) in
            izip!(out.chunks_exact_mut(tile.columns), best.red.chunks_exact(strides.red), greens)
        {
            for (out, &red, &green) in izip!(out, red, green) {
                *out = (*out).max(red).max(green);
            }
        }
    }

    /// Finds the passes that can matter. A pass is worth at most 0.
    #[inline(always)]
    pub(super) fn useful_passes(&self, tile: &Tile, ways_out: BySide<&[T]>, found: &mut Vec<Move>) {
        let zero = T::splat(self.simd, 0);
        for row in 0..tile.rows.len() {
            for column in (0..tile.columns).step_by(LANES) {
                let first = tile.start + row * tile.columns + column;
                let hoped = zero - T::load(self.simd, &ways_out.green[first..]).max(zero);
                let inside = u64::MAX >> (u64::BITS as usize - LANES.min(tile.columns - column));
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

    /// Finds the moves inside the tier that can matter: those after which the opponent's way out
    /// leaves more than one's own does.
    #[inline(always)]
    pub(super) fn useful_moves(
        &mut self,
        tile: &Tile,
        ways_out: BySide<&[T]>,
        found: &mut Vec<Move>,
    ) {
        let Self { simd, halves, lifts, .. } = *self;
        let mut useful = std::mem::take(&mut self.useful);
        for side in Side::BOTH {
            let view = self.view(tile, side);
            let columns = view.columns.len();
            for number in view.rows.clone() {
                let left = self.left(view.block, number);
                let first = Row { block: view.block, number }.cells(halves).at(view.columns.start);
                let own = &ways_out[side][first..];
                let row = Row { block: view.block, number };
                let from = match side {
                    Side::Red => row.cells(halves),
                    Side::Green => row.mirror_cells(halves),
                };
                for choices in self.choices(&view, &left) {
                    for lift in &choices.inner {
                        let target = lift.target(halves, view.block, &left);
                        let after = self.after(&view, lift, target, ways_out[!side]);
                        useful.clear();
                        Self::beaten(simd, after, own, &mut useful);
                        let len = useful.partition_point(|&at| (at as usize) < columns);
                        if len > 0 {
                            Edges::new(halves, &view, &left, lift, from, target).push(
                                lifts,
                                &useful[..len],
                                after,
                                found,
                            );
                        }
                    }
                }
            }
        }
        self.useful = useful;
    }

    /// Lists the places where the negation of `after`, which has whole vectors, is above `own`.
    #[inline(always)]
    fn beaten(simd: S, after: &[T], own: &[T], places: &mut Vec<u32>) {
        let zero = T::splat(simd, 0);
        let own = own[..after.len()].as_chunks::<LANES>().0;
        for (first, after, own) in izip!((0..).step_by(LANES), after.as_chunks::<LANES>().0, own) {
            let mut bits = (zero - T::load(simd, after)).simd_gt(T::load(simd, own)).to_bitmask();
            while bits != 0 {
                places.push(first + bits.trailing_zeros());
                bits &= bits - 1;
            }
        }
    }

    /// The value of each layout's best placement, given the tier with one coin more.
    #[inline(always)]
    pub(super) fn placements(
        &mut self,
        tile: &Tile,
        fuller: &[T],
        out: &mut [T],
        best: &mut Vec<T>,
    ) {
        let Self { simd, lifts, .. } = *self;
        let view = self.view(tile, Side::Red);
        for (row, out) in view.rows.clone().zip(out.chunks_exact_mut(tile.columns)) {
            best.clear();
            best.resize(tile.columns.next_multiple_of(LANES), -T::LIMIT);
            let left = self.left(view.block, row);
            for lift in &lifts.placements {
                let target = lift.target(self.halves, view.block, &left);
                Self::raise(simd, best, 0, self.after(&view, lift, target, fuller));
            }
            out.copy_from_slice(&best[..tile.columns]);
        }
    }
}

/// What the edges of one move from one row have in common.
struct Edges<'a> {
    view: &'a View,
    shift: usize,
    /// The layouts of the row's columns, and those that the columns of the target row give the
    /// opponent.
    from: Strided,
    to: Strided,
    /// Those of a move that leaves a ban, unless it is known that none does.
    terms: Terms,
    /// The place in the right half that must be empty for a ban.
    unless_coins_at: Option<usize>,
}

impl<'a> Edges<'a> {
    #[inline(always)]
    fn new(
        halves: &Halves,
        view: &'a View,
        left: &Left,
        lift: &Lift,
        from: Strided,
        target: Row,
    ) -> Self {
        let to = match view.side {
            Side::Red => target.mirror_cells(halves),
            Side::Green => target.cells(halves),
        };
        let mut edges = Self {
            view,
            shift: lift.shift,
            from,
            to,
            terms: Terms::default(),
            unless_coins_at: None,
        };
        if let Some(Carry { from, to }) = lift.bannable(halves, left) {
            let mirrored = |purse| halves.left + halves.right + 1 - purse;
            // Each code is in the view of the side that would make that carry.
            let own = |purse| if view.side == Side::Red { purse } else { mirrored(purse) };
            edges.terms.carry = carry_code(own(from), own(to));
            edges.terms.ban = carry_code(mirrored(own(to)), mirrored(own(from)));
            edges.unless_coins_at = (to > halves.left).then(|| mirrored(to) - 1);
        }
        edges
    }

    /// Adds a move for each of some places among the view's columns.
    #[inline(always)]
    fn push<T: Cell>(&self, lifts: &Lifts, places: &[u32], after: &[T], found: &mut Vec<Move>) {
        let shift = &lifts.shifts[self.shift];
        let right_sum = self.view.block.right;
        for &at in places {
            let column = self.view.columns.start + at as usize;
            let is_empty = |place| lifts.rights.count_at(right_sum, column, place) == 0;
            let bans = self.unless_coins_at.is_none_or(is_empty);
            found.push(Move {
                from: self.from.at(column) as u32,
                to: self.to.at(shift.of(column)) as u32,
                way_out: after[at as usize].into(),
                terms: std::hint::select_unpredictable(bans, self.terms, Terms::default()),
            });
        }
    }
}

/// The places of a word's ones. Their number is known beforehand, which spares a list its checks.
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

    use super::*;
    use crate::runtime::Kernel;
    use crate::solve::vectors::with_simd;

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
            let beaten = pairs().positions(|(&own, after)| -after > own).map(|at| at as u32);

            let [mut best, after] =
                [&own, &after].map(|row| row.iter().copied().map(T::of).collect_vec());
            let mut places = Vec::new();
            with_simd!(kernel.level().unwrap(), simd => {
                Scanner::beaten(simd, &after, &best, &mut places);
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
