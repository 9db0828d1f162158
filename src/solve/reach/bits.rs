//! A set of numbers, a bit each, to which threads add side by side.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub(super) const WORD: u64 = u64::BITS as u64;

#[derive(Clone, Copy)]
pub(crate) struct Bits<'a>(pub &'a [AtomicU64]);

/// A word with its lowest `len` bits set, for 1 to 64.
#[inline]
pub(super) fn lowest(len: u64) -> u64 {
    u64::MAX >> (WORD - len)
}

/// The places of a word's bits, from the lowest.
#[inline]
fn ones(mut word: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros().into())?;
        word &= word - 1;
        Some(place)
    })
}

impl Bits<'_> {
    /// The words for the numbers below `len`.
    pub(crate) fn words_for(len: u64) -> usize {
        len.div_ceil(WORD) as usize
    }

    /// The 64 bits from `first` on.
    #[inline]
    pub(crate) fn get(self, first: u64) -> u64 {
        let word = |at: u64| self.0.get(at as usize).map_or(0, |word| word.load(Relaxed));
        let pair = u128::from(word(first / WORD + 1)) << WORD | u128::from(word(first / WORD));
        (pair >> (first % WORD)) as u64
    }

    /// Adds `first + i` for each bit `i` of `mask`, and gives the bits that were new.
    #[inline]
    pub(crate) fn add(self, first: u64, mask: u64) -> u64 {
        let add_to = |at: u64, bits: u64| {
            let is_new = bits != 0 && self.0[at as usize].load(Relaxed) & bits != bits;
            if is_new { bits & !self.0[at as usize].fetch_or(bits, Relaxed) } else { 0 }
        };
        let pair = u128::from(mask) << (first % WORD);
        let low = add_to(first / WORD, pair as u64);
        let high = add_to(first / WORD + 1, (pair >> WORD) as u64);
        ((u128::from(high) << WORD | u128::from(low)) >> (first % WORD)) as u64
    }

    /// Its members in a range, in order.
    #[inline]
    pub(crate) fn among(self, Range { start, end }: Range<u64>) -> impl Iterator<Item = u64> {
        (start..end).step_by(WORD as usize).flat_map(move |first| {
            ones(self.get(first) & lowest(WORD.min(end - first))).map(move |place| first + place)
        })
    }

    pub(super) fn count(self) -> u64 {
        self.0.iter().map(|word| u64::from(word.load(Relaxed).count_ones())).sum()
    }

    /// Turns some rising indices below that count into the members that have them.
    pub(super) fn select(self, mut indices: &mut [u64]) {
        let mut before = 0;
        for (first, word) in (0..).step_by(WORD as usize).zip(self.0) {
            let word = word.load(Relaxed);
            let after = before + u64::from(word.count_ones());
            while indices.first().is_some_and(|&index| index < after) {
                let index = indices.split_off_first_mut().expect("there is a first");
                *index =
                    first + ones(word).nth((*index - before) as usize).expect("it has so many");
            }
            before = after;
        }
        debug_assert!(indices.is_empty());
    }
}
