//! The passes that make one tier of the purse game, each shared among the threads.
//!
//! In a cluster, the ranks share the passes that look at moves. Every rank runs the whole of a pass
//! that only copies cells, since the results are not worth sending.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use fearless_simd::Level;
use itertools::Itertools;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::BySide;
use stonepurse_engine::runtime::buffer::Buffer;
use stonepurse_engine::runtime::workers::Workers;
use stonepurse_engine::solve::vectors::{Cell, LANES, cut, with_simd};
use stonepurse_engine::store::Cells;

use super::cycles;
use super::edges::TaskEdges;
use super::entry::Entry;
use super::numbering::{Marks, Numbering};
use super::scan::{Move, Moves, On, Scan};
use crate::purses::Passing;
use crate::purses::flags::CostlyBan;
use crate::purses::space::PurseSpace;

/// With fewer [edges](super::edges_per_layout) per layout than this, tightening costs more than it saves.
const TIGHTENED_FROM: f64 = 0.1;

/// A solved tier of stage two.
pub(super) struct StageTwo<T> {
    /// The coins still to come, with each side to move.
    pub values: BySide<Buffer<T>>,
    /// The costly bans with Red to move, in the order of their layouts.
    pub bans: Vec<CostlyBan>,
}

/// Makes the cells of the tier with some number of coins.
pub(super) struct PurseTier<'a, X: Scan> {
    space: &'a PurseSpace,
    scan: &'a X,
    level: Level,
    coins: usize,
    tasks: Vec<X::Task>,
    workers: &'a Workers<'a>,
}

impl<'a, X: Scan> PurseTier<'a, X> {
    pub(super) fn new(
        space: &'a PurseSpace,
        scan: &'a X,
        level: Level,
        coins: usize,
        workers: &'a Workers<'a>,
    ) -> Self {
        Self { space, scan, level, coins, tasks: scan.tasks(space, coins), workers }
    }

    /// Zeroed cells for the tier, padded so that a whole vector can be read from the last cell on.
    pub(super) fn cells<T: Cell>(&self) -> Result<Buffer<T>> {
        Buffer::zeroed(self.space.halves.tier_len(self.coins) + LANES)
    }

