//! Bands: the layers that are solved together, one in each lane of a vector.
//!
//! Layers with the same sum of living stones do not depend on each other, and have the same piles
//! and the same lays. A band is up to 32 of them. Here are the mover's living stones in each lane,
//! for the two bands of the sum 40:
//!
//! ```text
//! lane       0   1  …  14  15 | 16  17  …  30  31
//! ring 0     5   6  …  19  20 | 20  21  …  34  35
//! ring 1     -   -  …   3   4 | 36  37  …   -   -
//! ```
//!
//! Reversing a vector exchanges the two players.

use std::ops::Range;

use crate::retrograde::cell::LANES;

pub(super) const HALF: usize = LANES / 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Band {
    /// Both sides' living stones together.
    pub sum: usize,
    ring: usize,
    /// The most living stones of a side.
    cap: usize,
}

impl Band {
    /// Every band, in an order in which they can be solved.
    pub(super) fn all(cap: usize) -> Vec<Self> {
        let rings = |sum: usize| 0..=(sum.min(cap) - sum.div_ceil(2)) / HALF;
        (0..=2 * cap).flat_map(|sum| rings(sum).map(move |ring| Self { sum, ring, cap })).collect()
    }

    /// The band and the lane of a layer.
    #[inline]
    pub(super) fn of([own, other]: [usize; 2], cap: usize) -> (Self, usize) {
        let out = own.abs_diff(other) / 2;
        let lane = if own <= other { HALF - 1 - out % HALF } else { HALF + out % HALF };
        (Self { sum: own + other, ring: out / HALF, cap }, lane)
    }

    /// The mover's living stones in a lane. It can be more or fewer than exist.
    #[inline]
    pub(super) fn living(self, lane: usize) -> isize {
        let (sum, out) = (self.sum as isize, (self.ring * HALF) as isize);
        let middle = if lane < HALF { sum / 2 + 1 - out } else { (sum + 1) / 2 + out };
        middle + lane as isize - HALF as isize
    }

    /// The lanes in each half whose layers have room for piles that hold these stones.
    /// The layer in which both sides are level is left to the first half.
    #[inline]
    pub(super) fn lanes(self, [own, other]: [usize; 2]) -> [Range<usize>; 2] {
        let (sum, cap) = (self.sum as isize, self.cap as isize);
        let (least, most) = ((own as isize).max(sum - cap), cap.min(sum - other as isize));
        [(0, least), (HALF, least.max(sum / 2 + 1))].map(|(first, least)| {
            let lane = |living: isize| {
                first + (living - self.living(first)).clamp(0, HALF as isize) as usize
            };
            lane(least)..lane((most + 1).max(least))
        })
    }

    /// The living stones, the mover's first, of each of the band's layers.
    pub(super) fn layers(self) -> impl Iterator<Item = [usize; 2]> {
        let own =
            self.lanes([0, 0]).into_iter().flatten().map(move |lane| self.living(lane) as usize);
        own.map(move |own| [own, self.sum - own])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_layer_has_one_lane() {
        for cap in [0, 1, 15, 16, 31, 32, 33, 70] {
            let mut count = 0;
            for band in Band::all(cap) {
                for living in band.layers() {
                    let (found, lane) = Band::of(living, cap);
                    assert_eq!((found, band.living(lane)), (band, living[0] as isize));
                    assert_eq!(band.living(LANES - 1 - lane), living[1] as isize);
                    count += 1;
                }
            }
            assert_eq!(count, (cap + 1) * (cap + 1));
        }
    }
}
