//! The scan that tries a move on a whole matrix row at once.
//!
//! Only moves from the left half are ever made. Red's moves from the right half are Green's moves
//! from the left half of the mirror image. So every pass runs along rows:
//!
//! ```text
//! row of the tile        a b c d …            one left half, every right half
//! row after the move     . a b . . c d …      read as it lies, or gathered by the move's shift
//! ```

mod found;
mod lifts;
mod routes;
mod scanner;
mod tiles;
mod view;

use std::hint::select_unpredictable;
use std::ops::Range;

use fearless_simd::Simd;
use itertools::{iproduct, izip};
use stonepurse_engine::model::{BySide, Side};
use stonepurse_engine::solve::transpose::{Rows, strided, transpose};
use stonepurse_engine::solve::vectors::{Cell, LANES};
use stonepurse_engine::store::Cells;

use self::routes::Routes;
use self::scanner::Scanner;
use self::tiles::Task;
use super::entry::Terms;
use super::runs::{beaten_by_pass, ones};
use super::scan::{Move, Moves, On, Scan, Tiers};
use crate::purses::larger_carries;
use crate::purses::space::PurseSpace;
use crate::ranking::halves::{Halves, Unranking};

pub(super) struct Matrices(Routes);

impl Matrices {
    /// About the bytes that the scan takes, with the tasks of the largest tier.
    pub(super) fn bytes(halves: &Halves) -> f64 {
        Routes::bytes(halves) + tiles::bytes(halves)
    }
}

impl Scan for Matrices {
    type Task = Task;

    fn new(space: &PurseSpace) -> Self {
        Self(Routes::new(space))
    }

    fn tasks(&self, space: &PurseSpace, coins: usize) -> Vec<Task> {
        tiles::tasks(&space.halves, coins)
    }

    fn layouts(task: &Task) -> Range<usize> {
        task.layouts()
    }

    #[inline(always)]
    fn mirror<S: Simd, T: Cell>(&self, on: On<S, Task>, cells: &[T], out: &mut [T]) {
        for (tile, out) in on.task.with_cells(out) {
            let images = Rows { cells, len: tile.columns, start: |column| tile.mirror(0, column) };
            transpose(on.simd, images, strided(out, tile.rows.len(), tile.columns));
        }
    }

    #[inline(always)]
    fn raise<S: Simd, T: Cell>(
        &self,
        on: On<S, Task>,
        moves: Moves,
        tiers: &Tiers<T>,
        out: &mut [T],
    ) {
        let mut scanner = Scanner::new(on.simd, &on.space.halves, &self.0);
        let mut best = BySide::<Vec<T>>::default();
        let mut transposed = Vec::new();
        for (tile, out) in on.task.with_cells(out) {
            let mut strides = BySide::both(0);
            for side in Side::BOTH {
                let view = scanner.view(tile, side);
                strides[side] = view.stride();
                scanner.best_of(moves, &view, tiers, &mut best[side]);
            }
            transposed.resize(out.len(), T::of(0));
            transpose(
                on.simd,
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

    #[inline(always)]
    fn find_useful<S: Simd, T: Cell>(
        &self,
        On { simd, space, task }: On<S, Task>,
        ways_out: BySide<&[T]>,
        may_pass: bool,
        found: &mut Vec<Move>,
    ) {
        let mut scanner = Scanner::new(simd, &space.halves, &self.0);
        for tile in &task.tiles {
            for side in Side::BOTH {
                let view = scanner.view(tile, side);
                scanner.useful_moves(&view, ways_out, found);
            }
            if !may_pass {
                continue;
            }
            for (row, column) in iproduct!(0..tile.rows.len(), (0..tile.columns).step_by(LANES)) {
                let first = tile.start + row * tile.columns + column;
                let BySide { red: own, green: after } = ways_out.map(|cells| &cells[first..]);
                let useful = beaten_by_pass(simd, after, own, tile.columns - column);
                found.extend(ones(useful).map(|at| Move {
                    from: (first + at) as u32,
                    to: tile.mirror(row, column + at) as u32,
                    way_out: after[at].into(),
                    terms: Terms::PASS,
                }));
            }
        }
    }

    #[inline(always)]
    fn place<S: Simd, T: Cell>(&self, on: On<S, Task>, fuller: &[T], out: &mut [T]) {
        let mut scanner = Scanner::new(on.simd, &on.space.halves, &self.0);
        let mut best = Vec::new();
        for (tile, out) in on.task.with_cells(out) {
            let view = scanner.view(tile, Side::Red);
            scanner.placements(&view, fuller, &mut best, out);
        }
    }

    fn begin<T: Cell>(&self, space: &PurseSpace, task: &Task, stage_two: &Cells, out: &mut [T]) {
        let (PurseSpace { game, halves, .. }, lifts) = (space, &self.0.lifts);
        let carries = |half: &Unranking, end: Side, sum, rank| {
            let purse = |at: usize| if end == Side::Red { at + 1 } else { game.len() - at };
            let carry = |at| game.carries_home(purse(at), half.count_at(sum, rank, at));
            (0..half.width).map(carry).fold(BySide::both(0), larger_carries)
        };
        for (tile, out) in task.with_cells(out) {
            let (block, first) = (tile.block, tile.block.first_rank(halves));
            let left =
                |row| carries(&lifts.lefts, Side::Red, block.total - block.right, first + row);
            let right = |column| carries(&lifts.rights, Side::Green, block.right, column);
            let lefts: Vec<_> = tile.rows.clone().map(left).collect();
            let rights: Vec<_> = (0..tile.columns).map(right).collect();
            tile.for_each_cell(|at, row, column| {
                let beginner = game.rules.beginner(larger_carries(lefts[row], rights[column]));
                let red = stage_two.get(tile.start + at);
                let green = -stage_two.get(tile.mirror(row, column));
                out[at] = T::of(select_unpredictable(beginner == Side::Red, red, green).into());
            });
        }
    }
}
