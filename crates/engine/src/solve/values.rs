//! Looking values up, wherever they live.

use std::sync::Arc;

use super::{Plan, Solvable};
use crate::error::{Error, Result};
use crate::model::{Game, Prospect, Value};
use crate::runtime::Control;
use crate::store::table::ExtraCache;
use crate::store::{Cells, Slice};

/// Exact values of a game's positions: a [`Solution`](crate::solve::Solution), a
/// [`Table`](crate::solve::Table) or a [`Reference`](crate::solve::Reference).
pub trait Values: Sync {
    /// The game that the values belong to.
    type Game: Game;

    /// The game, with its rules.
    fn game(&self) -> &Self::Game;

    /// The value for the side to move, or `None` if the position is not covered.
    ///
    /// # Errors
    /// If the value cannot be fetched, as from a damaged file.
    fn get(&self, position: &PositionOf<Self>) -> Result<Option<Value>>;

    /// As [`get`](Self::get), but also `None` where the value would take long to fetch. Search asks
    /// for values with this call.
    ///
    /// # Errors
    /// As [`get`](Self::get).
    #[inline]
    fn get_quickly(&self, position: &PositionOf<Self>) -> Result<Option<Value>> {
        self.get(position)
    }

    /// The value for the side to move.
    ///
    /// # Errors
    /// As [`get`](Self::get), and [`Error::Outside`] if the position is not covered.
    fn value(&self, position: &PositionOf<Self>) -> Result<Value> {
        self.get(position)?.ok_or_else(|| Error::outside(position))
    }

    /// The value for the side to move, with the plies to the end if these values have them.
    ///
    /// # Errors
    /// As [`value`](Self::value).
    #[inline]
    fn prospect(&self, position: &PositionOf<Self>) -> Result<Prospect> {
        self.value(position).map(Prospect::from)
    }

    /// Runs `work` on these values if they are [`Indexed`], and otherwise returns `None`. This lets
    /// [`probe`](crate::analysis::ask::probe) use whole tiers when the values have them.
    fn by_tiers<W: TierWork<Self::Game>>(&self, _work: W) -> Option<W::Output>
    where
        Self: Sized,
    {
        None
    }
}

/// The type of the positions that the values `V` are about.
pub type PositionOf<V> = <<V as Values>::Game as Game>::Position;

/// Work that needs whole tiers. This is a trait because a closure cannot add the bound that the
/// game is [`Solvable`].
pub trait TierWork<G: Game> {
    /// The result of the work.
    type Output;

    /// Does the work.
    fn run(self, values: &dyn Indexed<Game = G>) -> Self::Output
    where
        G: Solvable;
}

/// Values that cover whole tiers, so that their positions can be listed: a
/// [`Solution`](crate::solve::Solution) or a [`Table`](crate::solve::Table). Only the engine
/// implements this trait.
pub trait Indexed: Values<Game: Solvable> {
    /// The tiers that the values cover.
    fn plan(&self) -> &Plan<Self::Game>;

    /// About the most memory that the values take.
    fn bytes(&self) -> u64;

    /// Lets the values' cache grow by up to `bytes`, until the returned guard is dropped. Returns
    /// `None` if more memory would not make look-ups quicker.
    fn extra_cache(&self, _bytes: u64) -> Option<ExtraCache<'_>> {
        None
    }

    /// Whether a look-up in a covered tier is quick: it solves nothing, or at most one small tier.
    fn is_at_hand(&self, _tier: usize) -> bool {
        true
    }

    /// Whether every tier stays in memory, so that the order of look-ups matters little.
    fn is_in_memory(&self) -> bool;

    /// The values of many positions.
    ///
    /// # Errors
    /// As [`Values::value`], and [`Error::Cancelled`].
    fn values(&self, positions: &[PositionOf<Self>], control: &Control) -> Result<Vec<Value>>;

    /// The solved tiers, or `None` if these values are borrowed from a larger variant.
    fn slices(&self) -> Option<&dyn Slices>;
}

/// A source of whole solved tiers, in the form in which the plan's solver made them.
pub trait Slices: Sync {
    /// A tier's values or its flags. The tier must have the slice that is asked for. All the work
    /// is done on the calling thread.
    fn slice(&self, tier: usize, slice: Slice, control: &Control) -> Result<Arc<Cells>>;
}
