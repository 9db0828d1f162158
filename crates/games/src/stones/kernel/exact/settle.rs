//! *Settling* a part updates its tiles, sweep after sweep, until no tile is stale. A tile is
//! *stale* if it reads a tile that has changed since its own last update.

use fearless_simd::Simd;
use itertools::izip;
use stonepurse_engine::model::BySide;
use stonepurse_engine::solve::vectors::{Cell, LANES};

use super::ExactKernel;
use super::chunk::{cut, is_large, known};
use super::reading::ReadingLists;
use super::scratch::Agenda;
use super::setting::Half;
use super::sweep::{Change, Sweeper, Update};
use super::tile::Shape;
use super::workspace::Open;
use crate::stones::kernel::lays::Lists;
use crate::stones::kernel::nodes::TileNode;
use crate::stones::kernel::nodes::tile_of;
use crate::stones::kernel::order::LevelPart;

#[inline(always)]
pub(super) fn settle<S: Simd, T: Cell, const N: usize>(
    sweeper: Sweeper<S, N>,
    kernel: &ExactKernel<T>,
    halves: &[Half<T>],
    part: &LevelPart,
    open: Open<T>,
    agenda: &mut Agenda,
) {
    let Agenda { exists, is_stale, tiles, changed } = agenda;
    let nodes = &kernel.graph.nodes.all[part.nodes.clone()];
    exists.clear();
    exists.resize(2 * nodes.len(), false);
    for half in halves {
        for (member, node) in nodes.iter().enumerate() {
            exists[tile_of(member, half.side)] = node.left(half.living).is_some();
        }
    }
    is_stale.clone_from(exists);
    tiles.resize(exists.len(), 0);
    changed.resize(kernel.shape.span / LANES, 0);
    let mut settling = Settling {
        sweeper,
        kernel,
        shape: &kernel.shape,
        lists: &kernel.lists[part.number],
        nodes,
        first_node: part.nodes.start,
        open,
        is_stale,
        changed,
        saved: Vec::new(),
    };
    loop {
        let stale = stale_tiles(exists, settling.is_stale, tiles);
        if stale.is_empty() {
            return;
        }
        for &tile in stale {
            settling.update(tile as usize / 2, &halves[tile as usize % 2]);
        }
    }
}

/// Lists the tiles that exist and are stale, using `tiles` as the buffer. To avoid a branch, every
/// tile's number is written, and the length grows only if that tile belongs in the list.
#[inline(always)]
fn stale_tiles<'a>(exists: &[bool], is_stale: &[bool], tiles: &'a mut [u32]) -> &'a [u32] {
    let mut len = 0;
    for (tile, &exists, &is_stale) in izip!(0.., exists, is_stale) {
        tiles[len] = tile;
        len += usize::from(exists & is_stale);
    }
    &tiles[..len]
}

struct Settling<'a, 'b, S, T, const N: usize> {
    sweeper: Sweeper<S, N>,
    kernel: &'a ExactKernel<T>,
    shape: &'a Shape,
    lists: &'a Lists<ReadingLists>,
    nodes: &'a [TileNode],
    first_node: usize,
    open: Open<'b, T>,
    /// Whether each tile of the part is stale.
    is_stale: &'b mut [bool],
    changed: &'b mut [u32],
    saved: Vec<T>,
}

impl<S: Simd, T: Cell, const N: usize> Settling<'_, '_, S, T, N> {
    /// Updates one node's tile in `half`. If the tile changes, the tiles that read it become stale.
    /// `member` is the node's index from the start of the part.
    #[inline(always)]
    fn update(&mut self, member: usize, half: &Half<T>) {
        let Self { sweeper, kernel, shape, lists, .. } = *self;
        let span = known::<N>(shape.span);
        let node = &self.nodes[member];
        let left = half.living - node.held.map(usize::from);
        let tile = tile_of(member, half.side);
        let twin = tile_of(node.twin as usize - self.first_node, half.replier);
        self.is_stale[tile] = false;

        let replies = &self.open.tiles[half.replier.index() * shape.stride..];
        let masks = kernel.readings.masks_for(&kernel.masks, left.red);
        let staying = lists.staying.lays(member, shape.can_be_short(left.red), replies, masks);
        let cells = cut::<N>(span, shape.cells_up_to(left.green));
        let update = Update {
            staying,
            ways_out: &self.open.ways_out[tile * span..][..cells],
            passed: &self.open.tiles[twin * shape.stride..],
            counts: BySide::from_fn(|side| &kernel.counts[side][..]),
            left: left.map(|stones| stones as i32),
        };
        let sheet = &mut self.open.sheets[tile * span..];
        let Change { anywhere, at_empty_reserve } = sweeper.update(update, sheet, self.changed);
        if !anywhere {
            return;
        }
        let tile = &mut self.open.tiles[tile * shape.stride..];
        let transposition = &kernel.transposition;
        if !(is_large::<N>() && transposition.try_few(sheet, &self.changed[..cells / LANES], tile))
        {
            transposition.apply::<S, T, N>(sweeper.0, sheet, left, tile, &mut self.saved);
        }

        for &reader in lists.readers(member) {
            self.is_stale[tile_of(reader as usize, half.replier)] = true;
        }
        // The twin reads this tile through a pass, or through a lay into the tile's pile alone. A
        // pass needs an empty reserve or cramped piles. A lay into a single pile must be a short
        // hand, which empties the reserve unless it captures. But if `must` is 1, any lay may go
        // into a single pile.
        let can_capture = left.green >= shape.norm && shape.can_be_short(left.green);
        let is_cramped = shape.cramped_from(node.room.into()) < shape.norm;
        self.is_stale[twin] |= at_empty_reserve | can_capture | is_cramped | (shape.must == 1);
    }
}
