//! Sowing, with each side's pits as the bytes of a word.

use std::cmp::Ordering;

use stonepurse_engine::model::ByRole;

use super::rules::MAX_PITS;
use super::{EmptyCapture, Kalah, Position};

/// A seed in every pit.
pub(super) const EACH_PIT: u64 = u64::from_le_bytes([1; MAX_PITS]);

/// A word whose bytes are 1 for the pits that have seeds, and 0 for the empty pits.
#[inline(always)]
pub(super) fn occupied(pits: u64) -> u64 {
    const LOW_BITS: u64 = 0x7f * EACH_PIT;
    (((pits & LOW_BITS) + LOW_BITS) | pits) >> 7 & EACH_PIT
}

/// What sowing some number of seeds from one pit adds to the board, before any capture.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sowing {
    pub own: [u8; MAX_PITS],
    pub banked: u8,
    pub other: [u8; MAX_PITS],
    /// The last seed's place on the ring, which runs through the mover's pits, the mover's store
    /// and the opponent's pits. With six pits, those are the places 0 to 5, 6, and 7 to 12.
    pub last: usize,
}

impl Sowing {
    pub(super) fn new(pits: usize, from: usize, seeds: u8) -> Self {
        let mut sowing = Self { last: from, ..Self::default() };
        for _ in 0..seeds {
            sowing.last = (sowing.last + 1) % (2 * pits + 1);
            match sowing.last.cmp(&pits) {
                Ordering::Less => sowing.own[sowing.last] += 1,
                Ordering::Equal => sowing.banked += 1,
                Ordering::Greater => sowing.other[sowing.last - pits - 1] += 1,
            }
        }
        sowing
    }
}

#[inline(always)]
pub(super) fn sow(game: &Kalah, position: &Position, pit: usize) -> Position {
    let mover = position.turn;
    let len = game.len();
    let without = |pits: u64, pit: usize| pits & !(0xff << (8 * pit));
    let seeds = |pits: u64, pit: usize| (pits >> (8 * pit)) as u8;
    let sowing = game.sowing(pit, seeds(position.word(mover), pit).into());
    let mut own = without(position.word(mover), pit) + u64::from_le_bytes(sowing.own);
    let mut other = position.word(!mover) + u64::from_le_bytes(sowing.other);
    let mut stores = position.stores.roles(mover);
    stores.mover += sowing.banked;
    if sowing.last < len && seeds(own, sowing.last) == 1 {
        let opposite = len - 1 - sowing.last;
        if seeds(other, opposite) > 0 || game.rules.empty_capture == EmptyCapture::Yes {
            stores.mover += 1 + seeds(other, opposite);
            own = without(own, sowing.last);
            other = without(other, opposite);
        }
    }
    Position {
        pits: ByRole { mover: own, opponent: other }.sides(mover).map(u64::to_le_bytes),
        stores: stores.sides(mover),
        len: position.len,
        turn: if sowing.last == len { mover } else { !mover },
    }
}
