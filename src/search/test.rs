//! One null-window test, as all its threads share it.
//!
//! Every thread walks the same tree. Where a position proves large, a thread marks the move that it
//! takes next, and the others put that off until their siblings are done (after ABDADA, Weill 1996).

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, PoisonError};

use super::memory::{Key, Memory};
use super::prover::Prover;
use crate::error::Result;
use crate::model::Game;
use crate::model::Values;
use crate::runtime::Control;

/// What an answer rests on. The weaker of two is the smaller.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Ground {
    /// The standing at the depth limit.
    Guess,
    /// That play may go on for ever through the open position of this number.
    Cycle(u32),
    Proof,
}

/// The answer to "at least `need`?", in half points for the side to move. A bound of `need` or
/// more is a lower bound, and a smaller one is an upper bound.
#[derive(Clone, Copy)]
pub(super) struct Answer {
    pub bound: i32,
    pub ground: Ground,
}

/// The marks of positions that some thread is in.
pub(super) struct Busy(Vec<AtomicU64>);

impl Busy {
    pub(super) fn new() -> Self {
        Self((0..1 << 12).map(|_| AtomicU64::new(0)).collect())
    }

    fn slot(&self, key: Key) -> &AtomicU64 {
        &self.0[(key.hash >> 20) as usize % (1 << 12)]
    }

    pub(super) fn set(&self, key: Key, busy: bool) {
        self.slot(key).store(if busy { key.hash } else { 0 }, Relaxed);
    }

    #[inline]
    pub(super) fn has(&self, key: Key) -> bool {
        self.slot(key).load(Relaxed) == key.hash
    }
}

/// No depth limit.
pub(super) const TO_THE_END: u32 = u32::MAX;

pub(super) struct Test<'a, G: Game> {
    pub game: &'a G,
    pub table: Option<&'a dyn Values<Game = G>>,
    pub memory: &'a Memory,
    pub busy: &'a Busy,
    pub control: &'a Control,
    /// The nodes of the whole search, and the count at which this test gives up.
    pub nodes: &'a AtomicU64,
    pub limit: u64,
    /// Called now and then by one thread.
    pub tick: &'a (dyn Fn() + Sync),
    pub over: AtomicBool,
}

/// An answer, and the number of the root's move that gave it.
pub(super) type Verdict = (Answer, usize);

impl<G: Game> Test<'_, G> {
    /// Asks about a position that has moves. `None` if the nodes ran out.
    pub(super) fn run(
        &self,
        root: &G::Position,
        (need, depth): (i32, u32),
        threads: usize,
    ) -> Result<Option<Verdict>> {
        let outcome = Mutex::new(Ok(None));
        let work = |leads| {
            let found = Prover::new(self, leads, threads > 1).run(root, need, depth);
            self.over.store(true, Relaxed);
            let mut outcome = outcome.lock().unwrap_or_else(PoisonError::into_inner);
            if matches!(*outcome, Ok(None)) {
                *outcome = found;
            }
        };
        if threads == 1 {
            work(true);
        } else {
            rayon::in_place_scope(|scope| {
                (1..threads).for_each(|_| scope.spawn(|_| work(false)));
                work(true);
            });
        }
        outcome.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}
