//! Exact solutions of the stone game "All or Nothing", the coin game "Whose Purse Is Better",
//! and Kalah.
//!
//! ```
//! use stonepurse::{Control, Stones, Variant, probe, solve};
//!
//! let game = Stones::from_flags("--piles 3,6,9")?;
//! let solution = solve(&game, &Control::new())?;
//! let position = game.parse_position("1:1,0:3,2:0/15:14/r")?;
//! let answer = probe(&solution, &position)?;
//! assert!(answer.moves.iter().all(|choice| choice.value <= answer.value));
//! println!("{} is worth {}", answer.best()[0].step, answer.value);
//! # Ok::<(), stonepurse::Error>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | choose rules, read positions and moves | [`Variant`], with [`Stones`], [`Purses`] or [`Kalah`] |
//! | solve | [`solve`], [`solve_up_to`], [`solve_for`]; with the disk, [`solve_with`] |
//! | ask about a position | [`Values`], [`probe`], [`best_line`] |
//! | answer a position of a variant that is too large to solve | [`Searcher`] |
//! | keep and share values | [`save`], [`Table`], [`verify`], [`export`] |
//! | report, sweep and play, with any game by its name | [`app`] |
//! | add a game | [`Game`], [`Variant`], [`Space`] and [`Solvable`]; see `docs/library.md` |
//! | set memory, follow progress, cancel | [`Control`] |
//!
//! The library prints nothing. The default feature `cli` adds the command line. It includes
//! `parquet`, which adds that format to [`export`], and `plot`, which draws charts.

mod analysis;
pub mod app;
#[doc(hidden)]
pub mod binding;
#[cfg(feature = "cli")]
mod cli;
mod error;
#[cfg(feature = "cli")]
mod findings;
mod games;
mod model;
mod runtime;
mod search;
mod solve;
mod store;
mod text;
#[cfg(feature = "cli")]
mod web;

pub use analysis::choices::Choice;
pub use analysis::export::{Filter, export};
pub use analysis::probe::{Probe, best_line, best_line_with, probe, probe_with};
pub use analysis::verify::verify;
#[cfg(feature = "cli")]
pub use cli::command_line;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_command_line;
pub use error::{Error, Result};
pub use games::kalah::{self, Kalah};
pub use games::purses::{self, Purses};
pub use games::stones::{self, Stones};
pub use model::{
    Game, OptionKind, Outcome, Place, RuleOption, Side, Space, Value, Values, Variant,
};
pub use runtime::exhaustion::Allocator;
pub use runtime::{Control, Event, Kernel};
pub use search::{Bounds, Search, Searcher, Stop};
pub use solve::{
    Indexed, Reference, Solution, Solvable, SolveSettings, Table, check_space, save, solve,
    solve_dense, solve_for, solve_up_to, solve_with,
};
pub use store::table::TableInfo;
