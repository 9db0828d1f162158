//! Solves one layer on one thread: Red has at least as many living stones as Green, and either
//! may be to move. Exchanging the colours gives the other half.

use std::ops::Range;

use fearless_simd::Simd;

use super::graph::Graph;
use super::lays::List;
use super::store::{Packed, Solved, Store};
use super::sweep::{Mover, Sweeper};
use super::tile::{STEP, copy};
use crate::error::Result;
use crate::games::stones::{LAST_LAY, Stones};
use crate::model::{Side, Value, Variant};
use crate::runtime::Control;
use crate::runtime::buffer::Buffer;
use crate::solve::cell::{Cell, LANES};

const SIDES: [Side; 2] = [Side::Red, Side::Green];

/// The memory in which a thread solves layers.
pub(super) struct Workspace<T> {
    /// The tiles, after `LANES` cells to spare.
    cells: Buffer<T>,
    counts: [Vec<T>; 2],
    /// For each tile of the group at hand.
    ways_out: Vec<T>,
    clocks: Vec<Clock>,
}

/// When a tile was last updated and last changed, so that only stale ones are updated again.
#[derive(Clone, Copy, Default)]
struct Clock {
    updated: u64,
    changed: u64,
    stale: bool,
}

impl<T: Cell> Workspace<T> {
    pub(super) fn new(graph: &Graph) -> Result<Self> {
        let (shape, tiles) = (&graph.shape, 2 * graph.nodes.len() + graph.ghosts.len());
        let mut cells = Buffer::zeroed(LANES + (tiles + 1) * shape.stride)?;
        cells.fill(T::LIMIT);
        let largest = 2 * graph.groups.iter().map(Range::len).max().unwrap_or(0);
        let (ways_out, clocks) =
            (vec![T::LIMIT; largest * shape.span], vec![Clock::default(); largest]);
        Ok(Self { cells, counts: shape.counts(), ways_out, clocks })
    }
}

pub(super) struct Layer<'a, S, T> {
    pub simd: S,
    pub game: &'a Stones,
    pub graph: &'a Graph,
    pub store: &'a Store<T>,
    /// Red's and Green's living stones.
    pub living: [usize; 2],
}

