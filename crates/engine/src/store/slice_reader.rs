//! Reading a slice on disk in order, with one block in memory at a time.

use std::sync::Arc;

use super::block::CELLS;
use super::checkpoint::{Checkpoint, SliceRecord};
use crate::error::Result;
use crate::runtime::buffer::prefetch_all;

/// Reads the cells of one slice in order from a [`Checkpoint`].
pub struct SliceReader<'a> {
    checkpoint: &'a Checkpoint,
    record: Arc<SliceRecord>,
    /// The index in the slice of the first cell that has not been loaded into `cells` yet.
    next: u64,
    cells: std::vec::IntoIter<i16>,
}

impl<'a> SliceReader<'a> {
    pub(super) fn new(checkpoint: &'a Checkpoint, record: Arc<SliceRecord>, start: u64) -> Self {
        Self { checkpoint, record, next: start, cells: Vec::new().into_iter() }
    }

    /// Fills `out` with the next cells.
    pub fn fill(&mut self, mut out: &mut [i16]) -> Result<()> {
        self.runs(out.len() as u64, |run| {
            out.split_off_mut(..run.len()).expect("the runs fit").copy_from_slice(run);
            Ok(())
        })
    }

    /// Calls `take` with the next `len` cells, in runs.
    pub fn runs(&mut self, mut len: u64, mut take: impl FnMut(&[i16]) -> Result<()>) -> Result<()> {
        while len > 0 {
            if self.cells.len() == 0 {
                self.refill()?;
            }
            let run = self.cells.as_slice();
            let run = &run[..run.len().min(len as usize)];
            take(run)?;
            len -= run.len() as u64;
            self.cells.nth(run.len() - 1);
        }
        Ok(())
    }

    /// Asks the processor to bring the next `len` cells into its cache, as far as they are loaded.
    /// This helps a caller that takes turns among many readers.
    #[inline]
    pub fn prefetch(&self, len: usize) {
        prefetch_all(&self.cells.as_slice()[..len.min(self.cells.len())]);
    }

    fn refill(&mut self) -> Result<()> {
        let block = self.checkpoint.block(&self.record, self.next / CELLS as u64)?;
        let first = self.next as usize % CELLS;
        if first >= block.len() {
            return Err(self.checkpoint.unreadable(self.record.journal));
        }
        self.cells = block.widened(first..block.len()).into_iter();
        self.next += self.cells.len() as u64;
        Ok(())
    }
}
