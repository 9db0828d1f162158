//! How tiers lie in a table.

use std::sync::Arc;

use super::{Plan, Solvable};
use crate::error::{Error, Result};
use crate::model::{Space, Value};
use crate::store::table::{TableFile, TableWriter};
use crate::store::{Checkpoint, Coding, Slice};

/// Turns a solver's tiers into the sections of a table, and finds positions in those.
pub trait TableLayout<P>: Send + Sync {
    /// The cells of each section.
    fn sections(&self) -> Vec<u64>;

    fn coding(&self) -> Coding {
        Coding::Plain
    }

    /// Writes all cells of a section. `tiers` has the whole plan.
    fn write_section(
        &self,
        section: usize,
        tiers: &Checkpoint,
        out: &mut TableWriter,
    ) -> Result<()>;

    /// What is still to come at a position of a tier that the table covers.
    fn to_come(&self, position: &P, tier: usize, table: &TableFile) -> Result<Value>;
}

/// A section for each tier, with its values by rank.
pub(crate) struct OneToOne<G: Solvable> {
    space: Arc<G::Space>,
    sections: Vec<u64>,
    unit: Value,
}

impl<G: Solvable> OneToOne<G> {
    /// `unit` is what the solver's cells count.
    pub(crate) fn new(plan: &Plan<G>, unit: Value) -> Self {
        let space = plan.space().clone();
        let len = |tier| if plan.covers(tier) { space.size(tier) } else { 0 };
        Self { sections: (0..space.tiers()).map(len).collect(), space, unit }
    }
}

impl<G: Solvable> TableLayout<G::Position> for OneToOne<G> {
    fn sections(&self) -> Vec<u64> {
        self.sections.clone()
    }

    fn write_section(&self, tier: usize, tiers: &Checkpoint, out: &mut TableWriter) -> Result<()> {
        tiers.reader(tier, Slice::Values, 0)?.runs(self.sections[tier], |cells| out.extend(cells))
    }

    #[inline]
    fn to_come(&self, position: &G::Position, tier: usize, table: &TableFile) -> Result<Value> {
        let place = self.space.rank(position).filter(|place| place.rank < self.sections[tier]);
        let place = place.ok_or_else(|| Error::Outside(position.to_string()))?;
        Ok(Value::from_halves(self.unit.halves() * i32::from(table.cell(tier, place.rank)?)))
    }
}
