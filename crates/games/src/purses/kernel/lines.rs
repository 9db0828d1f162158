//! The scan for up to three common purses, where a matrix row would have a single cell.
//!
//! A *line* is the layouts in which one purse has the same coins, so that they share that purse's
//! moves. With three purses a tier is a triangle, and its lines run in three directions:
//!
//! ```text
//!                   left purse →
//!    right     0    R R R R R        R: the right purse has 0 coins; these cells lie side by side
//!    purse     1    . L . M          L: the left purse has 1; their mirror images lie side by side
//!              2    . L M            M: the middle purse has 0; these must be gathered
//!              3    . L
//!              4    M
//! ```
//!
//! A move takes a line to part of another line of the same direction. With fewer purses, a line has
//! a single layout.

use std::ops::Range;

use fearless_simd::Simd;
use stonepurse_engine::model::{BySide, Side};
use stonepurse_engine::solve::vectors::{Cell, LANES};
use stonepurse_engine::store::Cells;

use super::effects::{Carry, Effect, effects};
use super::entry::Terms;
use super::runs::{beaten, beaten_by_pass, ones, raise};
use super::scan::{Move, Moves, On, Scan, TASK_CELLS, Tiers};
use crate::purses::larger_carries;
use crate::purses::space::PurseSpace;
use crate::ranking::halves::Halves;

pub(super) const MOST_PURSES: usize = 3;

/// The coins in the left, the middle and the right purse. Two purses have no middle, and one purse
/// is the middle.
type Layout = [usize; 3];
const LEFT: usize = 0;
const MIDDLE: usize = 1;
const RIGHT: usize = 2;

/// A move from one purse with some number of coins.
struct Lift {
    added: [isize; 3],
    /// What the move adds to Red's purse, less what it adds to Green's.
    gain: i32,
    /// For a carry that leaves a ban if its target is empty: that target, and the terms.
    ban: Option<(usize, Terms)>,
}

#[derive(Default)]
struct Lifts {
    banking: Vec<Lift>,
    /// The inner moves, with those first that are never banned.
    inner: Vec<Lift>,
}

pub(super) struct Lines {
    /// The place of each common purse in a [`Layout`].
    places: &'static [usize],
    /// By place, and then by the coins there.
    lifts: [Vec<Lifts>; 3],
}

/// The layouts of a tier whose right purse has one of some numbers of coins.
pub(super) struct Task {
    coins: usize,
    rights: Range<usize>,
    layouts: Range<usize>,
}

#[derive(Clone, Copy)]
struct Line {
    /// The place of the purse that has the same coins all along.
    fixed: usize,
    first: Layout,
    len: usize,
}

impl Line {
    #[inline(always)]
    fn layout(self, at: usize) -> Layout {
        let [left, middle, right] = self.first;
        match self.fixed {
            LEFT => [left, middle - at, right + at],
            MIDDLE => [left - at, middle, right + at],
            _ => [left + at, middle - at, right],
        }
    }

    #[inline(always)]
    fn after(self, added: [isize; 3]) -> Self {
        Self { first: [0, 1, 2].map(|at| self.first[at].wrapping_add_signed(added[at])), ..self }
    }

    #[inline(always)]
    fn coins(self) -> usize {
        self.first.iter().sum()
    }

    /// The line's length, rounded up to whole vectors.
    #[inline(always)]
    fn stride(self) -> usize {
        self.len.next_multiple_of(LANES)
    }
}

/// Finds the layouts of one tier.
#[derive(Clone, Copy)]
struct Ranks<'a> {
    starts: &'a [usize],
    /// With two purses, the right purse alone decides the rank.
    per_left: usize,
}

impl<'a> Ranks<'a> {
    #[inline(always)]
    fn new(halves: &'a Halves, coins: usize) -> Self {
        Self { starts: halves.starts(coins), per_left: halves.left - halves.right }
    }

    #[inline(always)]
    fn of(self, [left, _, right]: Layout) -> usize {
        self.starts[right] + left * self.per_left
    }

    #[inline(always)]
    fn of_mirror(self, [left, middle, right]: Layout) -> usize {
        self.of([right, middle, left])
    }
}

/// The cells of a line, padded to whole vectors. `tier.red` has the cells that are wanted, and
/// `tier.green` is its mirror image.
#[inline(always)]
fn read<'a, T: Cell>(
    halves: &Halves,
    line: Line,
    tier: BySide<&'a [T]>,
    spare: &'a mut Vec<T>,
) -> &'a [T] {
    let ranks = Ranks::new(halves, line.coins());
    match line.fixed {
        LEFT => &tier.green[ranks.of_mirror(line.first)..][..line.stride()],
        RIGHT => &tier.red[ranks.of(line.first)..][..line.stride()],
        _ => {
            spare.resize(line.stride(), T::of(0));
            let [left, _, right] = line.first;
            let starts = &ranks.starts[right..][..line.len];
            for (at, (cell, start)) in spare.iter_mut().zip(starts).enumerate() {
                *cell = tier.red[start + left - at];
            }
            spare
        }
    }
}

