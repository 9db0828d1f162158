//! What can be learnt from solved values: best moves, distances, proofs, exports and reports. Each
//! analysis is written once for all games, and names none of them.
//!
//! Several modules speak of a *gainer*. That is the side whose value is higher than what endless
//! play would pay it. The gainer must make *progress*, by leaving the layer or ending the game, or
//! else the gain is never collected. A position's *distance* is the number of plies until that
//! progress, when both sides keep the value, the gainer hurries and the other side delays.

pub mod arrays;
pub mod ask;
pub mod batch;
pub mod by_ply;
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
pub(crate) mod promises;
pub(crate) mod puzzles;
pub mod record;
pub mod report;
pub(crate) mod self_play;
pub mod simulation;
pub mod tally;
mod trust;
pub mod verify;
pub mod walk;
pub mod wording;
