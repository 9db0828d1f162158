//! What the writer of each format does, and what that takes.

use super::block::Block;
use crate::error::Result;
use crate::solve::graph::Actions;

/// Calls its second argument with each block of the batch that its first one numbers.
pub(super) type Fill<'a> = dyn Fn(usize, &mut dyn FnMut(&Block)) -> Result<()> + Sync + 'a;

pub(super) trait RowWriter {
    /// Writes some batches of rows, which at most `width` threads fill and encode. `actions` has
    /// their best moves.
    fn write(&mut self, batches: usize, width: usize, actions: &Actions, fill: &Fill)
    -> Result<()>;

    /// Completes the file, and puts it in its place.
    fn finish(self: Box<Self>) -> Result<()>;
}

/// About what the rows of an export take.
#[derive(Clone, Copy)]
pub(super) struct Costs {
    /// The most rows of a batch. The file depends on nothing else of these.
    pub batch_rows: u64,
    /// The bytes of a row once it is written, and in the memory of a thread while its batch is at hand.
    pub written: f64,
    pub in_batch: f64,
    /// The bytes that stay in memory for each batch, until the file is complete.
    pub per_batch: f64,
}
