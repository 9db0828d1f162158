//! The passes that make one layer of the purse game, each shared among the threads.

use fearless_simd::{Level, Simd};
use rayon::prelude::*;

use super::cycles::{CostlyBan, Entries, Open};
use super::lifts::Lifts;
use super::scan::Scanner;
use super::tiles::{self, Task, Tile};
use crate::error::Result;
use crate::games::purses::space::PursesIndex;
use crate::games::purses::{Passing, larger_carries};
use crate::games::ranking::halves::Unranking;
use crate::model::Index;
use crate::model::Side;
use crate::model::Variant;
use crate::runtime::Control;
use crate::runtime::buffer::Buffer;
use crate::solve::cell::{Cell, LANES, cut, with_simd};

/// A solved layer of stage two.
pub(super) struct Solved<T> {
    /// The coins still to come, with Red to move.
    pub values: Buffer<T>,
    /// In the order of their layouts.
    pub bans: Vec<CostlyBan>,
}

/// Makes the cells of the layer with some number of coins.
pub(super) struct Passes<'a> {
    index: &'a PursesIndex,
    lifts: &'a Lifts,
    level: Level,
    coins: usize,
    tasks: Vec<Task>,
}

/// Cells for a layer. A vector may be read from its last cell on.
pub(super) fn layer_cells<T: Cell>(len: usize) -> Result<Buffer<T>> {
    Buffer::zeroed(len + LANES)
}

impl<'a> Passes<'a> {
    pub(super) fn new(
        index: &'a PursesIndex,
        lifts: &'a Lifts,
        level: Level,
        coins: usize,
    ) -> Self {
        Self { index, lifts, level, coins, tasks: tiles::tasks(&index.halves, coins) }
    }

    fn cells<T: Cell>(&self) -> Result<Buffer<T>> {
        layer_cells(self.index.halves.layer_len(self.coins))
    }

    /// Calls `fill` with each tile, its cells, and scratch space that its task keeps.
    fn fill<T: Cell, W: Default>(
        &self,
        cells: &mut [T],
        fill: impl Fn(&Tile, &mut [T], &mut W) + Sync,
    ) {
        let parts = cut(cells, self.tasks.iter().map(|task| task.len));
        parts.into_par_iter().zip(&self.tasks).for_each(|(cells, task)| {
            let mut scratch = W::default();
            let parts = cut(cells, task.tiles.iter().map(Tile::len));
            task.tiles.iter().zip(parts).for_each(|(tile, cells)| fill(tile, cells, &mut scratch));
        });
    }

    #[inline(always)]
    fn scanner<S: Simd, T: Cell>(&self, simd: S) -> Scanner<'a, S, T> {
        Scanner::new(simd, &self.index.halves, self.lifts)
    }

    fn mirror_into<T: Cell>(&self, red: &[T], green: &mut [T]) {
        self.fill(green, |tile, cells, (): &mut ()| {
            tile.for_each_cell(|at, row, column| cells[at] = red[tile.mirror(row, column)]);
        });
    }

    /// The values with Green to move.
    pub(super) fn mirror<T: Cell>(&self, red: &[T]) -> Result<Buffer<T>> {
        let mut green = self.cells()?;
        self.mirror_into(red, &mut green);
        Ok(green)
    }

    /// Solves a layer of stage two, given those below with Red and with Green to move.
    /// Returns it with its own values for Green.
    pub(super) fn stage_two<T: Cell>(
        &self,
        lower: &[[&[T]; 2]],
        entries: &mut Entries,
        control: &Control,
    ) -> Result<(Solved<T>, Buffer<T>)> {
        let mut values = self.cells()?;
        if self.coins == 0 {
            return Ok((Solved { values, bans: Vec::new() }, self.cells()?));
        }
        self.fill(&mut values, |tile, cells, best| {
            with_simd!(self.level, simd => self.scanner(simd).ways_out(tile, lower, cells, best));
        });
        control.check()?;
        let mut green = self.mirror(&values)?;

        let may_pass = self.index.game().rules().passing == Passing::Free;
        let open = |task: &Task| {
            let (mut open, mut found, mut starts) = (Open::default(), Vec::new(), Vec::new());
            for tile in &task.tiles {
                found.clear();
                with_simd!(self.level, simd => self.scanner(simd).useful_moves(tile, [&values, &green], &mut found));
                open.add((tile, &values), &found, (&*entries, may_pass), &mut starts);
            }
            open.shrunk()
        };
        let open: Vec<Open> = self.tasks.par_iter().map(open).collect();
        for sweep in 0.. {
            control.check()?;
            entries.begin_sweep();
            let changes = open.par_iter().map(|open| open.sweep(entries, may_pass, sweep == 0));
            if !changes.reduce(|| false, |a, b| a | b) {
                break;
            }
        }

        let parts = cut(&mut values, self.tasks.iter().map(|task| task.len));
        let tasks = open.into_par_iter().zip(parts).zip(&self.tasks);
        let bans = tasks
            .flat_map_iter(|((open, cells), task)| {
                open.conclude(entries, task.tiles[0].start, cells)
            })
            .collect();
        self.mirror_into(&values, &mut green);
        Ok((Solved { values, bans }, green))
    }

    /// Red's value of each layout once the last coin is placed, given the layer of stage two.
    pub(super) fn placed<T: Cell>(&self, values: &[T]) -> Result<Buffer<T>> {
        let (game, mut placed) = (self.index.game(), self.cells()?);
        let carries = |half: &Unranking, side: Side, sum, rank| {
            let purse = |at: usize| if side == Side::Red { at + 1 } else { game.len() - at };
            let carry = |at| game.carries_home(purse(at), half.count_at(sum, rank, at));
            (0..half.width).map(carry).fold([0, 0].into(), larger_carries)
        };
        self.fill(&mut placed, |tile, cells, (): &mut ()| {
            let (right, first) = (tile.block.right, tile.block.first_rank(&self.index.halves));
            let left = |row| carries(&self.lifts.lefts, Side::Red, self.coins - right, first + row);
            let lefts: Vec<_> = tile.rows.clone().map(left).collect();
            let rights: Vec<_> = (0..tile.columns)
                .map(|at| carries(&self.lifts.rights, Side::Green, right, at))
                .collect();
            tile.for_each_cell(|at, row, column| {
                let red_begins =
                    game.rules().beginner(larger_carries(lefts[row], rights[column])) == Side::Red;
                let (red, green) = (values[tile.start + at], -values[tile.mirror(row, column)]);
                cells[at] = std::hint::select_unpredictable(red_begins, red, green);
            });
        });
        Ok(placed)
    }

    /// Solves a layer of stage one, given that with one coin more.
    pub(super) fn stage_one<T: Cell>(&self, fuller: &[T]) -> Result<Buffer<T>> {
        let mut values = self.cells()?;
        self.fill(&mut values, |tile, cells, best| {
            with_simd!(self.level, simd => self.scanner(simd).placements(tile, fuller, cells, best));
        });
        Ok(values)
    }
}
