//! Solving from the end of the game backwards, a tier at a time. It names no game.
//!
//! A [`Plan`] says which tiers a request covers. The scheduler hands each to a [`TierSolver`], and
//! puts the result into the tier store. A [`TableLayout`] says how the tiers lie in a table.

mod agenda;
mod allotment;
mod check;
mod dense;
mod files;
mod forecast;
pub mod graph;
pub mod jagged;
mod layout;
mod look_ups;
mod plan;
pub mod reach;
mod reference;
mod replay;
mod schedule;
mod settings;
mod solution;
mod solved;
mod solved_again;
mod solver;
mod table;
pub mod transpose;
mod trial;
pub mod vectors;

use std::sync::Arc;

pub use allotment::Footprint;
pub use check::check_space;
pub(crate) use check::check_tiers;
pub use files::describe;
pub use forecast::Forecast;
pub(crate) use forecast::forecast;
pub use layout::{OneToOne, TableCell, TableLayout};
pub use plan::{Plan, Purpose};
pub use reference::Reference;
pub use replay::Replay;
pub use settings::SolveSettings;
pub use solution::{Solution, save, solve, solve_dense, solve_for, solve_up_to, solve_with};
pub use solver::{BoxedSolver, Division, Job, SolverKind, TierSolver, Wanted};
pub use table::Table;

use self::reach::Tracing;
use crate::error::Result;
use crate::model::{PositionOf, Space, Value, Values, Variant};
use crate::runtime::Control;
use crate::store::table::CacheLoan;
use crate::store::{Cells, Slice};

/// A game whose positions are numbered, so that whole variants can be solved and saved.
///
/// The built-in games have kernels of their own, and any other is solved by the dense engine.
/// `docs/library.md` shows how to add one.
pub trait Solvable: Variant {
    /// The numbering of its positions.
    type Space: Space<Position = Self::Position>;

    /// Numbers the positions of this variant. It should be quick, whatever the rules.
    ///
    /// # Errors
    /// If the variant cannot be numbered.
    fn space(&self) -> Result<Self::Space>;

    /// A space with at least the tiers up to `limit`, for a game whose whole can be too large.
    #[doc(hidden)]
    fn space_up_to(&self, _limit: u32) -> Result<Self::Space> {
        self.space()
    }

    /// The least limit that covers a position, or `None` if it may need the whole space.
    #[doc(hidden)]
    fn needs(&self, _position: &Self::Position) -> Option<u32> {
        None
    }

    #[doc(hidden)]
    const SOLVER: SolverKind<Self> = dense::kind();

    #[doc(hidden)]
    fn table_layout(plan: &Plan<Self>) -> Box<dyn TableLayout<Self::Position>> {
        Box::new(OneToOne::new(plan, Value::from_halves(1)))
    }

    /// Without it, what play reaches is listed position by position.
    #[doc(hidden)]
    const TRACING: Option<Tracing<Self>> = None;
}

/// Values that cover whole tiers, which can therefore be listed. This trait is sealed.
pub trait Indexed: Values<Game: Solvable> {
    #[doc(hidden)]
    fn plan(&self) -> &Plan<Self::Game>;

    /// About the most memory that they take.
    #[doc(hidden)]
    fn bytes(&self) -> u64;

    /// Lets them take up to so many bytes more for a while, if that would make look-ups quicker.
    #[doc(hidden)]
    fn borrow_memory(&self, _bytes: u64) -> Option<CacheLoan<'_>> {
        None
    }

    /// Whether a look-up in a tier that they cover solves nothing, or once only a small tier.
    #[doc(hidden)]
    fn is_at_hand(&self, _tier: usize) -> bool {
        true
    }

    /// Whether every tier stays in memory, so that the order of look-ups matters little.
    #[doc(hidden)]
    fn is_in_memory(&self) -> bool;

    /// The values of many positions. It fails if one is not covered.
    #[doc(hidden)]
    fn values(&self, positions: &[PositionOf<Self>], control: &Control) -> Result<Vec<Value>>;

    /// Their tiers, unless they are a view of another variant's.
    #[doc(hidden)]
    fn slices(&self) -> Option<&dyn Slices>;
}

/// Lends whole tiers, in the form of the solver of a plan.
pub trait Slices: Sync {
    /// The values or the flags of a tier that has them. It takes only the calling thread.
    fn slice(&self, tier: usize, slice: Slice, control: &Control) -> Result<Arc<Cells>>;
}
