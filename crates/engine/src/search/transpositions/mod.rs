//! The transposition table: proved bounds under whole keys, shared by all threads without locks.
//!
//! A new position replaces the entry in its bucket that cost the least work. Losing an entry costs
//! time, but never makes a result wrong.

mod entry;
mod key;
mod long;
mod short;

pub(super) use self::entry::{Entry, MOST_WORK};
pub(super) use self::key::Key;
use self::key::Mixer;
use self::long::LongTable;
use self::short::ShortTable;
use crate::error::Result;
use crate::model::Game;
use crate::runtime::{Control, threads};

/// The bytes that a position takes in each form of the table.
const SHORT_SLOT: u64 = 8;
pub(super) const LONG_SLOT: u64 = 32;

/// The buckets that a thread copies at a time.
const COPIED: usize = 1 << 14;

/// The sizes of the keys and the values that a table must be able to hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Keys {
    pub bits: u32,
    /// About the most half points that are still to come.
    largest: i32,
}

impl Keys {
    /// The sizes for all positions that can follow `position`.
    pub(super) fn after<G: Game>(game: &G, position: &G::Position) -> Self {
        let (lower, upper) = game.bounds(position);
        let standing = game.standing(position);
        Self {
            bits: game.key_bits(position),
            largest: (upper - standing).max(standing - lower).halves(),
        }
    }

    pub(super) fn covers(self, other: Self) -> bool {
        let holds_values = ShortTable::holds(other.largest) || !ShortTable::holds(self.largest);
        self.bits >= other.bits && holds_values
    }

    pub(super) fn max(self, other: Self) -> Self {
        Self { bits: self.bits.max(other.bits), largest: self.largest.max(other.largest) }
    }
}

pub(super) struct TranspositionTable {
    pub keys: Keys,
    mixer: Mixer,
    slots: Slots,
}

enum Slots {
    Short(ShortTable),
    Long(LongTable),
}

macro_rules! either {
    ($self:ident, $table:ident => $body:expr) => {
        match &$self.slots {
            Slots::Short($table) => $body,
            Slots::Long($table) => $body,
        }
    };
}

impl TranspositionTable {
    pub(super) fn new(keys: Keys, bytes: u64) -> Result<Self> {
        let mixer = Mixer::new(keys.bits);
        let slots = match ShortTable::new(bytes, mixer, keys.largest)? {
            Some(table) => Slots::Short(table),
            None => Slots::Long(LongTable::new(bytes)?),
        };
        Ok(Self { keys, mixer, slots })
    }

    /// A new table of the size `bytes`, with as many of this table's entries as it has room for.
    pub(super) fn copy(&self, keys: Keys, bytes: u64, control: &Control) -> Result<Self> {
        let copy = Self::new(keys, bytes)?;
        let buckets = either!(self, table => table.buckets());
        threads::try_map((0..buckets).step_by(COPIED), |first| {
            let mut add = |key, entry| copy.add_plain(self.mixer.unmix(key), entry);
            either!(self, table => table.for_each(first..buckets.min(first + COPIED), &mut add));
            control.check()
        })?;
        Ok(copy)
    }

    /// The bytes that one position takes.
    pub(super) fn slot_bytes(&self) -> u64 {
        if matches!(self.slots, Slots::Short(_)) { SHORT_SLOT } else { LONG_SLOT }
    }

    #[inline(always)]
    pub(super) fn key<G: Game>(&self, game: &G, position: &G::Position) -> Option<Key> {
        self.mixer.mix(game.canonical_key(position)?)
    }

    pub(super) fn bytes(&self) -> u64 {
        either!(self, table => table.bytes())
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: Key) {
        either!(self, table => table.prefetch(key));
    }

    #[inline(always)]
    pub(super) fn get(&self, key: Key) -> Option<Entry> {
        either!(self, table => table.get(key))
    }

    /// Stores `entry`, merged with any entry that the key already has.
    #[inline(always)]
    pub(super) fn add(&self, key: Key, entry: Entry) {
        either!(self, table => table.add(key, entry));
    }

    /// As [`add`](Self::add), for an unmixed key as the game gives it.
    pub(super) fn add_plain(&self, key: u128, entry: Entry) {
        if let Some(key) = self.mixer.mix(key) {
            self.add(key, entry);
        }
    }

    /// Whether the table has an entry for an unmixed key.
    pub(super) fn has_plain(&self, key: u128) -> bool {
        self.mixer.mix(key).and_then(|key| self.get(key)).is_some()
    }

    /// Calls `visit` with each entry and its unmixed key. Other threads may go on adding meanwhile.
    pub(super) fn for_each(&self, visit: &mut dyn FnMut(u128, Entry)) {
        let mut visit = |key, entry| visit(self.mixer.unmix(key), entry);
        either!(self, table => table.for_each(0..table.buckets(), &mut visit));
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use itertools::iproduct;

    use super::*;

    /// The keys differ in single bits, so a table that stored only a part of each key would confuse
    /// them.
    #[test]
    fn a_table_of_any_size_gives_back_only_what_it_was_told() {
        let mut random = fastrand::Rng::with_seed(1);
        for (bits, bytes) in
            iproduct!([2, 20, 37, 38, 40, 47, 48, 63, 64, 65, 128], [1, 100, 40_000])
        {
            let table = TranspositionTable::new(Keys { bits, largest: 100 }, bytes).unwrap();
            let base = random.u128(..) >> (128 - bits);
            let mut told = HashMap::new();
            for (bit, other) in iproduct!(0..bits, [0, bits - 1]) {
                let plain = base ^ 1 << bit ^ 1 << other;
                let key = table.mixer.mix(plain).unwrap();
                let value = random.i32(-100..100);
                let entry = Entry::new(Some(value), Some(value), 1 << (bit % 40));
                let entry = *told.entry(plain).or_insert(entry);
                assert!(table.get(key).is_none_or(|found| found == entry));
                table.add(key, entry);
                assert_eq!(table.get(key), Some(entry));
            }
            let mut kept = 0;
            table.for_each(&mut |key, entry| {
                assert_eq!(told[&key], entry);
                kept += 1;
            });
            assert!(
                kept >= 2 && (bytes < 1000 || kept > told.len() * 3 / 4),
                "{bits} bits: {kept}"
            );
        }
    }

    #[test]
    fn a_bound_that_does_not_fit_is_widened() {
        let table = TranspositionTable::new(Keys { bits: 8, largest: 100 }, 1000).unwrap();
        for (value, plain) in
            [-40_000, -513, -512, -511, 510, 511, 512, 40_000].into_iter().zip(0..)
        {
            let key = table.mixer.mix(plain).unwrap();
            table.add(key, Entry::new(Some(value), Some(value), 1));
            let entry = table.get(key).unwrap();
            assert!(entry.lower().is_none_or(|lower| lower <= value));
            assert!(entry.upper().is_none_or(|upper| upper >= value));
            assert!(entry.settles(0).is_some());
        }
        assert!(table.mixer.mix(256).is_none());
    }
}
