//! Sorted keys in a few bytes each, which can be searched as they are.
//!
//! The keys are cut into blocks of 64. A block holds each key's distance from the block's first
//! key, in as many bytes as the largest distance needs. With blocks of four:
//!
//! ```text
//! keys      1000 1003 1020 1100 | 70000 70001 70400 71000
//! firsts    1000                | 70000
//! offsets   0 3 20 100          | 0 1 400 1000
//!           one byte each       | two bytes each
//! ```

use std::hint::select_unpredictable;
use std::ops::{BitAnd, Range};

use super::pages::PAGE;
use crate::error::Result;
use crate::runtime::buffer::{Buffer, prefetch};
use crate::runtime::threads;

/// Stands in place of a rank for a key that is not there.
pub(super) const MISSING: u32 = u32::MAX;

const BLOCK: usize = 64;
/// The bytes after the last offset, so that any offset can be read as a whole word.
const PADDING: usize = size_of::<u128>();
/// A block's first key, and where its offsets are.
const PER_BLOCK: usize = size_of::<u128>() + size_of::<Span>();
/// How many keys are searched in step. The processor then waits for their cache lines together.
const IN_STEP: usize = 16;

/// Where a block's offsets are: `| the index of their first byte: 56 | the bytes of each: 8 |`.
#[derive(Clone, Copy, Default)]
struct Span(u64);

impl Span {
    #[inline(always)]
    fn width(self) -> usize {
        usize::from(self.0 as u8)
    }

    /// The index of the first byte of an offset.
    #[inline(always)]
    fn at(self, index: usize) -> usize {
        (self.0 >> 8) as usize + index * self.width()
    }

    /// The inverse of [`at`](Self::at).
    #[inline(always)]
    fn index_at(self, at: usize) -> usize {
        usize::from((at - self.at(0)) as u16 / self.width() as u16)
    }
}

/// A word that holds every key of a set.
trait Word: Copy + Ord + Default + TryFrom<u128> + Into<u128> + BitAnd<Output = Self> {
    fn read(bytes: &[u8], at: usize) -> Self;
    /// A word with its lowest `width` bytes set.
    fn mask(width: usize) -> Self;
    fn above(self, first: Self) -> Self;
}

macro_rules! word {
    ($word:ty) => {
        impl Word for $word {
            #[inline(always)]
            fn read(bytes: &[u8], at: usize) -> Self {
                let word = bytes[at..at + size_of::<Self>()].try_into();
                Self::from_le_bytes(word.expect("it has this length"))
            }

            #[inline(always)]
            fn mask(width: usize) -> Self {
                Self::MAX >> (8 * (size_of::<Self>() - width))
            }

            #[inline(always)]
            fn above(self, first: Self) -> Self {
                self.wrapping_sub(first)
            }
        }
    };
}
word!(u64);
word!(u128);

/// The first key of each block.
enum Firsts {
    Narrow(Vec<u64>),
    Wide(Vec<u128>),
}

pub(super) struct SortedKeys {
    len: usize,
    firsts: Firsts,
    spans: Vec<Span>,
    offsets: Buffer<u8>,
}

/// The bytes that an offset takes in a block with these first and last keys.
fn width(first: u128, last: u128) -> usize {
    (last - first).checked_ilog2().unwrap_or(0) as usize / 8 + 1
}

/// Some whole blocks, on their way into a [`SortedKeys`].
#[derive(Default)]
struct Packed {
    /// Each block's first key, and the width of its offsets.
    blocks: Vec<(u128, usize)>,
    offsets: Vec<u8>,
    last: u128,
}

impl Packed {
    /// A short last block is filled up with its last key.
    fn of(keys: &[u128]) -> Self {
        let mut packed = Self::default();
        for block in keys.chunks(BLOCK) {
            let (first, last) = (block[0], block[block.len() - 1]);
            let width = width(first, last);
            let start = packed.offsets.len();
            packed.offsets.resize(start + BLOCK * width + PADDING, 0);
            for at in 0..BLOCK {
                let offset = block.get(at).unwrap_or(&last) - first;
                packed.offsets[start + at * width..][..PADDING]
                    .copy_from_slice(&offset.to_le_bytes());
            }
            packed.offsets.truncate(start + BLOCK * width);
            packed.blocks.push((first, width));
            packed.last = last;
        }
        packed
    }
}

