//! Piles of one norm can change places, so of the contents that differ only in that, one is solved.

use itertools::Itertools;

use crate::stones::census::Census;
use crate::stones::piles::{Counts, Piles};

/// The pairs of piles that have the same norm, in an order that sorts them.
pub(super) struct Symmetry(Vec<(usize, usize)>);

impl Symmetry {
    pub(super) fn new(norms: &[u32]) -> Self {
        let pairs = (0..norms.len()).tuple_combinations();
        Self(pairs.filter(|&(first, second)| norms[first] == norms[second]).collect())
    }

    #[inline]
    pub(super) fn canonical(&self, mut piles: Piles) -> Piles {
        for &(first, second) in &self.0 {
            if (piles[first].red, piles[first].green) > (piles[second].red, piles[second].green) {
                piles.swap(first, second);
            }
        }
        piles
    }
}

/// About the share of the contents that are canonical. It is exact if the stones could fill all piles.
pub(super) fn canonical_share(norms: &[u32], cap: usize) -> f64 {
    let of_equal = |(piles, &norm): (usize, &u32)| {
        let contents = Census::new(&vec![norm; piles], cap).at_most(Counts::both(cap));
        let states = contents.powf(1.0 / piles as f64);
        (0..piles).map(|pile| (states + pile as f64) / (pile + 1) as f64).product::<f64>()
            / contents
    };
    norms.iter().sorted().dedup_with_count().map(of_equal).product()
}
