//! The stone game's kernel.
//!
//! Tiers are solved side by side, each in a workspace of its own, and threads without one take parts
//! of them. Later tiers read only a tier's digest, so nothing else is kept, and a tier is solved again
//! when a position in it is asked for.

mod bands;
mod digest;
mod graph;
mod group;
mod lays;
mod level;
mod lists;
mod lower;
mod order;
mod setting;
mod size;
mod sweep;
mod tier;
mod tile;
mod values;
mod workspace;

use std::sync::Arc;

use fearless_simd::Level;
use parking_lot::Mutex;

use self::digest::{DigestCell, DigestLayout};
use self::graph::Graph;
use self::lower::{Gatherer, WindowLayout, after_losses};
use self::setting::Setting;
use self::tier::TierPass;
use self::workspace::Workspace;
use super::census::Census;
use super::space::{RedToMove, StoneSpace};
use super::{Position, Stones};
use crate::error::Result;
use crate::model::{BySide, Game, Value};
use crate::runtime::Control;
use crate::solve::vectors::Cell;
use crate::solve::{BoxedSolver, Division, Job, Plan, SolverKind, TierSolver, Wanted};
use crate::store::{Slice, SliceId, SolvedTier, TierStore};

pub(super) const KIND: SolverKind<Stones> = SolverKind {
    form: "stones 2",
    is_dense: false,
    division: Division::Tiers,
    kept: &Slice::DIGESTS,
    footprint: size::footprint,
    work: size::work,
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
    instructions: Level,
    graph: Graph,
    digests: DigestLayout,
    windows: WindowLayout,
    counts: BySide<Vec<T>>,
    /// Of the piles outside a tile.
    outer: Census,
    idle: Mutex<Vec<Workspace<T>>>,
}

impl<T: Cell> StoneSolver<T> {
    fn new(space: Arc<StoneSpace>, control: &Control) -> Result<Self> {
        let graph = Graph::new(&space, control)?;
        let digests = DigestLayout::new(&graph);
        Ok(Self {
            instructions: control.kernel.level()?,
            windows: WindowLayout::new(&graph, &digests),
            counts: graph.shape.counts(),
            outer: Census::new(&graph.shape.outer, space.cap),
            idle: Mutex::default(),
            space,
            graph,
            digests,
        })
    }

    fn solve_in(&self, workspace: &mut Workspace<T>, job: &Job) -> Result<SolvedTier> {
        let Self { space, graph, digests, .. } = self;
        let Workspace { tiles, windows: BySide { red, green } } = workspace;
        let crew = job.crew;
        let living = space.living(job.tier);
        let below =
            Gatherer { space, graph, digests, layout: self.windows, loan: &job.borrow()?, crew };
        let lower = BySide {
            red: below.gather(living, red)?,
            green: below.gather(living.swapped(), green)?,
        };
        let counts = BySide::from_fn(|side| &self.counts[side][..]);
        let setting =
            &Setting { space, graph, digests, windows: self.windows, counts, living, lower };
        let solved = TierPass { setting, instructions: self.instructions, crew }.solve(tiles)?;
        Ok(match job.wanted {
            Wanted::Kept => solved,
            Wanted::Whole => {
                solved.with(Slice::Values, T::into_cells(values::by_rank(setting, tiles, crew)?))
            }
        })
    }
}

impl<T: Cell> TierSolver<Position> for StoneSolver<T> {
    fn reads(&self, tier: usize) -> Vec<SliceId> {
        let bands = &self.graph.bands;
        let mut reads = Vec::new();
        for living in self.space.halves(tier) {
            for lower in after_losses(living, bands.most_captured()) {
                let reaching = bands.reaching(living.red - lower.red);
                reads.extend(reaching.map(|band| digest::slice(&self.space, lower, band)));
            }
        }
        reads
    }

    fn solve(&self, job: &Job) -> Result<SolvedTier> {
        let idle = self.idle.lock().pop();
        let mut workspace =
            idle.map_or_else(|| Workspace::new(&self.graph, self.windows, job.crew), Ok)?;
        let solved = self.solve_in(&mut workspace, job);
        self.idle.lock().push(workspace);
        solved
    }

    fn look_up(
        &self,
        position: &Position,
        _tier: usize,
        store: &TierStore,
    ) -> Result<Option<Value>> {
        let Some(RedToMove { piles, living }) = self.space.red_to_move(position) else {
            return Ok(None);
        };
        let (slot, stones) = self.graph.locate(&piles);
        let Some(DigestCell { band, at }) = self.digests.find(slot, stones) else {
            return Ok(None);
        };
        let cell = store.view(digest::slice(&self.space, living, band)).get(at)?;
        Ok(Some(Value::from_halves(cell.into()) - self.space.game.standing(position)))
    }

    fn effort(&self, tier: usize) -> Option<u64> {
        Some(size::effort(&self.space, &self.outer, tier) as u64)
    }

    /// The tiers in which Red has one number of stones. Only they read each other's second halves.
    fn chain(&self, tier: usize) -> usize {
        self.space.living(tier).red
    }

    fn release(&self) {
        self.idle.lock().truncate(1);
    }
}
