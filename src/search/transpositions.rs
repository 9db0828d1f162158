//! The transposition table: proved bounds under whole keys, shared by all threads without locks.
//!
//! ```text
//! bucket (one cache line):  version | key key entry | key key entry
//! entry:                    lower 16 | upper 16 | hint 16 | work 16
//! ```
//!
//! The version is odd while a bucket is written. A reader that sees it odd or changed has a miss,
//! and a writer that finds it odd drops its news. Losing an entry costs time, never truth.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use bytemuck::{Pod, Zeroable};

use crate::error::Result;
use crate::runtime::buffer::{Buffer, Pages, prefetch};

#[derive(Zeroable)]
#[repr(C, align(64))]
struct Bucket {
    version: AtomicU64,
    slots: [Slot; 2],
}

#[derive(Zeroable)]
#[repr(C)]
struct Slot {
    key: [AtomicU64; 2],
    entry: AtomicU64,
}

impl Slot {
    #[inline]
    fn entry(&self) -> Entry {
        bytemuck::cast(self.entry.load(Relaxed))
    }

    #[inline]
    fn entry_of(&self, key: Key) -> Option<Entry> {
        let words = self.key.each_ref().map(|word| word.load(Relaxed));
        Some(self.entry()).filter(|entry| words == key.words && entry.work > 0)
    }

    #[inline]
    fn write(&self, key: Key, entry: Entry) {
        self.key[0].store(key.words[0], Relaxed);
        self.key[1].store(key.words[1], Relaxed);
        self.entry.store(bytemuck::cast(entry), Relaxed);
    }
}

/// What is known about a position. The bounds are of what is still to come, in half points.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Entry {
    lower: i16,
    upper: i16,
    /// The [`Key::tag`] of the best successor, or 0.
    pub hint: u16,
    /// The logarithm of the nodes that it took. It is 0 only in an empty slot.
    work: u16,
}

impl Entry {
    /// Bounds that do not fit are widened, and the ends of `i16` stand for no bound.
    #[inline]
    pub(super) fn new(lower: Option<i32>, upper: Option<i32>, hint: u16, nodes: u64) -> Self {
        let fit = |bound: i32| bound.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        let work = 1 + nodes.max(1).ilog2() as u16;
        Self { lower: lower.map_or(i16::MIN, fit), upper: upper.map_or(i16::MAX, fit), hint, work }
    }

    /// The bound that settles whether at least `need` is to come, if there is one.
    #[inline]
    pub(super) fn settles(self, need: i32) -> Option<i32> {
        if self.lower != i16::MIN && i32::from(self.lower) >= need {
            Some(self.lower.into())
        } else {
            (self.upper != i16::MAX && i32::from(self.upper) < need).then_some(self.upper.into())
        }
    }

    #[inline]
    fn merged(self, old: Self) -> Self {
        let hint = if self.hint == 0 { old.hint } else { self.hint };
        Self {
            lower: self.lower.max(old.lower),
            upper: self.upper.min(old.upper),
            hint,
            work: self.work.max(old.work),
        }
    }
}

/// A position's whole key, with its hash.
#[derive(Clone, Copy)]
pub(super) struct Key {
    words: [u64; 2],
    pub hash: u64,
}

impl Key {
    #[inline]
    pub(super) fn new(key: u128) -> Self {
        let fold = |a: u64, b: u64| {
            let product = u128::from(a) * u128::from(b);
            product as u64 ^ (product >> 64) as u64
        };
        let words = [key as u64, (key >> 64) as u64];
        let mixed = fold(words[0] ^ 0x243f_6a88_85a3_08d3, words[1] ^ 0x1319_8a2e_0370_7344);
        Self { words, hash: fold(mixed, 0x9e37_79b9_7f4a_7c15) }
    }

    /// Enough to recognise a successor among its siblings, whichever colour moves. Never 0.
    #[inline]
    pub(super) fn tag(self) -> u16 {
        self.hash as u16 | 1
    }
}

pub(super) struct TranspositionTable(Buffer<Bucket>);

impl TranspositionTable {
    pub(super) fn new(bytes: u64, pages: Pages) -> Result<Self> {
        Buffer::on_pages((bytes as usize / size_of::<Bucket>()).max(1), pages).map(Self)
    }

    pub(super) fn bytes(&self) -> u64 {
        size_of_val(&self.0[..]) as u64
    }

    #[inline]
    fn bucket(&self, key: Key) -> &Bucket {
        &self.0[((u128::from(key.hash) * self.0.len() as u128) >> 64) as usize]
    }

    #[inline]
    pub(super) fn prefetch(&self, key: Key) {
        prefetch(self.bucket(key));
    }

    #[inline]
    pub(super) fn get(&self, key: Key) -> Option<Entry> {
        let bucket = self.bucket(key);
        let version = bucket.version.load(Acquire);
        let entry = bucket.slots.iter().find_map(|slot| slot.entry_of(key))?;
        fence(Acquire);
        (version.is_multiple_of(2) && bucket.version.load(Relaxed) == version).then_some(entry)
    }

    /// Adds to what is known. A new position takes the slot that cost less work.
    #[inline]
    pub(super) fn add(&self, key: Key, entry: Entry) {
        let bucket = self.bucket(key);
        let version = bucket.version.load(Relaxed) & !1;
        if bucket.version.compare_exchange(version, version + 1, Acquire, Relaxed).is_err() {
            return;
        }
        fence(Release);
        let [first, second] = &bucket.slots;
        if let Some(old) = first.entry_of(key) {
            first.write(key, entry.merged(old));
        } else if let Some(old) = second.entry_of(key) {
            second.write(key, entry.merged(old));
        } else if second.entry().work < first.entry().work {
            second.write(key, entry);
        } else {
            first.write(key, entry);
        }
        bucket.version.store(version + 2, Release);
    }
}
