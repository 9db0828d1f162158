//! Kalah's kernel. A cell counts the seeds still to come.
//!
//! A *side* is the contents of one player's pits, and its *sum* is the number of seeds in them.

mod pair;
mod sowings;
mod strip;
mod tier;

use std::marker::PhantomData;
use std::sync::Arc;

use fearless_simd::Level;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{Prospect, Space, Value};
use stonepurse_engine::runtime::Control;
use stonepurse_engine::runtime::buffer::Buffer;
use stonepurse_engine::solve::vectors::{Cell, cell_size};
use stonepurse_engine::solve::{
    BoxedSolver, Division, Footprint, Job, Plan, Purpose, SolverKind, TierSolver,
};
use stonepurse_engine::store::{Cells, Slice, SliceId, SolvedTier, TierStore};

use self::sowings::{Sowings, Step};
use self::strip::WIDTH;
use self::tier::KalahTier;
use super::space::KalahSpace;
use super::{Kalah, Position};

pub(super) const KIND: SolverKind<Kalah> = SolverKind {
    form: "kalah 2",
    is_general: false,
    division: Division::Parts,
    kept: &[Slice::Values],
    footprint,
    work: |plan| plan.positions() as f64,
    pace: 3.0,
    extends_endgames: |plan| i8::holds(plan.space().halves.limit),
    build,
    graphs: None,
};

/// About the size of a tier on disk, as a share of its size in memory.
const SPILLED_SHARE: f64 = 0.45;

/// The bytes that a side takes beside its steps: in its batch, in the shifts and in the unranking.
const PER_SIDE: f64 = 40.0;

fn footprint(plan: &Plan<Kalah>, purpose: Purpose) -> Result<Footprint> {
    let seeds = plan.space().halves.limit;
    let [all, top] =
        [plan.positions(), plan.space().size(seeds)].map(|cells| cells as f64 * cell_size(seeds));
    // Once the lower tiers are read, each thread copies one matrix. The matrix in which both sides
    // have the same sum is copied twice.
    let halves = &plan.space().halves;
    let sides = |sum| halves.count(halves.left, sum) as f64;
    let matrix = |mover| sides(mover) * sides(seeds - mover) * cell_size(seeds);
    let pairs = (seeds.div_ceil(2)..seeds).take(rayon::current_num_threads());
    let copies =
        pairs.map(|mover| matrix(mover) * if 2 * mover == seeds { 2.0 } else { 1.0 }).sum();
    let copies = if purpose == Purpose::Hold { 0.0 } else { copies };
    let moves = (0..seeds).map(|sum| sides(sum) * halves.left.min(sum) as f64).sum::<f64>();
    let all_sides = halves.below(halves.left, seeds) as f64;
    Ok(Footprint {
        fixed: moves * size_of::<Step>() as f64 + all_sides * PER_SIDE,
        pinned: plan.space().size(seeds.saturating_sub(1)) as f64 * cell_size(seeds),
        workspace: copies,
        idle: copies,
        ..Footprint::of_tiers(all, top, SPILLED_SHARE)
    })
}

fn build(plan: &Plan<Kalah>, control: &Control) -> Result<BoxedSolver<Kalah>> {
    let space = plan.space().clone();
    let instructions = control.kernel.level()?;
    let sowings = Sowings::new(&space);
    Ok(if i8::holds(space.halves.limit) {
        Box::new(KalahSolver::<i8> { space, sowings, instructions, cell: PhantomData })
    } else {
        Box::new(KalahSolver::<i16> { space, sowings, instructions, cell: PhantomData })
    })
}

struct KalahSolver<T> {
    space: Arc<KalahSpace>,
    sowings: Sowings,
    instructions: Level,
    cell: PhantomData<T>,
}

impl<T: Cell> TierSolver<Position> for KalahSolver<T> {
    fn reads(&self, tier: usize) -> Vec<SliceId> {
        (0..tier).map(|lower| Slice::Values.of(lower)).collect()
    }

    fn solve(&self, job: &Job) -> Result<SolvedTier> {
        let mut cells = Buffer::<T>::zeroed(self.space.size(job.tier) as usize + WIDTH)?;
        KalahTier {
            halves: &self.space.halves,
            sowings: &self.sowings,
            instructions: self.instructions,
            total: job.tier,
        }
        .solve(&mut cells, job)?;
        Ok(SolvedTier::default().with(Slice::Values, T::into_cells(cells)))
    }

    fn cell<'a>(&self, position: &Position, tier: usize, store: &'a TierStore) -> Option<&'a i8> {
        match &**store.held(Slice::Values.of(tier))? {
            Cells::Narrow(cells) => Some(&cells[self.space.rank(position)?.rank as usize]),
            Cells::Wide(_) => None,
        }
    }

    #[inline]
    fn look_up(
        &self,
        position: &Position,
        tier: usize,
        store: &TierStore,
    ) -> Result<Option<Prospect>> {
        let Some(place) = self.space.rank(position) else { return Ok(None) };
        Ok(Some(Value::points(store.view(Slice::Values.of(tier)).get(place.rank as usize)?).into()))
    }
}
