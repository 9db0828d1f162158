//! The stone game's moves on ranks, for the passes over whole tables.
//!
//! The lays of one content of the piles are the same in every tier, so the plain rules list them
//! once. Contents are numbered as in the highest tier, with Red to move. A lay's *target* is a place
//! in a *window*, which has all that the positions of one half of a tier can lead to:
//!
//! ```text
//! | every content, in the other half | the exits, with 1 stone captured | with 2 | … |
//! ```
//!
//! An *exit* is a content that a capture can leave. They are few, since one pile is nearly empty.

mod graph;
mod lays;
mod trace;

pub(super) use graph::KIND;
pub(super) use trace::TRACING;
