//! The output of an export while it is being written, to a file or to memory.

use std::ops::Range;

use super::block::Block;
use super::writer::RowWriter;
use crate::error::Result;
use crate::runtime::Control;
use crate::solve::graph::Actions;

/// How many batches are written between two reports of progress.
const STRETCH: u64 = 256;

/// Given a range of rows and a callback, calls the callback with those rows, a block at a time.
type Rows<'a> = dyn Fn(Range<u64>, &mut dyn FnMut(&Block)) -> Result<()> + Sync + 'a;

/// How the rows are cut into batches and shared among the threads.
#[derive(Clone, Copy)]
pub(super) struct Batches {
    /// The most rows that a batch may have.
    pub rows: u64,
    /// How many threads may work on a batch each at the same time.
    pub width: usize,
}

pub(super) struct Output<'a> {
    writer: Box<dyn RowWriter + 'a>,
    batches: Batches,
    written: u64,
    rows: u64,
    control: &'a Control,
}

impl<'a> Output<'a> {
    pub(super) fn new(
        writer: Box<dyn RowWriter + 'a>,
        batches: Batches,
        rows: u64,
        control: &'a Control,
    ) -> Self {
        Self { writer, batches, written: 0, rows, control }
    }

    /// Writes `count` more rows, in batches of nearly equal size. `actions` has the texts of the
    /// rows' best moves.
    pub(super) fn write(&mut self, count: u64, actions: &Actions, rows: &Rows) -> Result<()> {
        let control = self.control;
        let width = self.batches.width;
        // An odd number of batches would leave a thread idle.
        let batches = match count.div_ceil(self.batches.rows) {
            1 => 1,
            batches => batches.next_multiple_of(2),
        };
        let first =
            |batch: u64| (u128::from(count) * u128::from(batch) / u128::from(batches)) as u64;
        for start in (0..batches).step_by(STRETCH as usize) {
            let end = batches.min(start + STRETCH);
            self.writer.write((end - start) as usize, width, actions, &|batch, take| {
                control.check()?;
                let batch = start + batch as u64;
                rows(first(batch)..first(batch + 1), take)
            })?;
            control.progress("exporting", self.written + first(end), self.rows)?;
        }
        self.written += count;
        Ok(())
    }

    pub(super) fn finish(self) -> Result<u64> {
        debug_assert_eq!(self.written, self.rows);
        self.writer.finish().map(|()| self.rows)
    }
}
