//! The values that a solver does not keep. A tier is solved again when it is first asked about.

use std::sync::{Arc, OnceLock};

use super::{Plan, Solvable};
use crate::error::Result;
use crate::model::{Place, Space, Value};
use crate::runtime::Control;
use crate::runtime::sync::{Condvar, Mutex, RwLock};
use crate::store::Cells;

/// Every tier that is solved again stays in memory, if the values of the whole plan would take no
/// more than these bytes.
const MOST_KEPT: u64 = 1 << 30;

/// Solves a tier and returns its values. It must not use the other threads of the caller's pool.
type Solve<'a> = &'a dyn Fn() -> Result<Arc<Cells>>;

pub(super) struct SolvedAgain {
    /// The values of each tier, once it has been solved again. The list is empty if the tiers would
    /// not all fit in memory.
    all: Vec<OnceLock<Arc<Cells>>>,
    /// A lock for each tier in `all`, on which other threads wait while one thread solves the tier.
    solving: Vec<Mutex<()>>,
    /// If `all` is empty, the tier that was solved last and its values. Other threads wait on this
    /// lock while one thread solves a tier to put here.
    last: RwLock<Option<(usize, Arc<Cells>)>>,
    /// How many more threads may solve a tier now. Each solving thread takes a workspace.
    free_slots: Mutex<usize>,
    slot_freed: Condvar,
}

#[inline]
fn value(values: &Cells, rank: u64) -> Value {
    Value::from_halves(values.get(rank as usize).into())
}

impl SolvedAgain {
    /// `kept` is the number of tiers if all of them may stay in memory, and otherwise 0.
    pub(super) fn new(kept: usize, slots: usize) -> Self {
        Self {
            all: (0..kept).map(|_| OnceLock::new()).collect(),
            solving: (0..kept).map(|_| Mutex::default()).collect(),
            last: RwLock::default(),
            free_slots: Mutex::new(slots),
            slot_freed: Condvar::default(),
        }
    }

    /// The bytes that the values of all tiers take, if they should stay in memory beside the `held`
    /// bytes of the solver. Otherwise 0.
    pub(super) fn bytes<G: Solvable>(plan: &Plan<G>, held: u64, control: &Control) -> u64 {
        let per_tier = Cells::OVERHEAD + size_of::<(OnceLock<Arc<Cells>>, Mutex<()>)>() as u64;
        let bytes =
            plan.positions() * size_of::<i16>() as u64 + plan.space().tiers() as u64 * per_tier;
        let fits = || bytes <= MOST_KEPT.min(control.budget().saturating_sub(held) / 2);
        if !plan.solver().keeps_values() && fits() { bytes } else { 0 }
    }

    /// Whether there is memory for one more thread to solve a tier.
    pub(super) fn has_slots_to_spare(&self) -> bool {
        *self.free_slots.lock() > 0
    }

    pub(super) fn has(&self, tier: usize) -> bool {
        match self.all.get(tier) {
            Some(values) => values.get().is_some(),
            None => matches!(*self.last.read(), Some((last, _)) if last == tier),
        }
    }

    /// What is still to come at a place, if the values of its tier are in memory.
    #[inline(always)]
    pub(super) fn get(&self, place: Place) -> Option<Value> {
        match self.all.get(place.tier) {
            Some(values) => Some(value(values.get()?, place.rank)),
            None => self.get_from_last(place),
        }
    }

    /// Prefetches the cell of a place, if the values of its tier are in `all`.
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

    /// The values of a whole tier. They stay in memory if there is room for all tiers. Threads may
    /// solve different tiers side by side.
    pub(super) fn tier(&self, tier: usize, solve: Solve) -> Result<Arc<Cells>> {
        let Some(kept) = self.all.get(tier) else { return self.in_slot(solve) };
        let _solving = self.solving[tier].lock();
        let values = kept.get().cloned().map_or_else(|| self.in_slot(solve), Ok)?;
        Ok(kept.get_or_init(|| values).clone())
    }

    /// What is still to come at a place. It calls `solve` for the place's tier, unless another
    /// thread has solved that tier meanwhile.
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
