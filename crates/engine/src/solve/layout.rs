//! How tiers are laid out in a table.

use std::fmt::Display;
use std::sync::Arc;

use super::{Plan, Solvable};
use crate::error::{Error, Result};
use crate::model::{Space, Value};
use crate::store::table::{ChunkWriter, Contents, TableChunk, TableFile};
use crate::store::{Cells, Checkpoint, Slice};

/// Turns a solver's tiers into the sections of a table, and finds positions in those sections.
pub trait TableLayout<P: Display>: Contents + Send {
    /// The cell of a position in a tier that the table covers. `None` if the position has no cell,
    /// or if its value is spread over several.
    fn cell(&self, position: &P, tier: usize) -> Option<TableCell>;

    /// What is still to come at a position of a tier that the table covers. A layout that spreads a
    /// value over several cells must override this method.
    #[inline]
    fn to_come(&self, position: &P, tier: usize, table: &TableFile) -> Result<Value> {
        self.cell(position, tier).ok_or_else(|| Error::outside(position))?.read(table)
    }

    /// About the most memory that the layout itself takes, in bytes.
    fn bytes(&self) -> u64 {
        0
    }

    /// Reads the values or the flags of a covered tier, in the form in which the solver made them.
    fn read(&self, tier: usize, slice: Slice, table: &TableFile) -> Result<Cells>;
}

/// The cell of a table that holds what is still to come at a position.
#[derive(Clone, Copy)]
pub struct TableCell {
    /// The section that has the cell.
    pub section: usize,
    /// The cell's index within its section.
    pub offset: u64,
    /// The value of 1 in the cell. With a unit of half a point, a cell of 3 means 1.5 points.
    pub unit: Value,
}

impl TableCell {
    #[inline]
    pub(crate) fn read(self, table: &TableFile) -> Result<Value> {
        let cell = table.cell(self.section, self.offset)?;
        Ok(Value::from_halves(self.unit.halves() * i32::from(cell)))
    }
}

/// The plain layout: a section for each tier, with the tier's values by rank.
pub struct OneToOne<G: Solvable> {
    space: Arc<G::Space>,
    sections: Vec<u64>,
    unit: Value,
}

impl<G: Solvable> OneToOne<G> {
    /// The layout of `plan`'s table. `unit` is the value of 1 in the solver's cells.
    pub fn new(plan: &Plan<G>, unit: Value) -> Self {
        let space = plan.space().clone();
        let len = |tier| if plan.covers(tier) { space.size(tier) } else { 0 };
        Self { sections: (0..space.tiers()).map(len).collect(), space, unit }
    }
}

impl<G: Solvable> Contents for OneToOne<G> {
    fn sections(&self) -> Vec<u64> {
        self.sections.clone()
    }

    fn write(&self, chunk: &TableChunk, tiers: &Checkpoint, out: &mut ChunkWriter) -> Result<()> {
        chunk.copy_values(chunk.section, tiers, out)
    }
}

impl<G: Solvable> TableLayout<G::Position> for OneToOne<G> {
    #[inline]
    fn cell(&self, position: &G::Position, tier: usize) -> Option<TableCell> {
        let offset = self.space.rank(position)?.rank;
        (offset < self.sections[tier]).then_some(TableCell {
            section: tier,
            offset,
            unit: self.unit,
        })
    }

    fn read(&self, tier: usize, slice: Slice, table: &TableFile) -> Result<Cells> {
        debug_assert_eq!(slice, Slice::Values);
        table.section(tier)
    }
}
