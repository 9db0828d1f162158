//! A solved tier's values, in the order of their ranks.

use itertools::Itertools;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{Side, Space};
use stonepurse_engine::runtime::buffer::Buffer;
use stonepurse_engine::runtime::workers::Workers;
use stonepurse_engine::solve::vectors::{Cell, cut};
use stonepurse_engine::store::Cells;

use super::graph::Graph;
use super::nodes::tile_of;
use crate::stones::piles::{self, Content, Counts};
use crate::stones::space::{StoneSpace, lead};

/// Roughly how many ranks a thread takes at a time. It is more than the states of any one pile.
const PART: usize = 1 << 17;

/// The tiles of a solved tier. Their cells are values in half stones, and a state of the tile's
/// pile has the mover's stones as `red`.
pub(super) trait SolvedTiles: Sync {
    type Cell: Cell;

    fn cell(&self, tile: usize, stones: Counts) -> Self::Cell;

    /// Fills the first `len` cells of `out`, and perhaps some more, with the values of the states
    /// that have `red` of the mover's stones.
    fn copy_run(&self, tile: usize, red: usize, out: &mut [Self::Cell], len: usize);

    fn prefetch(&self, tile: usize);
}

/// What is still to come at each rank of `tier`.
pub(super) fn by_rank<T: Cell>(
    space: &StoneSpace,
    graph: &Graph,
    tier: usize,
    tiles: &impl SolvedTiles<Cell = T>,
    workers: &Workers,
) -> Result<Cells> {
    let mut values = Buffer::zeroed(space.size(tier) as usize)?;
    let mut parts = Vec::new();
    let halves = values.chunks_mut(space.first_half(tier) as usize);
    for (side, living, values) in itertools::izip!(Side::BOTH, space.halves(tier), halves) {
        let starts = (0..values.len()).step_by(PART).map(|rank| start_before(space, living, rank));
        let (firsts, ranks): (Vec<_>, Vec<_>) = starts.unzip();
        let lens =
            ranks.into_iter().chain([values.len()]).tuple_windows().map(|(start, end)| end - start);
        let runs = firsts.into_iter().zip(cut(values, lens));
        parts.extend(runs.map(|(first, values)| (side, living, first, values)));
    }
    workers.for_each(parts, |(side, living, first, values)| {
        copy_cells(space, graph, tiles, side, first, values);
        let standing = space.game.endless_value(lead(living)).halves();
        values.iter_mut().for_each(|cell| *cell = T::of(cell.widened() - standing));
    })?;
    Ok(T::into_cells(values))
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
    space: &StoneSpace,
    Graph { split, nodes, .. }: &Graph,
    tiles: &impl SolvedTiles<Cell = T>,
    side: Side,
    first: Content,
    mut values: &mut [T],
) {
    let tile = |rank: u64| tile_of(nodes.by_rank[rank as usize] as usize, side);
    let (&last_norm, earlier) = space.norms().split_last().expect("there are piles");
    let last_norm = last_norm as usize;
    // The last pile changes fastest, so the earlier piles are ranked only once for all its states.
    for Content { piles, left } in first.onwards(earlier) {
        if values.is_empty() {
            return;
        }
        let (outer, inner) = split.apply(&piles);
        let rank = nodes.ranking.rank(&outer);
        if split.pile == earlier.len() && rank as usize + 1 < nodes.by_rank.len() {
            tiles.prefetch(tile(rank + 1));
        }
        for red in 0..last_norm.min(left.red + 1) {
            let len = (last_norm - red).min(left.green + 1);
            if split.pile == earlier.len() {
                tiles.copy_run(tile(rank), red, values, len);
            } else {
                let state = Counts { red, green: 0 };
                let skipped = nodes.ranking.skip(split.outer.len() - 1, piles::held(&outer), state);
                for (rank, value) in (rank + skipped..).zip(&mut values[..len]) {
                    *value = tiles.cell(tile(rank), inner);
                }
            }
            values = &mut values[len..];
        }
    }
}
