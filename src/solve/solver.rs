//! What fills a tier.

use super::Solvable;
use super::graph::GraphKind;
use super::plan::{Plan, Purpose};
use crate::error::Result;
use crate::model::{Game, Value};
use crate::runtime::Control;
use crate::store::{MemoryStore, Slice, SolvedTier};

/// Fills tiers from lower ones. It owns no results, and its tiers do not depend on the threads.
pub trait TierSolver<P>: Send + Sync {
    /// Solves a tier. `lower` has the [`kept`](Self::kept) slices of all its dependencies.
    fn solve(
        &self,
        tier: usize,
        lower: &MemoryStore,
        wanted: Wanted,
        control: &Control,
    ) -> Result<SolvedTier>;

    /// What is still to come at a position of a solved tier, if the kept slices tell.
    fn look_up(&self, position: &P, tier: usize, store: &MemoryStore) -> Option<Value>;

    /// The slices that must stay in memory until `next` is solved, or for look-ups in the end.
    fn kept(&self, _next: Option<usize>) -> &'static [Slice] {
        &Slice::ALL
    }

    /// About how long a tier takes, in any unit, unless that goes by its positions.
    fn effort(&self, _tier: usize) -> Option<u64> {
        None
    }

    fn parallelism(&self) -> Parallelism {
        Parallelism::WithinTier
    }

    /// Frees what only solving many tiers needs.
    fn release(&self) {}
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    /// The values too.
    Whole,
    /// Only the slices that are kept.
    Kept,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Parallelism {
    /// The solver shares a tier among the threads.
    WithinTier,
    /// The solver takes one thread, so tiers that do not depend on each other run side by side.
    AcrossTiers,
}

pub(crate) type BoxedSolver<G> = Box<dyn TierSolver<<G as Game>::Position>>;

/// A solver before it is built: the dense engine, or a game's kernel.
pub struct SolverKind<G: Solvable> {
    /// Its name, with a version that must rise whenever the form of a slice changes.
    /// A checkpoint of another is not used.
    pub(crate) form: &'static str,
    /// Whether it rests on a space alone, as the dense engine does. A kernel is tested with its space.
    pub(crate) is_dense: bool,
    /// Whether the values are among the slices that it [keeps](TierSolver::kept). If not, a tier is
    /// solved again when it is asked about. It must then give them for every rank, in half points,
    /// and must solve on the calling thread alone.
    pub(crate) keeps_values: bool,

    /// About the most bytes that a solve holds at once. It is quick at any size, and fails if the
    /// solver cannot number that much.
    pub(crate) memory: fn(&Plan<G>, Purpose) -> Result<f64>,
    pub(crate) build: fn(&Plan<G>, &Control) -> Result<BoxedSolver<G>>,
    /// A quicker way through the moves than the plain rules, which reads its slices.
    pub(crate) graphs: Option<GraphKind<G>>,
}

impl<G: Solvable> Clone for SolverKind<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Solvable> Copy for SolverKind<G> {}
