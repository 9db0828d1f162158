//! Solves one tier on one thread: Red has at least as many living stones as Green, and either may
//! be to move. Exchanging the colours gives the tier's second half.

use fearless_simd::Simd;

use super::digest::DigestLayout;
use super::graph::Graph;
use super::group::{Group, Tiles};
use super::lays::Ghost;
use super::setting::Setting;
use super::tile::{STEP, tile_of};
use crate::error::Result;
use crate::games::stones::piles::{self, Content, Counts};
use crate::model::{BySide, Side};
use crate::runtime::Control;
use crate::runtime::buffer::Buffer;
use crate::runtime::buffer::prefetch_all;
use crate::solve::vectors::Cell;

/// The memory in which a thread solves tiers.
pub(super) struct Workspace<T> {
    pub tiles: Tiles<T>,
    /// For each side as the victim, the window on the tiers below.
    pub windows: BySide<Buffer<T>>,
}

impl<T: Cell> Workspace<T> {
    pub(super) fn new(graph: &Graph, digests: &DigestLayout) -> Result<Self> {
        let window = || Buffer::zeroed(digests.window_len());
        Ok(Self { tiles: Tiles::new(graph)?, windows: BySide { red: window()?, green: window()? } })
    }
}

/// Solves the tier in `tiles`, and writes its digest.
#[inline(always)]
pub(super) fn solve<S: Simd, T: Cell>(
    simd: S,
    setting: &Setting<T>,
    tiles: &mut Tiles<T>,
    digest: &mut [T],
    control: &Control,
) -> Result<()> {
    fill_ghosts(simd, setting, tiles.cells_mut());
    for nodes in &setting.graph.groups {
        control.check()?;
        match setting.graph.shape.vectors {
            // Eight vectors of wide cells would not fit the registers.
            8 if const { size_of::<T>() == 1 } => {
                Group::<S, T, 8>::new(simd, setting, nodes.clone(), tiles).solve()
            }
            8 | 4 => Group::<S, T, 4>::new(simd, setting, nodes.clone(), tiles).solve(),
            _ => Group::<S, T, 2>::new(simd, setting, nodes.clone(), tiles).solve(),
        }
    }
    for (side, half) in Side::BOTH.into_iter().zip(digest.chunks_mut(setting.digests.half_len())) {
        write_digest(simd, setting, tiles, side, half);
    }
    Ok(())
}

#[inline(always)]
fn fill_ghosts<S: Simd, T: Cell>(simd: S, setting: &Setting<T>, cells: &mut [T]) {
    let Graph { shape, nodes, ghosts, .. } = setting.graph;
    for &(Ghost { node, victim, captured }, tile) in ghosts {
        let lost = usize::from(captured);
        if setting.left(node as usize).is_none_or(|left| left[victim] < lost) {
            continue;
        }
        let slot = nodes[node as usize].slots[victim] as usize;
        let half = setting.lower[victim].after_losing(lost);
        let start = setting.digests.exit(slot, Counts::default());
        let tile = &mut cells[tile * shape.stride..][..shape.stride];
        // Two loops, so that each knows its direction.
        match victim {
            Side::Red => shape.unpack(simd, tile, Side::Red, half, start),
            Side::Green => shape.unpack(simd, tile, Side::Green, half, start),
        }
        setting.fill_captures(simd, tile, victim, slot, lost);
    }
}

/// Writes the half of the digest in which `side` is to move.
#[inline(always)]
fn write_digest<S: Simd, T: Cell>(
    simd: S,
    setting: &Setting<T>,
    tiles: &Tiles<T>,
    side: Side,
    half: &mut [T],
) {
    let Setting { graph: Graph { shape, nodes, .. }, digests, .. } = setting;
    let (exits, emptied) = half.split_at_mut(digests.first_emptied());
    for node in (0..nodes.len()).filter(|&node| setting.left(node).is_some()) {
        let slot = nodes[node].slots[side] as usize;
        let start = Tiles::<T>::MARGIN + tile_of(node, side) * shape.stride;
        for followed in 0..shape.emptied_states() {
            let cell = start + shape.cell_with_only(!side, followed);
            emptied[digests.row(slot, followed)] = tiles.with_margin()[cell];
        }
        if slot < digests.exits {
            // Packing runs on into the next slot, which may be filled already.
            let next = digests.exit(slot + 1, Counts::default());
            let mut spared = [T::of(0); STEP];
            spared.copy_from_slice(&exits[next..next + STEP]);
            let packed = &mut exits[digests.exit(slot, Counts::default())..];
            shape.pack(simd, packed, side, tiles.with_margin(), start);
            exits[next..next + STEP].copy_from_slice(&spared);
        }
    }
}

/// Writes what is still to come at each rank of the solved tier.
pub(super) fn write_values<T: Cell>(setting: &Setting<T>, tiles: &Tiles<T>, values: &mut [T]) {
    let half_len = setting.space.half(setting.living).end as usize;
    for (side, half) in Side::BOTH.into_iter().zip(values.chunks_mut(half_len)) {
        // Two loops, so that each knows its colours.
        match side {
            Side::Red => write_half(setting, tiles, Side::Red, half),
            Side::Green => write_half(setting, tiles, Side::Green, half),
        }
    }
}

#[inline(always)]
fn write_half<T: Cell>(setting: &Setting<T>, tiles: &Tiles<T>, side: Side, mut half: &mut [T]) {
    let Graph { shape, ranking, nodes_by_rank, .. } = setting.graph;
    let cells = &tiles.with_margin()[Tiles::<T>::MARGIN..];
    let tile =
        |rank: u64| tile_of(nodes_by_rank[rank as usize][side] as usize, side) * shape.stride;
    let cell = |stones: Counts| shape.cell(stones.seen_by(side));
    let standing = setting.standing(side).halves();
    let to_come = |at: usize| T::of(cells[at].widened() - standing);
    let (&last_norm, earlier) = setting.space.norms().split_last().expect("there are piles");
    let last_norm = last_norm as usize;
    // The last pile changes fastest, so the others are ranked only once for all its states.
    for Content { piles, left } in piles::contents(earlier, setting.living.seen_by(side)) {
        let (outer, inner) = shape.split(&piles);
        let rank = ranking.rank(&outer);
        if shape.pile == earlier.len() && rank as usize + 1 < nodes_by_rank.len() {
            prefetch_all(&cells[tile(rank + 1)..][..shape.norm * shape.width]);
        }
        for red in 0..last_norm.min(left.red + 1) {
            let len = (last_norm - red).min(left.green + 1);
            let run = half.split_off_mut(..len).expect("a half has a rank for each content");
            if shape.pile == earlier.len() {
                let tile = tile(rank);
                for (green, value) in run.iter_mut().enumerate() {
                    *value = to_come(tile + cell(Counts { red, green }));
                }
            } else {
                let first = rank
                    + ranking.skip(
                        shape.outer.len() - 1,
                        piles::held(&outer),
                        Counts { red, green: 0 },
                    );
                for (rank, value) in (first..).zip(run) {
                    *value = to_come(tile(rank) + cell(inner));
                }
            }
        }
    }
    debug_assert!(half.is_empty());
}