impl Lines {
    /// About the bytes that the scan takes.
    pub(super) fn bytes(halves: &Halves) -> f64 {
        const PER_PURSE: usize = size_of::<Lifts>() + 8 * size_of::<Lift>();
        (MOST_PURSES * (halves.limit + 1) * PER_PURSE) as f64
    }

    /// The lines of a task along which the purse at `fixed` has the same coins.
    #[inline(always)]
    fn lines(&self, task: &Task, fixed: usize) -> impl Iterator<Item = Line> {
        let (coins, rights, purses) = (task.coins, task.rights.clone(), self.places.len());
        let is_across = purses == MOST_PURSES && fixed != RIGHT;
        let numbers = if is_across { 0..coins - rights.start + 1 } else { rights.clone() };
        numbers.map(move |own| {
            let rest = coins - own;
            let across = || rights.end.min(rest + 1) - rights.start;
            let (first, len) = match (purses, fixed) {
                (1, _) => ([0, coins, 0], 1),
                (2, _) => ([rest, 0, own], 1),
                (_, LEFT) => ([own, rest - rights.start, rights.start], across()),
                (_, MIDDLE) => ([rest - rights.start, own, rights.start], across()),
                _ => ([0, rest, own], rest + 1),
            };
            Line { fixed, first, len }
        })
    }

    #[inline(always)]
    fn lifts(&self, line: Line, moves: Moves) -> &[Lift] {
        let Lifts { banking, inner } = &self.lifts[line.fixed][line.first[line.fixed]];
        match moves {
            Moves::Banking => banking,
            Moves::Inner => inner,
            Moves::NeverBanned => &inner[..inner.partition_point(|lift| lift.ban.is_none())],
        }
    }
}

/// Calls `visit` with each cell of `out` that belongs to `line`, and with its place on the line.
#[inline(always)]
fn for_each_cell<T>(
    halves: &Halves,
    task: &Task,
    line: Line,
    out: &mut [T],
    mut visit: impl FnMut(&mut T, usize),
) {
    let ranks = Ranks::new(halves, task.coins);
    let first = ranks.of(line.first) - task.layouts.start;
    if line.fixed == RIGHT {
        return (0..).zip(&mut out[first..][..line.len]).for_each(|(at, cell)| visit(cell, at));
    }
    let starts = &ranks.starts[line.first[RIGHT]..][..line.len];
    let back = usize::from(line.fixed == MIDDLE);
    for (at, start) in starts.iter().enumerate() {
        visit(&mut out[first + (start - starts[0]) - at * back], at);
    }
}

impl Scan for Lines {
    type Task = Task;

    fn new(PurseSpace { game, halves, .. }: &PurseSpace) -> Self {
        let purses = game.len();
        let places: &[usize] = [&[MIDDLE][..], &[LEFT, RIGHT], &[LEFT, MIDDLE, RIGHT]][purses - 1];
        let lift = |Effect { added: by_purse, carry }| {
            let mut added = [0; 3];
            places.iter().zip(&by_purse[1..]).for_each(|(&at, &coins)| added[at] = coins.into());
            let ban = |Carry { from, to }| {
                let [from, to] = [from, to].map(|purse| usize::from(purse.get()));
                Some((*places.get(to - 1)?, Terms::of_carry(from, to, purses)))
            };
            let gain = (by_purse[0] - by_purse[purses + 1]).into();
            Lift { added, gain, ban: carry.and_then(ban) }
        };
        let mut lifts = <[Vec<Lifts>; 3]>::default();
        for (purse, &place) in (1..).zip(places) {
            for coins in 0..=halves.limit as u16 {
                let all = effects(game, purse, coins).into_iter().map(lift);
                let (mut inner, banking): (Vec<_>, _) =
                    all.partition(|lift| lift.added.iter().sum::<isize>() == 0);
                inner.sort_by_key(|lift| lift.ban.is_some());
                lifts[place].push(Lifts { banking, inner });
            }
        }
        Self { places, lifts }
    }

    /// A task has whole vectors of its lines across, but for the last.
    fn tasks(&self, space: &PurseSpace, coins: usize) -> Vec<Task> {
        let starts = space.halves.starts(coins);
        let end = if self.places.contains(&RIGHT) { coins + 1 } else { 1 };
        let mut tasks = Vec::new();
        let mut first = 0;
        for right in (LANES..end).step_by(LANES).chain([end]) {
            let layouts = starts[first]..starts[right];
            if layouts.len() >= TASK_CELLS || right == end {
                tasks.push(Task { coins, rights: first..right, layouts });
                first = right;
            }
        }
        tasks
    }

