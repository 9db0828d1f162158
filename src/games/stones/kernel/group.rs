//! Solves one group of nodes: its tiles start at the value of endless play, and are updated until
//! none is stale.

use std::ops::Range;

use fearless_simd::Simd;

use super::graph::Graph;
use super::lays::List;
use super::setting::Setting;
use super::sweep::{Change, Hand, Sweeper, Update};
use super::tile::{Shape, tile_of};
use crate::error::Result;
use crate::games::stones::piles::Counts;
use crate::model::{ByRole, BySide, Side};
use crate::runtime::buffer::Buffer;
use crate::solve::vectors::{Cell, LANES};

/// The tiles of a tier, with what solving a group needs beside them.
pub(super) struct Tiles<T> {
    cells: Buffer<T>,
    counts: BySide<Vec<T>>,
    /// For each tile of the group at hand.
    ways_out: Vec<T>,
    clocks: Vec<Clock>,
}

/// When a tile was last updated and last changed, so that only stale ones are updated again.
#[derive(Clone, Copy, Default)]
struct Clock {
    updated: u64,
    changed: u64,
    is_stale: bool,
}

impl<T: Cell> Tiles<T> {
    /// The cells to spare before the first tile.
    pub(super) const MARGIN: usize = LANES;

    pub(super) fn new(graph: &Graph) -> Result<Self> {
        let shape = &graph.shape;
        let tiles = 2 * graph.nodes.len() + graph.ghosts.len();
        let mut cells = Buffer::zeroed(Self::MARGIN + (tiles + 1) * shape.stride)?;
        cells.fill(T::LIMIT);
        let largest_group = 2 * graph.groups.iter().map(Range::len).max().unwrap_or(0);
        Ok(Self {
            cells,
            counts: shape.counts(),
            ways_out: vec![T::LIMIT; largest_group * shape.span],
            clocks: vec![Clock::default(); largest_group],
        })
    }

    #[inline(always)]
    pub(super) fn with_margin(&self) -> &[T] {
        &self.cells
    }

    #[inline(always)]
    pub(super) fn cells_mut(&mut self) -> &mut [T] {
        &mut self.cells[Self::MARGIN..]
    }
}

pub(super) struct Group<'a, S, T, const N: usize> {
    sweeper: Sweeper<S, N>,
    setting: &'a Setting<'a, T>,
    shape: &'a Shape,
    nodes: Range<usize>,
    cells: &'a mut [T],
    counts: BySide<&'a [T]>,
    ways_out: &'a mut [T],
    clocks: &'a mut [Clock],
    /// It counts the updates that changed a tile.
    now: u64,
}

impl<'a, S: Simd, T: Cell, const N: usize> Group<'a, S, T, N> {
    #[inline(always)]
    pub(super) fn new(
        simd: S,
        setting: &'a Setting<'a, T>,
        nodes: Range<usize>,
        tiles: &'a mut Tiles<T>,
    ) -> Self {
        let shape = &setting.graph.shape;
        let must = setting.space.game.rules.must as i32;
        Self {
            sweeper: Sweeper { simd, must, norm: shape.norm as i32 },
            setting,
            shape,
            nodes,
            cells: &mut tiles.cells[Tiles::<T>::MARGIN..],
            counts: BySide { red: &tiles.counts.red, green: &tiles.counts.green },
            ways_out: &mut tiles.ways_out,
            clocks: &mut tiles.clocks,
            now: 1,
        }
    }

    #[inline(always)]
    pub(super) fn solve(mut self) {
        for node in self.nodes.clone() {
            let left = self.setting.left(node);
            for side in Side::BOTH {
                *self.clock(node, side) = Clock { updated: 0, changed: 0, is_stale: true };
                if let Some(left) = left {
                    self.start(node, side, left);
                }
            }
        }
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
        &mut self.clocks[self.member(node, side)]
    }

    #[inline(always)]
    fn list(&self, node: usize, side: Side, list: List) -> &'a [u32] {
        self.setting.graph.lists.of(tile_of(node, side), list)
    }

    #[inline(always)]
    fn hand(&self, side: Side, left: Counts) -> Hand<'a, T> {
        Hand { counts: self.counts[side], left: left[side] as i32 }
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
        let ways_out = &mut self.ways_out[first_way_out..][..shape.span];
        sweeper.ways_out(leaving, hand, self.cells, ways_out);

        let tile = &mut self.cells[tile_of(node, side) * shape.stride..][..shape.stride];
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
        let tiles = BySide::from_fn(|side| tile_of(node, side) * shape.stride).roles(side);
        let update = Update {
            staying: self.list(node, side, List::Staying),
            ways_out: &self.ways_out[self.member(node, side) * shape.span..][..shape.span],
            hands: ByRole { mover: self.hand(side, left), opponent: self.hand(!side, left) },
            tiles,
        };
        let Change { anywhere, at_empty_reserve } = self.sweeper.update(update, self.cells);
        let in_captures = follow_own_captures(shape, &mut self.cells[tiles.mover..], side);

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
