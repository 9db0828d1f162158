//! A null-window test: its question, its answer, and what its threads share.

use std::sync::atomic::{AtomicBool, AtomicU64};

use super::belief::Belief;
use super::busy::Busy;
use super::endgames::EndgameTable;
use super::transpositions::TranspositionTable;
use crate::error::Result;
use crate::model::Game;
use crate::runtime::Control;

/// No depth limit.
pub(super) const TO_THE_END: u32 = u32::MAX;

/// Does the side to move get at least `need` half points, with play cut off at `depth`?
#[derive(Clone, Copy)]
pub(super) struct Question {
    pub need: i32,
    pub depth: u32,
}

impl Question {
    pub(super) fn exact(need: i32) -> Self {
        Self { need, depth: TO_THE_END }
    }
}

/// What an answer rests on. A weaker basis compares as less than a stronger one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Basis {
    /// The standing at the depth limit.
    Guess,
    /// The assumption that play can go on for ever through the open position with this stack index.
    Cycle(u32),
    Proof,
}

/// The answer to "at least `need`?", in half points for the side to move. A bound of `need` or
/// more is a lower bound, and a smaller one is an upper bound.
#[derive(Clone, Copy)]
pub(super) struct Answer {
    pub bound: i32,
    pub basis: Basis,
}

impl Answer {
    #[inline]
    pub(super) fn proof(bound: i32) -> Self {
        Self { bound, basis: Basis::Proof }
    }

    /// Turns a successor's answer into the view of its parent's side to move.
    #[inline]
    pub(super) fn for_parent(self, moves_again: bool) -> Self {
        Self { bound: if moves_again { self.bound } else { -self.bound }, ..self }
    }
}

/// The answer at the root, and the number of the move that gave it.
#[derive(Clone, Copy)]
pub(super) struct TestResult {
    pub answer: Answer,
    pub step: usize,
}

/// What the threads of one test share.
pub(super) struct Shared<'a, G: Game> {
    pub game: &'a G,
    pub belief: Belief,
    pub endgames: Option<&'a dyn EndgameTable<G::Position>>,
    pub transpositions: &'a TranspositionTable,
    pub busy: &'a Busy,
    pub control: &'a Control,
    pub threads: usize,
    /// The node count of the whole search.
    pub nodes: &'a AtomicU64,
    /// This test gives up when `nodes` reaches this count.
    pub node_limit: u64,
    /// Whether some thread has finished.
    pub is_over: AtomicBool,
}

impl<G: Game> Shared<'_, G> {
    /// The answer that the rules or the endgame table give without any search, if there is one.
    #[inline(always)]
    pub(super) fn answer_at_once(
        &self,
        position: &G::Position,
        need: i32,
    ) -> Result<Option<Answer>> {
        let result = self.game.result(position);
        let (lower, upper) =
            result.map_or_else(|| self.belief.bounds(self.game, position), |value| (value, value));
        let bound = match self.endgames {
            _ if lower.halves() >= need => Some(lower),
            _ if upper.halves() < need => Some(upper),
            Some(endgames) => endgames.quick_value(position)?,
            None => None,
        };
        Ok(bound.map(|bound| Answer::proof(bound.halves())))
    }
}