    fn layouts(task: &Task) -> Range<usize> {
        task.layouts.clone()
    }

    #[inline(always)]
    fn mirror<S: Simd, T: Cell>(
        &self,
        On { space, task, .. }: On<S, Task>,
        cells: &[T],
        out: &mut [T],
    ) {
        let ranks = Ranks::new(&space.halves, task.coins);
        for line in self.lines(task, LEFT) {
            let images = &cells[ranks.of_mirror(line.first)..][..line.len];
            for_each_cell(&space.halves, task, line, out, |cell, at| *cell = images[at]);
        }
    }

    #[inline(always)]
    fn raise<S: Simd, T: Cell>(
        &self,
        On { simd, space, task }: On<S, Task>,
        moves: Moves,
        tiers: &Tiers<T>,
        out: &mut [T],
    ) {
        let (mut best, mut spare) = (Vec::new(), Vec::new());
        for line in self.places.iter().flat_map(|&fixed| self.lines(task, fixed)) {
            best.clear();
            best.resize(line.stride(), -T::LIMIT);
            for lift in self.lifts(line, moves) {
                let target = line.after(lift.added);
                if let Some(tier) = tiers[target.coins()] {
                    let after = read(&space.halves, target, tier.swapped(), &mut spare);
                    raise(simd, &mut best, lift.gain, after);
                }
            }
            let best = &best[..line.len];
            for_each_cell(&space.halves, task, line, out, |cell, at| *cell = best[at].max(*cell));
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
        let halves = &space.halves;
        let ranks = Ranks::new(halves, task.coins);
        let (mut spare, mut own_spare) = (Vec::new(), Vec::new());
        for line in self.places.iter().flat_map(|&fixed| self.lines(task, fixed)) {
            let own = read(halves, line, ways_out, &mut own_spare);
            let passes = may_pass && Some(&line.fixed) == self.places.last();
            for lift in
                self.lifts(line, Moves::Inner).iter().map(Some).chain(passes.then_some(None))
            {
                let target = lift.map_or(line, |lift| line.after(lift.added));
                let after = read(halves, target, ways_out.swapped(), &mut spare);
                for first in (0..line.len).step_by(LANES) {
                    let (after, own, len) = (&after[first..], &own[first..], line.len - first);
                    let useful = match lift {
                        Some(_) => beaten(simd, after, own, len),
                        None => beaten_by_pass(simd, after, own, len),
                    };
                    found.extend(ones(useful).map(|lane| {
                        let from = line.layout(first + lane);
                        let ban = |lift: &Lift| lift.ban.filter(|&(to, _)| from[to] == 0);
                        Move {
                            from: ranks.of(from) as u32,
                            to: ranks.of_mirror(target.layout(first + lane)) as u32,
                            way_out: after[lane].into(),
                            terms: lift.map_or(Terms::PASS, |lift| ban(lift).unwrap_or_default().1),
                        }
                    }));
                }
            }
        }
    }

    #[inline(always)]
    fn place<S: Simd, T: Cell>(
        &self,
        On { simd, space, task }: On<S, Task>,
        fuller: &[T],
        out: &mut [T],
    ) {
        let ranks = Ranks::new(&space.halves, task.coins + 1);
        let mut best = Vec::new();
        for line in self.lines(task, RIGHT) {
            best.clear();
            best.resize(line.stride(), -T::LIMIT);
            for &place in self.places {
                let mut first = line.first;
                first[place] += 1;
                raise(simd, &mut best, 0, &fuller[ranks.of(first)..][..line.stride()]);
            }
            let best = &best[..line.len];
            for_each_cell(&space.halves, task, line, out, |cell, at| *cell = best[at]);
        }
    }

    fn begin<T: Cell>(&self, space: &PurseSpace, task: &Task, stage_two: &Cells, out: &mut [T]) {
        let PurseSpace { game, halves, .. } = space;
        let ranks = Ranks::new(halves, task.coins);
        for line in self.lines(task, RIGHT) {
            for_each_cell(halves, task, line, out, |cell, at| {
                let layout = line.layout(at);
                let carry = |(purse, &at): (_, &usize)| game.carries_home(purse, layout[at] as u16);
                let carries =
                    (1..).zip(self.places).map(carry).fold(BySide::both(0), larger_carries);
                *cell = T::of(i32::from(match game.rules.beginner(carries) {
                    Side::Red => stage_two.get(ranks.of(layout)),
                    Side::Green => -stage_two.get(ranks.of_mirror(layout)),
                }));
            });
        }
    }
}
