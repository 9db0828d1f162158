//! What a prover does from time to time: it looks at its limits, at what the other threads have
//! found, and into slow endgame tables.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::Prover;
use crate::error::Result;
use crate::model::Game;
use crate::search::null_window::{Answer, GaveUp, NODES_FOR_A_PLY};
use crate::search::transpositions::Entry;

/// The nodes between two looks at what the other threads have answered.
const SHARE_EVERY: u64 = 32;
/// The nodes between two looks at the limits.
const POLL_EVERY: u64 = 1024;
/// A node can have very many moves, so the limits are also looked at after this many moves.
const POLL_MOVES: u64 = 1 << 13;
/// Decoding a block of an endgame table takes about as long as searching this many nodes.
const SLOW_LOOK_UP: u64 = 512;
/// The bytes that the provers' stacks may take, however little memory the transposition table
/// leaves.
const LEAST_MEMORY: u64 = 4 << 20;

fn bytes_of<T>(stack: &Vec<T>) -> usize {
    stack.capacity() * size_of::<T>()
}

impl<G: Game> Prover<'_, G> {
    #[inline(always)]
    pub(super) fn is_poll_due(&self) -> bool {
        self.visited.is_multiple_of(SHARE_EVERY) || self.unpolled_moves >= POLL_MOVES
    }

    /// Returns a reason to stop, if there is one.
    #[cold]
    pub(super) fn poll(&mut self) -> Result<Option<GaveUp>> {
        if self.visited - self.counted >= POLL_EVERY || self.unpolled_moves >= POLL_MOVES {
            self.unpolled_moves = 0;
            let nodes = self.count_nodes();
            self.shared.control.check()?;
            self.ask_endgames()?;
            (self.on_poll)();
            if let Some(reason) = self.limit_passed(nodes) {
                return Ok(Some(reason));
            }
        }

        // The longer the marked path, the less often it is checked, so that checking stays a small
        // part of the work.
        let period = (2 * self.marked as u64).next_power_of_two();
        if self.visited.is_multiple_of(period) {
            self.drop_answered();
        }
        Ok(None)
    }

    /// Adds this thread's new nodes to those of the whole search, and returns the sum.
    pub(super) fn count_nodes(&mut self) -> u64 {
        let new = self.visited - std::mem::replace(&mut self.counted, self.visited);
        self.shared.nodes.fetch_add(new, Relaxed) + new
    }

    fn limit_passed(&self, nodes: u64) -> Option<GaveUp> {
        let shared = self.shared;
        let plies = self.frames.len() as u32;
        let stacks = bytes_of(&self.positions)
            + bytes_of(&self.ratings)
            + bytes_of(&self.nodes)
            + bytes_of(&self.frames)
            + self.open.bytes();
        // The stacks of all threads may take half of the memory that is left. Their indices have
        // 32 bits.
        let needed = (2 * stacks * shared.provers) as u64;
        let is_full = self.positions.len().max(self.open.len() as usize) >= 1 << 31;
        if needed > shared.control.budget().max(LEAST_MEMORY) || is_full {
            Some(GaveUp::TooLarge(plies))
        } else if plies > shared.question.depth {
            Some(GaveUp::TooDeep)
        } else if nodes >= shared.node_limit {
            let is_lost = u64::from(plies) * NODES_FOR_A_PLY > self.visited;
            Some(if is_lost { GaveUp::TooDeep } else { GaveUp::Spent })
        } else {
            shared.is_over.load(Relaxed).then_some(GaveUp::Spent)
        }
    }

    /// Marks the whole path as busy.
    pub(super) fn mark(&mut self) {
        self.set_busy(self.marked..self.frames.len(), true);
        self.marked = self.frames.len();
    }

    #[inline(always)]
    pub(super) fn unmark(&mut self, from: usize) {
        if from < self.marked {
            self.set_busy(from..self.marked, false);
            self.marked = from;
        }
    }

    fn set_busy(&self, frames: Range<usize>, busy: bool) {
        for key in self.frames[frames].iter().filter_map(|frame| frame.node.key) {
            self.shared.busy.set(key, busy);
        }
    }

    /// Abandons the work under the first position that another thread has answered meanwhile.
    fn drop_answered(&mut self) {
        let answered =
            (1..self.marked).find_map(|at| Some((at, self.recall(&self.frames[at].node)?)));
        if let Some((at, answer)) = answered {
            self.abandon(at, answer);
        }
    }

    /// Looks in the endgame table for each position on the path whose search has taken long enough
    /// to be worth a slow look-up.
    fn ask_endgames(&mut self) -> Result<()> {
        let Some(endgames) = self.shared.endgames else { return Ok(()) };
        while let Some(frame) = self.frames.get(self.asked)
            && frame.visited_before + SLOW_LOOK_UP <= self.visited
        {
            let node = &frame.node;
            if let Some(value) = endgames.value(self.position(node))? {
                let to_come = Some(value.halves() - node.standing);
                if let Some(key) = node.key {
                    self.shared.transpositions.add(key, Entry::new(to_come, to_come, SLOW_LOOK_UP));
                }
                self.abandon(self.asked, Answer::proof(value.halves()));
                break;
            }
            self.asked += 1;
        }
        Ok(())
    }

    /// Gives up the frames from index `at` on, and passes `answer`, the answer of the frame at
    /// `at`, to that frame's parent.
    fn abandon(&mut self, at: usize, answer: Answer) {
        self.open.close(self.frames[at].opened_before);
        self.unmark(at);
        self.frames.truncate(at + 1);
        let node = self.pop().node;
        self.top().absorb(node.rating, node.again, answer);
    }
}
