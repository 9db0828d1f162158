//! The endgame table of a search: none, the user's, or one that grows with the work.

use crate::error::{Error, Result};
use crate::model::Value;
use crate::runtime::Control;
use crate::solve::{Indexed, Plan, PositionOf, Purpose, Solution, Solvable, Values};

/// Each searched node earns this many seconds of one thread for building a table. That is about
/// half the time of the node itself.
const EARNED_BY_NODE: f64 = 200e-9;
/// The first `FIRST_NODES` nodes earn `FIRST_BONUS` times as much, since a small table costs little
/// and saves much.
const FIRST_NODES: u64 = 1 << 20;
const FIRST_BONUS: u64 = 4;
/// A table that cannot be extended is replaced only by one that is this many times as large.
const GROWTH: u64 = 4;
/// A table is worth building only if it has more positions than this.
const SMALLEST: u64 = 1 << 16;

/// What an endgame table can tell of a position without delay.
pub enum Quick<'a> {
    Unknown,
    Known(Value),
    /// The cell with the points that are still to come. It may not be in the processor's caches.
    ToCome(&'a i8),
}

impl From<Option<Value>> for Quick<'_> {
    #[inline]
    fn from(value: Option<Value>) -> Self {
        value.map_or(Self::Unknown, Self::Known)
    }
}

/// Exact values of endgames, at which a search stops.
pub trait EndgameTable<P>: Sync {
    /// As [`Values::get`].
    fn value(&self, position: &P) -> Result<Option<Value>>;

    /// As [`Values::get_quickly`].
    fn quick_value(&self, position: &P) -> Result<Quick<'_>>;

    /// Whether the table has no values yet, so that asking is in vain.
    fn is_empty(&self) -> bool {
        false
    }

    /// The memory of a table that the search has built.
    fn built_bytes(&self) -> u64 {
        0
    }

    /// Builds a larger table for a search of `root`, if that takes at most `seconds` on one thread.
    fn grow(&mut self, _root: &P, _seconds: f64, _control: &Control) -> Result<()> {
        Ok(())
    }
}

impl<V: Values> EndgameTable<PositionOf<V>> for V {
    fn value(&self, position: &PositionOf<V>) -> Result<Option<Value>> {
        self.get(position)
    }

    fn quick_value(&self, position: &PositionOf<V>) -> Result<Quick<'_>> {
        self.get_quickly(position).map(Quick::from)
    }
}

/// Tables that the search builds itself.
struct Growing<G: Solvable> {
    game: G,
    built: Option<Solution<G>>,
}

impl<G: Solvable> EndgameTable<G::Position> for Growing<G> {
    fn value(&self, position: &G::Position) -> Result<Option<Value>> {
        self.built.as_ref().map_or(Ok(None), |built| built.get(position))
    }

    fn quick_value(&self, position: &G::Position) -> Result<Quick<'_>> {
        let Some(built) = &self.built else { return Ok(Quick::Unknown) };
        let Some(tier) = built.plan().tier_of(position) else { return Ok(Quick::Unknown) };
        match built.cell(position, tier) {
            Some(points) => Ok(Quick::ToCome(points)),
            None => built.get_quickly(position).map(Quick::from),
        }
    }

    fn is_empty(&self) -> bool {
        self.built.is_none()
    }

    fn built_bytes(&self) -> u64 {
        self.built.as_ref().map_or(0, Indexed::bytes)
    }

    fn grow(&mut self, root: &G::Position, seconds: f64, control: &Control) -> Result<()> {
        replace(&mut self.built, &self.game, root, seconds, control)
    }
}

/// Where a search gets the exact values of endgames.
pub enum Endgames<'a, P> {
    /// The search has no endgame table.
    None,
    /// The caller's table, borrowed.
    Borrowed(&'a dyn EndgameTable<P>),
    /// A table that the searcher owns.
    Owned(Box<dyn EndgameTable<P> + Send>),
}

impl<P> Endgames<'_, P> {
    /// Tables that grow with the search. A game without a space of its own gets none, since its
    /// endgames cannot be found without listing the whole game.
    pub(crate) fn growing<G: Solvable<Position = P>>(game: &G) -> Self {
        match game.keying() {
            Some(_) => Self::None,
            None => Self::Owned(Box::new(Growing { game: game.clone(), built: None })),
        }
    }

    pub(super) fn table(&self) -> Option<&dyn EndgameTable<P>> {
        match self {
            Self::None => None,
            Self::Borrowed(table) => Some(*table),
            Self::Owned(table) => (!table.is_empty()).then_some(&**table),
        }
    }

    /// The memory of a table that the search has built.
    pub(super) fn bytes(&self) -> u64 {
        self.table().map_or(0, EndgameTable::built_bytes)
    }

    /// Spends on a larger table what the nodes so far have earned.
    pub(super) fn grow(&mut self, root: &P, nodes: u64, control: &Control) -> Result<()> {
        let Self::Owned(table) = self else { return Ok(()) };
        let earning = nodes.max(FIRST_BONUS * nodes.min(FIRST_NODES));
        table.grow(root, earning as f64 * EARNED_BY_NODE, control)
    }
}

/// Replaces the built table by a larger one, if a useful one can be solved in time. The new table
/// has at most a quarter of the positions that solving `position` would take, since a table that
/// covered `position` would answer it without any search. The table takes at most three quarters of
/// the memory.
fn replace<G: Solvable>(
    built: &mut Option<Solution<G>>,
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
    let extends = (plan.solver().extends_endgames)(&plan);
    // Extending wastes no work, and with the smallest steps least is lost when the search ends soon
    // after one. The last table that is useful and fits need only be larger than the old one, too.
    let growth = if extends || plans.peek().is_none() { 1 } else { GROWTH };
    if plan.positions() <= built.as_ref().map_or(SMALLEST, |built| growth * built.positions()) {
        return Ok(());
    }
    let solved = match built {
        Some(old) if extends => old.extended(plan, &control),
        _ => {
            let bytes = Solution::bytes_of(&plan, &control)?;
            let needed = plan.afford(Purpose::Solve, &control)?.max(bytes);
            built.take_if(|old| old.bytes() + needed > control.budget());
            Solution::of(plan, &control)
        }
    };
    match solved {
        Ok(table) => {
            *built = Some(table);
            Ok(())
        }
        Err(Error::OutOfMemory(_)) => Ok(()),
        Err(error) => Err(error),
    }
}
