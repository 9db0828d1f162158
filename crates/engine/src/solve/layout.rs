//! How tiers are laid out in a table.

use std::fmt::Display;
use std::sync::Arc;

use super::{Plan, Scale, Solvable};
use crate::error::Result;
use crate::model::{Prospect, Space};
use crate::store::table::{ChunkWriter, Contents, TableChunk, TableFile};
use crate::store::{Cells, Checkpoint, Coding, Slice};

/// Turns a solver's tiers into the sections of a table, and finds positions in those sections.
pub trait TableLayout<P: Display>: Contents + Send {
    /// The cell of a position in a tier that the table covers. `None` if the position has no cell,
    /// or if its value is spread over several.
    fn cell(&self, position: &P, tier: usize) -> Option<TableCell>;

    /// What is still to come at a position of a tier that the table covers, or `None` if the table
    /// does not have the position. A layout that spreads a value over several cells must override
    /// this method.
    #[inline]
    fn to_come(&self, position: &P, tier: usize, table: &TableFile) -> Result<Option<Prospect>> {
        self.cell(position, tier).map(|cell| cell.read(table)).transpose()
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
    /// What the cell means.
    pub scale: Scale,
}

impl TableCell {
    #[inline]
    pub(crate) fn read(self, table: &TableFile) -> Result<Prospect> {
        Ok(self.scale.read(table.cell(self.section, self.offset)?))
    }
}

/// The plain layout: a section for each tier, with the tier's values by rank.
pub struct OneToOne<G: Solvable> {
    space: Arc<G::Space>,
    sections: Vec<u64>,
    scale: Scale,
    coding: Coding,
}

impl<G: Solvable> OneToOne<G> {
    /// The layout of `plan`'s table. `scale` says what the solver's cells mean.
    pub fn new(plan: &Plan<G>, scale: Scale) -> Self {
        let space = plan.space().clone();
        let len = |tier| if plan.covers(tier) { space.size(tier) } else { 0 };
        Self {
            sections: (0..space.tiers()).map(len).collect(),
            space,
            scale,
            coding: Coding::Plain,
        }
    }

    /// Writes the blocks with this `coding`.
    #[must_use]
    pub fn with_coding(self, coding: Coding) -> Self {
        Self { coding, ..self }
    }
}

impl<G: Solvable> Contents for OneToOne<G> {
    fn sections(&self) -> Vec<u64> {
        self.sections.clone()
    }

    fn coding(&self) -> Coding {
        self.coding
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
            scale: self.scale,
        })
    }

    fn read(&self, tier: usize, slice: Slice, table: &TableFile) -> Result<Cells> {
        debug_assert_eq!(slice, Slice::Values);
        table.section(tier)
    }
}
