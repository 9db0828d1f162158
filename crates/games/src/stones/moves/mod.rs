//! The stone game's moves on ranks, for the passes over whole tables.
//!
//! The lays of one content of the piles are the same in every tier, so they are listed only once,
//! by the plain rules. A content's number is its rank in the highest tier, with Red to move.
//!
//! A *window* has a place for every position that a move from one half of a tier can lead to. A
//! lay's *target* is its place in the window, and is the same for every half:
//!
//! ```text
//! | every content, in the other half | the exits, with 1 stone captured | with 2 | … |
//! ```
//!
//! An *exit* is a content that can stand just after a capture. Exits are few, since one of their
//! piles must be empty or nearly empty.

mod graph;
mod lays;
mod trace;

pub(super) use graph::KIND;
pub(super) use trace::TRACING;
