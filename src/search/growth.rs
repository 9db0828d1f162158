//! The transposition table of a searcher, from one round to the next.
//!
//! It begins small and grows with the work, since a small table is quick to clear and stays in the
//! processor's caches.

use super::checkpoint::Checkpoint;
use super::transpositions::{Keys, LONG_SLOT, TranspositionTable};
use crate::error::{Error, Result};
use crate::runtime::Control;
use crate::text::bytes;

const DEFAULT_BYTES: u64 = 256 << 20;
const FIRST_BYTES: u64 = 1 << 20;
/// A table is replaced by one at least so many times as large. Both exist meanwhile.
const GROWTH: u64 = 4;
/// It has room for so many times the nodes.
const SPARSENESS: u64 = 2;

pub(super) struct Transpositions {
    /// The most bytes, if the user has chosen them.
    pub chosen: Option<u64>,
    pub checkpoint: Option<Checkpoint>,
    table: Option<TranspositionTable>,
    /// The last size of the table, and the one before it, which must fit beside that.
    most: u64,
    before_last: u64,
    /// The nodes of earlier searches, and the proofs of the checkpoint.
    pub nodes: u64,
}

impl Transpositions {
    pub(super) fn new(chosen: Option<u64>, checkpoint: Option<Checkpoint>) -> Self {
        Self { chosen, checkpoint, table: None, most: 0, before_last: 0, nodes: 0 }
    }

    /// Gets a table ready for these keys, and gives the bytes that must be set aside for it.
    pub(super) fn prepare(&mut self, mut keys: Keys, control: &Control) -> Result<u64> {
        let budget = control.budget();
        if self.table.is_none() {
            self.most = self.chosen.unwrap_or(DEFAULT_BYTES.min(budget / 4));
            if self.most > budget {
                return Err(Error::Request(format!(
                    "--hash is {}, and only {} is {}; choose a smaller one",
                    bytes(self.most as f64),
                    bytes(budget as f64),
                    control.limit()
                )));
            }
            self.before_last = (self.most / GROWTH).min((budget - self.most) / 2);
            if let Some(checkpoint) = &self.checkpoint {
                keys.bits = keys.bits.max(checkpoint.key_bits());
                self.nodes += checkpoint.proofs;
            }
            let table =
                TranspositionTable::new(keys, self.size(SPARSENESS * LONG_SLOT * self.nodes))?;
            self.checkpoint.as_ref().map_or(Ok(()), |checkpoint| checkpoint.load(&table))?;
            self.table = Some(table);
        } else if !self.table().keys.covers(keys) {
            let keys = keys.max(self.table().keys);
            let bytes = self.table().bytes();
            if 2 * bytes <= budget {
                self.table = Some(self.table().copy(keys, bytes)?);
            } else {
                self.save(control)?;
                self.table = None;
                return self.prepare(keys, control);
            }
        }
        Ok(self.most + if 2 * self.table().bytes() <= self.most { self.before_last } else { 0 })
    }

    /// It must be [prepared](Self::prepare).
    pub(super) fn table(&self) -> &TranspositionTable {
        self.table.as_ref().expect("a search begins by preparing its table")
    }

    /// The least of the sizes that it goes through which has these bytes, or else the last.
    fn size(&self, wanted: u64) -> u64 {
        let sizes = itertools::iterate(self.before_last, |size| size / GROWTH);
        sizes.take_while(|&size| size >= wanted.max(FIRST_BYTES)).last().unwrap_or(self.most)
    }

    /// Makes room for so many nodes of this search.
    pub(super) fn grow(&mut self, nodes: u64) -> Result<()> {
        let table = self.table();
        let size = self.size((self.nodes + nodes).saturating_mul(SPARSENESS * table.slot_bytes()));
        if size >= 2 * table.bytes().max(FIRST_BYTES / 2) {
            self.table = Some(table.copy(table.keys, size)?);
        }
        Ok(())
    }

    pub(super) fn save(&self, control: &Control) -> Result<()> {
        let both = self.checkpoint.as_ref().zip(self.table.as_ref());
        both.map_or(Ok(()), |(checkpoint, table)| checkpoint.save(table, control))
    }

    pub(super) fn save_if_due(&self, control: &Control) -> Result<()> {
        self.checkpoint
            .as_ref()
            .map_or(Ok(()), |checkpoint| checkpoint.save_if_due(self.table(), control))
    }
}
