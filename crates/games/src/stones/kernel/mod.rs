//! The stone game's kernel.
//!
//! Tiers are solved side by side, each in a workspace of its own. A thread that has no tier of its
//! own helps with parts of another thread's tier. Later tiers read only a tier's boundary values,
//! so nothing else is kept, and a tier is solved again when one of its other positions is asked
//! for.
//!
//! The kernel's words are explained in these modules, which are best read in this order:
//!
//! - [`tile`]: a *tile* and a *sheet* hold the values for all states of the largest pile, which is
//!   called the tile's pile. The other piles are the *outer* piles.
//! - [`nodes`]: a *node* is a content of the outer piles.
//! - [`order`]: nodes are solved by *levels*, *parts* and *groups*.
//! - [`completions`]: a lay has an *outer part* of some *kind*, and reads a tile through a *mask*.
//! - [`boundary`] and [`bands`]: later tiers read *exits* and *rows*, which are stored in *bands*.

mod bands;
mod boundary;
mod chunk;
mod completions;
mod graph;
mod lays;
mod level;
mod nodes;
mod order;
mod reading;
mod scratch;
mod setting;
mod settle;
mod shuffle;
mod size;
mod sources;
mod start;
mod sweep;
mod symmetry;
mod tier;
mod tile;
mod transposition;
mod values;
mod workspace;

use std::sync::Arc;

use fearless_simd::Level;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{BySide, Game, Prospect, Value};
use stonepurse_engine::runtime::Control;
use stonepurse_engine::runtime::buffer::Buffer;
use stonepurse_engine::runtime::sync::Mutex;
use stonepurse_engine::solve::vectors::Cell;
use stonepurse_engine::solve::{BoxedSolver, Division, Job, Plan, SolverKind, TierSolver, Wanted};
use stonepurse_engine::store::{Slice, SliceId, SolvedTier, TierStore};

use self::boundary::BoundaryCell;
use self::graph::Graph;
use self::scratch::Scratches;
use self::setting::{Half, Setting, after_losses};
use self::tier::StoneTier;
use self::workspace::Workspace;
use super::census::Census;
use super::space::{RedToMove, StoneSpace};
use super::{Position, Stones};

pub(super) const KIND: SolverKind<Stones> = SolverKind {
    form: "stones 4",
    is_general: false,
    division: Division::Tiers,
    kept: &Slice::BOUNDARIES,
    footprint: size::footprint,
    work: size::work,
    pace: 0.05,
    extends_endgames: |_| false,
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
    counts: BySide<Vec<T>>,
    masks: Buffer<T>,
    /// Counts the contents of the outer piles.
    outer: Census,
    idle: Mutex<Vec<Workspace<T>>>,
    scratches: Scratches<T>,
}

impl<T: Cell> StoneSolver<T> {
    fn new(space: Arc<StoneSpace>, control: &Control) -> Result<Self> {
        let graph = Graph::new(&space, control)?;
        let mut masks = Buffer::zeroed(graph.readings.masks_len())?;
        graph.readings.fill_masks(&graph.shape, &mut masks);
        Ok(Self {
            instructions: control.kernel.level()?,
            counts: graph.shape.counts(),
            outer: Census::new(&graph.shape.outer, space.cap),
            idle: Mutex::default(),
            scratches: Scratches::new(&graph.shape, &graph.readings),
            space,
            graph,
            masks,
        })
    }

    fn solve_in(&self, workspace: &mut Workspace<T>, job: &Job) -> Result<SolvedTier> {
        let Self { space, graph, masks, .. } = self;
        let workers = job.workers;
        let pinned = job.pin()?;
        let counts = BySide::from_fn(|side| &self.counts[side][..]);
        let halves = Half::all(space, graph, job.tier, &pinned);
        let setting = &Setting { space, graph, counts, masks, halves };
        let solved = StoneTier {
            setting,
            instructions: self.instructions,
            scratches: &self.scratches,
            workers,
        }
        .solve(workspace)?;
        Ok(match job.wanted {
            Wanted::Kept => solved,
            Wanted::Whole => {
                let values = values::by_rank(setting, &workspace.tiles, workers)?;
                solved.with(Slice::Values, T::into_cells(values))
            }
        })
    }
}

impl<T: Cell> TierSolver<Position> for StoneSolver<T> {
    fn reads(&self, tier: usize) -> Vec<SliceId> {
        let bands = &self.graph.bands;
        let mut reads = Vec::new();
        for living in self.space.halves(tier) {
            for lower in after_losses(living, bands.reach()) {
                let reaching = bands.reaching(living.red - lower.red);
                reads.extend(reaching.map(|band| boundary::slice(&self.space, lower, band)));
            }
        }
        reads
    }

    fn solve(&self, job: &Job) -> Result<SolvedTier> {
        let idle = self.idle.lock().pop();
        let mut workspace = idle.map_or_else(|| Workspace::new(&self.graph), Ok)?;
        let solved = self.solve_in(&mut workspace, job);
        self.idle.lock().push(workspace);
        solved
    }

    fn look_up(
        &self,
        position: &Position,
        _tier: usize,
        store: &TierStore,
    ) -> Result<Option<Prospect>> {
        let Some(RedToMove { piles, living }) = self.space.red_to_move(position) else {
            return Ok(None);
        };
        let (outer, stones) = self.graph.shape.split(&piles);
        let node = self.graph.nodes.of(&outer);
        let Some(BoundaryCell { band, at }) = self.graph.in_boundary(node, stones) else {
            return Ok(None);
        };
        let cell = store.view(boundary::slice(&self.space, living, band)).get(at)?;
        Ok(Some((Value::from_halves(cell.into()) - self.space.game.standing(position)).into()))
    }

    fn effort(&self, tier: usize) -> Option<u64> {
        Some(size::effort(&self.space, &self.outer, tier) as u64)
    }

    /// A chain is the tiers that have the same larger number of living stones. A capture by the
    /// side with more stones stays in the chain, as from 30:28 to 30:25, and reads the second half
    /// of the lower tier.
    fn chain(&self, tier: usize) -> usize {
        self.space.living(tier).red
    }

    fn release(&self) {
        self.idle.lock().truncate(1);
    }
}
