//! Outer piles of equal norm can change places without changing a value. So among the contents that
//! differ only by such exchanges, just one is solved: the *canonical* content.

use itertools::Itertools;

use crate::stones::census::Census;
use crate::stones::piles::{Counts, Piles};

/// The pairs of piles that have the same norm. Comparing and swapping each pair, in this order,
/// sorts the piles of each norm.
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

/// Roughly the share of the contents that are canonical. The share is exact if each side has enough
/// stones to fill all piles.
pub(super) fn canonical_share(norms: &[u32], cap: usize) -> f64 {
    let of_equal = |(piles, &norm): (usize, &u32)| {
        let contents = Census::new(&vec![norm; piles], cap).at_most(Counts::both(cap));
        let states = contents.powf(1.0 / piles as f64);
        (0..piles).map(|pile| (states + pile as f64) / (pile + 1) as f64).product::<f64>()
            / contents
    };
    norms.iter().sorted().dedup_with_count().map(of_equal).product()
}
