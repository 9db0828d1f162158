//! Going through the tiers of a plan: all their positions, or a seeded sample.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::error::Result;
use crate::model::{Place, Space};
use crate::runtime::{Control, threads};
use crate::solve::{Plan, Solvable};

/// The ranks `0..len` of a tier.
#[derive(Clone, Copy)]
pub struct Extent {
    /// The number of the tier.
    pub tier: usize,
    /// How many ranks the extent has.
    pub len: u64,
}

impl Extent {
    /// The extent of a tier's ranks without a flag.
    pub fn listed<G: Solvable>(plan: &Plan<G>, tier: usize) -> Self {
        Self { tier, len: plan.space().listed(tier) }
    }

    /// Calls `visit` with each position in turn, and stops at the first error.
    pub fn for_each<G: Solvable>(
        self,
        plan: &Plan<G>,
        control: &Control,
        mut visit: impl FnMut(G::Position) -> Result<()>,
    ) -> Result<()> {
        for ranks in threads::parts(self.len) {
            control.check()?;
            plan.positions_at(self.tier, ranks)?.into_iter().try_for_each(&mut visit)?;
        }
        Ok(())
    }

    /// Cuts the extent into parts, and calls `work` with the positions of each part, on all
    /// threads. The results are in the order of the parts.
    pub fn map_parts<G: Solvable, T: Send>(
        self,
        plan: &Plan<G>,
        control: &Control,
        work: impl Fn(Vec<G::Position>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let part = |ranks| {
            control.check()?;
            work(plan.positions_at(self.tier, ranks)?)
        };
        threads::try_map(threads::parts(self.len), part)
    }
}

/// For every tier of the plan, the extent of its ranks without a flag.
pub fn listed<G: Solvable>(plan: &Plan<G>) -> Vec<Extent> {
    plan.tiers().map(|tier| Extent::listed(plan, tier)).collect()
}

/// Calls `visit` with each extent in turn. Reports the progress of `task` as the number of ranks
/// done.
pub fn for_each_tier(
    task: &'static str,
    extents: &[Extent],
    control: &Control,
    mut visit: impl FnMut(Extent) -> Result<()>,
) -> Result<()> {
    let total = extents.iter().map(|extent| extent.len).sum();
    let mut done = 0;
    control.progress(task, done, total)?;
    for &extent in extents {
        visit(extent)?;
        done += extent.len;
        control.progress(task, done, total)?;
    }
    Ok(())
}

/// One position from a list, as a member of its tier.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    rank: u64,
    /// The position's index in the list.
    pub number: usize,
}

/// A list of positions, grouped by tier.
#[derive(Default)]
pub(crate) struct Tiers(FxHashMap<usize, Vec<Member>>);

impl Tiers {
    #[inline]
    pub(crate) fn add(&mut self, Place { tier, rank }: Place, number: usize) {
        self.0.entry(tier).or_default().push(Member { rank, number });
    }

    /// Each tier with its members. Tiers are sorted by their [limit](Space::limit) and members by
    /// their rank, since neighbours in that order share the blocks of a table.
    pub(crate) fn in_order<G: Solvable>(self, plan: &Plan<G>) -> Vec<(usize, Vec<Member>)> {
        let tiers =
            self.0.into_iter().sorted_by_cached_key(|&(tier, _)| (plan.space().limit(tier), tier));
        threads::map(tiers, |(tier, mut members)| {
            members.sort_unstable_by_key(|member| member.rank);
            (tier, members)
        })
    }
}

/// About the bytes that [`sample`] takes for each number that it draws.
pub(crate) const SAMPLED_BYTES: f64 = 32.0;

/// Draws `count` distinct numbers below `total` by Floyd's method, and sorts them. If `count` is
/// `total` or more, the result is all the numbers below `total`.
pub(crate) fn sample(count: u64, total: u64, rng: &mut fastrand::Rng) -> Vec<u64> {
    let mut chosen = FxHashSet::with_capacity_and_hasher(count.min(total) as usize, FxBuildHasher);
    for last in total.saturating_sub(count)..total {
        if !chosen.insert(rng.u64(..=last)) {
            chosen.insert(last);
        }
    }
    chosen.into_iter().sorted_unstable().collect()
}

/// The part of `numbers` that lies in `range`. `numbers` must be sorted.
pub(crate) fn among(numbers: &[u64], range: Range<u64>) -> &[u64] {
    let below = |end| numbers.partition_point(|&number| number < end);
    &numbers[below(range.start)..below(range.end)]
}
