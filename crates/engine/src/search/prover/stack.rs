//! What a prover keeps on its stacks: the questions about positions, and a frame for each position
//! on the current path.

use crate::search::null_window::{Answer, Basis};
use crate::search::transpositions::{Entry, Key};

/// How promising a successor is, and which one it is. A higher rating is tried first, and of two
/// successors with the same promise, the one that the game has listed first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rating(i64);

impl Rating {
    #[inline(always)]
    pub(super) fn new(promise: i32, index: usize) -> Self {
        Self(i64::from(promise.max(i32::MIN + 1)) << u32::BITS | i64::from(!(index as u32)))
    }

    #[inline(always)]
    pub(super) fn with(self, promise: i32) -> Self {
        Self::new(promise, self.index())
    }

    /// The successor's index in the prover's positions.
    #[inline(always)]
    pub(super) fn index(self) -> usize {
        !(self.0 as u32) as usize
    }

    /// The rating of the same successor, once it is put behind its siblings.
    #[inline(always)]
    pub(super) fn deferred(self) -> Self {
        Self(i64::MIN | i64::from(self.0 as u32))
    }

    #[inline(always)]
    pub(super) fn is_deferred(self) -> bool {
        self == self.deferred()
    }
}

/// The question about a position that the rules do not answer at once.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub rating: Rating,
    pub key: Option<Key>,
    pub need: i32,
    pub standing: i32,
    /// Whether the parent position has the same side to move.
    pub again: bool,
}

impl Node {
    /// What the side to move needs beyond its standing.
    #[inline(always)]
    pub(super) fn to_come(self) -> i32 {
        self.need - self.standing
    }

    /// Whether endless play would give the side to move what it needs.
    #[inline(always)]
    pub(super) fn is_content(&self) -> bool {
        self.standing >= self.need
    }

    /// How many moves are searched before it becomes likely that no move is good enough. Until
    /// then, a thread that took a different move would mostly waste its work.
    #[inline(always)]
    pub(super) fn hopeful_moves(&self) -> u8 {
        match self.standing.saturating_sub(self.need) {
            1.. => 2,
            -1..=0 => 1,
            _ => 0,
        }
    }

    /// The weakest bound that says yes or no to the question.
    #[inline(always)]
    pub(super) fn barely(&self, succeeds: bool) -> i32 {
        self.need - i32::from(!succeeds)
    }

    /// The answer that an entry of the transposition table gives, if any.
    #[inline(always)]
    pub(super) fn recall(&self, entry: Option<Entry>) -> Option<Answer> {
        Some(Answer::proof(self.standing + entry?.settles(self.to_come())?))
    }

    /// The entry for a proved bound.
    #[inline(always)]
    pub(super) fn entry(&self, bound: i32, work: u64) -> Entry {
        let to_come = Some(bound - self.standing);
        let succeeds = bound >= self.need;
        Entry::new(to_come.filter(|_| succeeds), to_come.filter(|_| !succeeds), work)
    }
}

/// A position on the prover's path, and how far its successors have been searched.
pub(super) struct Frame {
    pub node: Node,
    /// The index of the first successor, among the prover's positions and its ratings.
    pub first: usize,
    /// The ratings from this index on have yet to be examined.
    pub examined: usize,
    /// The prover's nodes from this index on are examined, and have yet to be tried.
    pub untried: usize,
    /// The answer of the best move so far. Until a move is good enough, the basis is the weakest
    /// among all moves tried.
    pub answer: Answer,
    /// The best successor so far.
    pub best: Rating,
    /// Whether the next move that is tried is expected to be good enough. That is so for the first
    /// reply to a move that is expected to fail.
    pub expects_cut_off: bool,
    /// Whether the ratings of the successors have their promise before they are examined.
    pub is_rated: bool,
    /// How many more successors all threads search together, before they take different ones.
    pub together: u8,
    /// Whether the position is among the open positions. Its index there is then `opened_before`.
    pub is_open: bool,
    pub opened_before: u32,
    /// The lowest index of an open position that the search from here has come back to.
    pub low_link: u32,
    pub visited_before: u64,
}

impl Frame {
    /// Whether some move is good enough, so that the remaining moves are cut off.
    #[inline(always)]
    pub(super) fn is_cut_off(&self) -> bool {
        self.answer.bound >= self.node.need
    }

    /// Takes in the answer of a successor, and returns whether the frame is now cut off. `again`
    /// says whether the successor has the same side to move.
    #[inline(always)]
    pub(super) fn absorb(&mut self, successor: Rating, again: bool, answer: Answer) -> bool {
        let bound = if again { answer.bound } else { -answer.bound };
        let cuts_off = bound >= self.node.need;
        let weakest = if cuts_off { Basis::Proof } else { self.answer.basis };
        self.answer.basis = weakest.min(answer.basis);
        self.best =
            std::hint::select_unpredictable(bound > self.answer.bound, successor, self.best);
        self.answer.bound = self.answer.bound.max(bound);
        cuts_off
    }
}
