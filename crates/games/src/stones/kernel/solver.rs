//! What the scheduler asks of either kernel.

use std::sync::Arc;

use stonepurse_engine::error::Result;
use stonepurse_engine::model::{Game, Prospect, Value};
use stonepurse_engine::solve::{Job, TierSolver};
use stonepurse_engine::store::{SliceId, SliceView, SolvedTier, TierStore};

use super::bands::{self, after_losses};
use super::graph::Graph;
use super::pool::Pool;
use super::size;
use crate::stones::Position;
use crate::stones::census::Census;
use crate::stones::piles::Counts;
use crate::stones::space::{RedToMove, StoneSpace};

/// A way to solve the tiles of a [`Graph`].
pub(super) trait TileKernel: Send + Sync {
    /// The memory in which one tier after another is solved.
    type Workspace: Send;

    fn graph(&self) -> &Graph;

    fn workspace(&self) -> Result<Self::Workspace>;

    fn solve(
        &self,
        space: &StoneSpace,
        job: &Job,
        workspace: &mut Self::Workspace,
    ) -> Result<SolvedTier>;

    /// A value from the `band` of the half with these `living` stones. The band must have the
    /// position, which is `node` with `stones` in the tile's pile.
    fn read(&self, band: SliceView, living: Counts, node: usize, stones: Counts) -> Result<Value>;
}

pub(super) struct StoneSolver<K: TileKernel> {
    space: Arc<StoneSpace>,
    kernel: K,
    /// Counts the contents of the outer piles.
    outer: Census,
    workspaces: Pool<K::Workspace>,
}

impl<K: TileKernel> StoneSolver<K> {
    pub(super) fn new(space: Arc<StoneSpace>, kernel: K) -> Self {
        let outer = Census::new(&kernel.graph().split.outer, space.cap);
        Self { space, kernel, outer, workspaces: Pool::new() }
    }
}

impl<K: TileKernel> TierSolver<Position> for StoneSolver<K> {
    fn reads(&self, tier: usize) -> Vec<SliceId> {
        let bands = &self.kernel.graph().bands;
        let mut reads = Vec::new();
        for living in self.space.halves(tier) {
            for lower in after_losses(living, bands.reach()) {
                let reaching = bands.reaching(living.red - lower.red);
                reads.extend(reaching.map(|band| bands::slice(&self.space, lower, band)));
            }
        }
        reads
    }

    fn solve(&self, job: &Job) -> Result<SolvedTier> {
        let Self { space, kernel, workspaces, .. } = self;
        workspaces.lend(|| kernel.workspace(), |workspace| kernel.solve(space, job, workspace))?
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
        let graph = self.kernel.graph();
        let (outer, stones) = graph.split.apply(&piles);
        let node = graph.nodes.of(&outer);
        let is_in_row = stones.red == 0 && stones.green < graph.split.emptied_states();
        let band = match graph.nodes.exits[node] {
            Some(exit) => exit.band.into(),
            None if is_in_row => graph.last_band(),
            None => return Ok(None),
        };
        let band = store.view(bands::slice(&self.space, living, band));
        let value = self.kernel.read(band, living, node, stones)?;
        Ok(Some((value - self.space.game.standing(position)).into()))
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
        self.workspaces.keep_one();
    }
}
