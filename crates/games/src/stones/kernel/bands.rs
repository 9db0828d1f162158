//! A tier's *boundary values*, which are all that later tiers read of it: the values of the
//! positions in which a pile has just been emptied. An *exit* is a node in which an outer pile has
//! just been emptied, and its whole tile is kept. A *row* covers the positions in which the tile's
//! own pile has just been emptied, and has a value for each node. There is a row for each number of
//! stones that can have followed into that pile.
//!
//! Taking a pile captures fewer stones than its norm. So an exit in which only a pile of norm 5 is
//! empty is read only by the tiers with up to 4 more stones: its *reach* is 4. Most exits have such
//! a short reach. The boundary values are cut into *bands* by reach, and a tier pins only the bands
//! that reach as far as that tier. Each half of a tier has a slice for each band, and the rows are
//! in the last.

use std::ops::Range;

use itertools::Itertools;
use stonepurse_engine::model::BySide;
use stonepurse_engine::store::{Slice, SliceId};

use super::split::Split;
use crate::stones::piles::{Counts, Piles};
use crate::stones::space::StoneSpace;

/// If the highest tier has fewer positions than this, extra bands would cost more than they save.
const LEAST_POSITIONS: f64 = (1 << 15) as f64;

/// The reach of each band, in rising order: the largest capture that can lead into the band. The
/// last band serves captures of every size. The standard game has the reaches 4, 9 and 14.
pub(super) struct Bands(pub Vec<usize>);

/// The slice that holds `band` for the half with these living stones.
#[inline]
pub(super) fn slice(space: &StoneSpace, living: Counts, band: usize) -> SliceId {
    Slice::BOUNDARIES[2 * band + usize::from(living.red < living.green)].of(space.tier(living))
}

/// The living stones after Red has lost 1, 2, … `reach` stones, as far as Red has that many.
pub(super) fn after_losses(living: Counts, reach: usize) -> impl Iterator<Item = Counts> {
    (1..=reach.min(living.red)).map(move |lost| Counts { red: living.red - lost, ..living })
}

impl Bands {
    pub(super) fn new(space: &StoneSpace, split: &Split) -> Self {
        let outside = split.outer.iter().k_largest(split.hand).map(|&norm| norm as usize - 1).sum();
        // A tile already holds the values after a capture of its own pile. So a lay that takes both
        // that pile and outer piles reads only the tier after the outer captures, and the two kinds
        // of loss need not be added.
        let most = space.cap.min((split.norm - 1).max(outside));
        let of_piles = || split.outer.iter().map(|&norm| most.min(norm as usize - 1));
        let is_large = space.census.at_most(Counts::both(space.cap)) >= LEAST_POSITIONS;
        let near = [of_piles().min(), of_piles().max()].into_iter().flatten().filter(|_| is_large);
        Self(near.chain([most]).dedup().collect())
    }

    /// The largest reach of any band.
    pub(super) fn reach(&self) -> usize {
        self.0[self.0.len() - 1]
    }

    /// The bands that a capture of `lost` stones can lead into.
    pub(super) fn reaching(&self, lost: usize) -> Range<usize> {
        self.0.partition_point(|&reach| reach < lost)..self.0.len()
    }

    /// The band of the exits whose emptied piles have these norms, or `None` if `norms` is empty.
    pub(super) fn of_emptied(&self, norms: impl Iterator<Item = u32>) -> Option<usize> {
        let reach = norms.map(|norm| norm as usize - 1).sum1::<usize>()?.min(self.reach());
        Some(self.reaching(reach).start)
    }

    /// The band of a content of the outer piles with Red to move, or `None` if no capture by Green
    /// can lead to that content.
    pub(super) fn of(&self, split: &Split, piles: &Piles) -> Option<usize> {
        let is_emptied =
            |pile: &BySide<u8>| pile.red == 0 && usize::from(pile.green) <= split.leftover;
        self.of_emptied(
            split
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

    /// Other tests rely on the first of these variants having several bands.
    #[test]
    fn only_large_variants_have_several() {
        let bands = ["--piles 3,4,5,13 --stones 10", "--piles 3,6,9"].map(|flags| {
            let space = Stones::from_flags(flags).unwrap().space().unwrap();
            Bands::new(&space, &Split::new(&space)).0
        });
        assert_eq!(bands, [vec![2, 4, 10], vec![8]]);
    }
}
