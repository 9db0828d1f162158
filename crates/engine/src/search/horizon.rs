//! Where a test cuts play off, and what it remembers of the positions that it has cut off.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::transpositions::Key;
use crate::error::Result;
use crate::model::Side;
use crate::runtime::buffer::Buffer;

/// What a test assumes of a position at its depth limit.
#[derive(Clone, Copy)]
pub(super) enum Horizon<'a> {
    /// There is no depth limit.
    None,
    /// The position is worth its standing. The test's answer is then mostly a guess.
    Standing,
    /// The position goes against `hurried`. So that side succeeds only by a short proof.
    Against { hurried: Side, failures: &'a Failures },
}

/// For positions at which the hurried side has found no proof, how many plies were too few.
///
/// A slot is a hash of the position and its question, with the plies in place of the lowest bits.
/// Two positions may have the same hash, but that can only put off a proof.
pub(super) struct Failures(Buffer<[AtomicU64; 2]>);

/// The most plies that a slot can hold.
pub(super) const MOST_PLIES: u32 = (1 << 24) - 1;

impl Failures {
    pub(super) fn new(bytes: u64) -> Result<Self> {
        Buffer::zeroed((bytes as usize / size_of::<[AtomicU64; 2]>()).max(1)).map(Self)
    }

    pub(super) fn bytes(&self) -> u64 {
        size_of_val(&self.0[..]) as u64
    }

    /// The bucket and the hash of a position at which the hurried side needs `to_come` half points,
    /// if it `is_to_move`, or must keep its opponent from them.
    #[inline]
    fn find(&self, key: Key, to_come: i32, is_to_move: bool) -> (&[AtomicU64; 2], u64) {
        let key = key.salted((to_come as u64) << 1 | u64::from(is_to_move));
        (&self.0[key.among(self.0.len())], key.hash.rotate_left(32) & !u64::from(MOST_PLIES))
    }

    /// The most plies that are known to be too few, or 0.
    pub(super) fn too_few(&self, key: Key, to_come: i32, is_to_move: bool) -> u32 {
        let (slots, hash) = self.find(key, to_come, is_to_move);
        let mut plies = slots.iter().map(|slot| slot.load(Relaxed) ^ hash);
        plies.find(|&plies| plies <= MOST_PLIES.into()).unwrap_or(0) as u32
    }

    /// Replaces the position's own slot, or else the one with fewer plies.
    pub(super) fn add(&self, key: Key, to_come: i32, is_to_move: bool, plies: u32) {
        let (slots, hash) = self.find(key, to_come, is_to_move);
        let worth = |slot: &&AtomicU64| {
            let word = slot.load(Relaxed);
            (word ^ hash > MOST_PLIES.into(), word as u32 & MOST_PLIES)
        };
        let slot = slots.iter().min_by_key(worth).expect("a bucket has slots");
        slot.store(hash | u64::from(plies), Relaxed);
    }
}
