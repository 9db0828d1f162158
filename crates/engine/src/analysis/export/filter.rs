//! What a user asks of an export.

use super::book::ALL_PLIES;
use crate::analysis::walk::{Extent, listed};
use crate::error::{Error, Result};
use crate::model::{Outcome, Space};
use crate::solve::{Backend, Plan, Solvable};
use crate::text::quoted;

/// Which rows and columns to export. The default is all rows, but for the purse game's stage one,
/// with the columns that [`export`](crate::analysis::export::export) names.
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
    /// The positions that play reaches without a flag, each as it occurs: with either side to move,
    /// and with its own banks. The columns `turn` and `flag` then follow the parts.
    pub reachable: bool,
    /// So many of the rows that pass the other filters, chosen by `seed`.
    pub sample: Option<u64>,
    /// The seed of the sample.
    pub seed: u64,
    /// An opening book, in place of the tiers: all that play reaches in at most so many plies from
    /// the start, with either side to move. The columns `turn` and `flag` then follow the parts.
    pub within: Option<u32>,
    /// These columns, in this order: any of the usual ones, and `plies`.
    pub columns: Option<Vec<String>>,
    /// Adds a column `move_TEXT` for each move of the variant, with its value where it is legal.
    pub moves: bool,
}

impl Filter {
    /// The same rows. In a game that cannot be traced, those that play reaches are an endless book.
    pub(super) fn for_game<G: Solvable>(&self) -> Self {
        let is_book = self.traces() && G::backend().tracing().is_none();
        Self { within: if is_book { Some(ALL_PLIES) } else { self.within }, ..self.clone() }
    }

    /// Whether it has to look at each position, so that its rows cannot be counted beforehand.
    pub(super) fn sifts(&self) -> bool {
        self.outcome.is_some() || self.traces()
    }

    /// Every placement can be reached, and so can a book.
    pub(super) fn traces(&self) -> bool {
        self.reachable && !self.stage_one && self.within.is_none()
    }

    /// The tiers that it lets through.
    pub(super) fn tiers<G: Solvable>(&self, plan: &Plan<G>) -> Result<Vec<Extent>> {
        let space = plan.space();
        let mut extents = listed(plan);
        if self.within.is_none() || self.stage_one {
            extents.retain(|extent| space.stage(extent.tier).is_setup() == self.stage_one);
        }
        if self.stage_one && (extents.is_empty() || plan.up_to().is_some()) {
            return Err(Error::Request(
                "only a whole variant of the purse game has a stage one".into(),
            ));
        }
        if let Some(name) = &self.layer {
            let is_of_stage = |tier: &usize| space.stage(*tier).is_setup() == self.stage_one;
            let mut names = plan.tiers().filter(is_of_stage).map(|tier| space.name(tier));
            extents.retain(|extent| space.is_named(extent.tier, name));
            if extents.is_empty() {
                let first = names.next().unwrap_or_default();
                let last = names.next_back().unwrap_or(first.clone());
                let cause =
                    format!("there is no layer {}; they run from {first} to {last}", quoted(name));
                return Err(Error::Request(cause));
            }
        }
        Ok(extents)
    }
}
