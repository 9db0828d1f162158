//! What can be learnt from solved values. Each part is written once, and names no game.

pub(crate) mod arrays;
pub(crate) mod batch;
pub(crate) mod by_tiers;
pub(crate) mod census;
pub(crate) mod chart;
pub(crate) mod choices;
pub(crate) mod distance;
pub(crate) mod export;
mod lookahead;
pub(crate) mod mean;
pub(crate) mod pass;
pub(crate) mod pie;
pub(crate) mod probe;
pub(crate) mod puzzles;
pub(crate) mod record;
pub(crate) mod report;
pub(crate) mod self_play;
pub(crate) mod simulation;
pub(crate) mod tally;
pub(crate) mod verify;
pub(crate) mod walk;
pub(crate) mod wording;
