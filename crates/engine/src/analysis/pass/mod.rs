//! The pass over whole tiers, which works on ranks and byte arrays. The pass checks each value
//! against the values of the position's moves, and finds distances and best moves. It serves
//! `verify`, reports, exports and the long distances in a probe.
//!
//! Once the values are known, the pass over one tier does not depend on the pass over another. So
//! several tiers run side by side, as far as memory allows.

mod distances;
mod open;
mod tier;

use std::sync::atomic::AtomicU64;

pub(crate) use self::distances::TierDistances;
use self::open::Room;
pub use self::tier::{Analysis, Goal, MoveCounts};
use self::tier::{Failure, Size, TierPass};
use super::choices::wrong_value;
use super::distance::unforced;
use crate::error::{Error, Result, Work};
use crate::model::{Place, Space};
use crate::runtime::allocator::return_freed_memory;
use crate::runtime::sync::Mutex;
use crate::runtime::{Control, threads};
use crate::solve::graph::{
    Actions, Edge, Graph, GraphKind, GraphMemory, Graphs, PlainGraph, Source,
};
use crate::solve::{Indexed, Plan, Solvable};
use crate::store::table::ExtraCache;

/// About the bytes for each rank that the parts of a tier take, without their lists of open
/// positions.
const PARTS_PER_RANK: f64 = 0.05;

/// About the bytes that each tier takes in lists of tiers, both in the pass and in its caller.
const PER_TIER: f64 = 128.0;

/// About the least memory that a pass needs. The pass uses any further memory for lists that save
/// time.
#[derive(Clone, Copy)]
pub(crate) struct PassMemory {
    goal: Goal,
    graphs: GraphMemory,
    /// The most bytes that any one tier needs while the pass works on it.
    tier: f64,
    positions: u64,
}

impl PassMemory {
    /// Estimates a pass over `tiers`, assuming that the values have solved tiers of their own.
    /// Values that are borrowed from a larger variant need no more memory than that.
    pub(crate) fn of<G: Solvable>(plan: &Plan<G>, tiers: &[usize], goal: Goal) -> Result<Self> {
        let footprint = |kind: GraphKind<G>| (kind.footprint)(plan, &after_setup(plan, tiers));
        let mut graphs = plan.solver().graphs.map(footprint).unwrap_or_default();
        graphs.shared += tiers.len() as f64 * PER_TIER;
        let mut needs = Self { goal, graphs, tier: 0.0, positions: 0 };
        for &tier in tiers {
            let Size { all, without_flag } = size(plan, tier);
            let claimed = if goal == Goal::Proof { 0 } else { all - without_flag };
            let working = all as f64 * PARTS_PER_RANK + claimed as f64 * size_of::<u64>() as f64;
            let bytes = needs.analysis(plan, tier) + needs.graph(plan, tier) + working;
            if all > Edge::MOST_RANKS {
                return Err(Error::past_numbering(all as f64, bytes));
            }
            needs.tier = needs.tier.max(bytes);
            needs.positions += without_flag;
        }
        Ok(needs)
    }

    pub(crate) fn analysis<G: Solvable>(&self, plan: &Plan<G>, tier: usize) -> f64 {
        let Size { all, without_flag } = size(plan, tier);
        (size_of::<Analysis>() as u64 + all + without_flag * self.goal.bytes()) as f64
    }

    pub(crate) fn graph<G: Solvable>(&self, plan: &Plan<G>, tier: usize) -> f64 {
        self.graphs.per_graph + self.graphs.per_position * plan.space().listed(tier) as f64
    }

    pub(crate) fn bytes(&self) -> f64 {
        self.graphs.shared + self.tier
    }

    pub(crate) fn afford(&self, control: &Control) -> Result<()> {
        control.afford(self.positions, self.bytes())
    }

    pub(crate) fn refusal(&self, control: &Control) -> Error {
        control.refusal(Work::Analysis, self.positions, self.bytes())
    }
}

fn size<G: Solvable>(plan: &Plan<G>, tier: usize) -> Size {
    Size { all: plan.space().size(tier), without_flag: plan.space().listed(tier) }
}

pub(super) fn after_setup<G: Solvable>(plan: &Plan<G>, tiers: &[usize]) -> Vec<usize> {
    tiers.iter().copied().filter(|&tier| !plan.space().stage(tier).is_setup()).collect()
}

/// A tier that the pass has finished.
pub struct Analysed<'a> {
    /// The number of the tier.
    pub tier: usize,
    /// What the pass found in the tier.
    pub analysis: Analysis,
    /// The tier's graph, from which the moves of its positions can be listed again.
    pub graph: Box<dyn Graph + 'a>,
}

/// A pass that is prepared for some tiers, with the memory and the graphs that those tiers share.
pub struct Pass<'a, G: Solvable> {
    values: &'a dyn Indexed<Game = G>,
    actions: Option<&'a Actions>,
    goal: Goal,
    /// The game's own graphs, if it has any for these values. Otherwise the plain rules give the
    /// graphs.
    graphs: Option<Box<dyn Graphs + 'a>>,
    /// How many tiers the pass may work on at once.
    width: usize,
    room: Room,
    _extra_cache: Option<ExtraCache<'a>>,
    control: Control,
}

