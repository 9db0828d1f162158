//! Tests of the library's newer parts. Those in `tests/api` are a released program, and stay as
//! they are.

mod app;
mod arrays;
mod checkpoints;
mod clusters;
mod dense;
mod distances;
#[cfg(feature = "parquet")]
mod exports;
mod format;
#[path = "../outside/heap.rs"]
mod heap;
mod kernels;
mod matches;
mod options;
mod outside;
mod passes;
mod perft;
mod puzzles;
mod reach;
mod readings;
mod reports;
mod searches;
mod simulations;
mod spills;
#[expect(dead_code, reason = "these tests need only some of it")]
#[path = "../api/support.rs"]
mod support;
mod views;
