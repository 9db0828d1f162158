//! How long later tiers need each piece of a boundary.
//!
//! Filling a pile takes fewer of the victim's stones than its norm. So a content in which only a
//! small pile is empty is read by the next few tiers alone, and most exits are such. A boundary is
//! cut into *bands* by that *reach*, and a tier borrows only those that reach it.

use std::ops::Range;

use itertools::Itertools;
use stonepurse_engine::model::BySide;

use super::tile::Shape;
use crate::stones::piles::{Counts, Piles};
use crate::stones::space::StoneSpace;

/// With fewer positions in half a tier, a band would cost more than it saves.
const LEAST_POSITIONS: f64 = (1 << 15) as f64;

/// The most stones whose loss leads into each band. The last has every loss.
pub(super) struct Bands(pub Vec<usize>);

impl Bands {
    pub(super) fn new(space: &StoneSpace, shape: &Shape) -> Self {
        let outside = shape.outer.iter().k_largest(shape.hand).map(|&norm| norm as usize - 1).sum();
        // A tile has the captures of its own pile, so a lay that takes both reads only one tier.
        let most = space.cap.min((shape.norm - 1).max(outside));
        let of_piles = || shape.outer.iter().map(|&norm| most.min(norm as usize - 1));
        let is_large = space.census.at_most(Counts::both(space.cap)) >= LEAST_POSITIONS;
        let near = [of_piles().min(), of_piles().max()].into_iter().flatten().filter(|_| is_large);
        Self(near.chain([most]).dedup().collect())
    }

    /// The most stones whose loss leads into any band.
    pub(super) fn reach(&self) -> usize {
        self.0[self.0.len() - 1]
    }

    /// The bands that the loss of so many stones leads into.
    pub(super) fn reaching(&self, lost: usize) -> Range<usize> {
        self.0.partition_point(|&reach| reach < lost)..self.0.len()
    }

    /// The band of the exits in which piles of these norms are emptied, unless there are none.
    pub(super) fn of_emptied(&self, norms: impl Iterator<Item = u32>) -> Option<usize> {
        let reach = norms.map(|norm| norm as usize - 1).sum1::<usize>()?.min(self.reach());
        Some(self.reaching(reach).start)
    }

    /// The band of a content with Red to move, if a capture can leave him with it.
    pub(super) fn of(&self, shape: &Shape, piles: &Piles) -> Option<usize> {
        let is_emptied =
            |pile: &BySide<u8>| pile.red == 0 && usize::from(pile.green) <= shape.leftover;
        self.of_emptied(
            shape
                .outer
                .iter()
                .zip(piles)
                .filter(|(_, pile)| is_emptied(pile))
                .map(|(&norm, _)| norm),
        )
    }
}

#[cfg(test)]
mod tests {
    use stonepurse_engine::model::Variant;
    use stonepurse_engine::solve::Solvable;

    use super::*;
    use crate::Stones;

    /// Other tests rely on the first to have several.
    #[test]
    fn only_large_variants_have_several() {
        let bands = ["--piles 3,4,5,13 --stones 10", "--piles 3,6,9"].map(|flags| {
            let space = Stones::from_flags(flags).unwrap().space().unwrap();
            Bands::new(&space, &Shape::new(&space)).0
        });
        assert_eq!(bands, [vec![2, 4, 10], vec![8]]);
    }
}
