//! The ranking that the purse game and Kalah share: a row of counts, split into two halves.
//!
//! ```text
//! a tier (all layouts of one total):   [ right sum 0 | right sum 1 | … ]
//! one right sum:                        a matrix; row = rank of the left half,
//!                                                 column = rank of the right half
//! ```
//!
//! A half is ranked by its prefix sums, except for the sum of the whole half: the rank of (2, 0, 3)
//! comes from 2 and 2 + 0. So the rank does not depend on the last count. For example, (0, 0, 1),
//! (0, 1, 0) and (1, 0, 0) have the ranks 0, 1 and 2 among the halves of sum 1, and (0, 0, 2), (0,
//! 1, 1) and (1, 0, 1) have the same ranks among the halves of sum 2.

use std::ops::Range;
use std::sync::{Arc, Weak};

use stonepurse_engine::error::Result;
use stonepurse_engine::model::check_size;
use stonepurse_engine::runtime::sync::Mutex;

pub(crate) const MAX_WIDTH: usize = 8;

/// The counts of one half, and then zeros.
pub(crate) type Half = [u16; MAX_WIDTH];

/// A half, given by its sum and by its rank among the halves of that sum.
#[derive(Clone, Copy)]
pub(crate) struct Ranked {
    pub sum: usize,
    pub rank: usize,
}

pub(crate) struct Halves {
    /// How many counts the left half has, and how many the right half has.
    pub left: usize,
    pub right: usize,
    pub limit: usize,
    /// `below[sum][width]`: how many tuples of `width` counts add up to less than `sum`.
    below: Vec<[usize; MAX_WIDTH + 1]>,
    /// `starts[total][right sum]`: where the matrix of that right sum begins in the tier of
    /// `total`. One more entry at the end holds the tier's size.
    starts: Arc<Starts>,
}

type Starts = [Box<[usize]>];

/// The `starts` tables that are in use, keyed by the length of a row and the limit. They are shared
/// because one command makes several plans of a variant, and with 1,000 coins each plan's own table
/// would take 4 MB.
static SHARED: Mutex<Vec<([usize; 2], Weak<Starts>)>> = Mutex::new(Vec::new());

impl Halves {
    /// Ranks the rows of `len` counts with a total of up to `limit`. If `len` is odd, the left half
    /// is the longer one.
    pub(crate) fn new(len: usize, limit: usize) -> Result<Self> {
        check_size((1..=len).map(|place| (limit + place) as f64 / place as f64).product())?;
        let left = len.div_ceil(2);
        let mut below = vec![[0; MAX_WIDTH + 1]; limit + 2];
        for sum in 1..below.len() {
            below[sum][0] = 1;
            for width in 1..=left {
                below[sum][width] = below[sum - 1][width] + below[sum][width - 1];
            }
        }
        let mut halves = Self { left, right: len / 2, limit, below, starts: Arc::new([]) };
        // Never wait for the lock: a `fork` may have left it held for ever.
        let is_alike = |(shape, _): &&(_, _)| *shape == [len, limit];
        let known = SHARED.try_lock().and_then(|all| all.iter().rfind(is_alike)?.1.upgrade());
        halves.starts = known.unwrap_or_else(|| {
            let starts = (0..=limit).map(|total| halves.starts_of(total)).collect();
            if let Some(mut all) = SHARED.try_lock() {
                all.retain(|(_, starts)| starts.strong_count() > 0);
                all.push(([len, limit], Arc::downgrade(&starts)));
            }
            starts
        });
        Ok(halves)
    }

    fn starts_of(&self, total: usize) -> Box<[usize]> {
        let mut starts = vec![0; total + 2];
        for right in 0..=total {
            let rows = self.count(self.left, total - right);
            starts[right + 1] = starts[right] + rows * self.count(self.right, right);
        }
        starts.into()
    }

    /// Roughly how many bytes a ranking with this limit takes.
    pub(crate) fn bytes(limit: usize) -> f64 {
        ((limit + 2) * (limit / 2 + MAX_WIDTH + 6) * size_of::<usize>()) as f64
    }

    /// How many tuples of `width` counts add up to less than `sum`.
    #[inline(always)]
    pub(crate) fn below(&self, width: usize, sum: usize) -> usize {
        self.below[sum][width]
    }

    /// How many tuples of `width` counts add up to exactly `sum`.
    #[inline(always)]
    pub(crate) fn count(&self, width: usize, sum: usize) -> usize {
        self.below(width, sum + 1) - self.below(width, sum)
    }

    /// Where the matrix of each right sum begins in the tier of `total`, and where the last ends.
    #[inline(always)]
    pub(crate) fn starts(&self, total: usize) -> &[usize] {
        &self.starts[total]
    }

    /// How many layouts add up to `total`.
    pub(crate) fn tier_len(&self, total: usize) -> usize {
        self.starts[total][total + 1]
    }

    /// The sum and the rank of a half. The sum must be within the limit.
    #[inline(always)]
    pub(crate) fn rank(&self, half: impl IntoIterator<Item = u16>) -> Ranked {
        let mut ranked = Ranked { sum: 0, rank: 0 };
        for (width, count) in half.into_iter().enumerate() {
            ranked.rank += self.below(width, ranked.sum);
            ranked.sum += usize::from(count);
        }
        ranked
    }