impl<'a, G: Solvable> Pass<'a, G> {
    /// Prepares a pass over `tiers`. The budget of `control` is the memory that the values leave
    /// free. `actions` must be given exactly when the goal is [`Goal::BestMoves`].
    ///
    /// # Errors
    /// [`Error::TooLarge`] if the pass would not fit in memory.
    pub fn new(
        values: &'a dyn Indexed<Game = G>,
        tiers: &[usize],
        goal: Goal,
        actions: Option<&'a Actions>,
        control: &Control,
    ) -> Result<Self> {
        debug_assert_eq!(goal == Goal::BestMoves, actions.is_some());
        let plan = values.plan();
        let needs = PassMemory::of(plan, tiers, goal)?;
        needs.afford(control)?;
        return_freed_memory();
        let control = control.beside(needs.bytes() as u64);
        // Caching a table's blocks saves about as much time as the lists do, so the cache may take
        // half of the spare memory.
        let _extra_cache = values.extra_cache(control.budget() / 2);
        let mut control = control.beside(_extra_cache.as_ref().map_or(0, ExtraCache::bytes));
        let mut graphs = None;
        if let Some((kind, slices)) = plan.solver().graphs.zip(values.slices()) {
            let source = Source { plan, slices, actions };
            let built = (kind.build)(source, &after_setup(plan, tiers), &control)?;
            control = control.beside(built.spare_bytes());
            graphs = Some(built);
        }
        // Working on more than one tier at once may take up to half of the memory that is left.
        let further = (control.budget() as f64 / 2.0 / needs.tier) as usize;
        let further = further.min(rayon::current_num_threads() - 1);
        let control = control.beside((further as f64 * needs.tier) as u64);
        // The lists get only half of the rest, since the allocator needs some slack between them.
        let room = Room(AtomicU64::new(control.budget() / 2));
        Ok(Self { values, actions, goal, graphs, width: 1 + further, room, _extra_cache, control })
    }

    /// Runs the pass over one of the tiers that it was prepared for.
    ///
    /// # Errors
    /// [`Error::WrongValue`] if a value disagrees with the position's moves, or has a gain that
    /// cannot be forced. Also [`Error::TooLarge`], [`Error::Cancelled`], and as
    /// [`Values::value`](crate::solve::Values::value).
    pub fn analyse(&self, tier: usize) -> Result<Analysed<'_>> {
        let Self { values, actions, goal, ref room, ref control, .. } = *self;
        let plan = values.plan();
        let graph = match &self.graphs {
            Some(graphs) if !plan.space().stage(tier).is_setup() => graphs.of(tier, control)?,
            _ => Box::new(PlainGraph { values, tier, actions }),
        };
        match TierPass::run(&*graph, size(plan, tier), goal, room, control) {
            Ok(analysis) => Ok(Analysed { tier, analysis, graph }),
            Err(failure) => Err(self.explain(tier, failure)?),
        }
    }

    /// Analyses some of the prepared tiers side by side, and calls `work` with each. The results
    /// are in the order of `tiers`.
    pub(crate) fn map<'s, T: Send>(
        &'s self,
        tiers: &[usize],
        work: &(dyn Fn(Analysed<'s>) -> Result<T> + Sync),
    ) -> Result<Vec<T>> {
        threads::try_map_at_most(self.width, tiers, |&tier| work(self.analyse(tier)?))
    }

    /// Analyses some of the prepared tiers in any order, calls `work` with each, and reports the
    /// progress of `task`.
    pub(crate) fn run(
        &self,
        task: &'static str,
        tiers: &[usize],
        work: &(dyn Fn(Analysed) -> Result<()> + Sync),
    ) -> Result<()> {
        /// [`Pass::map`] reserves a result for every tier that it is given, so it is given only
        /// this many tiers at a time.
        const AT_A_TIME: usize = 1 << 12;
        let space = self.values.plan().space();
        let total = tiers.iter().map(|&tier| space.size(tier)).sum();
        let done = Mutex::new(0);
        self.control.progress(task, 0, total)?;
        let reporting = |analysed: Analysed| {
            let size = space.size(analysed.tier);
            work(analysed)?;
            let mut done = done.lock();
            *done += size;
            self.control.progress(task, *done, total)
        };
        tiers.chunks(AT_A_TIME).try_for_each(|tiers| self.map(tiers, &reporting).map(drop))
    }

    /// Turns a failure at some rank into an error that names the position.
    fn explain(&self, tier: usize, failure: Failure) -> Result<Error> {
        let rank = match failure {
            Failure::WrongValue { rank, .. } | Failure::Unforced { rank } => rank,
            Failure::Other(error) => return Ok(error),
        };
        let position = &self.values.plan().position_at(Place { tier, rank })?;
        let stored = self.values.value(position)?;
        let standing = self.values.game().standing(position);
        Ok(match failure {
            Failure::WrongValue { right, .. } => {
                wrong_value(position, stored, right.map(|to_come| standing + to_come))
            }
            _ => unforced(position, stored - standing),
        })
    }
}
