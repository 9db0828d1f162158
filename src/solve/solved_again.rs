//! The values that a solver does not keep. A tier is solved again when it is first asked about.

use std::sync::OnceLock;

use parking_lot::RwLock;

use crate::error::Result;
use crate::model::{Place, Value};
use crate::store::{Slice, SolvedTier};

/// All tiers that were asked for stay, if all of them would take no more than this.
const MOST_KEPT: u64 = 1 << 30;

pub(super) struct SolvedAgain {
    /// By tier. It is empty if they would not all fit.
    all: Vec<OnceLock<SolvedTier>>,
    /// Otherwise the last one. Its lock also makes threads wait for the one that solves.
    last: RwLock<Option<(usize, SolvedTier)>>,
    bytes: u64,
}

fn value(solved: &SolvedTier, rank: u64) -> Value {
    let values = solved.get(Slice::Values).expect("a whole tier has values");
    Value::from_halves(values.get(rank as usize).into())
}

impl SolvedAgain {
    /// For so many tiers and positions, with so many bytes to spare.
    pub(super) fn new(tiers: usize, positions: u64, spare: u64) -> Self {
        let bytes = positions * size_of::<i16>() as u64;
        let all_fit = bytes <= MOST_KEPT.min(spare / 2);
        let all = (0..if all_fit { tiers } else { 0 }).map(|_| OnceLock::new()).collect();
        Self { all, last: RwLock::default(), bytes: if all_fit { bytes } else { 0 } }
    }

    /// The most that it takes beyond one tier.
    pub(super) fn bytes(&self) -> u64 {
        self.bytes
    }

    pub(super) fn keeps_all(&self) -> bool {
        !self.all.is_empty()
    }

    /// What is still to come at a place, if its tier is here.
    #[inline]
    pub(super) fn get(&self, Place { tier, rank }: Place) -> Option<Value> {
        match self.all.get(tier) {
            Some(solved) => Some(value(solved.get()?, rank)),
            None => match &*self.last.read() {
                Some((last, solved)) if *last == tier => Some(value(solved, rank)),
                _ => None,
            },
        }
    }

    /// The same, with the tier from `solve` unless another thread has brought it meanwhile.
    pub(super) fn get_or_solve(
        &self,
        Place { tier, rank }: Place,
        solve: impl FnOnce() -> Result<SolvedTier>,
    ) -> Result<Value> {
        let mut last = self.last.write();
        let kept = self.all.get(tier);
        let known = last.take().filter(|(last, _)| *last == tier).map(|(_, solved)| solved);
        let mut solved = match known.or_else(|| kept?.get().cloned()) {
            Some(solved) => solved,
            None => solve()?,
        };
        solved.retain(&[Slice::Values]);
        let found = value(&solved, rank);
        match kept {
            Some(kept) => _ = kept.set(solved),
            None => *last = Some((tier, solved)),
        }
        Ok(found)
    }
}
