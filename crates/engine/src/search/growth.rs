//! The transposition table of a searcher, from one round to the next.
//!
//! The table begins small and grows with the work, since a small table is quick to clear and stays
//! in the processor's caches.

use super::checkpoint::SearchCheckpoint;
use super::transpositions::{Keys, LONG_SLOT, TranspositionTable};
use crate::error::{Error, Result};
use crate::runtime::Control;
use crate::text::bytes;

const FIRST_BYTES: u64 = 1 << 20;
/// Each size is this many times the size before it. Both tables exist while one is copied into the
/// other.
const GROWTH: u64 = 4;
/// The table has a slot for each of the first `FIRST_SLOTS` nodes, and later one for every
/// `NODES_FOR_A_SLOT`. The proofs that it then loses took little work, and each look-up in a larger
/// table is slower.
const FIRST_SLOTS: u64 = 1 << 23;
const NODES_FOR_A_SLOT: u64 = 4;

/// The sizes that a table goes through.
#[derive(Clone, Copy, Default)]
struct Sizes {
    last: u64,
    /// The most bytes for the table before the last, which must fit in memory beside the last
    /// table.
    before_last: u64,
}

impl Sizes {
    fn new(chosen: Option<u64>, control: &Control) -> Result<Self> {
        let budget = control.budget();
        let last = chosen.unwrap_or(budget / 4);
        if last > budget {
            return Err(Error::Request(format!(
                "‹hash› is {}, and only {} is {}; choose a smaller one",
                bytes(last as f64),
                bytes(budget as f64),
                control.limit()
            )));
        }
        Ok(Self { last, before_last: (last / GROWTH).min((budget - last) / 2) })
    }

    /// The first size of at least `bytes`, or else the last size.
    fn with(self, bytes: u64) -> u64 {
        let sizes = itertools::iterate(FIRST_BYTES, |size| size.saturating_mul(GROWTH));
        let mut earlier =
            sizes.take_while(|&size| size < self.before_last).chain([self.before_last]);
        earlier.find(|&size| size >= bytes.max(FIRST_BYTES)).unwrap_or(self.last)
    }
}

pub(super) struct Transpositions {
    /// The table's largest size in bytes, if the user has chosen one.
    pub chosen: Option<u64>,
    pub checkpoint: Option<SearchCheckpoint>,
    table: Option<TranspositionTable>,
    sizes: Sizes,
    /// The nodes of earlier searches plus the proofs of the checkpoint. The table is sized for
    /// them.
    pub nodes: u64,
}

impl Transpositions {
    pub(super) fn new(chosen: Option<u64>, checkpoint: Option<SearchCheckpoint>) -> Self {
        Self { chosen, checkpoint, table: None, sizes: Sizes::default(), nodes: 0 }
    }

    /// Gets a table ready for these keys, and returns the bytes that must be set aside for it.
    /// `endgames` is the bytes of the endgame table that the searcher has built.
    pub(super) fn prepare(&mut self, keys: Keys, endgames: u64, control: &Control) -> Result<u64> {
        match &self.table {
            None => self.begin(keys, control)?,
            Some(table) if table.keys.covers(keys) => {}
            Some(table) => self.widen(keys.max(table.keys), endgames, control)?,
        }
        let Sizes { last, before_last } = self.sizes;
        Ok(last + if self.table().bytes() <= before_last { before_last } else { 0 })
    }

    fn begin(&mut self, mut keys: Keys, control: &Control) -> Result<()> {
        self.sizes = Sizes::new(self.chosen, control)?;
        if let Some(checkpoint) = &self.checkpoint {
            keys.bits = keys.bits.max(checkpoint.key_bits());
            self.nodes += checkpoint.proofs;
        }
        let table = TranspositionTable::new(keys, self.sizes.with(LONG_SLOT * self.nodes))?;
        if let Some(checkpoint) = &self.checkpoint {
            checkpoint.load(&table)?;
        }
        self.table = Some(table);
        Ok(())
    }

    /// Replaces the table by one that holds larger keys or values. If there is no room for both
    /// tables at once, only the proofs that the checkpoint keeps are carried over.
    fn widen(&mut self, keys: Keys, endgames: u64, control: &Control) -> Result<()> {
        let bytes = self.table().bytes();
        if 2 * bytes + endgames <= control.budget() {
            self.table = Some(self.table().copy(keys, bytes, &Control::new())?);
            return Ok(());
        }
        self.save(control)?;
        self.table = None;
        self.begin(keys, control)
    }

    /// The table. [`prepare`](Self::prepare) must have been called first.
    pub(super) fn table(&self) -> &TranspositionTable {
        self.table.as_ref().expect("a search begins by preparing its table")
    }

    /// Grows the table for the first `nodes` nodes of this search, if that is worth a copy.
    pub(super) fn grow(&mut self, nodes: u64, control: &Control) -> Result<()> {
        let table = self.table();
        let nodes = self.nodes + nodes;
        let slots = nodes.min(FIRST_SLOTS).max(nodes / NODES_FOR_A_SLOT);
        let size = self.sizes.with(slots.saturating_mul(table.slot_bytes()));
        let is_worth_a_copy = size >= FIRST_BYTES && size >= 2 * table.bytes();
        if is_worth_a_copy {
            self.table = Some(table.copy(table.keys, size, control)?);
        }
        Ok(())
    }

    pub(super) fn save(&self, control: &Control) -> Result<()> {
        let both = self.checkpoint.as_ref().zip(self.table.as_ref());
        both.map_or(Ok(()), |(checkpoint, table)| checkpoint.save(table, control))
    }

    pub(super) fn save_if_due(&self, control: &Control) {
        if let Some(checkpoint) = &self.checkpoint {
            checkpoint.save_if_due(self.table(), control);
        }
    }
}
