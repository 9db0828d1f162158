//! The checkpoint of a listing. It keeps each tier's keys as soon as they are all found, so that a
//! stopped listing can go on, and so that a spilled solve need not hold them in memory.

use std::ops::Range;
use std::sync::OnceLock;

use super::pages::{self, Page, PageSource};
use super::sorted::SortedKeys;
use super::{ListedTier, TierFacts};
use crate::error::{Error, Result};
use crate::runtime::buffer::Buffer;
use crate::runtime::threads::{self, Sharing};
use crate::runtime::workers::Workers;
use crate::runtime::{Control, binary};
use crate::store::{Cells, Checkpoint, Slice, SolvedTier};

/// The slice with a tier's facts and the index of its pages.
const INDEX: Slice = Slice::Flags;
const PAGES: Slice = Slice::Values;
/// The bytes of pages that a thread encodes at a time.
const RUN: usize = 1 << 18;

/// The tiers are numbered in the order in which they were listed, from the highest layer.
pub(crate) struct KeyFile {
    pub checkpoint: Checkpoint,
    /// Whether the keys stay only in the file, and not in memory too.
    pub is_spilled: bool,
}

impl KeyFile {
    fn bytes(&self, number: usize, slice: Slice, bytes: Range<u64>) -> Result<Vec<u8>> {
        let len = bytes.end - bytes.start;
        let mut read = Vec::with_capacity(len as usize);
        self.checkpoint.reader(number, slice, bytes.start)?.runs(len, |cells| {
            read.extend(cells.iter().map(|&cell| cell as u8));
            Ok(())
        })?;
        Ok(read)
    }

    /// The tier with this number, without its keys, if an earlier run has written it.
    pub(super) fn tier(&self, number: usize) -> Result<Option<ListedTier>> {
        if !self.checkpoint.has(number) {
            return Ok(None);
        }
        let index = self.bytes(number, INDEX, 0..self.checkpoint.len(number, INDEX))?;
        let ((facts, pages), _): ((TierFacts, Vec<Page>), _) =
            binary::decode(&index).ok_or_else(|| self.damaged())?;
        Ok(Some(ListedTier { facts, held: None, pages: OnceLock::from(pages), number }))
    }

    pub(super) fn write(
        &self,
        tier: &ListedTier,
        keys: &SortedKeys,
        control: &Control,
    ) -> Result<()> {
        let pages = tier.pages();
        let mut encoded = Buffer::<i8>::zeroed(pages::len(pages) as usize)?;
        threads::map((0..).step_by(RUN).zip(encoded.chunks_mut(RUN)), |(first, run)| {
            let bytes = pages::encoded(keys, pages, first..first + run.len() as u64);
            run.copy_from_slice(bytemuck::cast_slice(&bytes));
        });
        let index = Cells::of_bytes(&binary::encode(&(&tier.facts, pages)))?;
        let slices = SolvedTier::default().with(INDEX, index).with(PAGES, Cells::Narrow(encoded));
        self.checkpoint.insert(tier.number, &slices, &Workers::new(Sharing::ALL, None, control))
    }
}

impl PageSource for KeyFile {
    fn read(&self, number: usize, bytes: Range<u64>) -> Result<Vec<u8>> {
        self.bytes(number, PAGES, bytes)
    }

    fn damaged(&self) -> Error {
        self.checkpoint.unreadable(0)
    }

    fn complete(&self) -> Result<()> {
        self.checkpoint.complete(self.is_spilled)
    }
}
