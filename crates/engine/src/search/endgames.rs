//! The endgame table of a search: none, the user's, or one that grows with the work.

use crate::error::{Error, Result};
use crate::model::Game;
use crate::runtime::Control;
use crate::solve::{Indexed, Plan, Purpose, Solution, Solvable, Values};

/// Each searched node earns this many seconds of one thread for building a table. That is about
/// half the time of the node itself.
const EARNED_BY_NODE: f64 = 200e-9;
/// The first `FIRST_NODES` nodes earn `FIRST_BONUS` times as much, since a small table costs little
/// and saves much.
const FIRST_NODES: u64 = 1 << 20;
const FIRST_BONUS: u64 = 5;
/// A table is replaced only by one that is this many times as large.
const GROWTH: u64 = 4;
/// A table is worth building only if it has more positions than this.
const SMALLEST: u64 = 1 << 16;

/// An endgame table that the search has built, and its size.
pub struct Built<G> {
    table: Box<dyn Values<Game = G> + Send>,
    positions: u64,
    bytes: u64,
}

/// Replaces the built table by a larger table, if a useful one can be solved within the given
/// seconds.
type Builder<G> =
    fn(&mut Option<Built<G>>, &G, &<G as Game>::Position, f64, &Control) -> Result<()>;

/// Where a search gets the exact values of endgames.
pub enum Endgames<'a, G: Game> {
    /// The search has no endgame table.
    None,
    /// The caller's table, borrowed.
    Borrowed(&'a dyn Values<Game = G>),
    /// The caller's table, owned by the searcher.
    Owned(Box<dyn Values<Game = G> + Send>),
    /// Tables that the search builds itself. `built` is the current table, and `builder` replaces
    /// it by a larger table as the search goes on.
    Growing { builder: Builder<G>, built: Option<Built<G>> },
}

impl<G: Game> Endgames<'_, G> {
    pub(crate) fn growing() -> Self
    where
        G: Solvable,
    {
        Self::Growing { builder: replace::<G>, built: None }
    }

    pub(super) fn table(&self) -> Option<&dyn Values<Game = G>> {
        match self {
            Self::None | Self::Growing { built: None, .. } => None,
            Self::Borrowed(table) => Some(*table),
            Self::Owned(table) => Some(&**table),
            Self::Growing { built: Some(built), .. } => Some(&*built.table),
        }
    }

    /// The memory of a table that the search has built.
    pub(super) fn bytes(&self) -> u64 {
        match self {
            Self::Growing { built: Some(built), .. } => built.bytes,
            _ => 0,
        }
    }

    /// Spends on a larger table what the nodes so far have earned.
    pub(super) fn grow(
        &mut self,
        game: &G,
        position: &G::Position,
        nodes: u64,
        control: &Control,
    ) -> Result<()> {
        let Self::Growing { builder, built } = self else { return Ok(()) };
        let earning = nodes.max(FIRST_BONUS * nodes.min(FIRST_NODES));
        builder(built, game, position, earning as f64 * EARNED_BY_NODE, control)
    }
}

/// The [`Builder`] of a solvable game. The new table has at most a quarter of the positions that
/// solving `position` would take, since a table that covered `position` would answer it without any
/// search. The table takes at most three quarters of the memory.
fn replace<G: Solvable>(
    built: &mut Option<Built<G>>,
    game: &G,
    position: &G::Position,
    seconds: f64,
    control: &Control,
) -> Result<()> {
    let control = control.silent().share(control.budget() / 4 * 3);
    let whole = Plan::new(game, game.needs(position)).map_or(u64::MAX, |plan| plan.positions());
    let useful = |limit: u32| {
        let plan = Plan::new(game, Some(limit)).ok()?;
        (plan.up_to() == Some(limit) && plan.positions() <= whole / 4).then_some(plan)
    };
    let fits = |plan: &Plan<G>| {
        plan.afford(Purpose::Solve, &control).is_ok() && Solution::has_random_access(plan, &control)
    };
    let mut plans = (1..).map_while(useful).take_while(fits).peekable();
    let quick = std::iter::from_fn(|| plans.next_if(|plan| plan.rough_seconds() <= seconds));
    let Some(plan) = quick.last() else { return Ok(()) };
    // If no later table is useful and fits, this table need only be larger than the old one.
    let growth = if plans.peek().is_some() { GROWTH } else { 1 };
    if plan.positions() <= built.as_ref().map_or(SMALLEST, |built| growth * built.positions) {
        return Ok(());
    }
    let bytes = Solution::bytes_of(&plan, &control)?;
    let needed = plan.afford(Purpose::Solve, &control)?.max(bytes);
    built.take_if(|old| old.bytes + needed > control.budget());
    match Solution::of(plan, &control) {
        Ok(table) => {
            let positions = table.positions();
            *built = Some(Built { bytes: table.bytes(), positions, table: Box::new(table) });
            Ok(())
        }
        Err(Error::OutOfMemory(_)) => Ok(()),
        Err(error) => Err(error),
    }
}
