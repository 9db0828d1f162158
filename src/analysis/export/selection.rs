//! The ranks that pass a filter.

use std::ops::Range;

use itertools::Itertools;

use super::Filter;
use crate::analysis::walk::{Extent, among, for_each_tier, sample};
use crate::error::Result;
use crate::model::Outcome;
use crate::runtime::{Control, threads};
use crate::solve::reach::{self, Reachable};
use crate::solve::{Indexed, Solvable};

/// Some ranks of a tier, in order.
pub(super) enum Ranks {
    Below(u64),
    These(Vec<u64>),
}

impl Ranks {
    pub(super) fn len(&self) -> u64 {
        match self {
            Self::Below(end) => *end,
            Self::These(ranks) => ranks.len() as u64,
        }
    }

    pub(super) fn get(&self, places: Range<u64>) -> Vec<u64> {
        match self {
            Self::Below(_) => places.collect(),
            Self::These(ranks) => ranks[places.start as usize..places.end as usize].to_vec(),
        }
    }
}

/// The numbers of the rows that a filter's sample takes of `passing`, unless it takes all.
pub(super) fn sampled(filter: &Filter, passing: u64) -> Option<Vec<u64>> {
    let rows = filter.sample.filter(|&rows| rows < passing)?;
    Some(sample(rows, passing, &mut fastrand::Rng::with_seed(filter.seed)))
}

/// A tier that has rows.
pub(super) struct Selected {
    pub extent: Extent,
    /// Of all rows that pass the sieve, the numbers of its own.
    numbers: Range<u64>,
}

pub(super) struct Selection<'a, G: Solvable> {
    values: &'a dyn Indexed<Game = G>,
    outcome: Option<Outcome>,
    reachable: Option<Reachable>,
    sample: Option<Vec<u64>>,
    pub tiers: Vec<Selected>,
    pub rows: u64,
}

impl<'a, G: Solvable> Selection<'a, G> {
    pub(super) fn new(
        values: &'a dyn Indexed<Game = G>,
        filter: &Filter,
        extents: &[Extent],
        control: &Control,
    ) -> Result<Self> {
        let trace = || Reachable::within(values.plan(), reach::Ranks::Listed, control);
        let reachable = filter.traces().then(trace).transpose()?;
        let mut selection = Self {
            values,
            outcome: filter.outcome,
            reachable,
            sample: None,
            tiers: Vec::new(),
            rows: 0,
        };
        let counting = if filter.sifts() { control } else { &control.silent() };
        let mut tiers = Vec::new();
        let mut passing = 0;
        for_each_tier("counting", extents, counting, |extent| {
            let first = passing;
            if filter.sifts() {
                selection.sift(extent, control, &mut |ranks| passing += ranks.len() as u64)?;
            } else {
                passing += extent.len;
            }
            tiers.push(Selected { extent, numbers: first..passing });
            Ok(())
        })?;
        selection.sample = sampled(filter, passing);
        selection.rows = selection.sample.as_ref().map_or(passing, |sample| sample.len() as u64);
        tiers.retain(|tier| {
            selection.chosen(tier).map_or(!tier.numbers.is_empty(), |chosen| !chosen.is_empty())
        });
        Ok(Self { tiers, ..selection })
    }

    /// The numbers of a tier's rows that the sample takes, if there is one.
    fn chosen(&self, tier: &Selected) -> Option<&[u64]> {
        Some(among(self.sample.as_ref()?, tier.numbers.clone()))
    }

    pub(super) fn ranks(&self, tier: &Selected, control: &Control) -> Result<Ranks> {
        let chosen = self.chosen(tier);
        let mut first = tier.numbers.start;
        if tier.numbers.end - first == tier.extent.len {
            let ranks =
                |chosen: &[u64]| Ranks::These(chosen.iter().map(|number| number - first).collect());
            return Ok(chosen.map_or(Ranks::Below(tier.extent.len), ranks));
        }
        let mut ranks =
            Vec::with_capacity(chosen.map_or((tier.numbers.end - first) as usize, <[_]>::len));
        self.sift(tier.extent, control, &mut |passing| {
            let numbers = first..first + passing.len() as u64;
            match chosen {
                None => ranks.extend(passing),
                Some(chosen) => {
                    let taken = among(chosen, numbers.clone()).iter();
                    ranks.extend(taken.map(|number| passing[(number - first) as usize]));
                }
            }
            first = numbers.end;
        })?;
        Ok(Ranks::These(ranks))
    }

    /// Calls `take` with the ranks that have the outcome and can be reached, some at a time.
    fn sift(
        &self,
        extent: Extent,
        control: &Control,
        take: &mut (dyn FnMut(Vec<u64>) + Send),
    ) -> Result<()> {
        let parts = threads::parts(extent.len).collect_vec();
        let passing = |part: usize| {
            control.check()?;
            self.passing(extent.tier, parts[part].clone())
        };
        threads::stream(parts.len(), &passing, &mut |ranks| {
            take(ranks);
            Ok(())
        })
    }

    fn passing(&self, tier: usize, ranks: Range<u64>) -> Result<Vec<u64>> {
        let ranks = match &self.reachable {
            Some(reachable) => reachable.among(tier, ranks),
            None => ranks.collect(),
        };
        let Some(wanted) = self.outcome else { return Ok(ranks) };
        let mut passing = Vec::new();
        for (&rank, position) in ranks.iter().zip(self.values.plan().positions_of(tier, &ranks)) {
            passing.extend((self.values.value(&position)?.outcome() == wanted).then_some(rank));
        }
        Ok(passing)
    }
}
