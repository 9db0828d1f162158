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
//! | serve the explorer's page | `Explorer`, with the feature `cli` |
//! | add a game | [`Game`], [`Variant`] and [`Keyed`]; see `docs/library.md` |
//! | set memory, follow progress, cancel | [`Control`] |
//!
//! The library prints nothing. There are two default features: `games` brings the three built-in
//! games, and `cli` brings the command line. `cli` turns on two more: `parquet`, which lets
//! [`export`] write Parquet files, and `plot`, which draws charts.
//!
//! # Examples
//!
//! Rules are written as the command line takes them:
//!
//! ```
//! use stonepurse::{Stones, Variant};
//!
//! let game = Stones::from_flags("--piles 2,3,4 --capture=immediate")?;
//! assert_eq!(game.rules().stones, Some(9));
//! # Ok::<(), stonepurse::Error>(())
//! ```
//!
//! [`probe`] gives the moves of a position, best first:
//!
//! ```
//! use stonepurse::{Control, Game, Stones, Variant, probe, solve};
//!
//! let game = Stones::from_flags("--piles 5,10,15")?;
//! let start = probe(&solve(&game, &Control::new())?, &game.start())?;
//! assert_eq!(start.value.to_f64(), 0.5);
//! assert_eq!(start.best()[0].step.to_string(), "1+2+0");
//! # Ok::<(), stonepurse::Error>(())
//! ```
//!
//! [`save`] solves a variant into a table file, and [`Table`] reads that file:
//!
//! ```
//! use stonepurse::{Control, Game, Stones, Table, Values, Variant, save};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("small.spt");
//! let game = Stones::from_flags("--piles 2,3,4")?;
//! save(&game, None, &path, &Control::new())?;
//! let table = Table::<Stones>::open(&path)?;
//! assert_eq!(table.value(&game.start())?.to_f64(), 3.5);
//! # Ok::<(), stonepurse::Error>(())
//! ```
//!
//! [`solve_with`] can spill to the disk what does not fit in memory:
//!
//! ```
//! use stonepurse::{Control, Game, SolveSettings, Stones, Values, Variant, solve_with};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! let game = Stones::from_flags("")?;
//! let mut settings = SolveSettings::default();
//! settings.spill = Some(folder.path().into());
//! let solution = solve_with(&game, &settings, &Control::new().memory(8 << 20))?;
//! assert_eq!(solution.value(&game.start())?.to_f64(), 0.5);
//! # Ok::<(), stonepurse::Error>(())
//! ```
//!
//! A [`Searcher`] proves the value of one position, without solving the variant:
//!
//! ```
//! use stonepurse::{Control, Game, Kalah, Searcher, Value, Variant};
//!
//! let game = Kalah::from_flags("--pits 4 --seeds 3")?;
//! let found = Searcher::new(&game).hash(1 << 20).search(&game.start(), &Control::new())?;
//! assert_eq!(found.bounds.value(), Some(Value::points(8)));
//! assert_eq!(found.best.unwrap().to_string(), "2");
//! # Ok::<(), stonepurse::Error>(())
//! ```
//!
//! The [`Reference`] engine needs only the rules of a game:
//!
//! ```
//! use stonepurse::{Control, Game, Kalah, Reference, Value, Values, Variant};
//!
//! let game = Kalah::from_flags("--pits 3 --seeds 2")?;
//! let values = Reference::solve(&game, [game.start()], &Control::new())?;
//! assert_eq!(values.value(&game.start())?, Value::points(4));
//! # Ok::<(), stonepurse::Error>(())
//! ```
//!
//! A [`Control`] limits the memory, reports progress and cancels:
//!
//! ```
//! use stonepurse::{Control, Error, Stones, Variant, solve};
//!
//! let control = Control::new().memory(64 << 20).on_event(|event| eprintln!("{event:?}"));
//! control.cancel();
//! let game = Stones::from_flags("--piles 2,3,4")?;
//! assert!(matches!(solve(&game, &control), Err(Error::Cancelled)));
//! # Ok::<(), Error>(())
//! ```

pub mod app;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod web;

#[cfg(feature = "cli")]
pub use cli::{command_line, command_line_with};
pub use stonepurse_engine::analysis::ask::{best_line, probe};
pub use stonepurse_engine::analysis::choices::Choice;
pub use stonepurse_engine::analysis::export::{Filter, export};
pub use stonepurse_engine::analysis::probe::Probe;
pub use stonepurse_engine::analysis::verify::verify;
pub use stonepurse_engine::error::{
    Cure, Error, Flags, Limit, OptionFlaw, Result, Uncovered, Wording, Work,
};
pub use stonepurse_engine::model::{
    Encoding, Game, Keyed, OptionKind, Outcome, Place, Presentation, Prospect, RuleOption, Side,
    Space, Stage, Terms, Value, Variant,
};
pub use stonepurse_engine::runtime::exhaustion::Allocator;
pub use stonepurse_engine::runtime::{Control, Event, Kernel};
pub use stonepurse_engine::search::{Bounds, Search, Searcher, Stop};
pub use stonepurse_engine::solve::{
    Indexed, Reference, Solution, Solvable, SolveSettings, Table, Values, check_space, save, solve,
    solve_for, solve_up_to, solve_with,
};
pub use stonepurse_engine::store::table::TableInfo;
#[cfg(feature = "games")]
pub use stonepurse_games::{Kalah, Purses, Stones, kalah, purses, stones};
#[cfg(feature = "cli")]
pub use web::Explorer;
