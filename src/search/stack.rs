//! What a prover keeps on its stacks: positions with their questions, and a frame for each that
//! is on its path.

use super::null_window::{Answer, Basis};
use super::transpositions::{Entry, Key};

/// A position with its question.
#[derive(Clone)]
pub(super) struct Node<P> {
    pub position: P,
    pub key: Option<Key>,
    pub need: i32,
    pub standing: i32,
    /// Whether its parent has the same side to move.
    pub again: bool,
    /// Whether it has been put behind its siblings, because another thread was in it.
    pub deferred: bool,
    /// Its number among the parent's moves.
    pub number: u32,
    /// Move ordering tries high ones first.
    pub priority: i32,
}

impl<P> Node<P> {
    /// Whether endless play would give the side to move what it needs.
    pub(super) fn is_content(&self) -> bool {
        self.standing >= self.need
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

    /// The entry for an answer. It has a bound only if that is proved.
    #[inline]
    pub(super) fn entry(&self, answer: Answer, hint: u16, work: u64) -> Entry {
        let to_come = (answer.basis == Basis::Proof).then_some(answer.bound - self.standing);
        if answer.bound >= self.need {
            Entry::new(to_come, None, hint, work)
        } else {
            Entry::new(None, to_come, hint, work)
        }
    }
}

/// The best move so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Best {
    pub number: u32,
    pub key: Option<Key>,
}

pub(super) struct Frame {
    /// Its place among the nodes. Its successors are those from `first` on, and it has yet to try
    /// those from `next` on.
    pub node: usize,
    pub first: usize,
    pub next: usize,
    pub need: i32,
    pub depth: u32,
    /// That of the best move. Its basis is the weakest of all moves, until one is good enough.
    pub answer: Answer,
    pub best: Best,
    /// Its place among the open positions, if it can lie on a cycle.
    pub open: Option<u32>,
    pub visited_before: u64,
}

impl Frame {
    /// Whether a move is good enough, so that the others are cut off.
    #[inline]
    pub(super) fn is_cut_off(&self) -> bool {
        self.answer.bound >= self.need
    }

    /// Takes in a successor's answer.
    #[inline]
    pub(super) fn absorb<P>(&mut self, child: &Node<P>, answer: Answer) {
        self.raise(answer.for_parent(child.again), Best { number: child.number, key: child.key });
    }

    /// Takes in what a move is worth to this side.
    #[inline]
    pub(super) fn raise(&mut self, Answer { bound, basis }: Answer, step: Best) {
        self.answer.basis = if bound >= self.need { basis } else { self.answer.basis.min(basis) };
        if bound > self.answer.bound {
            self.answer.bound = bound;
            self.best = step;
        }
    }
}
