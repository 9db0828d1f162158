//! A tier's distances to progress, in a byte for each rank.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::runtime::buffer::Buffer;

/// The cell of a position that is finished, has no gainer, or was not asked about.
const NONE: u8 = 0;
/// The cell of a distance of 254 plies or more. The distance itself is in [`TierDistances::long`].
const LONG: u8 = 254;
/// The cell of a distance that is still to be found.
const OPEN: u8 = 255;

/// The distance to progress of each rank in one tier.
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

    /// The distance of a rank in plies, or `None` if the position is finished, has no gainer, or
    /// was not asked about.
    #[inline]
    pub fn get(&self, rank: u64) -> Option<u32> {
        match self.cell(rank).load(Relaxed) {
            NONE | OPEN => None,
            LONG => Some(self.long[&rank]),
            plies => Some(plies.into()),
        }
    }

    /// Whether the distance of `rank` is known and below `plies`. `plies` must be the distance that
    /// the pass is now settling.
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

    /// Opens a rank if nobody has asked about it yet. Returns whether this call opened the rank.
    #[inline]
    pub(super) fn claim(&self, rank: u64) -> bool {
        self.cell(rank).compare_exchange(NONE, OPEN, Relaxed, Relaxed).is_ok()
    }

    /// Stores the distance of a rank. If the distance is [`LONG`] or more, the rank is only added
    /// to `long`, to be stored later by [`settle_long`](Self::settle_long).
    #[inline]
    pub(super) fn settle(&self, rank: u64, plies: u32, long: &mut Vec<u64>) {
        if plies < LONG.into() {
            self.cell(rank).store(plies as u8, Relaxed);
        } else {
            long.push(rank);
        }
    }

    /// Stores a long distance for `ranks`. Call this only after all ranks with that distance are
    /// found. A cell cannot tell one long distance from the next, so [`is_below`](Self::is_below)
    /// would take a rank that was stored sooner for a rank with a shorter distance.
    pub(super) fn settle_long(&mut self, ranks: &[u64], plies: u32) {
        for &rank in ranks {
            self.cell(rank).store(LONG, Relaxed);
            self.long.insert(rank, plies);
        }
    }

    /// The bytes that the long distances take.
    pub(super) fn extra_bytes(&self) -> usize {
        self.long.capacity() * size_of::<(u64, u32)>()
    }
}