    /// Splits the tier's `cells` into a slice for each task.
    fn cut<'c, T>(&self, cells: &'c mut [T]) -> Vec<&'c mut [T]> {
        cut(cells, self.tasks.iter().map(|task| X::layouts(task).len()))
    }

    /// Calls `fill` with each of `tasks`, which are given by number, and with that task's cells.
    fn fill<'c, T: Cell>(
        &self,
        tasks: impl Iterator<Item = (usize, &'c mut [T])>,
        fill: impl Fn(&X::Task, &mut [T]) + Sync,
    ) -> Result<()> {
        self.workers.for_each(tasks, |(task, cells)| fill(&self.tasks[task], cells))
    }

    #[inline(always)]
    fn on<'b, S>(&'b self, simd: S, task: &'b X::Task) -> On<'b, S, X::Task> {
        On { simd, space: self.space, task }
    }

    /// Fills `green`: a layout is worth to Green what its mirror image is worth to Red.
    fn mirror<T: Cell>(&self, red: &[T], green: &mut [T]) -> Result<()> {
        self.fill(self.cut(green).into_iter().enumerate(), |task, cells| {
            with_simd!(self.level, simd => self.scan.mirror(self.on(simd, task), red, cells));
        })
    }

    /// Raises the ways out of this rank's tasks by the moves into those lower tiers that `lower`
    /// holds. A layout with no such move so far has `-LIMIT`.
    pub(super) fn raise_ways_out<T: Cell>(
        &self,
        lower: &[Option<BySide<&[T]>>],
        ways_out: &mut [T],
        is_first: bool,
    ) -> Result<()> {
        if self.coins == 0 {
            return Ok(());
        }
        self.fill(self.workers.own(self.cut(ways_out)), |task, cells| {
            if is_first {
                cells.fill(-T::LIMIT);
            }
            with_simd!(self.level, simd => self.scan.raise(self.on(simd, task), Moves::Banking, lower, cells));
        })
    }

    /// Solves a tier of stage two, once each rank has finished the ways out of its own tasks.
    pub(super) fn stage_two<T: Cell>(&self, ways_out: Buffer<T>) -> Result<StageTwo<T>> {
        let workers = self.workers;
        let mut values = BySide { red: ways_out, green: self.cells()? };
        if self.coins == 0 {
            return Ok(StageTwo { values, bans: Vec::new() });
        }
        workers.exchange(self.cut(&mut values.red))?;
        self.mirror(&values.red, &mut values.green)?;

        if super::edges_per_layout(&self.space.game, self.coins) >= TIGHTENED_FROM {
            self.tighten(&mut values)?;
        }
        let ways_out = BySide::from_fn(|side| &*values[side]);
        let found = workers
            .map(workers.own(&self.tasks), |(number, task)| (number, self.open(task, ways_out)))?;
        let (open, moves): (BTreeMap<_, _>, Vec<_>) =
            found.into_iter().map(|(task, (open, moves))| ((task, open), moves)).unzip();
        let own = &open.keys().copied().collect_vec();
        let numbering = &self.numbering(&open, own)?;
        let numbers = |task: usize| numbering.numbers(X::layouts(&self.tasks[task]));
        let entries = &*Buffer::<AtomicU32>::zeroed(numbers(self.tasks.len() - 1).end)?;
        let edges = workers.map(open.iter().zip(moves), |((&task, open), moves)| {
            with_simd!(self.level, _simd => {
                TaskEdges::new(open, numbers(task), moves, ways_out.red, numbering)
            })
        })?;
        cycles::settle(&edges, entries, self.level, workers)?;
        drop(edges);

        let tasks = open.into_values().zip(workers.own(self.cut(&mut values.red)));
        let bans = workers.map(tasks, |(open, (task, cells))| {
            (
                task,
                conclude(
                    &open,
                    &entries[numbers(task)],
                    X::layouts(&self.tasks[task]).start,
                    cells,
                ),
            )
        })?;
        let mut bans = BTreeMap::from_iter(bans);
        let mut others = BTreeMap::new();
        workers.all_gather(own, &|task| bans[&task].clone(), &mut |task, bans| {
            _ = others.insert(task, bans.to_vec())
        })?;
        bans.append(&mut others);
        workers.exchange(self.cut(&mut values.red))?;
        self.mirror(&values.red, &mut values.green)?;
        Ok(StageTwo { values, bans: bans.into_values().flatten().collect() })
    }

    /// Raises the ways out to better lower bounds, which leaves far fewer layouts open.
    ///
    /// Lower bounds on what the opponent gets after each move give an upper bound on a layout's
    /// value. Those upper bounds, taken after each move that no ban can forbid, give a new lower
    /// bound in the same way.
    fn tighten<T: Cell>(&self, BySide { red, green }: &mut BySide<Buffer<T>>) -> Result<()> {
        let mut upper = self.cells()?;
        self.raise_inside(Moves::Inner, BySide { red, green }, Some(red), &mut upper)?;
        self.mirror(&upper, green)?;
        self.raise_inside(Moves::NeverBanned, BySide { red: &upper, green }, None, red)?;
        self.mirror(red, green)
    }

    /// Raises `cells` by the inner moves of the kind `moves`, and by passing if the rules allow it.
    /// `after` has the values of the layouts that these moves lead to. If there is a `floor`, it is
    /// copied into `cells` first.
    fn raise_inside<T: Cell>(
        &self,
        moves: Moves,
        after: BySide<&[T]>,
        floor: Option<&[T]>,
        cells: &mut [T],
    ) -> Result<()> {
        let may_pass = self.space.game.rules.passing == Passing::Free;
        let mut tiers = vec![None; self.coins];
        tiers.push(Some(after));
        self.fill(self.workers.own(self.cut(cells)), |task, cells| {
            if let Some(floor) = floor {
                cells.copy_from_slice(&floor[X::layouts(task)]);
            }
            with_simd!(self.level, simd => {
                self.scan.raise(self.on(simd, task), moves, &tiers, cells);
                if may_pass {
                    for (cell, &after) in cells.iter_mut().zip(&after.green[X::layouts(task)]) {
                        *cell = (*cell).max(-after.max(T::of(0)));
                    }
                }
            });
        })?;
        self.workers.exchange(self.cut(cells))
    }

    /// Finds the open layouts of a task, and those of their moves that may beat the way out.
    fn open<T: Cell>(&self, task: &X::Task, ways_out: BySide<&[T]>) -> (Marks, Vec<Move>) {
        let may_pass = self.space.game.rules.passing == Passing::Free;
        let mut open = Marks::none_of(X::layouts(task));
        let mut moves = Vec::with_capacity(X::layouts(task).len());
        with_simd!(self.level, simd => {
            self.scan.find_useful(self.on(simd, task), ways_out, may_pass, &mut moves);
            moves.iter().for_each(|step| open.mark(step.from));
        });
        moves.shrink_to_fit();
        (open, moves)
    }

    /// Numbers the open layouts of the whole tier. `open` has the marks of this rank's `own` tasks,
    /// and the other ranks send theirs.
    fn numbering(&self, open: &BTreeMap<usize, Marks>, own: &[usize]) -> Result<Numbering> {
        let mut numbering = Numbering::new(self.space.halves.tier_len(self.coins));
        let mut add =
            |task: usize, words: &[u64]| numbering.add(X::layouts(&self.tasks[task]).start, words);
        open.iter().for_each(|(&task, open)| add(task, &open.words));
        self.workers.all_gather(own, &|task| open[&task].words.clone(), &mut add)?;
        Ok(numbering.counted())
    }

    /// Red's value of each layout once the last coin is placed, as in [`Scan::begin`].
    pub(super) fn placed<T: Cell>(&self, stage_two: &Cells) -> Result<Buffer<T>> {
        let mut placed = self.cells()?;
        self.fill(self.cut(&mut placed).into_iter().enumerate(), |task, cells| {
            self.scan.begin(self.space, task, stage_two, cells)
        })?;
        Ok(placed)
    }

    /// Solves a tier of stage one from `fuller`, the values of the tier with one more coin placed.
    pub(super) fn stage_one<T: Cell>(&self, fuller: &[T]) -> Result<Buffer<T>> {
        let mut values = self.cells()?;
        self.fill(self.workers.own(self.cut(&mut values)), |task, cells| {
            with_simd!(self.level, simd => self.scan.place(self.on(simd, task), fuller, cells));
        })?;
        self.workers.exchange(self.cut(&mut values))?;
        Ok(values)
    }
}

/// Writes the values of a task's open layouts into the task's cells, which begin at layout `first`.
/// Returns the costly bans of those layouts.
fn conclude<T: Cell>(
    open: &Marks,
    entries: &[AtomicU32],
    first: usize,
    cells: &mut [T],
) -> Vec<CostlyBan> {
    let mut bans = Vec::new();
    let mut entries = entries.iter();
    open.for_each(|layout| {
        let entry = Entry(entries.next().expect("each open layout has one").load(Relaxed));
        cells[layout - first] = T::of(entry.best().into());
        if entry.carry() != 0 {
            let loss = entry.best() - entry.second();
            bans.push(CostlyBan { layout: layout as u32, carry: entry.carry().into(), loss });
        }
    });
    bans
}
