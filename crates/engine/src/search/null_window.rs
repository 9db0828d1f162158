//! A null-window test: its question, its answer, and what its threads share.

use std::sync::atomic::{AtomicBool, AtomicU64};

use super::belief::Belief;
use super::busy::Busy;
use super::endgames::EndgameTable;
use super::horizon::Horizon;
use super::transpositions::TranspositionTable;
use crate::model::Game;
use crate::runtime::Control;

/// A path is *long* if it has more than a ply for every so many nodes.
pub(super) const NODES_FOR_A_PLY: u64 = 16;

/// Does the side to move get at least `need` half points?
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub need: i32,
    pub horizon: Horizon<'a>,
    /// The plies to the horizon. A test without a horizon gives up when its path grows this long.
    pub depth: u32,
}

/// What an answer rests on. A weaker basis compares as less than a stronger one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Basis {
    /// What is assumed at the horizon.
    Guess,
    /// The assumption that play can go on for ever through an open position.
    Cycle,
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
}

/// The answer at the root, and the number of the move that gave it.
#[derive(Clone, Copy)]
pub(super) struct TestResult {
    pub answer: Answer,
    pub step: usize,
}

/// Why a test has no answer.
#[derive(Clone, Copy)]
pub(super) enum GaveUp {
    /// Its nodes are spent, or another thread has finished.
    Spent,
    /// Its path is long for the nodes that it has spent.
    TooDeep,
    /// Its path outgrew the memory, at this many plies.
    TooLarge(u32),
}

/// What the threads of one test share.
pub(super) struct Shared<'a, G: Game> {
    pub game: &'a G,
    pub belief: Belief,
    pub question: Question<'a>,
    pub endgames: Option<&'a dyn EndgameTable<G::Position>>,
    pub transpositions: &'a TranspositionTable,
    pub busy: &'a Busy,
    pub control: &'a Control,
    /// How many provers there are in all, and on each thread.
    pub provers: usize,
    pub lanes: usize,
    /// The node count of the whole search.
    pub nodes: &'a AtomicU64,
    /// This test gives up when `nodes` reaches this count.
    pub node_limit: u64,
    /// Whether some thread has finished.
    pub is_over: AtomicBool,
}
