//! The stone game's two kernels: [`exact`] has a byte or two for each value, and [`outcome`] has
//! two bits, for variants whose values say only who wins.
//!
//! Tiers are solved side by side, each in a workspace of its own. A thread that has no tier of its
//! own helps with parts of another thread's tier. Later tiers read only a tier's boundary values,
//! so nothing else is kept, and a tier is solved again when one of its other positions is asked
//! for.
//!
//! The kernels share all but their tiles. Their words are explained in these modules, which are
//! best read in this order:
//!
//! - [`split`]: a *tile* holds the values for all states of the largest pile, which is called the
//!   tile's pile. The other piles are the *outer* piles.
//! - [`nodes`]: a *node* is a content of the outer piles.
//! - [`order`]: nodes are solved by *levels*, *parts* and *groups*.
//! - [`kinds`]: a lay has an *outer part* of some *kind*.
//! - [`bands`]: later tiers read *exits* and *rows*, which are stored in *bands*.

mod bands;
mod exact;
mod graph;
mod kinds;
mod lays;
mod nodes;
mod order;
mod outcome;
mod pool;
mod size;
mod solver;
mod sources;
mod split;
mod symmetry;
mod values;

use std::sync::Arc;

use stonepurse_engine::error::Result;
use stonepurse_engine::runtime::Control;
use stonepurse_engine::solve::vectors::Cell;
use stonepurse_engine::solve::{BoxedSolver, Division, Plan, SolverKind};
use stonepurse_engine::store::Slice;

use self::exact::ExactKernel;
use self::outcome::OutcomeKernel;
use self::size::Costs;
use self::solver::{StoneSolver, TileKernel};
use super::Stones;
use super::space::StoneSpace;

pub(super) const KIND: SolverKind<Stones> = SolverKind {
    form: "stones 5",
    is_general: false,
    division: Division::Tiers,
    kept: &Slice::BOUNDARIES,
    footprint: |plan, purpose| size::footprint(plan, purpose, &costs(plan.space())),
    work: |plan| size::work(plan, &costs(plan.space())),
    pace: 0.05,
    extends_endgames: |_| false,
    build,
    graphs: Some(super::moves::KIND),
};

fn costs(space: &StoneSpace) -> Costs {
    if outcome::vectors(space).is_some() { outcome::costs(space) } else { exact::costs(space) }
}

fn build(plan: &Plan<Stones>, control: &Control) -> Result<BoxedSolver<Stones>> {
    let space = plan.space();
    fn boxed(
        space: &Arc<StoneSpace>,
        kernel: impl TileKernel + 'static,
    ) -> Result<BoxedSolver<Stones>> {
        Ok(Box::new(StoneSolver::new(space.clone(), kernel)))
    }
    match outcome::vectors(space) {
        Some(1) => boxed(space, OutcomeKernel::<1>::new(space, control)?),
        Some(2) => boxed(space, OutcomeKernel::<2>::new(space, control)?),
        Some(3) => boxed(space, OutcomeKernel::<3>::new(space, control)?),
        Some(_) => boxed(space, OutcomeKernel::<4>::new(space, control)?),
        None if i8::holds(exact::largest_value(space)) => {
            boxed(space, ExactKernel::<i8>::new(space, control)?)
        }
        None => boxed(space, ExactKernel::<i16>::new(space, control)?),
    }
}
