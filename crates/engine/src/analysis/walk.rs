//! Going through the tiers of a plan: all their positions, or a seeded sample.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::error::Result;
use crate::model::{Place, Space};
use crate::runtime::{Control, threads};
use crate::solve::{Plan, Solvable};

/// The first so many ranks of a tier.
#[derive(Clone, Copy)]
pub struct Extent {
    pub tier: usize,
    pub len: u64,
}

impl Extent {
    /// The ranks without a flag.
    pub fn listed<G: Solvable>(plan: &Plan<G>, tier: usize) -> Self {
        Self { tier, len: plan.space().listed(tier) }
    }

    /// Calls `visit` with each position in turn, until it fails.
    pub fn for_each<G: Solvable>(
        self,
        plan: &Plan<G>,
        control: &Control,
        mut visit: impl FnMut(G::Position) -> Result<()>,
    ) -> Result<()> {
        for ranks in threads::parts(self.len) {
            control.check()?;
            plan.positions_at(self.tier, ranks).into_iter().try_for_each(&mut visit)?;
        }
        Ok(())
    }

    /// Shares its positions among the threads, in parts. The results are in order.
    pub fn map_parts<G: Solvable, T: Send>(
        self,
        plan: &Plan<G>,
        control: &Control,
        work: impl Fn(Vec<G::Position>) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let part = |ranks| {
            control.check()?;
            work(plan.positions_at(self.tier, ranks))
        };
        threads::try_map(threads::parts(self.len), part)
    }
}

/// The ranks without a flag, in every tier.
pub fn listed<G: Solvable>(plan: &Plan<G>) -> Vec<Extent> {
    plan.tiers().map(|tier| Extent::listed(plan, tier)).collect()
}

/// Calls `visit` with each extent in turn, and reports progress by their sizes.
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

/// One of some positions, in its tier.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    rank: u64,
    /// Its number among those positions.
    pub number: usize,
}

/// Some positions, by their tiers.
#[derive(Default)]
pub(crate) struct Tiers(FxHashMap<usize, Vec<Member>>);

impl Tiers {
    #[inline]
    pub(crate) fn add(&mut self, Place { tier, rank }: Place, number: usize) {
        self.0.entry(tier).or_default().push(Member { rank, number });
    }

    /// Each with its members. Tiers of one limit, and near ranks, share the blocks of a table, so
    /// they follow each other.
    pub(crate) fn in_order<G: Solvable>(self, plan: &Plan<G>) -> Vec<(usize, Vec<Member>)> {
        let tiers =
            self.0.into_iter().sorted_by_cached_key(|&(tier, _)| (plan.space().limit(tier), tier));
        threads::map(tiers, |(tier, mut members)| {
            members.sort_unstable_by_key(|member| member.rank);
            (tier, members)
        })
    }
}

/// About what [`sample`] takes for each number.
pub(crate) const SAMPLED_BYTES: f64 = 32.0;

/// `count` distinct numbers below `total`, or all of them, in order. It is Floyd's method.
pub(crate) fn sample(count: u64, total: u64, rng: &mut fastrand::Rng) -> Vec<u64> {
    let mut chosen = FxHashSet::with_capacity_and_hasher(count.min(total) as usize, FxBuildHasher);
    for last in total.saturating_sub(count)..total {
        if !chosen.insert(rng.u64(..=last)) {
            chosen.insert(last);
        }
    }
    chosen.into_iter().sorted_unstable().collect()
}

/// Those of some rising numbers that lie in a range.
pub(crate) fn among(numbers: &[u64], range: Range<u64>) -> &[u64] {
    let below = |end| numbers.partition_point(|&number| number < end);
    &numbers[below(range.start)..below(range.end)]
}
