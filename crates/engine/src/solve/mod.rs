//! Solving from the end of the game backwards, a tier at a time. This module names no game.
//!
//! A [`Plan`] says which tiers a request covers. The scheduler hands each tier to a [`TierSolver`],
//! and puts the result into the tier store. A [`TableLayout`] says how the tiers are laid out in a
//! table.

mod agenda;
pub(crate) mod check;
mod files;
mod forecast;
pub(crate) mod general;
pub mod graph;
pub mod jagged;
mod layout;
pub(crate) mod listing;
mod look_ups;
mod memory_plan;
mod plan;
pub mod reach;
mod reference;
mod replay;
mod scale;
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

use std::sync::Arc;

pub use check::check_space;
pub use files::describe;
pub use forecast::Forecast;
pub(crate) use forecast::forecast;
pub use layout::{OneToOne, TableCell, TableLayout};
pub use listing::{Keying, Listed};
pub use memory_plan::Footprint;
pub(crate) use plan::has_plies_to_end;
pub use plan::{Plan, Purpose};
pub use reference::Reference;
pub use replay::Replay;
pub use scale::Scale;
pub use settings::SolveSettings;
pub use solution::{Solution, save, solve, solve_dense, solve_for, solve_up_to, solve_with};
pub use solver::{BoxedSolver, Division, Job, SolverKind, TierSolver, Wanted};
pub use table::Table;
pub use values::{Indexed, PositionOf, Slices, TierWork, Values};

use self::general::{DenseMoves, RankedMoves};
use self::listing::ListedLayout;
use self::reach::Tracing;
use crate::error::Result;
use crate::model::{Space, Variant};

/// A game whose positions are numbered, so that whole variants can be solved and saved.
///
/// Every [`Keyed`](crate::model::Keyed) game is solvable, since the engine numbers its positions. A
/// game with a [`Space`] of its own implements this trait instead, and then needs no memory for
/// keys. `docs/library.md` shows both ways.
pub trait Solvable: Variant {
    /// The numbering of the game's positions.
    type Space: Space<Position = Self::Position>;

    /// Whether the game's [`backend`](Self::backend) has a kernel, in place of the general engine.
    const HAS_KERNEL: bool = false;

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

    /// The game's solver and table layout. The default is the general engine.
    fn backend() -> impl Backend<Self> {
        GeneralBackend
    }

    /// How the engine lists the positions of a [`Keyed`](crate::model::Keyed) game. There is no
    /// need to override this method.
    fn keying(&self) -> Option<Keying<Self>> {
        None
    }
}

/// How a game is solved and stored. The defaults are those of the general engine, and a game with a
/// kernel of its own overrides them.
pub trait Backend<G: Solvable> {
    /// The solver that fills the tiers.
    fn solver(&self) -> SolverKind<G> {
        general::kind()
    }

    /// How the solver's tiers are laid out in the table of `plan`.
    fn table_layout(&self, plan: &Plan<G>) -> Box<dyn TableLayout<G::Position>> {
        match plan.listing() {
            Some(listing) => {
                Box::new(ListedLayout::new(plan.game().clone(), listing.clone(), plan.scale()))
            }
            None => Box::new(OneToOne::new(plan, plan.scale())),
        }
    }

    /// The moves of a game as ranks of its own `space`, for the general engine.
    fn ranked_moves(&self, game: &G, space: &Arc<G::Space>) -> Arc<dyn RankedMoves> {
        Arc::new(DenseMoves { game: game.clone(), space: space.clone() })
    }

    /// How to mark the positions that play reaches, in a bit for each position. With `None`, the
    /// reachable positions are listed one by one instead.
    fn tracing(&self) -> Option<Tracing<G>> {
        None
    }
}

struct GeneralBackend;

impl<G: Solvable> Backend<G> for GeneralBackend {}
