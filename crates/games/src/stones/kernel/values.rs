//! A solved tier's values, in the order of their ranks.

use itertools::Itertools;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::Space;
use stonepurse_engine::runtime::buffer::{Buffer, prefetch_all};
use stonepurse_engine::runtime::workers::Workers;
use stonepurse_engine::solve::vectors::{Cell, HALF, cut};

use super::graph::Graph;
use super::setting::{Half, Setting};
use super::tile::tile_of;
use crate::stones::piles::{self, Content, Counts};
use crate::stones::space::StoneSpace;

/// Roughly how many ranks a thread takes at a time. It is more than the states of any one pile.
const PART: usize = 1 << 17;

/// What is still to come at each rank.
pub(super) fn by_rank<T: Cell>(
    setting: &Setting<T>,
    tiles: &[T],
    workers: &Workers,
) -> Result<Buffer<T>> {
    let Setting { space, halves, .. } = setting;
    let living = halves[0].living;
    let mut values = Buffer::zeroed(space.size(space.tier(living)) as usize)?;
    let mut parts = Vec::new();
    for (half, values) in halves.iter().zip(values.chunks_mut(space.half(living).end as usize)) {
        let starts =
            (0..values.len()).step_by(PART).map(|rank| start_before(space, half.living, rank));
        let (firsts, ranks): (Vec<_>, Vec<_>) = starts.unzip();
        let lens =
            ranks.into_iter().chain([values.len()]).tuple_windows().map(|(start, end)| end - start);
        parts.extend(
            firsts.into_iter().zip(cut(values, lens)).map(|(first, values)| (half, first, values)),
        );
    }
    workers.for_each(parts, |(half, first, values)| {
        copy_cells(setting, tiles, half, first, values);
        let standing = half.standing.widened();
        values.iter_mut().for_each(|cell| *cell = T::of(cell.widened() - standing));
    })?;
    Ok(values)
}

/// Finds the content at `rank` in a half, and empties its last pile. Returns the resulting content
/// and its rank, which is at most `rank`.
fn start_before(space: &StoneSpace, living: Counts, rank: usize) -> (Content, usize) {
    let (Content { mut piles, left }, _) = space.ranking.locate(rank as u64, living);
    let last = std::mem::take(&mut piles[space.norms().len() - 1]);
    (
        Content { piles, left: left + last.map(usize::from) },
        space.ranking.rank_within(&piles, living) as usize,
    )
}

/// Fills `values` with the cells of consecutive ranks, beginning at the content `first`, whose last
/// pile must be empty.
fn copy_cells<T: Cell>(
    setting: &Setting<T>,
    tiles: &[T],
    half: &Half<T>,
    first: Content,
    mut values: &mut [T],
) {
    let Graph { shape, nodes, .. } = setting.graph;
    let tile = |rank: u64| {
        &tiles[tile_of(nodes.by_rank[rank as usize] as usize, half.side) * shape.stride..]
            [..shape.stride]
    };
    let (&last_norm, earlier) = setting.space.norms().split_last().expect("there are piles");
    let last_norm = last_norm as usize;
    // The last pile changes fastest, so the earlier piles are ranked only once for all its states.
    for Content { piles, left } in first.onwards(earlier) {
        if values.is_empty() {
            return;
        }
        let (outer, inner) = shape.split(&piles);
        let rank = nodes.ranking.rank(&outer);
        if shape.pile == earlier.len() && rank as usize + 1 < nodes.by_rank.len() {
            prefetch_all(&tile(rank + 1)[..shape.len]);
        }
        for red in 0..last_norm.min(left.red + 1) {
            let len = (last_norm - red).min(left.green + 1);
            let state = Counts { red, green: 0 };
            if shape.pile == earlier.len() {
                copy_run(&tile(rank)[shape.in_tile(state)..], values, len);
            } else {
                let skipped = nodes.ranking.skip(shape.outer.len() - 1, piles::held(&outer), state);
                for (rank, value) in (rank + skipped..).zip(&mut values[..len]) {
                    *value = tile(rank)[shape.in_tile(inner)];
                }
            }
            values = &mut values[len..];
        }
    }
}

/// Copies the first `len` cells, and perhaps some more: copying half a vector is quicker than
/// copying fewer cells.
#[inline(always)]
fn copy_run<T: Cell>(from: &[T], to: &mut [T], len: usize) {
    match (from.first_chunk::<HALF>(), to.first_chunk_mut()) {
        (Some(from), Some(to)) if len <= HALF => *to = *from,
        _ => to[..len].copy_from_slice(&from[..len]),
    }
}
