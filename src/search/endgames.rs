//! The endgame table of a search: none, the user's, or one that grows with the work.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::model::{Game, Values};
use crate::runtime::Control;
use crate::solve::{Plan, Purpose, Solution, Solvable};

/// Roughly the nanoseconds that one thread takes for a node.
const NODE_PACE: f64 = 350.0;
/// A table that takes no longer than so many nodes is built four times as early.
const CHEAP: u64 = 1 << 22;
/// A table is replaced only by one that is this many times as large.
const GROWTH: u64 = 4;
/// The smallest table that is worth building.
const SMALLEST: u64 = 1 << 16;

pub(super) struct Built<G> {
    table: Box<dyn Values<Game = G> + Send>,
    positions: u64,
}

/// Builds the largest useful table whose size is in a range, if there is one.
type Builder<G> =
    fn(&G, &<G as Game>::Position, RangeInclusive<u64>, &Control) -> Result<Option<Built<G>>>;

pub(super) enum Endgames<'a, G: Game> {
    None,
    Borrowed(&'a dyn Values<Game = G>),
    Owned(Arc<dyn Values<Game = G> + Send>),
    Growing { builder: Builder<G>, built: Option<Built<G>>, pace: f64 },
}

impl<G: Game> Endgames<'_, G> {
    pub(super) fn growing() -> Self
    where
        G: Solvable,
    {
        Self::Growing { builder: build::<G>, built: None, pace: G::SOLVER.pace }
    }

    pub(super) fn table(&self) -> Option<&dyn Values<Game = G>> {
        match self {
            Self::None | Self::Growing { built: None, .. } => None,
            Self::Borrowed(table) => Some(*table),
            Self::Owned(table) => Some(&**table),
            Self::Growing { built: Some(built), .. } => Some(&*built.table),
        }
    }

    /// Spends about as long on a larger table as the search has taken so far.
    pub(super) fn grow(
        &mut self,
        game: &G,
        position: &G::Position,
        nodes: u64,
        control: &Control,
    ) -> Result<()> {
        let Self::Growing { builder, built, pace } = self else { return Ok(()) };
        let least = built.as_ref().map_or(SMALLEST, |built| GROWTH * built.positions);
        let earned = nodes.max(nodes.saturating_mul(4).min(CHEAP));
        let most = (earned as f64 * NODE_PACE / *pace) as u64;
        if least <= most
            && let Some(larger) = builder(game, position, least..=most, control)?
        {
            *built = Some(larger);
        }
        Ok(())
    }
}

/// The table is at most a quarter of what would solve the position, since one that covered the
/// position would answer it without any search. It takes at most a quarter of the memory.
fn build<G: Solvable>(
    game: &G,
    position: &G::Position,
    sizes: RangeInclusive<u64>,
    control: &Control,
) -> Result<Option<Built<G>>> {
    let control = control.silent().share(control.budget() / 4);
    let whole = Plan::new(game, game.needs(position)).map_or(u64::MAX, |plan| plan.positions());
    let most = (whole / 4).min(*sizes.end());
    let fitting = |limit: u32| {
        let plan = Plan::new(game, Some(limit)).ok()?;
        (plan.up_to() == Some(limit)
            && plan.positions() <= most
            && plan.afford(Purpose::Solve, &control).is_ok())
        .then_some(plan)
    };
    let largest = (1..).map_while(fitting).last();
    let Some(plan) = largest.filter(|plan| sizes.contains(&plan.positions())) else {
        return Ok(None);
    };
    match Solution::of(plan, &control) {
        Ok(table) if table.has_random_access() => {
            let positions = table.positions();
            Ok(Some(Built { table: Box::new(table), positions }))
        }
        Ok(_) | Err(Error::OutOfMemory(_)) => Ok(None),
        Err(error) => Err(error),
    }
}
