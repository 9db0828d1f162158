//! The file of an export, while it is written.

use std::ops::Range;

use super::block::Block;
use super::format::RowWriter;
use super::plan::ExportPlan;
use crate::analysis::record::Heading;
use crate::error::Result;
use crate::runtime::{Control, Event};
use crate::solve::graph::Actions;

/// The batches between two reports of progress.
const STRETCH: u64 = 256;

/// Calls its second argument with blocks of the rows that its first one numbers.
type Rows<'a> = dyn Fn(Range<u64>, &mut dyn FnMut(&Block)) -> Result<()> + Sync + 'a;

pub(super) struct Output<'a> {
    writer: Box<dyn RowWriter + 'a>,
    plan: &'a ExportPlan<'a>,
    written: u64,
    rows: u64,
    control: &'a Control,
}

impl<'a> Output<'a> {
    pub(super) fn new(
        plan: &'a ExportPlan,
        heading: &Heading,
        rows: u64,
        control: &'a Control,
    ) -> Result<Self> {
        control.tell(Event::Export { rows, bytes: plan.afford_disk(rows)? });
        control.progress("exporting", 0, rows)?;
        let writer = plan.format.writer(plan.path, &plan.columns, heading)?;
        Ok(Self { writer, plan, written: 0, rows, control })
    }

    /// Writes so many more rows, in batches of one size. `actions` has their best moves.
    pub(super) fn write(&mut self, count: u64, actions: &Actions, rows: &Rows) -> Result<()> {
        let Self { plan, control, .. } = *self;
        // An odd one would leave a thread idle.
        let batches = match count.div_ceil(plan.costs.batch_rows) {
            1 => 1,
            batches => batches.next_multiple_of(2),
        };
        let first =
            |batch: u64| (u128::from(count) * u128::from(batch) / u128::from(batches)) as u64;
        for start in (0..batches).step_by(STRETCH as usize) {
            let end = batches.min(start + STRETCH);
            self.writer.write((end - start) as usize, plan.width, actions, &|batch, take| {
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
