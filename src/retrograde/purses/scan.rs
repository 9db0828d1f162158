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
use crate::game::Side;
use crate::retrograde::cell::{Cell, LANES};
use crate::values::halves::Halves;
use crate::values::purses::carry_code;

/// A move that stays in the layer.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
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
    /// Each edge comes with its layout's place in the tile.
    #[inline(always)]
    pub(super) fn useful_moves(
        &mut self,
        tile: &Tile,
        ways_out: [&[T]; 2],
        found: &mut Vec<(u32, Edge)>,
    ) {
        let (simd, halves, lifts) = (self.simd, self.halves, self.lifts);
        for side in [Side::Red, Side::Green] {
            let view = self.view(tile, side);
            let first = view.block.start(halves) + view.columns.start;
            for row in view.rows.clone() {
                let left = self.left(view.block, row);
                let own = &ways_out[side.index()][first + row * view.block.columns(halves)..];
                for (choices, &coins) in lifts.by_purse[..view.purses].iter().zip(&left.coins) {
                    for lift in &choices[usize::from(coins)].inner {
                        let target = lift.target(halves, view.block, &left);
                        let after = self.after(&view, lift, target, ways_out[(!side).index()]);
                        for at in (0..view.columns.len()).step_by(LANES) {
                            let hoped = T::splat(simd, 0) - T::load(simd, &after[at..]);
                            let mut useful = hoped.simd_gt(T::load(simd, &own[at..])).to_bitmask();
                            useful &= (1 << LANES.min(view.columns.len() - at)) - 1;
                            while useful != 0 {
                                let column =
                                    view.columns.start + at + useful.trailing_zeros() as usize;
                                useful &= useful - 1;
                                let place = match side {
                                    Side::Red => (row - tile.rows.start) * tile.columns + column,
                                    Side::Green => (column - tile.rows.start) * tile.columns + row,
                                };
                                let layout = (&left, view.block.right, column);
                                found.push((
                                    place as u32,
                                    edge((halves, lifts), side, layout, lift, target),
                                ));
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

/// The edge for a move by `side` from a layout: its left half, right sum and column.
#[inline(always)]
fn edge(
    (halves, lifts): (&Halves, &Lifts),
    side: Side,
    (left, right, column): (&Left, usize, usize),
    lift: &Lift,
    (block, row): (Block, usize),
) -> Edge {
    let moved = lifts.shifts[lift.shift].of(column);
    let to = match side {
        Side::Red => block.mirror().start(halves) + moved * block.mirror().columns(halves) + row,
        Side::Green => block.start(halves) + row * block.columns(halves) + moved,
    } as u32;
    let Some((from, into)) = lift.carry else { return Edge { to, carry: 0, ban: 0 } };
    let last = halves.widths[0] + halves.widths[1] + 1;
    let coins = match into <= halves.widths[0] {
        true => left.coins[into - 1],
        false => lifts.rights.count_at(right, column, last - 1 - into),
    };
    // Each code is in the view of the side that would make that carry.
    let (from, into) = if side == Side::Red { (from, into) } else { (last - from, last - into) };
    let empty = u8::from(coins == 0);
    Edge {
        to,
        carry: empty * carry_code(from, into),
        ban: empty * carry_code(last - into, last - from),
    }
}
