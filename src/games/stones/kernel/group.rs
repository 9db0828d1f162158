//! Solves groups. A group's tiles *start* with their ways out and the value of endless play, and then
//! *settle*: they are updated until none is stale.

use std::ops::Range;

use fearless_simd::Simd;

use super::lists::List;
use super::setting::Setting;
use super::sweep::{Change, Hand, Sweeper, Update};
use super::tile::{Shape, tile_of};
use crate::games::stones::piles::Counts;
use crate::model::{ByRole, BySide, Side};
use crate::solve::vectors::Cell;

/// What one thread does at a time.
pub(super) struct Task<'a, T> {
    /// The groups of a part, or a piece of one that is only started.
    pub groups: &'a [Range<usize>],
    pub phases: Phases,
    /// The tiles from the first of those nodes on.
    pub open: BySide<&'a mut [T]>,
    /// Those of the lower levels, and the ghosts.
    pub done: BySide<&'a [T]>,
    /// For each tile of the group at hand.
    pub ways_out: &'a mut [T],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Phases {
    Start,
    Settle,
    Both,
}

#[inline(always)]
pub(super) fn solve<S: Simd, T: Cell>(simd: S, setting: &Setting<T>, task: Task<T>) {
    match setting.graph.shape.vectors {
        // Eight vectors of wide cells would not fit the registers.
        8 if const { size_of::<T>() == 1 } => Groups::<S, T, 8>::new(simd, setting, task).solve(),
        8 | 4 => Groups::<S, T, 4>::new(simd, setting, task).solve(),
        _ => Groups::<S, T, 2>::new(simd, setting, task).solve(),
    }
}

/// When a tile was last updated and last changed, so that only stale ones are updated again.
#[derive(Clone, Copy)]
struct Clock {
    updated: u64,
    changed: u64,
    is_stale: bool,
}

struct Groups<'a, 'b, S, T, const N: usize> {
    sweeper: Sweeper<S, N>,
    setting: &'a Setting<'a, T>,
    shape: &'a Shape,
    task: Task<'b, T>,
    first_node: usize,
    /// The group at hand, and a clock for each of its tiles.
    nodes: Range<usize>,
    clocks: Vec<Clock>,
    /// It counts the updates that changed a tile.
    now: u64,
}

impl<'a, 'b, S: Simd, T: Cell, const N: usize> Groups<'a, 'b, S, T, N> {
    #[inline(always)]
    fn new(simd: S, setting: &'a Setting<'a, T>, task: Task<'b, T>) -> Self {
        let shape = &setting.graph.shape;
        let must = setting.space.game.rules.must as i32;
        Self {
            sweeper: Sweeper { simd, must, norm: shape.norm as i32 },
            setting,
            shape,
            first_node: task.groups[0].start,
            task,
            nodes: 0..0,
            clocks: Vec::new(),
            now: 1,
        }
    }

    #[inline(always)]
    fn solve(mut self) {
        for nodes in self.task.groups {
            self.nodes = nodes.clone();
            if self.task.phases != Phases::Settle {
                self.start_group();
            }
            if self.task.phases != Phases::Start {
                self.settle_group();
            }
        }
    }

    #[inline(always)]
    fn start_group(&mut self) {
        for node in self.nodes.clone() {
            let Some(left) = self.setting.left(node) else { continue };
            for side in Side::BOTH {
                self.start(node, side, left);
            }
        }
    }

    #[inline(always)]
    fn settle_group(&mut self) {
        self.clocks.clear();
        self.clocks.resize(2 * self.nodes.len(), Clock { updated: 0, changed: 0, is_stale: true });
        loop {
            let before = self.now;
            for node in self.nodes.clone() {
                if let Some(left) = self.setting.left(node) {
                    self.settle(node, left);
                }
            }
            // A lone node has nothing more to read.
            if self.now == before || self.nodes.len() == 1 {
                return;
            }
        }
    }

    /// A tile's number within the group.
    #[inline(always)]
    fn member(&self, node: usize, side: Side) -> usize {
        tile_of(node - self.nodes.start, side)
    }

    #[inline(always)]
    fn clock(&mut self, node: usize, side: Side) -> &mut Clock {
        let member = self.member(node, side);
        &mut self.clocks[member]
    }

