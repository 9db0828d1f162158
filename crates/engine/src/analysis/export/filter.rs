//! What a user asks of an export.

use super::book::ALL_PLIES;
use crate::analysis::walk::{Extent, listed};
use crate::error::{Error, Result};
use crate::model::{Outcome, Space};
use crate::solve::{Backend, Plan, Solvable};
use crate::text::quoted;

/// Which rows and columns to export. The default is all rows except the purse game's stage one,
/// with the columns that [`export`](crate::analysis::export::export) names.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Filter {
    /// Exports the purse game's stage one, in which the coins are placed, instead of stage two.
    pub stage_one: bool,
    /// Keeps only one tier, given by its [name](Space::name): the two sides' living stones, like
    /// `30:28`, or a number of coins or seeds.
    pub layer: Option<String>,
    /// Keeps only the positions with this outcome for the side to move.
    pub outcome: Option<Outcome>,
    /// Keeps only the positions without a flag that play reaches. Each is exported as it occurs in
    /// play: with either side to move, and with its own banks. The columns `turn` and `flag` then
    /// follow the parts.
    pub reachable: bool,
    /// Keeps only this many of the rows that pass the other filters, chosen at random by `seed`.
    pub sample: Option<u64>,
    /// The seed of the sample.
    pub seed: u64,
    /// Exports an opening book instead of whole tiers: every position that play reaches within this
    /// many plies of the start, with either side to move. The columns `turn` and `flag` then follow
    /// the parts.
    pub within: Option<u32>,
    /// The columns to export, in order. Any of the usual columns may be named, and also `plies`.
    pub columns: Option<Vec<String>>,
    /// Adds a column `move_TEXT` for each move of the variant. The column has the move's value in
    /// the rows where the move is legal.
    pub moves: bool,
}

impl Filter {
    /// A filter for the same rows that works for `G`. If play cannot be traced in `G`, the
    /// reachable positions are found as an opening book of unlimited depth.
    pub(super) fn for_game<G: Solvable>(&self) -> Self {
        let is_book = self.traces() && G::backend().tracing().is_none();
        Self { within: if is_book { Some(ALL_PLIES) } else { self.within }, ..self.clone() }
    }

    /// Whether the filter has to look at each position, so that the rows cannot be counted
    /// beforehand.
    pub(super) fn sifts(&self) -> bool {
        self.outcome.is_some() || self.traces()
    }

    /// Whether play must be traced to find the reachable positions. Stage one and a book need no
    /// tracing, since play reaches all their positions.
    pub(super) fn traces(&self) -> bool {
        self.reachable && !self.stage_one && self.within.is_none()
    }

    /// The tiers that the filter lets through.
    pub(super) fn tiers<G: Solvable>(&self, plan: &Plan<G>) -> Result<Vec<Extent>> {
        let space = plan.space();
        let mut extents = listed(plan);
        if self.within.is_none() || self.stage_one {
            extents.retain(|extent| space.stage(extent.tier).is_setup() == self.stage_one);
        }
        if self.stage_one && (extents.is_empty() || plan.up_to().is_some()) {
            return Err(Error::Request(
                "there is no stage one here; only the whole variant of a game whose board is first set up has one".into(),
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
