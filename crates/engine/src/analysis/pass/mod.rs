//! The pass over whole tiers, on ranks and byte arrays. It holds values against their moves, and
//! finds distances and best moves, for `verify`, reports, exports and long distances in a probe.
//!
//! Given the values, no tier depends on another. So they run side by side, as memory allows.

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

/// About what a part takes beside its open positions, for each of its ranks.
const PARTS_PER_RANK: f64 = 0.05;

/// What a tier takes in the lists of a pass, and of the work that has asked for it.
const PER_TIER: f64 = 128.0;

/// About the memory that a pass needs. It takes what is left for lists that save time.
#[derive(Clone, Copy)]
pub(crate) struct PassMemory {
    goal: Goal,
    graphs: GraphMemory,
    /// The most for one tier at hand.
    tier: f64,
    positions: u64,
}

impl PassMemory {
    /// For values that are no view of another variant's, which need no more.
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

/// A tier that a pass has been over.
pub struct Analysed<'a> {
    pub tier: usize,
    pub analysis: Analysis,
    pub graph: Box<dyn Graph + 'a>,
}

pub struct Pass<'a, G: Solvable> {
    values: &'a dyn Indexed<Game = G>,
    actions: Option<&'a Actions>,
    goal: Goal,
    /// The game's own, if it has them for these values.
    graphs: Option<Box<dyn Graphs + 'a>>,
    /// How many tiers may be at hand.
    width: usize,
    room: Room,
    _extra_cache: Option<ExtraCache<'a>>,
    control: Control,
}

impl<'a, G: Solvable> Pass<'a, G> {
    /// Prepares for some tiers. `control` has the memory that the values leave. `actions` are
    /// needed for best moves.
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
        // A table's blocks save about as much time as the lists do.
        let _extra_cache = values.extra_cache(control.budget() / 2);
        let mut control = control.beside(_extra_cache.as_ref().map_or(0, ExtraCache::bytes));
        let mut graphs = None;
        if let Some((kind, slices)) = plan.solver().graphs.zip(values.slices()) {
            let source = Source { plan, slices, actions };
            let built = (kind.build)(source, &after_setup(plan, tiers), &control)?;
            control = control.beside(built.spare_bytes());
            graphs = Some(built);
        }
        // Further tiers take up to half of what is left.
        let further = (control.budget() as f64 / 2.0 / needs.tier) as usize;
        let further = further.min(rayon::current_num_threads() - 1);
        let control = control.beside((further as f64 * needs.tier) as u64);
        // The allocator needs some slack among the lists.
        let room = Room(AtomicU64::new(control.budget() / 2));
        Ok(Self { values, actions, goal, graphs, width: 1 + further, room, _extra_cache, control })
    }

    /// Goes over one of its tiers.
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

    /// Goes over some of its tiers. The results are in their order.
    pub(crate) fn map<'s, T: Send>(
        &'s self,
        tiers: &[usize],
        work: &(dyn Fn(Analysed<'s>) -> Result<T> + Sync),
    ) -> Result<Vec<T>> {
        threads::try_map_at_most(self.width, tiers, |&tier| work(self.analyse(tier)?))
    }

    /// Goes over some of its tiers in any order, with reports of progress.
    pub(crate) fn run(
        &self,
        task: &'static str,
        tiers: &[usize],
        work: &(dyn Fn(Analysed) -> Result<()> + Sync),
    ) -> Result<()> {
        /// Each tier has a place for its result while they are under way.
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

    /// The error for a failure, with the position that it is about.
    fn explain(&self, tier: usize, failure: Failure) -> Result<Error> {
        let rank = match failure {
            Failure::WrongValue { rank, .. } | Failure::Unforced { rank } => rank,
            Failure::Other(error) => return Ok(error),
        };
        let position = &self.values.plan().position_at(Place { tier, rank });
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
