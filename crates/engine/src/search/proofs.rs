//! The two ways to a proof.
//!
//! A *dive* follows each line to its end. That is the quickest way while lines are short. But in a
//! large component the dive wanders on from one position to the next, and never tries the short win
//! beside its path. So after a dive whose path has grown long, as many nodes go to *short
//! proofs*, which iterative deepening finds for each side in turn.

use super::horizon::{Failures, Horizon, MOST_PLIES};
use super::null_window::{Basis, GaveUp, NODES_FOR_A_PLY, Question, TestResult};
use super::root::RootSearch;
use crate::error::{Result, Work};
use crate::model::{Game, Side};

/// A dive gives up before its nodes are spent if its path is long, and has more plies than this.
const LEAST_PATH: u64 = 1 << 16;
/// After a dive whose path stayed short, short proofs get its nodes divided by this.
const SHORT_SHARE: u64 = 64;
/// The bytes that the failures may take for each node of a look for short proofs.
const BYTES_FOR_A_NODE: u64 = 8;
/// A look for short proofs has outgrown the memory if its failures would take this many times what
/// they may.
const MOST_CROWDING: u64 = 2;

/// What a look for a short proof has found.
enum Short {
    Proof(TestResult),
    /// There is no proof within this many plies.
    Beyond(u32),
}

impl<G: Game> RootSearch<'_, '_, G> {
    /// Tries to prove whether the side to move gets at least `need`, until the search's nodes reach
    /// about `limit`. Fails if neither way to a proof fits in memory.
    pub(super) fn prove(
        &self,
        position: &G::Position,
        need: i32,
        limit: u64,
    ) -> Result<Option<TestResult>> {
        let nodes = limit.saturating_sub(self.spent());
        let (nodes, too_long) = match self.dive(position, need, limit)? {
            Ok(result) => return Ok(Some(result)),
            Err(GaveUp::Spent) if !self.game.can_cycle(position) => return Ok(None),
            Err(GaveUp::Spent) => (nodes / SHORT_SHARE, None),
            Err(GaveUp::TooDeep) => (nodes, None),
            Err(GaveUp::TooLarge(plies)) => (nodes, Some(plies)),
        };
        let has_room = self.grow_failures(nodes.saturating_mul(BYTES_FOR_A_NODE))?;
        let mut searched = u32::MAX;
        for hurried in Side::BOTH {
            match self.short_proof(position, need, hurried, self.spent() + nodes / 2)? {
                Short::Proof(result) => return Ok(Some(result)),
                Short::Beyond(plies) => searched = searched.min(plies),
            }
        }
        if too_long.is_some_and(|plies| searched >= plies || !has_room) {
            let control = self.control();
            return Err(control.refusal(Work::Analysis, self.spent(), control.budget() as f64));
        }
        Ok(None)
    }

    pub(super) fn dive(
        &self,
        position: &G::Position,
        need: i32,
        limit: u64,
    ) -> Result<Result<TestResult, GaveUp>> {
        let depth = LEAST_PATH.max(limit / NODES_FOR_A_PLY).try_into().unwrap_or(u32::MAX);
        self.test(position, Question { need, horizon: Horizon::None, depth }, limit)
    }

    /// Iterative deepening. It always begins with one ply, since the failures answer at once for
    /// the depths that an earlier look has finished.
    fn short_proof(
        &self,
        position: &G::Position,
        need: i32,
        hurried: Side,
        limit: u64,
    ) -> Result<Short> {
        let failures = self.failures.borrow();
        let failures = failures.as_ref().expect("the failures have been made");
        let mut searched = 0;
        while self.spent() < limit && searched < MOST_PLIES {
            let depth = MOST_PLIES.min(searched + 1 + searched / 8);
            let question =
                Question { need, horizon: Horizon::Against { hurried, failures }, depth };
            match self.test(position, question, limit)? {
                Ok(result) if result.answer.basis == Basis::Proof => {
                    return Ok(Short::Proof(result));
                }
                Ok(_) => searched = depth,
                Err(GaveUp::TooLarge(_)) => return Ok(Short::Beyond(u32::MAX)),
                Err(_) => break,
            }
        }
        Ok(Short::Beyond(searched))
    }

    /// Replaces the failures by an empty table of about `wanted` bytes, if that is much larger.
    /// They take at most a quarter of the memory that the other tables leave. Returns whether that
    /// is enough to be of use.
    fn grow_failures(&self, wanted: u64) -> Result<bool> {
        let old = self.failures.borrow().as_ref().map(Failures::bytes);
        let most = (self.control().budget() + old.unwrap_or(0)) / 4;
        if old.is_none_or(|old| 2 * old < wanted.min(most)) {
            self.failures.take();
            self.failures.replace(Some(Failures::new(wanted.saturating_mul(2).min(most))?));
        }
        Ok(wanted / MOST_CROWDING <= most)
    }
}
