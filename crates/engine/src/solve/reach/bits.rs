//! A set of numbers, a bit each, to which threads add side by side.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

pub(super) const WORD: u64 = u64::BITS as u64;

/// A set of numbers in borrowed words. The number `n` is bit `n % 64` of word `n / 64`.
#[derive(Clone, Copy)]
pub struct Bits<'a>(pub &'a [AtomicU64]);

/// A word with its lowest `len` bits set. `len` is from 1 to 64.
#[inline]
pub(super) fn lowest(len: u64) -> u64 {
    u64::MAX >> (WORD - len)
}

/// The indices of a word's set bits, from the lowest.
#[inline(always)]
fn ones(mut word: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros().into())?;
        word &= word - 1;
        Some(place)
    })
}

/// Applies a mask whose bit 0 stands for the number `first`, so that it spans one or two words.
/// `work` gets each word's index and the mask's bits within that word. The bits that `work` returns
/// are shifted back to line up with `mask`.
#[inline(always)]
fn for_words(first: u64, mask: u64, work: impl Fn(usize, u64) -> u64) -> u64 {
    let (at, skipped) = ((first / WORD) as usize, first % WORD);
    let low = work(at, mask << skipped) >> skipped;
    match mask >> 1 >> (WORD - 1 - skipped) {
        0 => low,
        rest => low | work(at + 1, rest) << (WORD - skipped),
    }
}

impl Bits<'_> {
    /// How many words hold the numbers below `len`.
    pub fn words_for(len: u64) -> usize {
        len.div_ceil(WORD) as usize
    }

    /// The bits `i` of `mask` for which `first + i` is a member.
    #[inline(always)]
    pub(crate) fn get(self, first: u64, mask: u64) -> u64 {
        for_words(first, mask, |at, bits| self.0[at].load(Relaxed) & bits)
    }

    /// Adds `first + i` for each bit `i` of `mask`, and returns the bits whose numbers were new.
    #[inline(always)]
    pub fn add(self, first: u64, mask: u64) -> u64 {
        for_words(first, mask, |at, bits| {
            let is_new = self.0[at].load(Relaxed) & bits != bits;
            if is_new { bits & !self.0[at].fetch_or(bits, Relaxed) } else { 0 }
        })
    }

    /// Calls `visit` with each member in a range, in order.
    #[inline(always)]
    pub(crate) fn for_each(
        self,
        Range { start: mut first, end }: Range<u64>,
        mut visit: impl FnMut(u64),
    ) {
        while first < end {
            ones(self.get(first, lowest(WORD.min(end - first))))
                .for_each(|place| visit(first + place));
            first += WORD;
        }
    }

    pub(crate) fn count(self) -> u64 {
        self.0.iter().map(|word| u64::from(word.load(Relaxed).count_ones())).sum()
    }

    /// Replaces each index by the member that has that index. If the members are 3, 5 and 9, the
    /// indices 0 and 2 become 3 and 9. The indices must rise, and be less than the number of
    /// members.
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
