//! The steps that solve one tier, each shared among the threads. Red has at least as many living
//! stones as Green, and either may be to move. Exchanging the colours gives the tier's second half.

use fearless_simd::{Level, Simd};
use itertools::Itertools;

use super::digest::{self, DigestCell, SPARE};
use super::graph::Graph;
use super::lays::Ghost;
use super::setting::Setting;
use super::tile::STEP;
use super::workspace::Tiles;
use crate::error::Result;
use crate::model::{BySide, Side};
use crate::runtime::buffer::Buffer;
use crate::runtime::crew::Crew;
use crate::solve::vectors::{Cell, with_simd};
use crate::store::SolvedTier;

/// The tiles that a thread copies at a time, and those of which it reads only the rows.
const COPIED: usize = 1 << 9;
const SKIMMED: usize = 1 << 12;

pub(super) struct TierPass<'a, T> {
    pub setting: &'a Setting<'a, T>,
    pub instructions: Level,
    pub crew: &'a Crew<'a>,
}

/// A piece of a digest that one thread writes, from a slot on.
enum Piece<'a, T> {
    Exits(usize, &'a mut [T]),
    Rows(usize, &'a mut [T]),
}

impl<T: Cell> TierPass<'_, T> {
    /// Solves the tier in `tiles`, and returns its digest.
    pub(super) fn solve(&self, tiles: &mut Tiles<T>) -> Result<SolvedTier> {
        self.fill_ghosts(tiles)?;
        self.setting
            .graph
            .levels
            .iter()
            .rev()
            .try_for_each(|level| self.solve_level(level, tiles))?;
        self.digest(tiles)
    }

    fn fill_ghosts(&self, tiles: &mut Tiles<T>) -> Result<()> {
        let Graph { shape, nodes, ghosts, .. } = self.setting.graph;
        let BySide { red, green } = tiles.starting_at(nodes.len() * shape.stride);
        let parts = Side::BOTH.into_iter().zip([red, green]).flat_map(|(victim, tiles)| {
            let parts = ghosts[victim].chunks(COPIED).zip(tiles.chunks_mut(COPIED * shape.stride));
            parts.map(move |(ghosts, tiles)| (victim, ghosts, tiles))
        });
        self.crew.for_each(parts, |(victim, ghosts, tiles)| {
            with_simd!(self.instructions, simd => copy_ghosts(simd, self.setting, victim, ghosts, tiles));
        })
    }

    fn digest(&self, tiles: &Tiles<T>) -> Result<SolvedTier> {
        let Setting { space, graph, digests, living, .. } = *self.setting;
        let halves = Side::BOTH.into_iter().zip(space.halves(space.tier(living)));
        let slices = halves.cartesian_product(0..graph.exits.len());
        let slices =
            slices.map(|(half, band)| Ok((half, band, Buffer::zeroed(digests.len(band))?)));
        let mut slices: Vec<_> = slices.collect::<Result<_>>()?;

        let mut pieces = Vec::new();
        for ((side, _), band, cells) in &mut slices {
            let slots = &graph.exits[*band];
            let (exits, rows) = cells[SPARE..].split_at_mut(slots.len() * digests.tile_len);
            let exits =
                slots.clone().step_by(COPIED).zip(exits.chunks_mut(COPIED * digests.tile_len));
            let rows = (0..)
                .step_by(SKIMMED)
                .zip(rows[SPARE..].chunks_mut(SKIMMED * digests.emptied_states));
            pieces.extend(exits.map(|(first, cells)| (*side, Piece::Exits(first, cells))));
            pieces.extend(rows.map(|(first, cells)| (*side, Piece::Rows(first, cells))));
        }
        self.crew.for_each(pieces, |(side, piece)| match piece {
            Piece::Rows(first, rows) => write_rows(self.setting, tiles.of(side), side, first, rows),
            Piece::Exits(first, exits) => {
                with_simd!(self.instructions, simd => write_exits(simd, self.setting, tiles, side, first, exits));
            }
        })?;
        Ok(slices.into_iter().fold(SolvedTier::default(), |solved, ((_, living), band, cells)| {
            solved.with(digest::slice(space, living, band).slice, T::into_cells(cells))
        }))
    }
}

#[inline(always)]
fn copy_ghosts<S: Simd, T: Cell>(
    simd: S,
    setting: &Setting<T>,
    victim: Side,
    ghosts: &[Ghost],
    tiles: &mut [T],
) {
    let Graph { shape, nodes, .. } = setting.graph;
    for (&Ghost { node, captured }, tile) in ghosts.iter().zip(tiles.chunks_exact_mut(shape.stride))
    {
        let lost = usize::from(captured);
        if setting.left(node as usize).is_none_or(|left| left[victim] < lost) {
            continue;
        }
        let slot = nodes[node as usize].slots[victim] as usize;
        let DigestCell { band, at } =
            setting.digests.exit(slot).expect("a capture leads to an exit");
        let packed = setting.lower[victim].after_losing(lost, band);
        // Two loops, so that each knows its direction.
        match victim {
            Side::Red => shape.unpack(simd, tile, Side::Red, packed, at),
            Side::Green => shape.unpack(simd, tile, Side::Green, packed, at),
        }
        setting.fill_captures(simd, tile, victim, slot, lost);
    }
}

/// From a slot on, the node that `side` sees in it, if the tier has the stones for that.
#[inline(always)]
fn nodes_from<T: Cell>(
    setting: &Setting<T>,
    side: Side,
    slot: usize,
) -> impl Iterator<Item = Option<usize>> {
    let nodes = setting.graph.nodes_by_slot[slot..].iter().map(move |nodes| nodes[side] as usize);
    nodes.map(|node| setting.left(node).map(|_| node))
}

#[inline(always)]
fn write_exits<S: Simd, T: Cell>(
    simd: S,
    setting: &Setting<T>,
    tiles: &Tiles<T>,
    side: Side,
    first: usize,
    exits: &mut [T],
) {
    let shape = &setting.graph.shape;
    // Packing runs on past the tile.
    let mut packed = vec![T::of(0); shape.packed_len() + STEP];
    for (node, exit) in
        nodes_from(setting, side, first).zip(exits.chunks_exact_mut(shape.packed_len()))
    {
        if let Some(node) = node {
            shape.pack(
                simd,
                &mut packed,
                side,
                tiles.with_margin(side),
                Tiles::<T>::MARGIN + node * shape.stride,
            );
            exit.copy_from_slice(&packed[..exit.len()]);
        }
    }
}

fn write_rows<T: Cell>(
    setting: &Setting<T>,
    tiles: &[T],
    side: Side,
    first: usize,
    rows: &mut [T],
) {
    let shape = &setting.graph.shape;
    for (node, rows) in
        nodes_from(setting, side, first).zip(rows.chunks_exact_mut(shape.emptied_states()))
    {
        let Some(node) = node else { continue };
        for (followed, cell) in rows.iter_mut().enumerate() {
            *cell = tiles[node * shape.stride + shape.cell_with_only(!side, followed)];
        }
    }
}
