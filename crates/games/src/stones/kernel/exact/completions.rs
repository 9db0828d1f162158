//! How a lay reads a tile.
//!
//! A lay's stones for the tile's pile, which complete its [outer part](crate::stones::kernel::kinds),
//! give the offset at which it reads.
//!
//! The cells in which a lay is legal depend only on its stones for the tile's pile, its total size
//! and the mover's reserve. A *mask* has `-LIMIT` (`-` below) in the cells where the lay is legal,
//! and `LIMIT` (`L`) in all other cells:
//!
//! ```text
//! the tile, from an offset on   a b c d e f …
//! its mask                      - - - L - L …     the greater of the two is what the lay leaves
//! ```

use std::ops::RangeInclusive;

use indexmap::IndexSet;
use itertools::iproduct;
use stonepurse_engine::model::Side;
use stonepurse_engine::solve::jagged::Jagged;
use stonepurse_engine::solve::vectors::Cell;

use super::chunk::span_covering;
use super::reading::{ByHand, Reading, ReadingLists};
use super::tile::Shape;
use crate::stones::kernel::kinds::Kinds;
use crate::stones::kernel::lays::ByKind;
use crate::stones::kernel::nodes::tile_of;

/// A family of masks, which differ only in how many stones the mover has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Family {
    /// The stones that must fit into the tile's pile, or 0 if the lay's stones fit in every cell.
    fitting: usize,
    /// Whether the lay must use up the reserve.
    is_short: bool,
}

pub(super) struct Readings {
    families: IndexSet<Family>,
    /// The number of masks in a family. The last masks are for a mover with `ample` stones or more,
    /// whose reserve then makes no difference.
    family_len: usize,
    ample: usize,
    span: usize,
    /// For each kind, the reading of each completion, counted from the start of the tile.
    completions: Vec<ByHand>,
    /// The same for the lays into the tile's pile alone.
    alone: ByHand,
    pub kinds: usize,
    /// The number of cells in a tile, rounded up to whole chunks.
    pub kind_span: usize,
    /// A single list with the completions of every kind. It reads one tile for each kind, and those
    /// tiles must lie one after another, `kind_span` cells apart.
    pub of_kinds: ReadingLists,
}

impl Readings {
    pub(super) fn new(kinds: &Kinds, shape: &Shape, cap: usize) -> Self {
        let ample = cap.min(shape.norm - 1 + shape.hand);
        let mut readings = Self {
            families: IndexSet::new(),
            family_len: ample + shape.hand,
            ample,
            span: shape.span,
            completions: Vec::new(),
            alone: ByHand::default(),
            kinds: kinds.all.len(),
            kind_span: span_covering(shape.len),
            of_kinds: ReadingLists::new(Jagged::default()),
        };
        readings.alone = readings.complete(shape, 0, 1..=kinds.most_unspread);
        let mut of_kinds = ByHand::default();
        for (number, kind) in kinds.all.iter().enumerate() {
            let sizes = kind.stones + usize::from(!kind.is_whole)..=shape.hand;
            let completions = readings.complete(shape, kind.stones, sizes);
            of_kinds.add(&completions, number * readings.kind_span);
            readings.completions.push(completions);
        }
        let mut list = Jagged::default();
        of_kinds.move_to(&mut list);
        readings.of_kinds = ReadingLists::new(list);
        readings
    }

    /// The completions of an outer part of `stones`, to lays of these `sizes`.
    fn complete(&mut self, shape: &Shape, stones: usize, sizes: RangeInclusive<usize>) -> ByHand {
        let mut readings = ByHand::default();
        for size in sizes.take_while(|size| size - stones <= shape.deepest) {
            let here = size - stones;
            let is_short = size < shape.must;
            let fitting = if here > shape.leftover + 1 { here } else { 0 };
            let family = self.families.insert_full(Family { fitting, is_short }).0;
            let mask = (family * self.family_len + shape.hand - size) * self.span;
            let list = if is_short { &mut readings.short } else { &mut readings.full };
            list.push(Reading { cell: here as u32, mask: mask as u32 });
        }
        readings
    }

    /// Each lay of a part that stays in its group, with its completion. `twins` has the twin of
    /// each member but the spare one, and tiles lie `stride` cells apart.
    pub(super) fn of_staying(
        &self,
        staying: &ByKind<u32>,
        twins: impl Iterator<Item = usize>,
        stride: usize,
    ) -> ReadingLists {
        let mut lists = Jagged::default();
        let mut readings = ByHand::default();
        let first_cell = |member| tile_of(member, Side::Red) * stride;
        for (member, twin) in twins.enumerate() {
            readings.add(&self.alone, first_cell(twin));
            for (targets, completions) in staying.of(member).zip(&self.completions) {
                targets.iter().for_each(|&to| readings.add(completions, first_cell(to as usize)));
            }
            readings.move_to(&mut lists);
        }
        ReadingLists::new(lists)
    }

    /// The number of cells in all masks together.
    pub(super) fn masks_len(&self) -> usize {
        self.families.len() * self.family_len * self.span
    }

    pub(super) fn fill_masks<T: Cell>(&self, shape: &Shape, masks: &mut [T]) {
        masks.fill(T::LIMIT);
        let all = iproduct!(&self.families, 0..self.family_len);
        for ((family, number), mask) in all.zip(masks.chunks_exact_mut(self.span)) {
            // In the cells where Red has `exact` stones in the tile's pile, the lay uses up Red's
            // whole reserve.
            let Some(exact) = number.checked_sub(shape.hand) else { continue };
            for stones in shape.states() {
                let has_stones = stones.red == exact || stones.red < exact && !family.is_short;
                if has_stones && stones.total() + family.fitting <= shape.norm {
                    mask[shape.in_sheet(stones)] = -T::LIMIT;
                }
            }
        }
    }

    /// The masks for a mover who has `left` stones in the reserve and the tile's pile together.
    #[inline(always)]
    pub(super) fn masks_for<'a, T>(&self, masks: &'a [T], left: usize) -> &'a [T] {
        &masks[left.min(self.ample) * self.span..]
    }
}
