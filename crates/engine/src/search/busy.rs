//! How threads share one tree, after ABDADA (Weill 1996).
//!
//! Every thread walks the same tree. Where a position proves large, a thread marks the move that it
//! takes next as busy, and the others put that off until its siblings are done. They stay together for
//! the first moves of a side that is ahead, since one of those is likely to make the others needless.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::transpositions::Key;

const SLOTS: usize = 1 << 12;

/// The marks of positions that some thread is in.
pub(super) struct Busy(Vec<AtomicU64>);

impl Busy {
    pub(super) fn new() -> Self {
        Self((0..SLOTS).map(|_| AtomicU64::new(0)).collect())
    }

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
