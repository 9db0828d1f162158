//! Tests of the library, with the built-in games.

mod app;
mod arrays;
mod best_play;
mod checkpoints;
mod clusters;
#[path = "../../crates/engine/tests/outside/common.rs"]
mod common;
mod dense;
mod distances;
mod engines;
mod expected;
#[cfg(feature = "parquet")]
mod exports;
mod format;
#[path = "../../crates/engine/tests/outside/heap.rs"]
mod heap;
mod judge;
mod kernels;
mod matches;
mod notation;
mod options;
mod outcomes;
mod passes;
mod perft;
mod proofs;
mod puzzles;
mod readings;
mod reports;
mod searches;
mod simulations;
mod spills;
mod support;
mod tables;
mod views;
