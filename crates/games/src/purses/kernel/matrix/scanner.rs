//! Tries the moves of a tile's rows.

use fearless_simd::Simd;
use itertools::izip;
use stonepurse_engine::model::{BySide, Side};
use stonepurse_engine::solve::vectors::{Cell, HALF, LANES};

use super::found::Found;
use super::lifts::{Left, Route};
use super::routes::Routes;
use super::tiles::Tile;
use super::view::View;
use crate::purses::kernel::runs::{beaten, raise};
use crate::purses::kernel::scan::{Move, Moves, Tiers};
use crate::ranking::halves::Halves;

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
    pub(super) fn view(&mut self, tile: &Tile, side: Side) -> View {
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

    /// Fills `best` with the value of the best move of the kind `moves` for each cell of `view`.
    /// The rows of `best` are padded to whole vectors.
    #[inline(always)]
    pub(super) fn best_of(
        &mut self,
        moves: Moves,
        view: &View,
        tiers: &Tiers<T>,
        best: &mut Vec<T>,
    ) {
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
                        raise(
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

    /// Finds the inner moves of a view that may beat the mover's way out.
    #[inline(always)]
    pub(super) fn useful_moves(
        &mut self,
        view: &View,
        ways_out: BySide<&[T]>,
        found: &mut Vec<Move>,
    ) {
        let Self { simd, halves, routes, .. } = *self;
        let side = view.side;
        for row in view.rows.clone().map(|number| view.row(number)) {
            let own = &ways_out[side][row.cells(halves).at(view.columns.start)..][..view.stride()];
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
                    let after = self.after(view, route, ways_out[!side]).as_chunks::<LANES>().0;
                    let firsts = view.columns.clone().step_by(LANES);
                    for (first, after, own) in izip!(firsts, after, own.as_chunks::<LANES>().0) {
                        let useful = beaten(simd, after, own, view.columns.end - first);
                        if useful != 0 {
                            let moves = Found::new(halves, view, from, route);
                            moves.push(&routes.lifts, first, useful, after, found);
                        }
                    }
                },
            );
        }
    }

    /// Fills `out` with the value of the best placement in each layout of Red's view of a tile.
    #[inline(always)]
    pub(super) fn placements(
        &mut self,
        view: &View,
        fuller: &[T],
        best: &mut Vec<T>,
        out: &mut [T],
    ) {
        let Self { simd, halves, routes: Routes { lifts, .. }, .. } = *self;
        for (row, out) in view.rows.clone().zip(out.chunks_exact_mut(view.columns.len())) {
            best.clear();
            best.resize(view.stride(), -T::LIMIT);
            let left = Left::new(lifts.rights.get(view.block.outer, row));
            for lift in &lifts.placements {
                raise(simd, best, 0, self.after(view, lift.route(halves, &left), fuller));
            }
            out.copy_from_slice(&best[..out.len()]);
        }
    }
}
