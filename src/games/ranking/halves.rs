//! The ranking that the purse game and Kalah share: a row of counts, split into two halves.
//!
//! ```text
//! a layer (all layouts of one total):   [ right sum 0 | right sum 1 | … ]
//! one right sum:                        a matrix; row = rank of the left half,
//!                                                 column = rank of the right half
//! ```
//!
//! A half is ranked by its prefix sums, without the last. So the rank does not depend on the last
//! count, and the halves of a smaller sum are a prefix of those of a larger one.

use crate::error::Result;
use crate::model::check_size;

pub(crate) const MAX_WIDTH: usize = 8;

/// The counts of one half, and then zeros.
pub(crate) type Half = [u16; MAX_WIDTH];

pub(crate) struct Halves {
    pub widths: [usize; 2],
    pub limit: usize,
    /// `below[sum][width]`: the tuples of `width` counts that add up to less than `sum`.
    below: Vec<[usize; MAX_WIDTH + 1]>,
    /// `starts[total][right sum]`: where that matrix begins, and last the layer's size.
    starts: Vec<Vec<usize>>,
}

impl Halves {
    /// Ranks the layouts with a total of up to `limit`.
    pub(crate) fn new(widths: [usize; 2], limit: usize) -> Result<Self> {
        let places = 1..=widths[0] + widths[1];
        check_size(places.map(|place| (limit + place) as f64 / place as f64).product())?;
        let mut below = vec![[0; MAX_WIDTH + 1]; limit + 2];
        for sum in 1..below.len() {
            below[sum][0] = 1;
            for width in 1..=widths[0].max(widths[1]) {
                below[sum][width] = below[sum - 1][width] + below[sum][width - 1];
            }
        }
        let mut halves = Self { widths, limit, below, starts: Vec::new() };
        for total in 0..=limit {
            let mut starts = vec![0];
            for right in 0..=total {
                let size = halves.count(widths[0], total - right) * halves.count(widths[1], right);
                starts.push(starts[right] + size);
            }
            halves.starts.push(starts);
        }
        Ok(halves)
    }

    /// The tuples of `width` counts that add up to less than `sum`.
    #[inline(always)]
    pub(crate) fn below(&self, width: usize, sum: usize) -> usize {
        self.below[sum][width]
    }

    /// The tuples of `width` counts that add up to `sum`.
    #[inline(always)]
    pub(crate) fn count(&self, width: usize, sum: usize) -> usize {
        self.below(width, sum + 1) - self.below(width, sum)
    }

    /// The layouts that add up to `total`.
    pub(crate) fn layer_len(&self, total: usize) -> usize {
        self.starts[total][total + 1]
    }

    /// The sum of a half, and its rank among those of that sum. The sum must be within the limit.
    #[inline(always)]
    pub(crate) fn rank(&self, half: impl IntoIterator<Item = u16>) -> (usize, usize) {
        let (mut sum, mut rank) = (0, 0);
        for (width, count) in half.into_iter().enumerate() {
            rank += self.below(width, sum);
            sum += usize::from(count);
        }
        (sum, rank)
    }

    /// Where row `row` of the matrix for `right` begins in the layer of `total`.
    #[inline(always)]
    pub(crate) fn row_start(&self, total: usize, right: usize, row: usize) -> usize {
        self.starts[total][right] + row * self.count(self.widths[1], right)
    }

    /// The place of a layout in its layer.
    #[inline(always)]
    pub(crate) fn offset(
        &self,
        left: impl IntoIterator<Item = u16>,
        right: impl IntoIterator<Item = u16>,
    ) -> usize {
        let ((left, row), (right, column)) = (self.rank(left), self.rank(right));
        self.row_start(left + right, right, row) + column
    }

    /// The left and right halves of a layer, in order.
    pub(crate) fn layouts(&self, total: usize) -> impl Iterator<Item = (Half, Half)> {
        let [lefts, rights] = self.widths.map(|width| Unranking::new(width, total));
        (0..=total).flat_map(move |right| {
            let half = |of: &Unranking, sum| -> Vec<Half> {
                (0..self.count(of.width, sum)).map(|rank| of.get(sum, rank)).collect()
            };
            itertools::iproduct!(half(&lefts, total - right), half(&rights, right))
        })
    }
}

/// The halves of one width, by sum and rank.
pub(crate) struct Unranking {
    pub width: usize,
    /// All counts but the last, and their sum.
    heads: Vec<(Half, u16)>,
}

impl Unranking {
    pub(crate) fn new(width: usize, limit: usize) -> Self {
        let mut heads = vec![([0; MAX_WIDTH], 0)];
        for place in 0..width.saturating_sub(1) {
            let mut longer = Vec::new();
            for sum in 0..=limit as u16 {
                for &(mut head, used) in heads.iter().take_while(|head| head.1 <= sum) {
                    head[place] = sum - used;
                    longer.push((head, sum));
                }
            }
            heads = longer;
        }
        Self { width, heads }
    }

    #[inline(always)]
    pub(crate) fn get(&self, sum: usize, rank: usize) -> Half {
        let (mut half, used) = self.heads[rank];
        half[self.width.saturating_sub(1)] = sum as u16 - used;
        half
    }

    /// One count of a half.
    #[inline(always)]
    pub(crate) fn count_at(&self, sum: usize, rank: usize, place: usize) -> u16 {
        let (head, used) = &self.heads[rank];
        if place + 1 == self.width { sum as u16 - used } else { head[place] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranking_inverts_listing() {
        for widths @ [left, right] in [[1, 0], [1, 1], [2, 1], [3, 3], [4, 3], [8, 8]] {
            let halves = Halves::new(widths, 5).unwrap();
            for total in 0..=5 {
                let offset =
                    |(a, b): (Half, Half)| halves.offset(a[..left].to_vec(), b[..right].to_vec());
                assert!(
                    halves.layouts(total).map(offset).eq(0..halves.layer_len(total)),
                    "{widths:?}"
                );
            }
        }
        assert_eq!(Halves::new([4, 4], 16).unwrap().layer_len(16), 245_157);
    }
}