impl SortedKeys {
    /// The most bytes that `len` keys take, where `key` gives the key of each rank.
    pub(super) fn bytes_of(len: usize, key: impl Fn(usize) -> u128) -> usize {
        let block = |first| PER_BLOCK + BLOCK * width(key(first), key(len.min(first + BLOCK) - 1));
        (0..len).step_by(BLOCK).map(block).sum::<usize>() + PADDING
    }

    /// Packs one page of keys, on the calling thread.
    pub(super) fn of(keys: &[u128]) -> Result<Self> {
        let bytes = Self::bytes_of(keys.len(), |rank| keys[rank]);
        Self::build(keys.len(), bytes, |take| take(Packed::of(keys)))
    }

    /// Packs `len` keys, which take `bytes`, on all threads. `page` gives the keys of one page.
    pub(super) fn from_pages(
        len: usize,
        bytes: usize,
        page: &(dyn Fn(Range<usize>) -> Result<Vec<u128>> + Sync),
    ) -> Result<Self> {
        let pack = |number| Ok(Packed::of(&page(number * PAGE..len.min((number + 1) * PAGE))?));
        Self::build(len, bytes, |take| threads::stream(len.div_ceil(PAGE), &pack, take))
    }

    fn build(
        len: usize,
        bytes: usize,
        fill: impl FnOnce(&mut (dyn FnMut(Packed) -> Result<()> + Send)) -> Result<()>,
    ) -> Result<Self> {
        let blocks = len.div_ceil(BLOCK);
        let mut offsets = Buffer::zeroed(bytes - blocks * PER_BLOCK)?;
        let (mut firsts, mut spans) = (Vec::with_capacity(blocks), Vec::with_capacity(blocks));
        let (mut end, mut last) = (0, 0);
        fill(&mut |packed| {
            offsets[end..][..packed.offsets.len()].copy_from_slice(&packed.offsets);
            for (first, width) in packed.blocks {
                firsts.push(first);
                spans.push(Span((end as u64) << 8 | width as u64));
                end += BLOCK * width;
            }
            last = packed.last;
            Ok(())
        })?;
        let firsts = match u64::try_from(last) {
            Ok(_) => Firsts::Narrow(firsts.iter().map(|&first| first as u64).collect()),
            Err(_) => Firsts::Wide(firsts),
        };
        Ok(Self { len, firsts, spans, offsets })
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The most bytes that the keys take, as [`bytes_of`](Self::bytes_of) counts them.
    pub(super) fn bytes(&self) -> usize {
        self.spans.len() * PER_BLOCK + self.offsets.len()
    }

    /// The key that has a rank.
    #[inline(always)]
    pub(super) fn get(&self, rank: usize) -> u128 {
        let span = self.spans[rank / BLOCK];
        let at = span.at(rank % BLOCK);
        match &self.firsts {
            Firsts::Narrow(firsts) => (firsts[rank / BLOCK]
                + (u64::read(&self.offsets, at) & u64::mask(span.width())))
            .into(),
            Firsts::Wide(firsts) => {
                firsts[rank / BLOCK] + (u128::read(&self.offsets, at) & u128::mask(span.width()))
            }
        }
    }

    /// The keys that have these ranks.
    #[inline]
    pub(super) fn keys(&self, ranks: impl Iterator<Item = usize>) -> Vec<u128> {
        ranks
            .map(
                #[inline(always)]
                |rank| self.get(rank),
            )
            .collect()
    }

    /// The rank of a key, or [`MISSING`].
    pub(super) fn find(&self, key: u128) -> u32 {
        self.find_in_step([key])[0]
    }

    /// Appends the rank of each key to `ranks`, or [`MISSING`] for a key that is not there.
    pub(super) fn find_all(&self, keys: &[u128], ranks: &mut Vec<u32>) {
        let (groups, rest) = keys.as_chunks::<IN_STEP>();
        groups.iter().for_each(|&keys| ranks.extend(self.find_in_step(keys)));
        ranks.extend(rest.iter().map(|&key| self.find(key)));
    }

    #[inline(always)]
    fn find_in_step<const N: usize>(&self, keys: [u128; N]) -> [u32; N] {
        match &self.firsts {
            Firsts::Narrow(firsts) => self.search(firsts, keys),
            Firsts::Wide(firsts) => self.search(firsts, keys),
        }
    }

    /// Bisects for all the `keys` at once, without branches: first among the blocks, and then
    /// within each key's block.
    #[inline(always)]
    fn search<W: Word, const N: usize>(&self, firsts: &[W], keys: [u128; N]) -> [u32; N] {
        let words = keys.map(|key| W::try_from(key).unwrap_or_default());
        let mut blocks = [0; N];
        let mut left = firsts.len();
        while left > 1 {
            let half = left / 2;
            for (block, &word) in blocks.iter_mut().zip(&words) {
                *block = select_unpredictable(firsts[*block + half] <= word, *block + half, *block);
            }
            left -= half;
        }

        let offsets = &self.offsets[..];
        let spans = blocks.map(|block| self.spans[block]);
        spans.iter().for_each(|span| prefetch(&offsets[span.at(BLOCK / 2)]));
        // Each search is at the byte `at` of the offsets, and its next step is of `stride` bytes.
        let last_word = offsets.len().checked_sub(size_of::<W>()).expect("there is padding");
        let mut searches: [_; N] = std::array::from_fn(|lane| {
            let span = spans[lane];
            let wanted = words[lane].above(firsts[blocks[lane]]);
            (span.at(0), span.width() * BLOCK / 2, W::mask(span.width()), wanted)
        });
        for step in 0..BLOCK.ilog2() {
            for (at, stride, mask, wanted) in &mut searches {
                let further = *at + (*stride >> step);
                assert!(further <= last_word);
                *at = select_unpredictable(
                    W::read(offsets, further) & *mask <= *wanted,
                    further,
                    *at,
                );
            }
        }
        std::array::from_fn(|lane| {
            let (at, _, mask, wanted) = searches[lane];
            let is_found =
                (W::read(offsets, at) & mask == wanted) & (words[lane].into() == keys[lane]);
            let rank = (blocks[lane] * BLOCK + spans[lane].index_at(at)).min(self.len - 1);
            select_unpredictable(is_found, rank as u32, MISSING)
        })
    }
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};

