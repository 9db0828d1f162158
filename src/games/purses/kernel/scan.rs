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

use super::lifts::{Carry, Choices, Left, Lift, Lifts};
use super::tiles::{Block, Row, Strided, Tile};
use crate::games::purses::flags::carry_code;
use crate::games::ranking::halves::Halves;
use crate::model::{BySide, Side};
use crate::solve::vectors::{Cell, LANES};

/// A move that stays in the tier.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    /// The layout's place in its tile, and later its number among the open ones.
    pub from: u32,
    /// The layout that the opponent gets, as he sees it.
    pub to: u32,
    /// If the move may not be undone: its code, and that of the carry that it bans. Otherwise 0.
    pub carry: u8,
    pub ban: u8,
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

pub(super) struct Scanner<'a, S, T> {
    simd: S,
    halves: &'a Halves,
    lifts: &'a Lifts,
    gathered: Vec<T>,
}

impl<'a, S: Simd, T: Cell> Scanner<'a, S, T> {
    #[inline(always)]
    pub(super) fn new(simd: S, halves: &'a Halves, lifts: &'a Lifts) -> Self {
        Self { simd, halves, lifts, gathered: Vec::new() }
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
        self.gathered.resize(view.columns.len().next_multiple_of(LANES), T::of(0));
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

    /// Raises each layout to its best move that banks a coin. `lower` has some of the tiers below,
    /// with Red and with Green to move, and moves to the others are left out.
    #[inline(always)]
    pub(super) fn ways_out(
        &mut self,
        tile: &Tile,
        lower: &[Option<BySide<&[T]>>],
        out: &mut [T],
        best: &mut BySide<Vec<T>>,
    ) {
        let simd = self.simd;
        let mut strides = BySide::both(0);
        for side in Side::BOTH {
            let view = self.view(tile, side);
            let sign = if side == Side::Red { 1 } else { -1 };
            let stride = self.gathered.len();
            strides[side] = stride;
            let best = &mut best[side];
            best.clear();
            best.resize(view.rows.len() * stride, -T::LIMIT);
            for (row, best) in view.rows.clone().zip(best.chunks_exact_mut(stride)) {
                let left = self.left(view.block, row);
                for choices in self.choices(&view, &left) {
                    for lift in &choices.banking {
                        let target = lift.target(self.halves, view.block, &left);
                        let Some(tier) = &lower[target.block.total] else { continue };
                        let after = self.after(&view, lift, target, tier[!side]);
                        Self::raise(simd, best, sign * lift.gain, after);
                    }
                }
            }
        }
        let BySide { red, green } = BySide::from_fn(|side| &best[side][..]);
        tile.for_each_cell(|at, row, column| {
            out[at] = out[at]
                .max(red[row * strides.red + column])
                .max(green[column * strides.green + row]);
        });
    }

    /// Finds the moves inside the tier that can matter: those after which the opponent's way out
    /// leaves more than one's own does.
    #[inline(always)]
    pub(super) fn useful_moves(
        &mut self,
        tile: &Tile,
        ways_out: BySide<&[T]>,
        found: &mut Vec<Edge>,
    ) {
        let Self { simd, halves, lifts, .. } = *self;
        for side in Side::BOTH {
            let view = self.view(tile, side);
            let columns = view.columns.len();
            for number in view.rows.clone() {
                let left = self.left(view.block, number);
                let first = Row { block: view.block, number }.cells(halves).at(view.columns.start);
                let own = &ways_out[side][first..];
                let from = match side {
                    Side::Red => {
                        Strided { first: (number - tile.rows.start) * tile.columns, step: 1 }
                    }
                    Side::Green => Strided { first: number, step: tile.columns },
                };
                for choices in self.choices(&view, &left) {
                    for lift in &choices.inner {
                        let target = lift.target(halves, view.block, &left);
                        let after = self.after(&view, lift, target, ways_out[!side]);
                        for at in (0..columns).step_by(2 * LANES) {
                            let inside = u64::MAX >> (2 * LANES).saturating_sub(columns - at);
                            let useful = Self::beats(simd, &after[at..], &own[at..]) & inside;
                            if useful != 0 {
                                let edges = Edges::new(halves, &view, &left, lift, from, target);
                                edges.push(lifts, at, useful, found);
                            }
                        }
                    }
                }
            }
        }
    }

    /// A bit for each cell of up to two vectors, set where the negation of `after` is above `own`.
    #[inline(always)]
    fn beats(simd: S, after: &[T], own: &[T]) -> u64 {
        let mut bits = 0;
        for at in [0, LANES] {
            if at < after.len() {
                let hoped = T::splat(simd, 0) - T::load(simd, &after[at..]);
                bits |= hoped.simd_gt(T::load(simd, &own[at..])).to_bitmask() << at;
            }
        }
        bits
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
            best.resize(self.gathered.len(), -T::LIMIT);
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
    /// The places in the tile of the view's columns, and the layouts that those of the target row
    /// give the opponent.
    from: Strided,
    to: Strided,
    /// The codes of the carry and of its ban, or 0 if it is known that no ban arises.
    carry: u8,
    ban: u8,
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
        let mut edges =
            Self { view, shift: lift.shift, from, to, carry: 0, ban: 0, unless_coins_at: None };
        if let Some(Carry { from, to }) = lift.carry
            && (to > halves.left || left.coins[to - 1] == 0)
        {
            let mirrored = |purse| halves.left + halves.right + 1 - purse;
            // Each code is in the view of the side that would make that carry.
            let own = |purse| if view.side == Side::Red { purse } else { mirrored(purse) };
            edges.carry = carry_code(own(from), own(to));
            edges.ban = carry_code(mirrored(own(to)), mirrored(own(from)));
            edges.unless_coins_at = (to > halves.left).then(|| mirrored(to) - 1);
        }
        edges
    }

    /// Adds an edge for each bit of `useful`, which counts the view's columns from `first`.
    #[inline(always)]
    fn push(&self, lifts: &Lifts, first: usize, mut useful: u64, found: &mut Vec<Edge>) {
        let shift = &lifts.shifts[self.shift];
        let right_sum = self.view.block.right;
        let first_column = self.view.columns.start;
        found.extend((0..useful.count_ones()).map(|_| {
            let at = first + useful.trailing_zeros() as usize;
            useful &= useful - 1;
            let column = first_column + at;
            let is_empty = |place| lifts.rights.count_at(right_sum, column, place) == 0;
            let bans = self.unless_coins_at.is_none_or(is_empty);
            Edge {
                from: self.from.at(at) as u32,
                to: self.to.at(shift.of(column)) as u32,
                carry: std::hint::select_unpredictable(bans, self.carry, 0),
                ban: std::hint::select_unpredictable(bans, self.ban, 0),
            }
        }));
    }
}