impl<S: Simd, T: Cell> Layer<'_, S, T> {
    /// Solves the layer, and packs the first `slots` slots.
    #[inline(always)]
    pub(super) fn solve(
        &self,
        space: &mut Workspace<T>,
        slots: usize,
        control: &Control,
    ) -> Result<Vec<Solved<T>>> {
        self.fill_ghosts(&mut space.cells[LANES..]);
        let (simd, must, norm) =
            (self.simd, self.game.rules().must as i32, self.graph.shape.norm as i32);
        for group in &self.graph.groups {
            control.check()?;
            match self.graph.shape.vectors {
                8 => self.solve_group(Sweeper::<S, 8> { simd, must, norm }, group.clone(), space),
                4 => self.solve_group(Sweeper::<S, 4> { simd, must, norm }, group.clone(), space),
                _ => self.solve_group(Sweeper::<S, 2> { simd, must, norm }, group.clone(), space),
            }
        }
        let mut solved = vec![self.pack(Side::Red, &space.cells, slots)?];
        if self.living[0] != self.living[1] {
            solved.push(self.pack(Side::Green, &space.cells, slots)?);
        }
        Ok(solved)
    }

    /// The living stones of `side` and of the opponent.
    #[inline(always)]
    fn seen_by(&self, side: Side) -> [usize; 2] {
        [self.living[side.index()], self.living[(!side).index()]]
    }

    #[inline(always)]
    fn lead(&self, side: Side) -> Value {
        let [own, other] = self.seen_by(side);
        Value::points(own as i16 - other as i16)
    }

    /// Red's and Green's stones outside a node's piles, if the layer has enough for them.
    #[inline(always)]
    fn left(&self, node: usize) -> Option<[usize; 2]> {
        let [red, green] = self.graph.nodes[node].held.map(usize::from);
        Some([self.living[0].checked_sub(red)?, self.living[1].checked_sub(green)?])
    }

    #[inline(always)]
    fn fill_ghosts(&self, cells: &mut [T]) {
        let Graph { shape, nodes, ghosts, .. } = self.graph;
        for &(ghost, tile) in ghosts {
            let (victim, lost) = (ghost.victim, usize::from(ghost.captured));
            if self.left(ghost.node as usize).is_some_and(|left| left[victim.index()] >= lost) {
                let (slot, [own, other]) = (
                    nodes[ghost.node as usize].slots[victim.index()] as usize,
                    self.seen_by(victim),
                );
                let exits = self.store.exits([own - lost, other]).expect("lower layers come first");
                let (tile, start) =
                    (&mut cells[tile * shape.stride..][..shape.stride], exits.place(slot, [0, 0]));
                // Two loops, so that each knows its direction.
                match victim {
                    Side::Red => shape.unpack(self.simd, tile, (&exits.cells, start), false),
                    Side::Green => shape.unpack(self.simd, tile, (&exits.cells, start), true),
                }
                self.fill_captures(tile, (victim, [own - lost, other]), slot);
            }
        }
    }

    /// Fills a tile's rows of captures. Cells that no legal lay reads get any value.
    #[inline(always)]
    fn fill_captures(&self, tile: &mut [T], (victim, living): (Side, [usize; 2]), slot: usize) {
        let shape = &self.graph.shape;
        for more in 0..=shape.leftover {
            let followed = if more < shape.norm { more } else { more % shape.norm };
            let start = self.store.emptied_place(living, slot, followed) + 1 - shape.norm;
            let first =
                (shape.norm + more) * shape.width + if victim == Side::Red { 0 } else { more + 1 };
            copy(
                self.simd,
                &mut tile[first..],
                (&self.store.emptied, start, shape.norm),
                victim == Side::Red,
            );
        }
        tile[(shape.norm + shape.leftover + 1) * shape.width..][..STEP].fill(T::LIMIT);
    }

    /// Taking a pile with only one's own stones stays in the layer, so those cells of the rows of
    /// captures follow the tile's own. Returns whether any changed.
    #[inline(always)]
    fn follow_own_captures(&self, tile: &mut [T], side: Side) -> bool {
        let (shape, mut changed) = (&self.graph.shape, false);
        for more in 0..=shape.leftover {
            let followed = if more < shape.norm { more } else { more % shape.norm };
            let value = tile[shape.cell_of(side, [0, followed])];
            changed |=
                std::mem::replace(&mut tile[shape.cell_of(side, [0, shape.norm + more])], value)
                    != value;
        }
        changed
    }

    /// The lowest height of the tile at which a full hand may find no room.
    #[inline(always)]
    fn cramped_from(&self, node: usize) -> usize {
        (self.graph.shape.norm + 1 + usize::from(self.graph.nodes[node].room))
            .saturating_sub(self.game.rules().must as usize)
    }

    /// Calls `visit` with the cells in which neither side can lay.
    #[inline(always)]
    fn for_each_end(&self, node: usize, left: [usize; 2], mut visit: impl FnMut(usize)) {
        let shape = &self.graph.shape;
        if left[0] + left[1] < shape.norm {
            visit(shape.cell(left));
        }
        for height in self.cramped_from(node)..shape.norm {
            let room = shape.norm - height + usize::from(self.graph.nodes[node].room);
            let stuck = |reserve: usize| reserve == 0 || reserve > room;
            for red in height.saturating_sub(left[1])..=height.min(left[0]) {
                if stuck(left[0] - red) && stuck(left[1] - (height - red)) {
                    visit(shape.cell([red, height - red]));
                }
            }
        }
    }

    /// Starts a group's tiles at the value of endless play, and updates them until none is stale.
    #[inline(always)]
    fn solve_group<const N: usize>(
        &self,
        sweeper: Sweeper<S, N>,
        group: Range<usize>,
        space: &mut Workspace<T>,
    ) {
        let (Graph { shape, lists, nodes, .. }, Workspace { cells, counts, ways_out, clocks }) =
            (self.graph, space);
        let (cells, first) = (&mut cells[LANES..], 2 * group.start);
        let mover = |side: Side, left: [usize; 2]| Mover {
            counts: &counts[side.index()],
            left: left[side.index()] as i32,
        };
        for node in group.clone() {
            let left = self.left(node);
            for side in SIDES {
                let number = 2 * node + side.index();
                clocks[number - first] = Clock { updated: 0, changed: 0, stale: true };
                let Some(left) = left else { continue };
                let ways_out = &mut ways_out[(number - first) * shape.span..][..shape.span];
                sweeper.ways_out(
                    lists.of(number, List::Leaving),
                    mover(side, left),
                    cells,
                    ways_out,
                );
                let tile = &mut cells[number * shape.stride..][..shape.stride];
                tile[..shape.norm * shape.width]
                    .fill(T::of(self.game.endless_value(self.lead(side)).halves()));
                let end = T::of(self.game.judge(self.lead(side) - LAST_LAY).halves());
                if left[0] + left[1] < shape.norm || self.cramped_from(node) < shape.norm {
                    self.for_each_end(node, left, |cell| {
                        (tile[cell], ways_out[cell]) = (end, -end)
                    });
                }
                self.fill_captures(
                    tile,
                    (side, self.seen_by(side)),
                    nodes[node].slots[side.index()] as usize,
                );
                self.follow_own_captures(tile, side);
            }
        }

        let (mut now, mut swept) = (1, 0);
        while std::mem::replace(&mut swept, now) != now {
            for node in group.clone() {
                let Some(left) = self.left(node) else { continue };
                for number in [2 * node, 2 * node + 1] {
                    let (updated, reads) =
                        (clocks[number - first].updated, lists.of(number, List::Reads));
                    clocks[number - first].stale |=
                        reads.iter().any(|&read| clocks[read as usize].changed > updated);
                }
                // The two tiles of a node read each other. The side with more stones does so less.
                let reads_all = sweeper.must == 1 || self.cramped_from(node) < shape.norm;
                let mut side = if left[0] >= left[1] { Side::Red } else { Side::Green };
                while clocks[2 * node - first].stale || clocks[2 * node + 1 - first].stale {
                    let [number, other] = [side, !side].map(|side| 2 * node + side.index());
                    if clocks[number - first].stale {
                        let lays = (
                            lists.of(number, List::Staying),
                            &ways_out[(number - first) * shape.span..][..shape.span],
                        );
                        let tiles = (&mut *cells, [number * shape.stride, other * shape.stride]);
                        let change =
                            sweeper.update(lays, [mover(side, left), mover(!side, left)], tiles);
                        let captures =
                            self.follow_own_captures(&mut cells[number * shape.stride..], side);
                        let short = left[(!side).index()] + 1 < shape.norm + sweeper.must as usize;
                        clocks[other - first].stale |= change.at_empty_reserve
                            || captures && short
                            || change.anywhere && reads_all;
                        now += u64::from(change.anywhere);
                        let changed =
                            if change.anywhere { now } else { clocks[number - first].changed };
                        clocks[number - first] = Clock { updated: now, changed, stale: false };
                    }
                    side = !side;
                }
            }
            // A lone node has nothing more to read.
            if group.len() == 1 {
                break;
            }
        }
    }

    /// The values with `side` to move, as that side sees them.
    #[inline(always)]
    fn pack(&self, side: Side, cells: &[T], slots: usize) -> Result<Solved<T>> {
        let (Graph { shape, nodes, .. }, mut packed) =
            (self.graph, Packed::new(self.graph, slots)?);
        let mut emptied = vec![T::of(0); nodes.len() * shape.emptied_states()];
        for node in (0..nodes.len()).filter(|&node| self.left(node).is_some()) {
            let (slot, tile) = (
                nodes[node].slots[side.index()] as usize,
                LANES + (2 * node + side.index()) * shape.stride,
            );
            for followed in 0..shape.emptied_states() {
                emptied[slot * shape.emptied_states() + followed] =
                    cells[tile + shape.cell_of(side, [0, followed])];
            }
            if slot < slots {
                // Copying runs on into the next slot, which may be filled already.
                let next = packed.place(slot + 1, [0, 0]);
                let mut spared = [T::of(0); STEP];
                spared.copy_from_slice(&packed.cells[next..next + STEP]);
                for height in 0..shape.norm {
                    let place = packed.place(slot, [0, height]);
                    copy(
                        self.simd,
                        &mut packed.cells[place..],
                        (cells, tile + height * shape.width, height + 1),
                        side == Side::Green,
                    );
                }
                packed.cells[next..next + STEP].copy_from_slice(&spared);
            }
        }
        Ok(Solved { living: self.seen_by(side), packed, emptied })
    }
}
