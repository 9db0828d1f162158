//! A transposition table for keys of any length.
//!
//! ```text
//! a bucket (one cache line):  version | hash rest entry | hash rest entry
//! ```
//!
//! The version is odd while a bucket is being written. A reader that sees an odd or a changed
//! version has a miss, and a writer that finds an odd version drops its entry.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use bytemuck::Zeroable;

use super::entry::Entry;
use super::key::Key;
use crate::error::Result;
use crate::runtime::buffer::{Buffer, prefetch};

#[derive(Zeroable)]
#[repr(C, align(64))]
struct Bucket {
    version: AtomicU64,
    slots: [Slot; 2],
}

#[derive(Zeroable)]
#[repr(C)]
struct Slot {
    hash: AtomicU64,
    rest: AtomicU64,
    entry: AtomicU64,
}

impl Slot {
    #[inline]
    fn read(&self) -> (Key, Entry) {
        let entry = self.entry.load(Relaxed).to_ne_bytes();
        let key = Key { hash: self.hash.load(Relaxed), rest: self.rest.load(Relaxed) };
        (key, bytemuck::pod_read_unaligned(&entry[..size_of::<Entry>()]))
    }

    #[inline]
    fn write(&self, key: Key, entry: Entry) {
        let mut word = [0; size_of::<u64>()];
        word[..size_of::<Entry>()].copy_from_slice(bytemuck::bytes_of(&entry));
        self.hash.store(key.hash, Relaxed);
        self.rest.store(key.rest, Relaxed);
        self.entry.store(u64::from_ne_bytes(word), Relaxed);
    }
}

impl Bucket {
    /// The slots that are not empty, or none if a writer is in the way.
    #[inline]
    fn read(&self) -> impl Iterator<Item = (Key, Entry)> {
        let version = self.version.load(Acquire);
        let slots = self.slots.each_ref().map(Slot::read);
        fence(Acquire);
        let is_whole = version.is_multiple_of(2) && self.version.load(Relaxed) == version;
        slots.into_iter().filter(move |(_, entry)| is_whole && entry.work > 0)
    }
}

pub(super) struct LongTable(Buffer<Bucket>);

impl LongTable {
    pub(super) fn new(bytes: u64) -> Result<Self> {
        Buffer::zeroed((bytes as usize / size_of::<Bucket>()).max(1)).map(Self)
    }

    pub(super) fn bytes(&self) -> u64 {
        size_of_val(&self.0[..]) as u64
    }

    #[inline]
    fn bucket(&self, key: Key) -> &Bucket {
        &self.0[key.among(self.0.len())]
    }

    #[inline]
    pub(super) fn prefetch(&self, key: Key) {
        prefetch(self.bucket(key));
    }

    pub(super) fn get(&self, key: Key) -> Option<Entry> {
        self.bucket(key).read().find(|&(own, _)| own == key).map(|(_, entry)| entry)
    }

    pub(super) fn add(&self, key: Key, entry: Entry) {
        let bucket = self.bucket(key);
        let version = bucket.version.load(Relaxed) & !1;
        if bucket.version.compare_exchange(version, version + 1, Acquire, Relaxed).is_err() {
            return;
        }
        fence(Release);
        let slots = bucket.slots.each_ref().map(Slot::read);
        match slots.iter().position(|&(own, old)| own == key && old.work > 0) {
            Some(at) => bucket.slots[at].write(key, entry.merged(slots[at].1)),
            None => bucket.slots[usize::from(slots[1].1.work < slots[0].1.work)].write(key, entry),
        }
        bucket.version.store(version + 2, Release);
    }

    pub(super) fn buckets(&self) -> usize {
        self.0.len()
    }

    pub(super) fn for_each(&self, buckets: Range<usize>, visit: &mut dyn FnMut(Key, Entry)) {
        self.0[buckets].iter().flat_map(Bucket::read).for_each(|(key, entry)| visit(key, entry));
    }
}
