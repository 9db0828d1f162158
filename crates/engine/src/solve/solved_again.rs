//! The values that a solver does not keep. A tier is solved again when it is first asked about.

use std::sync::{Arc, OnceLock};

use super::{Plan, Solvable};
use crate::error::Result;
use crate::model::{Place, Space, Value};
use crate::runtime::Control;
use crate::runtime::sync::{Condvar, Mutex, RwLock};
use crate::store::Cells;

/// All tiers that were asked for stay, if all of them would take no more than this.
const MOST_KEPT: u64 = 1 << 30;

/// Gives the values of a tier, without the other threads of the caller's pool.
type Solve<'a> = &'a dyn Fn() -> Result<Arc<Cells>>;

pub(super) struct SolvedAgain {
    /// By tier. It is empty if they would not all fit.
    all: Vec<OnceLock<Arc<Cells>>>,
    /// For each of those, a lock that makes threads wait for the one that solves it.
    solving: Vec<Mutex<()>>,
    /// Otherwise the last one. Its lock does that too.
    last: RwLock<Option<(usize, Arc<Cells>)>>,
    /// How many more threads may solve now. Each takes a workspace.
    free_slots: Mutex<usize>,
    slot_freed: Condvar,
}

#[inline]
fn value(values: &Cells, rank: u64) -> Value {
    Value::from_halves(values.get(rank as usize).into())
}

impl SolvedAgain {
    /// `kept` is the number of all tiers if they all stay, and otherwise 0.
    pub(super) fn new(kept: usize, slots: usize) -> Self {
        Self {
            all: (0..kept).map(|_| OnceLock::new()).collect(),
            solving: (0..kept).map(|_| Mutex::default()).collect(),
            last: RwLock::default(),
            free_slots: Mutex::new(slots),
            slot_freed: Condvar::default(),
        }
    }

    /// The bytes of all values, if they should stay beside the `held` bytes of the solver. Otherwise 0.
    pub(super) fn bytes<G: Solvable>(plan: &Plan<G>, held: u64, control: &Control) -> u64 {
        let per_tier = Cells::OVERHEAD + size_of::<(OnceLock<Arc<Cells>>, Mutex<()>)>() as u64;
        let bytes =
            plan.positions() * size_of::<i16>() as u64 + plan.space().tiers() as u64 * per_tier;
        let fits = || bytes <= MOST_KEPT.min(control.budget().saturating_sub(held) / 2);
        if !plan.solver().keeps_values() && fits() { bytes } else { 0 }
    }

    /// Whether there is memory for a thread more than those that solve now.
    pub(super) fn has_slots_to_spare(&self) -> bool {
        *self.free_slots.lock() > 0
    }

    pub(super) fn has(&self, tier: usize) -> bool {
        match self.all.get(tier) {
            Some(values) => values.get().is_some(),
            None => matches!(*self.last.read(), Some((last, _)) if last == tier),
        }
    }

    /// What is still to come at a place, if its tier is here.
    #[inline(always)]
    pub(super) fn get(&self, place: Place) -> Option<Value> {
        match self.all.get(place.tier) {
            Some(values) => Some(value(values.get()?, place.rank)),
            None => self.get_from_last(place),
        }
    }

    /// Asks the processor for the cell of a place, if its tier stays and is here.
    #[inline(always)]
    pub(super) fn prefetch(&self, place: Place) {
        if let Some(values) = self.all.get(place.tier).and_then(OnceLock::get) {
            values.prefetch(place.rank as usize);
        }
    }

    fn get_from_last(&self, Place { tier, rank }: Place) -> Option<Value> {
        match &*self.last.read() {
            Some((last, values)) if *last == tier => Some(value(values, rank)),
            _ => None,
        }
    }

    fn in_slot(&self, solve: Solve) -> Result<Arc<Cells>> {
        *self.slot_freed.wait_while(self.free_slots.lock(), |free| *free == 0) -= 1;
        scopeguard::defer! {
            *self.free_slots.lock() += 1;
            self.slot_freed.notify_one();
        }
        solve()
    }

    /// A whole tier, which stays if all do. Threads may solve different ones side by side.
    pub(super) fn tier(&self, tier: usize, solve: Solve) -> Result<Arc<Cells>> {
        let Some(kept) = self.all.get(tier) else { return self.in_slot(solve) };
        let _solving = self.solving[tier].lock();
        let values = kept.get().cloned().map_or_else(|| self.in_slot(solve), Ok)?;
        Ok(kept.get_or_init(|| values).clone())
    }

    /// What is still to come at a place, with the tier from `solve` unless another thread has brought it meanwhile.
    pub(super) fn get_or_solve(&self, Place { tier, rank }: Place, solve: Solve) -> Result<Value> {
        if !self.all.is_empty() {
            return Ok(value(&*self.tier(tier, solve)?, rank));
        }
        let mut last = self.last.write();
        let known = last.take().filter(|(last, _)| *last == tier).map(|(_, values)| values);
        let values = known.map_or_else(|| self.in_slot(solve), Ok)?;
        let (_, values) = last.insert((tier, values));
        Ok(value(values, rank))
    }
}
