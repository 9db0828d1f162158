//! The trait that the writer of each format implements, and the estimate of what writing costs.

use super::block::Block;
use crate::error::Result;
use crate::solve::graph::Actions;

/// Given the number of a batch and a callback, calls the callback with each block of that batch.
pub(super) type Fill<'a> = dyn Fn(usize, &mut dyn FnMut(&Block)) -> Result<()> + Sync + 'a;

pub(super) trait RowWriter {
    /// Writes the batches `0..batches`, which at most `width` threads fill and encode. `actions`
    /// has the texts of the rows' best moves.
    fn write(&mut self, batches: usize, width: usize, actions: &Actions, fill: &Fill)
    -> Result<()>;

    /// Completes the file, and moves it to its final path.
    fn finish(self: Box<Self>) -> Result<()>;
}

/// About the memory and the disk space that the rows of an export take.
#[derive(Clone, Copy)]
pub(super) struct Costs {
    /// The most rows that a batch may have. No other field here affects the contents of the file.
    pub batch_rows: u64,
    /// The bytes of a row once it is written.
    pub written: f64,
    /// The bytes of memory that a row takes while a thread works on its batch.
    pub in_batch: f64,
    /// The bytes that stay in memory for each batch, until the file is complete.
    pub per_batch: f64,
}
