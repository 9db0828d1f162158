//! A transposition table with one word for each position, for short keys and small values.
//!
//! ```text
//! | the end of the hash: 38 | lower: 10 | upper: 10 | work: 6 |        four to a bucket
//! ```
//!
//! The *end* of a hash is its lowest 38 used bits. The hashes of one bucket are so close together
//! that their ends tell them apart. So a word and its bucket determine the whole key.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::Zeroable;

use super::entry::{Entry, MOST_WORK};
use super::key::{Key, Mixer};
use crate::error::Result;
use crate::runtime::buffer::{Buffer, prefetch};

const WORK_BITS: u32 = MOST_WORK.ilog2() + 1;
const BOUND_BITS: u32 = 10;
const UPPER_AT: u32 = WORK_BITS;
const LOWER_AT: u32 = UPPER_AT + BOUND_BITS;
const END_AT: u32 = LOWER_AT + BOUND_BITS;
/// A bound is stored with this added. The lowest stored number stands for no lower bound, and the
/// highest for no upper bound.
const BIAS: i16 = 1 << (BOUND_BITS - 1);

#[derive(Zeroable)]
#[repr(C, align(32))]
struct Bucket([AtomicU64; 4]);

pub(super) struct ShortTable {
    buckets: Buffer<Bucket>,
    unused: u32,
}

#[inline(always)]
fn field(word: u64, at: u32, bits: u32) -> u64 {
    word >> at & ((1 << bits) - 1)
}

#[inline(always)]
fn pack(entry: Entry) -> u64 {
    let bound = |bound: i16| (bound.clamp(-BIAS, BIAS - 1) + BIAS) as u64;
    bound(entry.lower) << LOWER_AT
        | bound(entry.upper) << UPPER_AT
        | field(entry.work.into(), 0, WORK_BITS)
}

#[inline(always)]
fn unpack(word: u64) -> Entry {
    let bound = |at| field(word, at, BOUND_BITS) as i16 - BIAS;
    Entry {
        lower: if bound(LOWER_AT) == -BIAS { i16::MIN } else { bound(LOWER_AT) },
        upper: if bound(UPPER_AT) == BIAS - 1 { i16::MAX } else { bound(UPPER_AT) },
        work: field(word, 0, WORK_BITS) as u16,
    }
}

impl ShortTable {
    /// Returns `None` if a table of this size could not tell the mixer's keys apart, or could not
    /// hold bounds of up to `largest` half points.
    pub(super) fn new(bytes: u64, mixer: Mixer, largest: i32) -> Result<Option<Self>> {
        let len = (bytes as usize / size_of::<Bucket>()).max(1);
        if mixer.bits() >= u64::BITS.min(u64::BITS - END_AT + len.ilog2()) || !Self::holds(largest)
        {
            return Ok(None);
        }
        Ok(Some(Self { buckets: Buffer::zeroed(len)?, unused: mixer.unused }))
    }

    pub(super) fn holds(largest: i32) -> bool {
        largest < i32::from(BIAS) - 1
    }

    pub(super) fn bytes(&self) -> u64 {
        size_of_val(&self.buckets[..]) as u64
    }

    #[inline(always)]
    fn bucket(&self, key: Key) -> &Bucket {
        &self.buckets[key.among(self.buckets.len())]
    }

    /// The end of a hash, in its place in a word.
    #[inline(always)]
    fn end(&self, key: Key) -> u64 {
        key.hash >> self.unused << END_AT
    }

    /// Whether `word` holds the key whose hash has this `end`. The two must then differ only in the
    /// entry's bits. They must also differ somewhere, so that an empty slot matches no key.
    #[inline(always)]
    fn is_of(word: u64, end: u64) -> bool {
        (word ^ end).wrapping_sub(1) < (1 << END_AT) - 1
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: Key) {
        prefetch(self.bucket(key));
    }

    #[inline(always)]
    pub(super) fn get(&self, key: Key) -> Option<Entry> {
        let end = self.end(key);
        let mut found = 0;
        for slot in &self.bucket(key).0 {
            let word = slot.load(Relaxed);
            found = std::hint::select_unpredictable(Self::is_of(word, end), word, found);
        }
        (found != 0).then(|| unpack(found))
    }

    #[inline(always)]
    pub(super) fn add(&self, key: Key, entry: Entry) {
        let end = self.end(key);
        let slots = &self.bucket(key).0;
        let words = slots.each_ref().map(|slot| slot.load(Relaxed));
        let worth = |at: usize| {
            let work = 1 + field(words[at], 0, WORK_BITS);
            std::hint::select_unpredictable(Self::is_of(words[at], end), 0, work) << 2 | at as u64
        };
        let at = (worth(0).min(worth(1)).min(worth(2).min(worth(3))) % 4) as usize;
        let entry =
            if Self::is_of(words[at], end) { entry.merged(unpack(words[at])) } else { entry };
        slots[at].store(end | pack(entry), Relaxed);
    }

    pub(super) fn buckets(&self) -> usize {
        self.buckets.len()
    }

    pub(super) fn for_each(&self, buckets: Range<usize>, visit: &mut dyn FnMut(Key, Entry)) {
        let hashes = 1u128 << (u64::BITS - self.unused);
        for (number, bucket) in (buckets.start as u128..).zip(&self.buckets[buckets]) {
            for word in bucket.0.iter().map(|slot| slot.load(Relaxed)).filter(|&word| word != 0) {
                let first = (number * hashes).div_ceil(self.buckets.len() as u128) as u64;
                let beyond = field((word >> END_AT).wrapping_sub(first), 0, u64::BITS - END_AT);
                visit(Key { hash: (first + beyond) << self.unused, rest: 0 }, unpack(word));
            }
        }
    }
}
