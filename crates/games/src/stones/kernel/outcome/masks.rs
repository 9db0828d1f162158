//! The rules, as sets of a tile's cells. They depend on a side's `left`: its stones in the reserve
//! and in the tile's pile together.

use itertools::iproduct;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{BySide, Side};
use stonepurse_engine::runtime::buffer::Buffer;

use super::layout::{Layout, Place, Rows, seen_by};
use crate::stones::Stones;
use crate::stones::kernel::graph::Graph;
use crate::stones::kernel::split::Split;
use crate::stones::piles::Counts;

pub(super) struct Masks<const N: usize> {
    /// All the cells of each asker.
    pub triangles: BySide<Rows<N>>,
    /// The cells of the diagonals in which the opponent captures some of the mover's stones.
    pub losses: BySide<Rows<N>>,
    /// The cells of each diagonal, by their asker.
    pub diagonals: Vec<BySide<Rows<N>>>,
    by_side: BySide<SideMasks<N>>,
    split: Split,
    most_unspread: usize,
    /// From this `left` on, the reserve makes no difference.
    ample: usize,
}

struct SideMasks<const N: usize> {
    /// For each `left`, the positions that the side has the stones for, and then for each size of a
    /// lay those in which its reserve allows that size.
    hands: Buffer<Rows<N>>,
    /// The positions in which the side cannot lay, by `left` and then by the outer piles' room.
    stuck: Buffer<Rows<N>>,
    returns: Vec<(Place, Rows<N>)>,
}

/// What a side's stones allow.
#[derive(Clone, Copy)]
pub(super) struct Hand<'a, const N: usize> {
    pub left: usize,
    /// The positions that the side has the stones for.
    pub existing: &'a Rows<N>,
    /// For each size of a lay from 1, the positions in which the side's reserve allows it.
    pub laying: &'a [Rows<N>],
    /// The first of those, for the sizes that may go into the tile's pile alone. It is empty if the
    /// reserve is always too large for such a lay.
    pub alone: &'a [Rows<N>],
    /// The positions in which the side cannot lay, by the room in the outer piles. The last entry
    /// serves any more room.
    pub stuck: &'a [Rows<N>],
    /// The ways in which the side can take the tile's pile with only its own stones in it. Each has
    /// the position after it, and the cell on a diagonal of the opponent's tile.
    pub returns: &'a [(Place, Rows<N>)],
}

/// How many tiles the masks take.
pub(super) fn count(split: &Split) -> usize {
    let lefts = split.norm + split.hand.max(split.must) + 1;
    2 * lefts * (split.hand + 1 + split.must)
}

fn buffer<const N: usize>(tiles: Vec<Rows<N>>) -> Result<Buffer<Rows<N>>> {
    let mut buffer = Buffer::zeroed(tiles.len())?;
    buffer.copy_from_slice(&tiles);
    Ok(buffer)
}

impl<const N: usize> Masks<N> {
    pub(super) fn new(game: &Stones, graph: &Graph, layout: Layout) -> Result<Self> {
        let Graph { split, kinds, .. } = graph;
        let Split { norm, must, hand, .. } = *split;
        let ample = norm + hand.max(must);
        let positions = |has: &dyn Fn(Counts) -> bool| {
            layout.tile(|_, stones| stones.total() < norm && has(stones))
        };
        let by_asker = |has: &dyn Fn(Counts) -> bool| {
            BySide::from_fn(|side| layout.tile(|asker, stones| asker == side && has(stones)))
        };
        let of_side = |side: Side| -> Result<_> {
            let allows = |left: usize, size: usize, stones: Counts| {
                let is_short = (1..must).contains(&size);
                if is_short { stones[side] + size == left } else { stones[side] + size <= left }
            };
            let hands = iproduct!(0..=ample, 0..=hand)
                .map(|(left, size)| positions(&|stones| allows(left, size, stones)));
            let is_stuck = |room: usize, left: usize, stones: Counts| {
                let least = game.hand(left.saturating_sub(stones[side]) as u32).least;
                least == 0 || least > room as u32 + game.rules.fit((norm - stones.total()) as u32)
            };
            let stuck = iproduct!(0..=ample, 0..must)
                .map(|(left, room)| positions(&|stones| is_stuck(room, left, stones)));
            let taking = |((full, followed), asker): ((Counts, usize), Side)| {
                let emptied = seen_by(!side, Counts { red: 0, green: followed });
                let cell = by_asker(&|stones| stones == seen_by(!side, full))[asker];
                (layout.place(asker, emptied), cell)
            };
            Ok(SideMasks {
                hands: buffer(hands.collect())?,
                stuck: buffer(stuck.collect())?,
                returns: iproduct!(split.captures(0), Side::BOTH).map(taking).collect(),
            })
        };
        let diagonal = |height| by_asker(&|stones| stones.total() == height);
        Ok(Self {
            triangles: by_asker(&|_| true),
            losses: BySide::from_fn(|mover| {
                layout.tile(|_, stones| stones.total() >= norm && stones[mover] > 0)
            }),
            diagonals: (norm..=layout.height).map(diagonal).collect(),
            by_side: BySide { red: of_side(Side::Red)?, green: of_side(Side::Green)? },
            split: split.clone(),
            most_unspread: kinds.most_unspread,
            ample,
        })
    }

    pub(super) fn hand(&self, side: Side, left: usize) -> Hand<'_, N> {
        let Split { norm, must, hand, .. } = self.split;
        let SideMasks { hands, stuck, returns } = &self.by_side[side];
        let masks = &hands[left.min(self.ample) * (hand + 1)..][..hand + 1];
        let can_lay_alone = must == 1 || self.split.can_be_short(left);
        Hand {
            left,
            existing: &masks[0],
            laying: &masks[1..],
            alone: if can_lay_alone { &masks[1..=self.most_unspread] } else { &[] },
            stuck: &stuck[left.min(self.ample) * must..][..must],
            returns: if left >= norm { returns } else { &[] },
        }
    }
}
