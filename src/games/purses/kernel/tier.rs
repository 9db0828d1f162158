//! The passes that make one tier of the purse game, each shared among the threads.

use fearless_simd::{Level, Simd};

use super::cycles::{Entries, Open};
use super::lifts::Lifts;
use super::scan::Scanner;
use super::tiles::{self, Task, Tile};
use crate::error::Result;
use crate::games::purses::flags::CostlyBan;
use crate::games::purses::larger_carries;
use crate::games::purses::space::PurseSpace;
use crate::games::ranking::halves::Unranking;
use crate::model::{BySide, Side};
use crate::runtime::Control;
use crate::runtime::buffer::Buffer;
use crate::runtime::threads;
use crate::solve::vectors::{Cell, LANES, cut, with_simd};
use crate::store::Cells;

/// A solved tier of stage two.
pub(super) struct StageTwo<T> {
    /// The coins still to come, with each side to move.
    pub values: BySide<Buffer<T>>,
    /// With Red to move, in the order of their layouts.
    pub bans: Vec<CostlyBan>,
}

/// Makes the cells of the tier with some number of coins.
pub(super) struct TierPass<'a> {
    space: &'a PurseSpace,
    lifts: &'a Lifts,
    level: Level,
    coins: usize,
    tasks: Vec<Task>,
}

impl<'a> TierPass<'a> {
    pub(super) fn new(space: &'a PurseSpace, lifts: &'a Lifts, level: Level, coins: usize) -> Self {
        Self { space, lifts, level, coins, tasks: tiles::tasks(&space.halves, coins) }
    }

    /// Cells for the tier. A vector may be read from its last cell on.
    fn cells<T: Cell>(&self) -> Result<Buffer<T>> {
        Buffer::zeroed(self.space.halves.tier_len(self.coins) + LANES)
    }

    /// Calls `fill` with each tile, its cells, and scratch space that its task keeps.
    fn fill<T: Cell, W: Default>(
        &self,
        cells: &mut [T],
        fill: impl Fn(&Tile, &mut [T], &mut W) + Sync,
    ) {
        let parts = cut(cells, self.tasks.iter().map(|task| task.len));
        threads::for_each(parts.into_iter().zip(&self.tasks), |(cells, task)| {
            let mut scratch = W::default();
            let parts = cut(cells, task.tiles.iter().map(Tile::len));
            for (tile, cells) in task.tiles.iter().zip(parts) {
                fill(tile, cells, &mut scratch);
            }
        });
    }

    #[inline(always)]
    fn scanner<S: Simd, T: Cell>(&self, simd: S) -> Scanner<'a, S, T> {
        Scanner::new(simd, &self.space.halves, self.lifts)
    }

    /// Gives Green the values of the mirror images.
    fn mirror<T: Cell>(&self, BySide { red, green }: &mut BySide<Buffer<T>>) {
        let red = &**red;
        self.fill(green, |tile, cells, (): &mut ()| {
            tile.for_each_cell(|at, row, column| cells[at] = red[tile.mirror(row, column)]);
        });
    }

    /// Solves a tier of stage two, given the values of all below it.
    pub(super) fn stage_two<T: Cell>(
        &self,
        lower: &[BySide<&[T]>],
        entries: &mut Entries,
        control: &Control,
    ) -> Result<StageTwo<T>> {
        let mut values = BySide { red: self.cells()?, green: self.cells()? };
        if self.coins == 0 {
            return Ok(StageTwo { values, bans: Vec::new() });
        }
        self.fill(&mut values.red, |tile, cells, best| {
            with_simd!(self.level, simd => self.scanner(simd).ways_out(tile, lower, cells, best));
        });
        control.check()?;
        self.mirror(&mut values);

        let ways_out = BySide::from_fn(|side| &*values[side]);
        let open = threads::map(&self.tasks, |task| self.open(task, ways_out, entries));
        settle(&open, entries, control)?;

        let parts = cut(&mut values.red, self.tasks.iter().map(|task| task.len));
        let tasks = itertools::izip!(open, parts, &self.tasks);
        let bans = threads::map(tasks, |(open, cells, task)| {
            open.conclude(entries, task.tiles[0].start, cells)
        })
        .concat();
        self.mirror(&mut values);
        Ok(StageTwo { values, bans })
    }

    /// The layouts of a task that their ways out do not settle.
    fn open<T: Cell>(&self, task: &Task, ways_out: BySide<&[T]>, entries: &Entries) -> Open {
        let mut open = Open::new(self.space.game.rules.passing);
        let mut found = Vec::new();
        let mut slots = Vec::new();
        for tile in &task.tiles {
            found.clear();
            with_simd!(self.level, simd => self.scanner(simd).useful_moves(tile, ways_out, &mut found));
            open.add(tile, ways_out.red, &found, entries, &mut slots);
        }
        open.shrunk()
    }

    /// Red's value of each layout once the last coin is placed. The tier of stage two may come from
    /// a larger variant, and have wider cells.
    pub(super) fn placed<T: Cell>(&self, stage_two: &Cells) -> Result<Buffer<T>> {
        let PurseSpace { game, halves, .. } = self.space;
        let carries = |half: &Unranking, end: Side, sum, rank| {
            let purse = |at: usize| if end == Side::Red { at + 1 } else { game.len() - at };
            let carry = |at| game.carries_home(purse(at), half.count_at(sum, rank, at));
            (0..half.width).map(carry).fold(BySide::both(0), larger_carries)
        };
        let mut placed = self.cells()?;
        self.fill(&mut placed, |tile, cells, (): &mut ()| {
            let right_sum = tile.block.right;
            let first = tile.block.first_rank(halves);
            let left =
                |row| carries(&self.lifts.lefts, Side::Red, self.coins - right_sum, first + row);
            let right = |column| carries(&self.lifts.rights, Side::Green, right_sum, column);
            let lefts: Vec<_> = tile.rows.clone().map(left).collect();
            let rights: Vec<_> = (0..tile.columns).map(right).collect();
            tile.for_each_cell(|at, row, column| {
                let beginner = game.rules.beginner(larger_carries(lefts[row], rights[column]));
                let red = stage_two.get(tile.start + at);
                let green = -stage_two.get(tile.mirror(row, column));
                let value = std::hint::select_unpredictable(beginner == Side::Red, red, green);
                cells[at] = T::of(value.into());
            });
        });
        Ok(placed)
    }

    /// Solves a tier of stage one, given that with one coin more.
    pub(super) fn stage_one<T: Cell>(&self, fuller: &[T]) -> Result<Buffer<T>> {
        let mut values = self.cells()?;
        self.fill(&mut values, |tile, cells, best| {
            with_simd!(self.level, simd => self.scanner(simd).placements(tile, fuller, cells, best));
        });
        Ok(values)
    }
}

/// Sweeps the open layouts until no entry changes.
fn settle(open: &[Open], entries: &mut Entries, control: &Control) -> Result<()> {
    let mut sweep: fn(&Open, &Entries) -> bool = Open::sweep_all;
    loop {
        control.check()?;
        entries.begin_sweep();
        if !threads::map(open, |open| sweep(open, entries)).contains(&true) {
            return Ok(());
        }
        sweep = Open::sweep_stale;
    }
}
