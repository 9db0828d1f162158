//! Solving from the end of the game backwards, a tier at a time. This module names no game.
//!
//! A [`Plan`] says which tiers a request covers. The scheduler hands each tier to a [`TierSolver`],
//! and puts the result into the tier store. A [`TableLayout`] says how the tiers are laid out in a
//! table.

mod agenda;
mod check;
mod dense;
mod files;
mod forecast;
pub mod graph;
pub mod jagged;
mod layout;
mod look_ups;
mod memory_plan;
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
mod values;
pub mod vectors;

pub use check::check_space;
pub(crate) use check::check_tiers;
pub use files::describe;
pub use forecast::Forecast;
pub(crate) use forecast::forecast;
pub use layout::{OneToOne, TableCell, TableLayout};
pub use memory_plan::Footprint;
pub use plan::{Plan, Purpose};
pub use reference::Reference;
pub use replay::Replay;
pub use settings::SolveSettings;
pub use solution::{Solution, save, solve, solve_dense, solve_for, solve_up_to, solve_with};
pub use solver::{BoxedSolver, Division, Job, SolverKind, TierSolver, Wanted};
pub use table::Table;
pub use values::{Indexed, PositionOf, Slices, TierWork, Values};

use self::reach::Tracing;
use crate::error::Result;
use crate::model::{Space, Value, Variant};

/// A game whose positions are numbered, so that whole variants can be solved and saved.
///
/// The built-in games have kernels of their own, and any other game is solved by the dense engine.
/// `docs/library.md` shows how to add a game.
pub trait Solvable: Variant {
    /// The numbering of the game's positions.
    type Space: Space<Position = Self::Position>;

    /// Numbers the positions of this variant. The call should be quick, whatever the rules.
    ///
    /// # Errors
    /// If the variant cannot be numbered.
    fn space(&self) -> Result<Self::Space>;

    /// A space with at least the tiers up to the endgame limit `limit`. Override this method if the
    /// space of a whole variant can be too large to make.
    ///
    /// # Errors
    /// As [`space`](Self::space).
    fn space_up_to(&self, _limit: u32) -> Result<Self::Space> {
        self.space()
    }

    /// The least endgame limit that covers a position, or `None` if the position may need the whole
    /// space.
    fn needs(&self, _position: &Self::Position) -> Option<u32> {
        None
    }

    /// The game's solver and table layout. The default is the dense engine.
    fn backend() -> impl Backend<Self> {
        DenseBackend
    }
}

/// What a game with a kernel of its own brings in place of the dense engine.
pub trait Backend<G: Solvable> {
    /// The solver that fills the tiers.
    fn solver(&self) -> SolverKind<G>;

    /// How the solver's tiers are laid out in the table of `plan`.
    fn table_layout(&self, plan: &Plan<G>) -> Box<dyn TableLayout<G::Position>>;

    /// How to mark the positions that play reaches, in a bit for each position. With `None`, the
    /// reachable positions are listed one by one instead.
    fn tracing(&self) -> Option<Tracing<G>> {
        None
    }
}

struct DenseBackend;

impl<G: Solvable> Backend<G> for DenseBackend {
    fn solver(&self) -> SolverKind<G> {
        dense::kind()
    }

    fn table_layout(&self, plan: &Plan<G>) -> Box<dyn TableLayout<G::Position>> {
        Box::new(OneToOne::new(plan, Value::from_halves(1)))
    }
}
