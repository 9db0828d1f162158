//! A solved tier's values, in the order of their ranks.

use itertools::Itertools;

use super::graph::Graph;
use super::setting::Setting;
use super::workspace::Tiles;
use crate::error::Result;
use crate::games::stones::piles::{self, Content, Counts};
use crate::games::stones::space::StoneSpace;
use crate::model::{Side, Space};
use crate::runtime::buffer::{Buffer, prefetch_all};
use crate::runtime::crew::Crew;
use crate::solve::vectors::{Cell, cut};

/// About the ranks that a thread takes at a time. It is more than one pile has states.
const PART: usize = 1 << 17;

/// What is still to come at each rank.
pub(super) fn by_rank<T: Cell>(
    setting: &Setting<T>,
    tiles: &Tiles<T>,
    crew: &Crew,
) -> Result<Buffer<T>> {
    let Setting { space, living, .. } = *setting;
    let mut values = Buffer::zeroed(space.size(space.tier(living)) as usize)?;
    let mut parts = Vec::new();
    for (side, half) in
        Side::BOTH.into_iter().zip(values.chunks_mut(space.half(living).end as usize))
    {
        let starts = (0..half.len())
            .step_by(PART)
            .map(|rank| start_before(space, living.seen_by(side), rank));
        let (firsts, ranks): (Vec<_>, Vec<_>) = starts.unzip();
        let lens =
            ranks.into_iter().chain([half.len()]).tuple_windows().map(|(start, end)| end - start);
        parts.extend(
            firsts.into_iter().zip(cut(half, lens)).map(|(first, values)| (side, first, values)),
        );
    }
    // Two loops, so that each knows its colours.
    crew.for_each(parts, |(side, first, values)| match side {
        Side::Red => write(setting, tiles, Side::Red, first, values),
        Side::Green => write(setting, tiles, Side::Green, first, values),
    })?;
    Ok(values)
}

/// The content at a rank of a half, with its last pile emptied, and the rank that it then has.
fn start_before(space: &StoneSpace, living: Counts, rank: usize) -> (Content, usize) {
    let (Content { mut piles, left }, _) = space.ranking.locate(rank as u64, living);
    let last = std::mem::take(&mut piles[space.norms().len() - 1]);
    (
        Content { piles, left: left + last.map(usize::from) },
        space.ranking.rank_within(&piles, living) as usize,
    )
}

#[inline(always)]
fn write<T: Cell>(
    setting: &Setting<T>,
    tiles: &Tiles<T>,
    side: Side,
    first: Content,
    mut values: &mut [T],
) {
    let Graph { shape, ranking, nodes_by_rank, .. } = setting.graph;
    let cells = tiles.of(side);
    let tile = |rank: u64| nodes_by_rank[rank as usize][side] as usize * shape.stride;
    let cell = |stones: Counts| shape.cell(stones.seen_by(side));
    let standing = setting.standing(side).halves();
    let to_come = |at: usize| T::of(cells[at].widened() - standing);
    let (&last_norm, earlier) = setting.space.norms().split_last().expect("there are piles");
    let last_norm = last_norm as usize;
    // The last pile changes fastest, so the others are ranked only once for all its states.
    for Content { piles, left } in first.onwards(earlier) {
        if values.is_empty() {
            return;
        }
        let (outer, inner) = shape.split(&piles);
        let rank = ranking.rank(&outer);
        if shape.pile == earlier.len() && rank as usize + 1 < nodes_by_rank.len() {
            prefetch_all(&cells[tile(rank + 1)..][..shape.norm * shape.width]);
        }
        for red in 0..last_norm.min(left.red + 1) {
            let len = (last_norm - red).min(left.green + 1);
            let run = values.split_off_mut(..len).expect("a part ends with its last pile");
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
}
