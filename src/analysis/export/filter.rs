//! Which rows an export has.

use crate::analysis::reach::Reachable;
use crate::analysis::walk::{Extent, afford_distances, largest, listed};
use crate::error::{Error, Result};
use crate::model::{Outcome, Space};
use crate::runtime::Control;
use crate::solve::{Indexed, Plan, Solvable};

/// Which rows to export. The default is all of them, but for the purse game's stage one.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Filter {
    /// The purse game's placements, in place of stage two.
    pub stage_one: bool,
    /// One tier, by its [name](Space::name): the two sides' living stones, like `30:28`, or a number
    /// of coins or seeds.
    pub layer: Option<String>,
    /// One outcome, for the side to move.
    pub outcome: Option<Outcome>,
    /// Only what play can reach, in either colour, however the banked coins are split.
    pub reachable: bool,
    /// So many of the rows that pass the other filters, chosen by `seed`.
    pub sample: Option<u64>,
    /// The seed of the sample.
    pub seed: u64,
}

impl Filter {
    /// Whether it has to look at each position, so that its rows cannot be counted beforehand.
    pub(super) fn sifts(&self) -> bool {
        self.outcome.is_some() || self.traces()
    }

    /// Every placement can be reached.
    fn traces(&self) -> bool {
        self.reachable && !self.stage_one
    }

    /// The tiers that it lets through, if their rows can be made within the memory.
    pub(crate) fn tiers<G: Solvable>(
        &self,
        plan: &Plan<G>,
        control: &Control,
    ) -> Result<Vec<Extent>> {
        let space = plan.space();
        let mut extents = listed(plan);
        extents.retain(|extent| space.is_setup(extent.tier) == self.stage_one);
        if self.stage_one && (extents.is_empty() || plan.up_to().is_some()) {
            return Err(Error::Request(
                "only a whole variant of the purse game has a stage one".into(),
            ));
        }
        if let Some(name) = &self.layer {
            let name_of = |extent: Option<&Extent>| extent.map(|extent| space.name(extent.tier));
            let first = name_of(extents.first()).unwrap_or_default();
            let last = name_of(extents.last()).unwrap_or_default();
            extents.retain(|extent| space.is_named(extent.tier, name));
            if extents.is_empty() {
                let cause = format!("there is no layer {name:?}; they run from {first} to {last}");
                return Err(Error::Request(cause));
            }
        }
        afford_distances(largest(&extents).min(self.sample.unwrap_or(u64::MAX)), control)?;
        Ok(extents)
    }
}

/// Tests single positions against a filter.
pub(super) struct Sieve<'a, G: Solvable> {
    values: &'a dyn Indexed<Game = G>,
    outcome: Option<Outcome>,
    reachable: Option<Reachable<G>>,
}

impl<'a, G: Solvable> Sieve<'a, G> {
    pub(super) fn new(
        values: &'a dyn Indexed<Game = G>,
        filter: &Filter,
        control: &Control,
    ) -> Result<Self> {
        let reachable =
            filter.traces().then(|| Reachable::new(values.game(), control)).transpose()?;
        Ok(Self { values, outcome: filter.outcome, reachable })
    }

    /// Calls `visit` with the positions of an extent that pass, in order.
    pub(super) fn for_each(
        &self,
        extent: Extent,
        control: &Control,
        mut visit: impl FnMut(G::Position),
    ) -> Result<()> {
        extent.for_each(self.values.plan(), control, |position| {
            if self.passes(&position)? {
                visit(position);
            }
            Ok(())
        })
    }

    fn passes(&self, position: &G::Position) -> Result<bool> {
        if self.reachable.as_ref().is_some_and(|reachable| !reachable.contains(position)) {
            return Ok(false);
        }
        self.outcome.map_or(Ok(true), |wanted| Ok(self.values.value(position)?.outcome() == wanted))
    }
}
