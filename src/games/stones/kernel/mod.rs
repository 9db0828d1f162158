//! The stone game's kernel.
//!
//! A thread solves a whole tier. Later tiers read only its digest, so nothing else is kept, and a
//! tier is solved again when a position in it is asked for.

mod digest;
mod graph;
mod group;
mod lays;
mod setting;
mod size;
mod sweep;
mod tier;
mod tile;

use std::sync::Arc;

use fearless_simd::Level;
use parking_lot::Mutex;

use self::digest::{DigestLayout, Lower};
use self::graph::Graph;
use self::setting::Setting;
use self::tier::Workspace;
use super::census::Census;
use super::space::{RedToMove, StoneSpace};
use super::{Position, Stones};
use crate::error::Result;
use crate::model::{BySide, Game, Space, Value};
use crate::runtime::Control;
use crate::runtime::buffer::Buffer;
use crate::solve::vectors::{Cell, with_simd};
use crate::solve::{BoxedSolver, Parallelism, Plan, SolverKind, TierSolver, Wanted};
use crate::store::{MemoryStore, Slice, SolvedTier};

pub(super) const KIND: SolverKind<Stones> = SolverKind {
    form: "stones 1",
    is_dense: false,
    keeps_values: false,
    memory: size::memory,
    build,
    graphs: Some(super::moves::KIND),
};

fn build(plan: &Plan<Stones>, control: &Control) -> Result<BoxedSolver<Stones>> {
    let space = plan.space();
    Ok(if i8::holds(size::largest_value(space)) {
        Box::new(StoneSolver::<i8>::new(space.clone(), control)?)
    } else {
        Box::new(StoneSolver::<i16>::new(space.clone(), control)?)
    })
}

struct StoneSolver<T> {
    space: Arc<StoneSpace>,
    level: Level,
    graph: Graph,
    digests: DigestLayout,
    /// Of the piles outside a tile.
    outer: Census,
    idle: Mutex<Vec<Workspace<T>>>,
}

impl<T: Cell> StoneSolver<T> {
    fn new(space: Arc<StoneSpace>, control: &Control) -> Result<Self> {
        let graph = Graph::new(&space, control)?;
        let digests = DigestLayout::new(&space, &graph);
        let outer = Census::new(&graph.shape.outer, space.cap);
        Ok(Self {
            space,
            level: control.kernel.level()?,
            graph,
            digests,
            outer,
            idle: Mutex::default(),
        })
    }

    fn solve_in(
        &self,
        workspace: &mut Workspace<T>,
        tier: usize,
        store: &MemoryStore,
        wanted: Wanted,
        control: &Control,
    ) -> Result<SolvedTier> {
        let Self { space, graph, digests, .. } = self;
        let living = space.living(tier);
        let Workspace { tiles, windows: BySide { red, green } } = workspace;
        let lower = BySide {
            red: Lower::gather(space, digests, store, living, red),
            green: Lower::gather(space, digests, store, living.swapped(), green),
        };
        let setting = Setting { space, graph, digests, living, lower };
        let mut digest = Buffer::zeroed(space.halves(tier).count() * digests.half_len())?;
        with_simd!(self.level, simd => tier::solve(simd, &setting, tiles, &mut digest, control))?;

        let solved = SolvedTier::default().with(Slice::Digest, T::into_cells(digest));
        if wanted == Wanted::Kept {
            return Ok(solved);
        }
        let mut values = Buffer::zeroed(space.size(tier) as usize)?;
        tier::write_values(&setting, tiles, &mut values);
        Ok(solved.with(Slice::Values, T::into_cells(values)))
    }
}

impl<T: Cell> TierSolver<Position> for StoneSolver<T> {
    fn solve(
        &self,
        tier: usize,
        lower: &MemoryStore,
        wanted: Wanted,
        control: &Control,
    ) -> Result<SolvedTier> {
        let idle = self.idle.lock().pop();
        let mut workspace = idle.map_or_else(|| Workspace::new(&self.graph, &self.digests), Ok)?;
        let solved = self.solve_in(&mut workspace, tier, lower, wanted, control);
        self.idle.lock().push(workspace);
        solved
    }

    fn look_up(&self, position: &Position, _tier: usize, store: &MemoryStore) -> Option<Value> {
        let RedToMove { piles, living } = self.space.red_to_move(position)?;
        let (slot, stones) = self.graph.locate(&piles);
        let cell: T =
            self.digests.half(&self.space, store, living)[self.digests.find(slot, stones)?];
        Some(Value::from_halves(cell.widened()) - self.space.game.standing(position))
    }

    fn kept(&self, _next: Option<usize>) -> &'static [Slice] {
        &[Slice::Digest]
    }

    /// A tile takes as long however few of its cells are positions, and skipping one takes a little.
    fn effort(&self, tier: usize) -> Option<u64> {
        Some(
            self.outer.at_most(self.space.living(tier)) as u64 + self.graph.nodes.len() as u64 / 16,
        )
    }

    fn parallelism(&self) -> Parallelism {
        Parallelism::AcrossTiers
    }

    fn release(&self) {
        self.idle.lock().truncate(1);
    }
}