    #[inline(always)]
    fn list(&self, node: usize, side: Side, list: List) -> &'a [u32] {
        self.setting.graph.lists.of(node, side, list)
    }

    /// Where a node's tiles begin among the open ones.
    #[inline(always)]
    fn first_cell(&self, node: usize) -> usize {
        (node - self.first_node) * self.shape.stride
    }

    #[inline(always)]
    fn hand(&self, side: Side, left: Counts) -> Hand<'a, T> {
        Hand { counts: self.setting.counts[side], left: left[side] as i32 }
    }

    /// Gives a tile its ways out, its first values and its rows of captures.
    #[inline(always)]
    fn start(&mut self, node: usize, side: Side, left: Counts) {
        let Self { setting, shape, sweeper, .. } = *self;
        let leaving = self.list(node, side, List::Leaving);
        let hand = self.hand(side, left);
        let ends =
            Ends { shape, room: self.room(node), cramped_from: self.cramped_from(node), left };
        let first_way_out = self.member(node, side) * shape.span;
        let first_cell = self.first_cell(node);
        let ways_out = &mut self.task.ways_out[first_way_out..][..shape.span];
        sweeper.ways_out(leaving, hand, self.task.done[!side], ways_out);

        let tile = &mut self.task.open[side][first_cell..][..shape.stride];
        tile[..shape.norm * shape.width].fill(T::of(setting.standing(side).halves()));
        ends.for_each(|cell| {
            tile[cell] = T::of(setting.result(side).halves());
            ways_out[cell] = -tile[cell];
        });
        let slot = setting.graph.nodes[node].slots[side] as usize;
        setting.fill_captures(sweeper.simd, tile, side, slot, 0);
        follow_own_captures(shape, tile, side);
    }

    /// Updates the two tiles of a node, which read each other, until neither is stale.
    #[inline(always)]
    fn settle(&mut self, node: usize, left: Counts) {
        for side in Side::BOTH {
            let updated = self.clock(node, side).updated;
            let reads = self.list(node, side, List::Reads);
            let is_stale = reads.iter().any(|&read| self.clocks[read as usize].changed > updated);
            self.clock(node, side).is_stale |= is_stale;
        }
        // The side with more stones reads the other's tile less, so it goes first.
        let mut side = if left.red >= left.green { Side::Red } else { Side::Green };
        while self.clock(node, Side::Red).is_stale || self.clock(node, Side::Green).is_stale {
            if self.clock(node, side).is_stale {
                self.update(node, side, left);
            }
            side = !side;
        }
    }

    #[inline(always)]
    fn update(&mut self, node: usize, side: Side, left: Counts) {
        let shape = self.shape;
        let staying = self.list(node, side, List::Staying);
        let hands = ByRole { mover: self.hand(side, left), opponent: self.hand(!side, left) };
        let ways_out = &self.task.ways_out[self.member(node, side) * shape.span..][..shape.span];
        let first_cell = self.first_cell(node);
        let BySide { red, green } = &mut self.task.open;
        let ByRole { mover: own, opponent: replies } = BySide { red, green }.roles(side);
        let tile = &mut own[first_cell..];
        let update = Update { staying, ways_out, hands, replies, passed: first_cell };
        let Change { anywhere, at_empty_reserve } = self.sweeper.update(update, tile);
        let in_captures = follow_own_captures(shape, tile, side);

        // The opponent stays at this node only by a pass, or by a lay into the tile's pile alone.
        let must = self.sweeper.must as usize;
        let reads_all = must == 1 || self.cramped_from(node) < shape.norm;
        let can_be_short = left[!side] + 1 < shape.norm + must;
        self.clock(node, !side).is_stale |=
            at_empty_reserve || in_captures && can_be_short || anywhere && reads_all;

        self.now += u64::from(anywhere);
        let now = self.now;
        let clock = self.clock(node, side);
        clock.is_stale = false;
        clock.updated = now;
        if anywhere {
            clock.changed = now;
        }
    }

    #[inline(always)]
    fn room(&self, node: usize) -> usize {
        self.setting.graph.nodes[node].room.into()
    }

    /// The lowest height of the tile's pile at which a full hand may find no room.
    #[inline(always)]
    fn cramped_from(&self, node: usize) -> usize {
        (self.shape.norm + 1 + self.room(node)).saturating_sub(self.sweeper.must as usize)
    }
}

/// The cells of a tile in which neither side can lay.
struct Ends<'a> {
    shape: &'a Shape,
    /// What one turn could put into the other piles.
    room: usize,
    cramped_from: usize,
    left: Counts,
}

impl Ends<'_> {
    #[inline(always)]
    fn for_each(self, mut visit: impl FnMut(usize)) {
        let Self { shape, left, .. } = self;
        if left.total() < shape.norm {
            visit(shape.cell(left));
        }
        for height in self.cramped_from..shape.norm {
            let room = shape.norm - height + self.room;
            let is_stuck = |reserve: usize| reserve == 0 || reserve > room;
            for red in height.saturating_sub(left.green)..=height.min(left.red) {
                let stones = Counts { red, green: height - red };
                let reserves = left - stones;
                if is_stuck(reserves.red) && is_stuck(reserves.green) {
                    visit(shape.cell(stones));
                }
            }
        }
    }
}

/// Taking a pile with only one's own stones stays in the tier, so those cells of the rows of
/// captures follow the tile's own. Returns whether any changed.
#[inline(always)]
fn follow_own_captures<T: Cell>(shape: &Shape, tile: &mut [T], side: Side) -> bool {
    let mut changed = false;
    for more in 0..=shape.leftover {
        let value = tile[shape.cell_with_only(!side, shape.followed(more))];
        let capture = &mut tile[shape.cell_with_only(!side, shape.norm + more)];
        changed |= *capture != value;
        *capture = value;
    }
    changed
}
