//! A tier's distances to progress, in a byte for each rank.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::runtime::buffer::Buffer;

/// The position is finished, has no gainer, or was not asked about.
const NONE: u8 = 0;
/// The distance is at least this, and is kept apart.
const LONG: u8 = 254;
/// It is still to be found.
const OPEN: u8 = 255;

pub struct TierDistances {
    cells: Buffer<AtomicU8>,
    long: FxHashMap<u64, u32>,
}

impl TierDistances {
    pub(super) fn new(ranks: u64) -> Result<Self> {
        Ok(Self { cells: Buffer::zeroed(ranks as usize)?, long: FxHashMap::default() })
    }

    #[inline]
    fn cell(&self, rank: u64) -> &AtomicU8 {
        &self.cells[rank as usize]
    }

    #[inline]
    pub fn get(&self, rank: u64) -> Option<u32> {
        match self.cell(rank).load(Relaxed) {
            NONE | OPEN => None,
            LONG => Some(self.long[&rank]),
            plies => Some(plies.into()),
        }
    }

    /// Whether a distance is known and below `plies`, which is the one that is being settled.
    #[inline]
    pub(super) fn is_below(&self, rank: u64, plies: u32) -> bool {
        let known = plies.min(OPEN.into()) as u8;
        self.cell(rank).load(Relaxed).wrapping_sub(1) < known - 1
    }

    #[inline]
    pub(super) fn is_open(&self, rank: u64) -> bool {
        self.cell(rank).load(Relaxed) == OPEN
    }

    #[inline]
    pub(super) fn open(&self, rank: u64) {
        self.cell(rank).store(OPEN, Relaxed);
    }

    /// Opens a rank that nobody has asked about yet, and says whether it was one.
    #[inline]
    pub(super) fn claim(&self, rank: u64) -> bool {
        self.cell(rank).compare_exchange(NONE, OPEN, Relaxed, Relaxed).is_ok()
    }

    /// A long distance goes to `long` instead, for [`settle_long`](Self::settle_long).
    #[inline]
    pub(super) fn settle(&self, rank: u64, plies: u32, long: &mut Vec<u64>) {
        if plies < LONG.into() {
            self.cell(rank).store(plies as u8, Relaxed);
        } else {
            long.push(rank);
        }
    }

    /// Their cells cannot tell one long distance from the next, so they wait until all of this one
    /// are found.
    pub(super) fn settle_long(&mut self, ranks: &[u64], plies: u32) {
        for &rank in ranks {
            self.cell(rank).store(LONG, Relaxed);
            self.long.insert(rank, plies);
        }
    }

    /// What the long distances take.
    pub(super) fn extra_bytes(&self) -> usize {
        self.long.capacity() * size_of::<(u64, u32)>()
    }
}
