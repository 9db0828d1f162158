//! The purse game's kernel: a move, tried on a whole matrix row at once.
//!
//! Only moves from the left half are ever made. Red's moves from the right half are Green's moves
//! from the left half of the mirror image. So each layer is kept twice, with Red and with Green
//! to move, and every pass runs along rows:
//!
//! ```text
//! row of the tile        a b c d …            one left half, every right half
//! row after the move     . a b . . c d …      read as it lies, or gathered by the move's shift
//! ```

use std::ops::Range;

use fearless_simd::prelude::*;

use super::lifts::{Left, Lift, Lifts};
use super::tiles::{Block, Tile};
use crate::games::purses::space::carry_code;
use crate::games::ranking::halves::Halves;
use crate::model::Side;
use crate::solve::cell::{Cell, LANES};

/// A move that stays in the layer.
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
        let (rows, columns, purses) =
            (tile.rows.clone(), 0..tile.columns, self.halves.widths[side.index()]);
        let view = match side {
            Side::Red => View { block: tile.block, rows, columns, purses },
            Side::Green => {
                View { block: tile.block.mirror(), rows: columns, columns: rows, purses }
            }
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

    /// The cells of `layer` that a row's columns move to, padded to whole vectors.
    #[inline(always)]
    fn after<'b>(
        &'b mut self,
        view: &View,
        lift: &Lift,
        (block, row): (Block, usize),
        layer: &'b [T],
    ) -> &'b [T] {
        let start = block.start(self.halves) + row * block.columns(self.halves);
        self.lifts.shifts[lift.shift].gather(
            &layer[start..],
            view.columns.clone(),
            &mut self.gathered,
        )
    }

    /// Raises `best` to `gain` less the opponent's value after the move.
    #[inline(always)]
    fn raise(simd: S, best: &mut [T], gain: i32, after: &[T]) {
        let gain = T::splat(simd, gain);
        for (best, after) in best.chunks_exact_mut(LANES).zip(after.chunks_exact(LANES)) {
            T::load(simd, best).max(gain - T::load(simd, after)).store_slice(best);
        }
    }

    /// The value of each layout's best move that banks a coin, or `-LIMIT` if it has none.
    /// `lower` has the layers below, with Red and with Green to move.
    #[inline(always)]
    pub(super) fn ways_out(
        &mut self,
        tile: &Tile,
        lower: &[[&[T]; 2]],
        out: &mut [T],
        best: &mut [Vec<T>; 2],
    ) {
        let (simd, lifts, mut strides) = (self.simd, self.lifts, [0; 2]);
        for (side, sign) in [(Side::Red, 1), (Side::Green, -1)] {
            let (view, best) = (self.view(tile, side), &mut best[side.index()]);
            strides[side.index()] = self.gathered.len();
            best.clear();
            best.resize(view.rows.len() * self.gathered.len(), -T::LIMIT);
            for (row, best) in view.rows.clone().zip(best.chunks_exact_mut(self.gathered.len())) {
                let left = self.left(view.block, row);
                for (choices, &coins) in lifts.by_purse[..view.purses].iter().zip(&left.coins) {
                    for lift in &choices[usize::from(coins)].banking {
                        let target = lift.target(self.halves, view.block, &left);
                        let layer = lower[target.0.total][(!side).index()];
                        Self::raise(
                            simd,
                            best,
                            sign * lift.gain,
                            self.after(&view, lift, target, layer),
                        );
                    }
                }
            }
        }
        let [red, green] = [&best[0][..], &best[1][..]];
        tile.for_each_cell(|at, row, column| {
            out[at] = red[row * strides[0] + column].max(green[column * strides[1] + row]);
        });
    }

    /// Finds the moves inside the layer that can matter: those after which the opponent's way out
    /// leaves more than one's own does. `ways_out` has the layer's, for Red and for Green.
    #[inline(always)]
    pub(super) fn useful_moves(&mut self, tile: &Tile, ways_out: [&[T]; 2], found: &mut Vec<Edge>) {
        let (simd, halves, lifts) = (self.simd, self.halves, self.lifts);
        for side in [Side::Red, Side::Green] {
            let view = self.view(tile, side);
            let first = view.block.start(halves) + view.columns.start;
            for row in view.rows.clone() {
                let left = self.left(view.block, row);
                let own = &ways_out[side.index()][first + row * view.block.columns(halves)..];
                // The place in the tile of the row's first layout, and the step to the next.
                let places = match side {
                    Side::Red => ((row - tile.rows.start) * tile.columns, 1),
                    Side::Green => (row, tile.columns),
                };
                for (choices, &coins) in lifts.by_purse[..view.purses].iter().zip(&left.coins) {
                    for lift in &choices[usize::from(coins)].inner {
                        let target = lift.target(halves, view.block, &left);
                        let after = self.after(&view, lift, target, ways_out[(!side).index()]);
                        let mut useful = [0; 2];
                        for at in (0..view.columns.len()).step_by(2 * LANES) {
                            for (useful, at) in useful
                                .iter_mut()
                                .zip([at, at + LANES])
                                .filter(|(_, at)| *at < after.len())
                            {
                                let hoped = T::splat(simd, 0) - T::load(simd, &after[at..]);
                                *useful = hoped.simd_gt(T::load(simd, &own[at..])).to_bitmask();
                            }
                            let inside =
                                u64::MAX >> (2 * LANES).saturating_sub(view.columns.len() - at);
                            let useful = (useful[0] | useful[1] << LANES) & inside;
                            if useful != 0 {
                                let edges = Edges::new(halves, side, (&left, lift), target);
                                let from = (places.0 + at * places.1, places.1);
                                edges.push(
                                    lifts,
                                    (view.block.right, view.columns.start + at),
                                    from,
                                    useful,
                                    found,
                                );
                            }
                        }
                    }
                }
            }
        }
    }

    /// The value of each layout's best placement, given the layer with one coin more.
    #[inline(always)]
    pub(super) fn placements(
        &mut self,
        tile: &Tile,
        fuller: &[T],
        out: &mut [T],
        best: &mut Vec<T>,
    ) {
        let (view, simd, lifts) = (self.view(tile, Side::Red), self.simd, self.lifts);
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
struct Edges {
    shift: usize,
    /// The layout that column 0 of the target row gives the opponent, and the step to the next.
    to: (usize, usize),
    /// The codes of the carry and of its ban, unless it is known that no ban arises.
    codes: [u8; 2],
    /// The place in the right half that must be empty for a ban.
    unless_coins_at: Option<usize>,
}

impl Edges {
    #[inline(always)]
    fn new(
        halves: &Halves,
        side: Side,
        (left, lift): (&Left, &Lift),
        (block, row): (Block, usize),
    ) -> Self {
        let to = match side {
            Side::Red => (block.mirror().start(halves) + row, block.mirror().columns(halves)),
            Side::Green => (block.start(halves) + row * block.columns(halves), 1),
        };
        let last = halves.widths[0] + halves.widths[1] + 1;
        let carry =
            lift.carry.filter(|&(_, into)| into > halves.widths[0] || left.coins[into - 1] == 0);
        let codes = carry.map_or([0, 0], |(from, into)| {
            // Each code is in the view of the side that would make that carry.
            let (from, into) =
                if side == Side::Red { (from, into) } else { (last - from, last - into) };
            [carry_code(from, into), carry_code(last - into, last - from)]
        });
        let unless_coins_at =
            carry.filter(|&(_, into)| into > halves.widths[0]).map(|(_, into)| last - 1 - into);
        Self { shift: lift.shift, to, codes, unless_coins_at }
    }

    /// Adds an edge for each bit of `useful`, which counts columns from `first`.
    #[inline(always)]
    fn push(
        &self,
        lifts: &Lifts,
        (right, first): (usize, usize),
        from: (usize, usize),
        mut useful: u64,
        found: &mut Vec<Edge>,
    ) {
        let shift = &lifts.shifts[self.shift];
        found.extend((0..useful.count_ones()).map(|_| {
            let at = useful.trailing_zeros() as usize;
            useful &= useful - 1;
            let empty = self
                .unless_coins_at
                .is_none_or(|place| lifts.rights.count_at(right, first + at, place) == 0);
            let [carry, ban] = std::hint::select_unpredictable(empty, self.codes, [0, 0]);
            Edge {
                from: (from.0 + at * from.1) as u32,
                to: (self.to.0 + shift.of(first + at) * self.to.1) as u32,
                carry,
                ban,
            }
        }));
    }
}
