//! The slices that stay in memory only while later tiers wait to read them.
//!
//! A solve reads its lower tiers round and round, so evicting one slice to make room for another
//! would gain nothing. A slice is taken in if there is room, and is dropped when its last reader
//! has finished.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Cells, SliceId};

#[derive(Default)]
struct Entry {
    readers: u32,
    cells: Option<Arc<Cells>>,
    /// The bytes that `cells` takes of the cache's room.
    bytes: u64,
}

pub(super) struct Cache {
    entries: FxHashMap<SliceId, Entry>,
    room: u64,
}

impl Cache {
    pub(super) fn new(room: u64) -> Self {
        Self { entries: FxHashMap::default(), room }
    }

    pub(super) fn add_reader(&mut self, id: SliceId) {
        self.entries.entry(id).or_default().readers += 1;
    }

    /// Notes that one reader has finished with a slice. After the last reader it returns the
    /// slice's cells, so that the caller can free them outside any lock.
    pub(super) fn remove_reader(&mut self, id: SliceId) -> Option<Arc<Cells>> {
        let entry = self.entries.get_mut(&id)?;
        entry.readers -= 1;
        if entry.readers > 0 {
            return None;
        }
        self.room += entry.bytes;
        self.entries.remove(&id)?.cells
    }

    pub(super) fn get(&self, id: SliceId) -> Option<Arc<Cells>> {
        self.entries.get(&id)?.cells.clone()
    }

    /// Whether the cache would take in a slice that counts as `bytes`: the slice has readers to
    /// come, is not cached yet, and fits.
    pub(super) fn wants(&self, id: SliceId, bytes: u64) -> bool {
        bytes <= self.room && self.entries.get(&id).is_some_and(|entry| entry.cells.is_none())
    }

    pub(super) fn offer(&mut self, id: SliceId, cells: &Arc<Cells>, bytes: u64) {
        if self.wants(id, bytes) {
            self.room -= bytes;
            self.entries.entry(id).and_modify(|entry| {
                entry.cells = Some(cells.clone());
                entry.bytes = bytes;
            });
        }
    }
}
