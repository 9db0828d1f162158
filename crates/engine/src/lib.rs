//! The engine of `stonepurse`. It solves, searches and analyses any game, and depends on no
//! particular game.
//!
//! Programs should use the crate `stonepurse`, whose names keep working from release to release.
//! This crate also exports what a game's kernel and a front end need, and those parts may change in
//! any release.
//!
//! Each module imports only from the modules below it in this list:
//!
//! | module | its job |
//! | --- | --- |
//! | [`app`] | any game with text for its positions; matches and sweeps |
//! | [`search`] | alpha-beta |
//! | [`analysis`] | probes, distances, verifying, exports and reports |
//! | [`solve`] | plans, the scheduler, the dense and the reference engine, solutions and tables |
//! | [`store`] | solved tiers in memory, on disk and on other ranks |
//! | [`runtime`] | threads, ranks, limits on memory, and safe replacing of files |
//! | [`model`] | what a game is, and what its values are |
//! | [`error`], [`text`] | the error type, and numbers in words |

pub mod analysis;
pub mod app;
pub mod error;
pub mod model;
pub mod runtime;
pub mod search;
pub mod solve;
pub mod store;
pub mod text;
