//! The interface between the scheduler and the solvers that fill tiers.

use super::Solvable;
use super::graph::GraphKind;
use super::memory_plan::Footprint;
use super::plan::{Plan, Purpose};
use crate::error::Result;
use crate::model::{Game, Prospect};
use crate::runtime::Control;
use crate::runtime::allocator::return_freed_memory;
use crate::runtime::workers::Workers;
use crate::store::{PinnedSlices, Slice, SliceId, SolvedTier, TierStore};

/// Fills tiers from lower tiers. A solver owns no results, and the values that it computes do not
/// depend on the number of threads or ranks.
pub trait TierSolver<P>: Send + Sync {
    /// The slices of lower tiers that solving `tier` reads. Slices of the same tier must be
    /// adjacent in the list.
    fn reads(&self, tier: usize) -> Vec<SliceId>;

    /// Solves the job's tier. Every slice that the tier [reads](Self::reads) is already solved.
    fn solve(&self, job: &Job) -> Result<SolvedTier>;

    /// What is still to come at a position of a solved tier, or `None` if the
    /// [kept](SolverKind::kept) slices do not tell.
    fn look_up(&self, position: &P, tier: usize, store: &TierStore) -> Result<Option<Prospect>>;

    /// The byte in memory that holds the points still to come at a position of a solved tier, if
    /// there is one. Search fetches several such bytes at once.
    fn cell<'a>(&self, _position: &P, _tier: usize, _store: &'a TierStore) -> Option<&'a i8> {
        None
    }

    /// About how long a tier takes, in any unit. `None` means in proportion to its number of
    /// positions.
    fn effort(&self, _tier: usize) -> Option<u64> {
        None
    }

    /// The number of the tier's *chain*. In a cluster, all tiers of one chain have the same home
    /// rank. Chains with higher numbers should take longer to solve.
    fn chain(&self, tier: usize) -> usize {
        tier
    }

    /// The share of [`Footprint::workspace`] that the largest tier so far has really used. It is
    /// `None` unless that share depends on the game's values.
    fn workspace_taken(&self) -> Option<f64> {
        None
    }

    /// Called after the last tier. Frees the memory that is needed only for solving many tiers.
    fn release(&self) {}
}

/// One tier to solve.
pub struct Job<'a> {
    /// The tier's number.
    pub tier: usize,
    /// Which of the tier's slices the solver must return.
    pub wanted: Wanted,
    /// The threads, and perhaps the ranks, that share the work.
    pub workers: &'a Workers<'a>,
    pub(super) store: &'a TierStore,
    pub(super) reads: &'a [SliceId],
}

impl Job<'_> {
    /// Pins in memory all the slices that the tier reads.
    pub fn pin(&self) -> Result<PinnedSlices<'_>> {
        self.store.pin(self.reads, self.workers)
    }

    /// Pins the slices that the tier reads in batches, each of as many lower tiers as fit in
    /// memory, and calls `read` with each batch. There is always at least one batch. The ranks of a
    /// cluster may have different batches, so `read` must not do an all-gather.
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

/// Which slices of a tier a job asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    /// The tier's values, as well as the slices of [`Kept`](Self::Kept).
    Whole,
    /// Only the slices that are kept for look-ups or read by later tiers.
    Kept,
}

/// How a solver's work is divided among threads and ranks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Division {
    /// One tier is solved at a time, and all ranks take parts of it.
    Parts,
    /// Tiers that do not read each other are solved side by side, each by its home rank. Every
    /// slice that the solver reads must be among its [kept](SolverKind::kept) slices.
    Tiers,
}

/// A solver for the positions of the game `G`.
pub type BoxedSolver<G> = Box<dyn TierSolver<<G as Game>::Position>>;

/// A solver before it is built: the general engine, or a game's kernel.
pub struct SolverKind<G: Solvable> {
    /// The solver's name, with a version that must rise whenever the form of a slice changes. A
    /// checkpoint that was written under another `form` is not used.
    pub form: &'static str,
    /// Whether the solver is the general engine. `verify` then checks the space too, whereas a
    /// kernel's space is tested along with the kernel.
    pub is_general: bool,
    /// How the work is divided among threads and ranks.
    pub division: Division,
    /// The slices that are kept for look-ups. If the values are not among them, a tier is solved
    /// again when it is asked about. The solver must then return a value for every rank, in half
    /// points.
    pub kept: &'static [Slice],
    /// Estimates the memory and the disk that a plan needs. The call is quick at any size, and
    /// fails if the plan is too large for the solver to number.
    pub footprint: fn(&Plan<G>, Purpose) -> Result<Footprint>,
    /// Estimates how long a plan takes, in any unit. This call is quick at any size too.
    pub work: fn(&Plan<G>) -> f64,
    /// Roughly the nanoseconds that one thread takes for a unit of `work`.
    pub pace: f64,
    /// Whether the solve of an endgame can take over the tiers of any smaller endgame as they are.
    pub extends_endgames: fn(&Plan<G>) -> bool,
    /// Builds the solver. The control's budget is the memory that the footprint leaves over.
    pub build: fn(&Plan<G>, &Control) -> Result<BoxedSolver<G>>,
    /// Graphs that read this solver's slices, and list moves more quickly than the plain rules do.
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
