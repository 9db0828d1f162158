//! How threads share one tree, after ABDADA (Weill 1996).
//!
//! Every thread walks the same tree. Where a position's subtree proves large, a thread marks the
//! move that it takes next as busy, and the other threads put that move off until its siblings are
//! done. The threads stay together for the first moves of a side that is ahead, since one of those
//! moves is likely to cut off the rest.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::transpositions::Key;

const SLOTS: usize = 1 << 12;

/// A small hash table of the positions that some thread is searching.
pub(super) struct Busy(Vec<AtomicU64>);

impl Busy {
    pub(super) fn new() -> Self {
        Self((0..SLOTS).map(|_| AtomicU64::new(0)).collect())
    }

    #[inline]
    fn slot(&self, key: Key) -> &AtomicU64 {
        &self.0[key.among(SLOTS)]
    }

    pub(super) fn set(&self, key: Key, busy: bool) {
        self.slot(key).store(if busy { key.hash } else { 0 }, Relaxed);
    }

    #[inline]
    pub(super) fn has(&self, key: Key) -> bool {
        self.slot(key).load(Relaxed) == key.hash
    }
}