    /// The inverse of [`rank`](Self::rank), for a half of `width` counts.
    fn unrank(&self, width: usize, Ranked { mut sum, mut rank }: Ranked) -> Half {
        let mut half = Half::default();
        for place in (1..width).rev() {
            let prefix = self.below[..=sum].partition_point(|below| below[place] <= rank) - 1;
            half[place] = (sum - prefix) as u16;
            rank -= self.below(place, prefix);
            sum = prefix;
        }
        half[0] = sum as u16;
        half
    }

    /// Where row `row` of the matrix for `right` begins in the tier of `total`.
    #[inline(always)]
    pub(crate) fn row_start(&self, total: usize, right: usize, row: usize) -> usize {
        self.starts[total][right] + row * self.count(self.right, right)
    }

    /// The place of a layout in its tier.
    #[inline(always)]
    pub(crate) fn offset(
        &self,
        left: impl IntoIterator<Item = u16>,
        right: impl IntoIterator<Item = u16>,
    ) -> usize {
        let left = self.rank(left);
        let right = self.rank(right);
        self.row_start(left.sum + right.sum, right.sum, left.rank) + right.rank
    }

    /// Calls `visit` with the left and the right half of the layouts at some places of a tier.
    pub(crate) fn for_each(
        &self,
        total: usize,
        places: Range<usize>,
        mut visit: impl FnMut(&Half, &Half),
    ) {
        let starts = &self.starts[total];
        let first = starts.partition_point(|&start| start <= places.start) - 1;
        for (sum, &[start, end]) in (first..).zip(starts[first..].array_windows()) {
            if start >= places.end {
                break;
            }
            let wanted = places.start.max(start)..places.end.min(end);
            if wanted.is_empty() {
                continue;
            }
            let columns = self.count(self.right, sum);
            let row = (wanted.start - start) / columns;
            let column = (wanted.start - start) % columns;
            let mut left = self.unrank(self.left, Ranked { sum: total - sum, rank: row });
            let mut right = self.unrank(self.right, Ranked { sum, rank: column });
            let mut first_right = Half::default();
            first_right[self.right.saturating_sub(1)] = sum as u16;
            for _ in wanted {
                visit(&left, &right);
                if !advance(&mut right) {
                    right = first_right;
                    advance(&mut left);
                }
            }
        }
    }
}

/// Advances `half` to the next half of the same sum. Returns `false`, and changes nothing, if it is
/// already the last.
#[inline]
fn advance(half: &mut Half) -> bool {
    let Some(place) = (1..MAX_WIDTH).find(|&place| half[place] > 0) else { return false };
    half[place] -= 1;
    half[place - 1] = std::mem::take(&mut half[0]) + 1;
    true
}

/// A table from which the kernels look up a half of one width by its sum and its rank.
pub(crate) struct Unranking {
    pub width: usize,
    heads: Vec<Head>,
}

/// All counts of a half but the last.
#[derive(Clone, Copy, Default)]
struct Head {
    counts: Half,
    sum: u16,
}

impl Unranking {
    pub(crate) fn new(width: usize, limit: usize) -> Self {
        let mut heads = vec![Head::default()];
        for place in 0..width.saturating_sub(1) {
            let mut longer = Vec::new();
            for sum in 0..=limit as u16 {
                for head in heads.iter().take_while(|head| head.sum <= sum) {
                    let mut counts = head.counts;
                    counts[place] = sum - head.sum;
                    longer.push(Head { counts, sum });
                }
            }
            heads = longer;
        }
        Self { width, heads }
    }

    #[inline(always)]
    pub(crate) fn get(&self, sum: usize, rank: usize) -> Half {
        let Head { counts: mut half, sum: used } = self.heads[rank];
        half[self.width.saturating_sub(1)] = sum as u16 - used;
        half
    }

    /// The count at `place` in the half with this sum and rank.
    #[inline(always)]
    pub(crate) fn count_at(&self, sum: usize, rank: usize, place: usize) -> u16 {
        let head = &self.heads[rank];
        if place + 1 == self.width { sum as u16 - head.sum } else { head.counts[place] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranking_inverts_listing() {
        for (len, total) in itertools::iproduct!([0, 1, 2, 3, 6, 7, 16], 0..=5) {
            let halves = Halves::new(len, 5).unwrap();
            let size = halves.tier_len(total);
            for places in [0..size, size / 3..size - size / 4] {
                let mut offsets = Vec::new();
                halves.for_each(total, places.clone(), |left, right| {
                    assert_eq!(left.iter().chain(right).sum::<u16>(), total as u16);
                    offsets.push(
                        halves.offset(left[..halves.left].to_vec(), right[..halves.right].to_vec()),
                    );
                });
                assert!(offsets.into_iter().eq(places), "{len} counts, {total} in all");
            }
        }
        assert_eq!(Halves::new(8, 16).unwrap().tier_len(16), 245_157);
    }
}