    use super::*;

    #[test]
    fn it_finds_what_a_plain_search_does() {
        let mut rng = fastrand::Rng::with_seed(0);
        for (len, bits) in iproduct!([1, 63, 64, 65, 2 * PAGE + 7], [3, 14, 40, 64, 65, 128]) {
            let mut random = || rng.u128(..) >> (128 - bits) >> rng.u32(..bits);
            let keys = (0..len).map(|_| random()).sorted().dedup().collect_vec();
            let bytes = SortedKeys::bytes_of(keys.len(), |rank| keys[rank]);
            let sorted =
                SortedKeys::from_pages(keys.len(), bytes, &|ranks| Ok(keys[ranks].into())).unwrap();
            assert!((0..keys.len()).map(|rank| sorted.get(rank)).eq(keys.iter().copied()));

            let near =
                keys.iter().flat_map(|&key| [key, key ^ 1, key ^ 1 << 64, key.wrapping_sub(1)]);
            let asked = near.chain([0, u128::MAX]).collect_vec();
            let mut ranks = Vec::new();
            sorted.find_all(&asked, &mut ranks);
            let plain = |key| keys.binary_search(key).map_or(MISSING, |rank| rank as u32);
            assert!(asked.iter().map(plain).eq(ranks), "{len} keys of {bits} bits");
        }
    }
}
