//! What a prover keeps on its stacks: positions with their questions, and a frame for each position
//! on the current path.

use super::null_window::Answer;
use super::transpositions::{Entry, Key};

/// The priority of a move that has been put behind its siblings.
pub(super) const DEFERRED: i32 = i32::MIN;

/// A position with its question. Its key and its standing are known once it has been *examined*.
#[derive(Clone)]
pub(super) struct SearchNode<P> {
    pub position: P,
    pub key: Option<Key>,
    pub need: i32,
    pub standing: i32,
    /// Whether the parent position has the same side to move.
    pub again: bool,
    /// The number of the parent's move that leads here.
    pub number: u32,
    /// Nodes with a higher priority are tried first. The priority becomes [`DEFERRED`] once another
    /// thread is found to be searching the position.
    pub priority: i32,
}

impl<P> SearchNode<P> {
    #[inline(always)]
    pub(super) fn new(position: P, need: i32, again: bool, number: u32, priority: i32) -> Self {
        Self { position, key: None, need, standing: 0, again, number, priority }
    }

    /// Whether endless play would give the side to move what it needs.
    pub(super) fn is_content(&self) -> bool {
        self.standing >= self.need
    }

    /// How many moves are searched before it becomes likely that no move is good enough. Until
    /// then, a thread that took a different move would mostly waste its work.
    #[inline]
    pub(super) fn hopeful_moves(&self) -> u8 {
        match self.standing.saturating_sub(self.need) {
            1.. => 2,
            -1..=0 => 1,
            _ => 0,
        }
    }

    /// The bound that endless play from here gives.
    pub(super) fn endless_bound(&self) -> i32 {
        if self.is_content() { self.need } else { self.need - 1 }
    }

    /// The answer that an entry of the transposition table gives, if any.
    #[inline]
    pub(super) fn recall(&self, entry: Option<Entry>) -> Option<Answer> {
        Some(Answer::proof(self.standing + entry?.settles(self.need - self.standing)?))
    }

    /// The entry for a proved answer.
    #[inline]
    pub(super) fn entry(&self, bound: i32, work: u64) -> Entry {
        let to_come = Some(bound - self.standing);
        if bound >= self.need {
            Entry::new(to_come, None, work)
        } else {
            Entry::new(None, to_come, work)
        }
    }
}

/// The index of the first node that has the highest priority.
#[inline(always)]
pub(super) fn foremost<P>(nodes: &[SearchNode<P>]) -> usize {
    let rated = nodes
        .iter()
        .zip(0u32..)
        .map(|(node, at)| i64::from(node.priority) << u32::BITS | i64::from(!at));
    rated.max().map_or(0, |best| !(best as u32) as usize)
}

/// A position on the prover's path, and how far its successors have been searched.
pub(super) struct Frame {
    /// The position's index in the prover's nodes.
    pub node: usize,
    /// The index of the position's first successor.
    pub first: usize,
    /// The successors from this index on have yet to be tried.
    pub next: usize,
    /// The successors from this index on have yet to be examined.
    pub examined: usize,
    pub need: i32,
    pub depth: u32,
    /// The answer of the best move so far. Until a move is good enough, the basis is the weakest
    /// among all moves tried.
    pub answer: Answer,
    /// The number of the best move so far.
    pub best: u32,
    /// How many more successors all threads search together, before they take different ones.
    pub together: u8,
    /// The position's index among the open positions, if it can lie on a cycle.
    pub open: Option<u32>,
    pub visited_before: u64,
}

impl Frame {
    /// Whether some move is good enough, so that the remaining moves are cut off.
    #[inline]
    pub(super) fn is_cut_off(&self) -> bool {
        self.answer.bound >= self.need
    }

    /// Takes in a successor's answer.
    #[inline]
    pub(super) fn absorb<P>(&mut self, child: &SearchNode<P>, answer: Answer) {
        let Answer { bound, basis } = answer.for_parent(child.again);
        self.answer.basis = if bound >= self.need { basis } else { self.answer.basis.min(basis) };
        if bound > self.answer.bound {
            self.answer.bound = bound;
            self.best = child.number;
        }
    }

    /// Takes in the answer of an untried successor, which then counts as tried. Returns whether the
    /// frame is now cut off.
    #[inline(always)]
    pub(super) fn settle<P>(
        &mut self,
        nodes: &mut [SearchNode<P>],
        at: usize,
        answer: Answer,
    ) -> bool {
        self.absorb(&nodes[at], answer);
        if at > self.next && !self.is_cut_off() {
            nodes.swap(self.next, at);
        }
        self.next += 1;
        self.is_cut_off()
    }
}
