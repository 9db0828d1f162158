//! Kalah's kernel. Its cells count seeds.

mod sowings;
mod tier;

use std::marker::PhantomData;
use std::sync::Arc;

use self::sowings::Sowings;
use self::tier::TierPass;
use super::space::KalahSpace;
use super::{Kalah, Position};
use crate::error::Result;
use crate::model::{Space, Value};
use crate::runtime::Control;
use crate::runtime::buffer::Buffer;
use crate::solve::vectors::{Cell, cell_size};
use crate::solve::{BoxedSolver, Plan, Purpose, SolverKind, TierSolver, Wanted};
use crate::store::{MemoryStore, Slice, SolvedTier};

pub(super) const KIND: SolverKind<Kalah> = SolverKind {
    form: "kalah 1",
    is_dense: false,
    keeps_values: true,
    memory,
    build,
    graphs: None,
};

fn memory(plan: &Plan<Kalah>, purpose: Purpose) -> Result<f64> {
    let seeds = plan.space().halves.limit;
    // The matrix with equal sums is copied, and is at most half of its tier.
    let copy = if purpose == Purpose::Hold { 0.0 } else { plan.space().size(seeds) as f64 / 2.0 };
    Ok(cell_size(seeds) * (plan.positions() as f64 + copy))
}

fn build(plan: &Plan<Kalah>, _control: &Control) -> Result<BoxedSolver<Kalah>> {
    let space = plan.space().clone();
    let sowings = Sowings::new(&space);
    Ok(if i8::holds(space.halves.limit) {
        Box::new(KalahSolver::<i8> { space, sowings, cell: PhantomData })
    } else {
        Box::new(KalahSolver::<i16> { space, sowings, cell: PhantomData })
    })
}

struct KalahSolver<T> {
    space: Arc<KalahSpace>,
    sowings: Sowings,
    cell: PhantomData<T>,
}

impl<T: Cell> TierSolver<Position> for KalahSolver<T> {
    fn solve(
        &self,
        tier: usize,
        store: &MemoryStore,
        _wanted: Wanted,
        control: &Control,
    ) -> Result<SolvedTier> {
        let lower: Vec<_> =
            (0..tier).map(|tier| T::in_cells(store.slice(tier, Slice::Values))).collect();
        let mut cells = Buffer::zeroed(self.space.size(tier) as usize)?;
        TierPass { halves: &self.space.halves, sowings: &self.sowings, lower: &lower }
            .solve(&mut cells, control)?;
        Ok(SolvedTier::default().with(Slice::Values, T::into_cells(cells)))
    }

    #[inline]
    fn look_up(&self, position: &Position, tier: usize, store: &MemoryStore) -> Option<Value> {
        let rank = self.space.rank(position)?.rank;
        Some(Value::points(store.slice(tier, Slice::Values).get(rank as usize)))
    }
}
