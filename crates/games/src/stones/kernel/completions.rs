//! How a lay reads a tile.
//!
//! A lay has an *outer part*: its stones for the outer piles, which choose the tile that is read.
//! Its stones for the tile's own pile *complete* the outer part, and choose the offset in that
//! tile.
//!
//! The cells in which a lay is legal depend only on its stones for the tile's pile, its total size
//! and the mover's reserve. A *mask* has `-LIMIT` (`-` below) in the cells where the lay is legal,
//! and `LIMIT` (`L`) in all other cells:
//!
//! ```text
//! the tile, from an offset on   a b c d e f …
//! its mask                      - - - L - L …     the greater of the two is what the lay leaves
//! ```
//!
//! Outer parts that can be completed in the same ways are of one *kind*. So the cell-by-cell
//! minimum of their tiles is taken first, and is then read as if it were a single tile.

use indexmap::IndexSet;
use itertools::iproduct;
use stonepurse_engine::solve::jagged::Jagged;
use stonepurse_engine::solve::vectors::Cell;

use super::chunk::span_covering;
use super::reading::{ByHand, Reading, ReadingLists};
use super::tile::Shape;
use crate::stones::Stones;

/// The size of an outer part: how many stones it lays, and into how many piles.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Outer {
    pub stones: usize,
    pub piles_used: usize,
}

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
    /// Indexed by the stones of an outer part, and then by whether it uses more than one pile.
    completions: Vec<[Completions; 2]>,
    pub kinds: usize,
    /// The number of cells in a tile, rounded up to whole chunks.
    pub kind_span: usize,
    /// A single list with the completions of every kind. It reads one tile for each kind, and those
    /// tiles must lie one after another, `kind_span` cells apart.
    pub of_kinds: ReadingLists,
}

/// The legal ways to complete an outer part.
#[derive(Default)]
pub(super) struct Completions {
    /// The reading of each completion, counted from the start of the outer part's tile.
    pub readings: ByHand,
    /// The outer part's kind, or `None` if the outer part has no stones or cannot be completed.
    pub kind: Option<usize>,
}

impl Readings {
    pub(super) fn new(game: &Stones, shape: &Shape, cap: usize) -> Self {
        let ample = cap.min(shape.norm - 1 + shape.hand);
        let mut readings = Self {
            families: IndexSet::new(),
            family_len: ample + shape.hand,
            ample,
            span: shape.span,
            completions: Vec::new(),
            kinds: 0,
            kind_span: span_covering(shape.len),
            of_kinds: ReadingLists::new(Jagged::default()),
        };
        let fits = || shape.outer.iter().map(|&norm| game.rules.fit(norm) as usize);
        let mut kinds = IndexSet::new();
        for stones in 0..=shape.hand.min(fits().sum()) {
            let occurs = [fits().any(|fit| stones <= fit), stones > 1 && shape.outer.len() > 1];
            let mut completions = <[Completions; 2]>::default();
            for more_piles in (0..2).filter(|&more_piles| occurs[more_piles]) {
                let outer = Outer { stones, piles_used: stones.min(1 + more_piles) };
                let ways = readings.complete(game, shape, outer);
                let has_kind = stones > 0 && ways != ByHand::default();
                let kind = has_kind.then(|| kinds.insert_full(ways.clone()).0);
                completions[more_piles] = Completions { readings: ways, kind };
            }
            readings.completions.push(completions);
        }
        let mut of_kinds = ByHand::default();
        for (kind, completions) in kinds.iter().enumerate() {
            of_kinds.add(completions, kind * readings.kind_span);
        }
        let mut list = Jagged::default();
        of_kinds.move_to(&mut list);
        readings.kinds = kinds.len();
        readings.of_kinds = ReadingLists::new(list);
        readings
    }

    fn complete(&mut self, game: &Stones, shape: &Shape, outer: Outer) -> ByHand {
        let mut readings = ByHand::default();
        for here in 0..=shape.deepest.min(shape.hand - outer.stones) {
            let size = outer.stones + here;
            let piles_needed = if game.hand(size as u32).spread { 2 } else { 1 };
            if outer.piles_used + usize::from(here > 0) < piles_needed {
                continue;
            }
            let is_short = size < game.rules.must as usize;
            let fitting = if here > shape.leftover + 1 { here } else { 0 };
            let family = self.families.insert_full(Family { fitting, is_short }).0;
            let mask = (family * self.family_len + shape.hand - size) * self.span;
            let list = if is_short { &mut readings.short } else { &mut readings.full };
            list.push(Reading { cell: here as u32, mask: mask as u32 });
        }
        readings
    }

    #[inline]
    pub(super) fn completions(&self, outer: Outer) -> &Completions {
        &self.completions[outer.stones][usize::from(outer.piles_used > 1)]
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
