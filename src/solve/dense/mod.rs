//! The dense engine, which knows only a game's rules and its space.
//!
//! A tier takes three passes, each shared among the threads:
//!
//! 1. Value the moves that leave the tier. A position's best is its *way out*.
//! 2. List the moves inside the tier that could beat the way out. Positions that have such *edges*
//!    are *open*, and the others are settled.
//! 3. Start the open ones at endless play, and sweep them until none changes. Each is dropped,
//!    with its edges, as soon as it is settled.
//!
//! Cells hold what is still to come, in half points. `docs/architecture.md` says why the values are
//! right on cycles.

mod open;
mod tier;

use std::sync::Arc;

use self::tier::TierPass;
use super::check::{check_start, check_tiers};
use super::{BoxedSolver, Plan, Purpose, Solvable, SolverKind, TierSolver, Wanted};
use crate::error::{Error, Result};
use crate::model::{Space, Value};
use crate::runtime::Control;
use crate::solve::vectors::cell_size;
use crate::store::{MemoryStore, Slice, SolvedTier};

/// A tier up to this size is checked whole before it is solved, and a larger one in samples.
const CHECKED_WHOLE: u64 = 1 << 14;

pub(super) const fn kind<G: Solvable>() -> SolverKind<G> {
    SolverKind { form: "dense 1", is_dense: true, keeps_values: true, memory, build, graphs: None }
}

/// Without the edges. They take what memory is left, and those that do not fit are listed again
/// for each sweep.
fn memory<G: Solvable>(plan: &Plan<G>, purpose: Purpose) -> Result<f64> {
    let sizes = || plan.tiers().map(|tier| plan.space().size(tier));
    let all: f64 = sizes().map(|size| size as f64).sum();
    let largest = sizes().max().unwrap_or(0);
    let (lower, upper) = plan.game().bounds(&plan.game().start());
    let cell = cell_size(upper.halves().abs_diff(lower.halves()) as usize);
    let at_hand = if purpose == Purpose::Hold { 0 } else { largest };
    let needed = all * cell + at_hand as f64 * tier::BYTES_PER_POSITION as f64;
    if largest > open::MOST_RANKS {
        return Err(Error::past_numbering(all, needed));
    }
    Ok(needed)
}

fn build<G: Solvable>(plan: &Plan<G>, control: &Control) -> Result<BoxedSolver<G>> {
    check_start(plan)?;
    let spare = control.budget() as f64 - memory(plan, Purpose::Solve)?;
    Ok(Box::new(Dense {
        game: plan.game().clone(),
        space: plan.space().clone(),
        edge_bytes: (0.75 * spare) as u64,
    }))
}

struct Dense<G: Solvable> {
    game: G,
    space: Arc<G::Space>,
    edge_bytes: u64,
}

impl<G: Solvable> TierSolver<G::Position> for Dense<G> {
    fn solve(
        &self,
        tier: usize,
        lower: &MemoryStore,
        _wanted: Wanted,
        control: &Control,
    ) -> Result<SolvedTier> {
        let check = || check_tiers(&self.game, &*self.space, tier..=tier, &control.silent());
        if self.space.size(tier) <= CHECKED_WHOLE {
            check()?;
        }
        let pass = TierPass::new(&self.game, &*self.space, tier, lower, control)?;
        let Some(values) = pass.solve(self.edge_bytes)? else {
            check()?;
            let cause =
                format!("the game is wrong in tier {tier}: its moves are not always the same");
            return Err(Error::Rules(cause));
        };
        Ok(SolvedTier::default().with(Slice::Values, values))
    }

    #[inline]
    fn look_up(&self, position: &G::Position, tier: usize, store: &MemoryStore) -> Option<Value> {
        let values = store.slice(tier, Slice::Values);
        let rank = self.space.rank(position)?.rank as usize;
        (rank < values.len()).then(|| Value::from_halves(values.get(rank).into()))
    }
}
