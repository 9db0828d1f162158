//! The passes that make one tier of the purse game, each shared among the threads.
//!
//! Ranks divide the passes that look at moves. Those that only copy cells are not worth sending.

use std::collections::BTreeMap;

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
use crate::runtime::buffer::Buffer;
use crate::runtime::crew::Crew;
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
    crew: &'a Crew<'a>,
}

impl<'a> TierPass<'a> {
    pub(super) fn new(
        space: &'a PurseSpace,
        lifts: &'a Lifts,
        level: Level,
        coins: usize,
        crew: &'a Crew<'a>,
    ) -> Self {
        Self { space, lifts, level, coins, tasks: tiles::tasks(&space.halves, coins), crew }
    }

    /// Cells for the tier. A vector may be read from its last cell on.
    pub(super) fn cells<T: Cell>(&self) -> Result<Buffer<T>> {
        Buffer::zeroed(self.space.halves.tier_len(self.coins) + LANES)
    }

    /// The cells of each task.
    fn cut<'c, T>(&self, cells: &'c mut [T]) -> Vec<&'c mut [T]> {
        cut(cells, self.tasks.iter().map(|task| task.len))
    }

    /// Calls `fill` with each tile of some tasks, its cells, and scratch space that its task keeps.
    fn fill<'c, T: Cell, W: Default>(
        &self,
        tasks: impl Iterator<Item = (usize, &'c mut [T])>,
        fill: impl Fn(&Tile, &mut [T], &mut W) + Sync,
    ) -> Result<()> {
        self.crew.for_each(tasks, |(task, cells)| {
            let tiles = &self.tasks[task].tiles;
            let mut scratch = W::default();
            for (tile, cells) in tiles.iter().zip(cut(cells, tiles.iter().map(Tile::len))) {
                fill(tile, cells, &mut scratch);
            }
        })
    }

    #[inline(always)]
    fn scanner<S: Simd, T: Cell>(&self, simd: S) -> Scanner<'a, S, T> {
        Scanner::new(simd, &self.space.halves, self.lifts)
    }

    /// Gives Green the values of the mirror images.
    fn mirror<T: Cell>(&self, BySide { red, green }: &mut BySide<Buffer<T>>) -> Result<()> {
        let red = &**red;
        self.fill(self.cut(green).into_iter().enumerate(), |tile, cells, (): &mut ()| {
            tile.for_each_cell(|at, row, column| cells[at] = red[tile.mirror(row, column)]);
        })
    }

    /// Takes the moves to some lower tiers into this rank's ways out. A layout without one has `-LIMIT`.
    pub(super) fn raise_ways_out<T: Cell>(
        &self,
        lower: &[Option<BySide<&[T]>>],
        ways_out: &mut [T],
        is_first: bool,
    ) -> Result<()> {
        if self.coins == 0 {
            return Ok(());
        }
        self.fill(self.crew.own(self.cut(ways_out)), |tile, cells, best| {
            if is_first {
                cells.fill(-T::LIMIT);
            }
            with_simd!(self.level, simd => self.scanner(simd).ways_out(tile, lower, cells, best));
        })
    }

    /// Solves a tier of stage two, once the ranks have all its ways out.
    pub(super) fn stage_two<T: Cell>(
        &self,
        ways_out: Buffer<T>,
        entries: &mut Entries,
    ) -> Result<StageTwo<T>> {
        let crew = self.crew;
        let mut values = BySide { red: ways_out, green: self.cells()? };
        if self.coins == 0 {
            return Ok(StageTwo { values, bans: Vec::new() });
        }
        crew.exchange(self.cut(&mut values.red))?;
        self.mirror(&mut values)?;

        let ways_out = BySide::from_fn(|side| &*values[side]);
        let open = crew.map(crew.own(&self.tasks), |(number, task)| {
            (number, self.open(task, ways_out, entries))
        })?;
        let open = BTreeMap::from_iter(open);
        let own: Vec<_> = open.keys().copied().collect();
        let first = |task: usize| self.tasks[task].tiles[0].start;
        let pack = |task| entries.pack(first(task)..first(task) + self.tasks[task].len);
        crew.trade(&own, &pack, &mut |task, packed| entries.unpack(first(task), packed))?;
        settle(&open, entries, crew)?;

        let tasks = open.into_values().zip(crew.own(self.cut(&mut values.red)));
        let bans = crew.map(tasks, |(open, (task, cells))| {
            (task, open.conclude(entries, first(task), cells))
        })?;
        let mut bans = BTreeMap::from_iter(bans);
        let mut others = BTreeMap::new();
        crew.trade(&own, &|task| bans[&task].clone(), &mut |task, bans| {
            _ = others.insert(task, bans.to_vec())
        })?;
        bans.append(&mut others);
        crew.exchange(self.cut(&mut values.red))?;
        self.mirror(&mut values)?;
        Ok(StageTwo { values, bans: bans.into_values().flatten().collect() })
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
        self.fill(self.cut(&mut placed).into_iter().enumerate(), |tile, cells, (): &mut ()| {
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
        })?;
        Ok(placed)
    }

    /// Solves a tier of stage one, given that with one coin more.
    pub(super) fn stage_one<T: Cell>(&self, fuller: &[T]) -> Result<Buffer<T>> {
        let mut values = self.cells()?;
        self.fill(self.crew.own(self.cut(&mut values)), |tile, cells, best| {
            with_simd!(self.level, simd => self.scanner(simd).placements(tile, fuller, cells, best));
        })?;
        self.crew.exchange(self.cut(&mut values))?;
        Ok(values)
    }
}

/// Sweeps the open layouts of this rank's tasks until no entry changes on any rank.
fn settle(open: &BTreeMap<usize, Open>, entries: &mut Entries, crew: &Crew) -> Result<()> {
    let mut sweep: fn(&Open, &Entries) -> bool = Open::sweep_all;
    loop {
        entries.begin_sweep();
        let changed = crew.map(open, |(&task, open)| sweep(open, entries).then_some(task))?;
        let changed: Vec<_> = changed.into_iter().flatten().collect();
        let pack = |task| open[&task].changes(entries);
        if !crew.trade(&changed, &pack, &mut |_, changes| entries.apply(changes))? {
            return Ok(());
        }
        sweep = Open::sweep_stale;
    }
}
