//! What fills a tier.

use super::Solvable;
use super::graph::GraphKind;
use super::memory_plan::Footprint;
use super::plan::{Plan, Purpose};
use crate::error::Result;
use crate::model::{Game, Value};
use crate::runtime::Control;
use crate::runtime::allocator::return_freed_memory;
use crate::runtime::workers::Workers;
use crate::store::{PinnedSlices, Slice, SliceId, SolvedTier, TierStore};

/// Fills tiers from lower ones. It owns no results, and its values depend on no threads or ranks.
pub trait TierSolver<P>: Send + Sync {
    /// The slices of lower tiers that solving a tier reads, with those of one tier together.
    fn reads(&self, tier: usize) -> Vec<SliceId>;

    fn solve(&self, job: &Job) -> Result<SolvedTier>;

    /// What is still to come at a position of a solved tier, if the [kept](SolverKind::kept) slices tell.
    fn look_up(&self, position: &P, tier: usize, store: &TierStore) -> Result<Option<Value>>;

    /// About how long a tier takes, in any unit, unless that goes by its positions.
    fn effort(&self, _tier: usize) -> Option<u64> {
        None
    }

    /// Tiers that have the same chain have the same home. Higher chains should take longer.
    fn chain(&self, tier: usize) -> usize {
        tier
    }

    /// The share of its footprint's workspace that the largest tier so far has taken, where that
    /// depends on the game's values.
    fn workspace_taken(&self) -> Option<f64> {
        None
    }

    /// Frees what only solving many tiers needs.
    fn release(&self) {}
}

/// One tier to solve.
pub struct Job<'a> {
    pub tier: usize,
    pub wanted: Wanted,
    pub workers: &'a Workers<'a>,
    pub(super) store: &'a TierStore,
    pub(super) reads: &'a [SliceId],
}

impl Job<'_> {
    /// All that the tier reads.
    pub fn pin(&self) -> Result<PinnedSlices<'_>> {
        self.store.pin(self.reads, self.workers)
    }

    /// The same, as many tiers at a time as fit in memory. It calls `read` at least once. The ranks may
    /// have different batches, so `read` must not all_gather.
    pub fn pin_in_batches(&self, read: &mut dyn FnMut(&PinnedSlices) -> Result<()>) -> Result<()> {
        let batches = self.store.batches(self.reads);
        if self.store.lacks_any(self.reads) {
            return_freed_memory();
        }
        for (number, batch) in batches.iter().enumerate() {
            let pinned = self.store.pin(batch, self.workers)?;
            self.store.read_ahead(batches.get(number + 1).copied().unwrap_or_default());
            read(&pinned)?;
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    /// The values too.
    Whole,
    /// Only the slices that are kept or read.
    Kept,
}

/// How a solver's work is divided.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Division {
    /// One tier is solved at a time, and all ranks take parts of it.
    Parts,
    /// Tiers that do not read each other are solved side by side, each by its home rank. The solver
    /// must keep all that it reads.
    Tiers,
}

pub type BoxedSolver<G> = Box<dyn TierSolver<<G as Game>::Position>>;

/// A solver before it is built: the dense engine, or a game's kernel.
pub struct SolverKind<G: Solvable> {
    /// Its name, with a version that must rise whenever the form of a slice changes.
    /// A checkpoint of another is not used.
    pub form: &'static str,
    /// Whether it rests on a space alone, as the dense engine does. A kernel is tested with its space.
    pub is_dense: bool,
    pub division: Division,
    /// The slices that look-ups read. Without the values, a tier is solved again when it is asked
    /// about. The solver must then give them for every rank, in half points.
    pub kept: &'static [Slice],
    /// It is quick at any size, and fails if the solver cannot number that much.
    pub footprint: fn(&Plan<G>, Purpose) -> Result<Footprint>,
    /// About how long a plan takes, in any unit. It is quick too.
    pub work: fn(&Plan<G>) -> f64,
    /// Roughly the nanoseconds that one thread takes for a unit of that work.
    pub pace: f64,
    /// The control's budget is the memory that the footprint leaves over.
    pub build: fn(&Plan<G>, &Control) -> Result<BoxedSolver<G>>,
    /// A quicker way through the moves than the plain rules, which reads its slices.
    pub graphs: Option<GraphKind<G>>,
}

impl<G: Solvable> SolverKind<G> {
    pub(super) fn keeps_values(&self) -> bool {
        self.kept.contains(&Slice::Values)
    }
}

impl<G: Solvable> Clone for SolverKind<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Solvable> Copy for SolverKind<G> {}
