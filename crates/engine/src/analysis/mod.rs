//! What can be learnt from solved values. Each part is written once, and names no game.

pub mod arrays;
pub mod ask;
pub(crate) mod batch;
pub(crate) mod by_tiers;
pub mod census;
pub mod chart;
pub mod choices;
pub(crate) mod distance;
pub mod export;
mod lookahead;
pub(crate) mod mean;
pub mod pass;
pub mod pie;
pub mod probe;
pub(crate) mod puzzles;
pub mod record;
pub mod report;
pub(crate) mod self_play;
pub mod simulation;
pub mod tally;
pub mod verify;
pub mod walk;
pub mod wording;
