//! The positions that pass a filter. Each position has a *number* in its tier. The number is the
//! position's rank or, if the filter keeps only what play reaches, its number as a twin.
//!
//! Positions are first *sifted* by their outcome and by whether play reaches them. A sample is then
//! drawn from the positions that pass, by their *indices*, which count on from tier to tier.

use std::ops::Range;

use super::Filter;
use crate::analysis::walk::{Extent, among, for_each_tier, sample};
use crate::error::Result;
use crate::model::Outcome;
use crate::runtime::{Control, threads};
use crate::solve::reach::{Ranks, Reachable};
use crate::solve::{Indexed, Plan, Solvable};

/// This many numbers are sifted at a time.
const STRETCH: u64 = 16 * threads::PART;

/// Some numbers of a tier, in order.
pub(super) enum Numbers {
    Below(u64),
    These(Vec<u64>),
}

impl Numbers {
    pub(super) fn len(&self) -> u64 {
        match self {
            Self::Below(end) => *end,
            Self::These(numbers) => numbers.len() as u64,
        }
    }

    pub(super) fn get(&self, places: Range<u64>) -> Vec<u64> {
        match self {
            Self::Below(_) => places.collect(),
            Self::These(numbers) => numbers[places.start as usize..places.end as usize].to_vec(),
        }
    }
}

/// The indices of the rows that the filter's sample takes out of `passing` rows, or `None` if all
/// rows are taken.
pub(super) fn sampled(filter: &Filter, passing: u64) -> Option<Vec<u64>> {
    let rows = filter.sample.filter(|&rows| rows < passing)?;
    Some(sample(rows, passing, &mut fastrand::Rng::with_seed(filter.seed)))
}

/// A tier that has rows.
pub(super) struct Selected {
    pub extent: Extent,
    /// The indices of this tier's rows among all rows that pass the sifting. If the earlier tiers
    /// have 100 such rows and this tier has 20, the range is `100..120`.
    indices: Range<u64>,
}

impl Selected {
    fn passing(&self) -> u64 {
        self.indices.end - self.indices.start
    }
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
        let trace = || Reachable::within(values.plan(), Ranks::Listed, control);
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
            passing += selection.count(extent, control)?;
            tiers.push(Selected { extent, indices: first..passing });
            Ok(())
        })?;
        selection.sample = sampled(filter, passing);
        selection.rows = selection.sample.as_ref().map_or(passing, |sample| sample.len() as u64);
        tiers.retain(|tier| selection.rows_of(tier) > 0);
        Ok(Self { tiers, ..selection })
    }

    pub(super) fn plan(&self) -> &Plan<G> {
        self.values.plan()
    }

    /// A position's plies to the end, if the values have them.
    #[inline]
    pub(super) fn plies_to_end(&self, position: &G::Position) -> Result<Option<u32>> {
        if !self.plan().has_plies_to_end() {
            return Ok(None);
        }
        Ok(self.values.prospect(position)?.plies_to_end)
    }

    /// Whether a rank can have several rows.
    pub(super) fn has_twins(&self) -> bool {
        self.reachable.is_some()
    }

    /// The positions with these `numbers`, each with its rank. `numbers` must be sorted.
    pub(super) fn positions(
        &self,
        tier: usize,
        numbers: &[u64],
    ) -> Result<Vec<(u64, G::Position)>> {
        Ok(match &self.reachable {
            Some(reachable) => reachable.twins(tier).positions(self.plan(), tier, numbers),
            None => numbers.iter().copied().zip(self.plan().positions_of(tier, numbers)?).collect(),
        })
    }

    /// The indices of the tier's rows that the sample takes, or `None` if there is no sample.
    fn chosen(&self, tier: &Selected) -> Option<&[u64]> {
        Some(among(self.sample.as_ref()?, tier.indices.clone()))
    }

    fn rows_of(&self, tier: &Selected) -> u64 {
        self.chosen(tier).map_or(tier.passing(), |chosen| chosen.len() as u64)
    }

    /// The numbers of all rows of a tier.
    pub(super) fn numbers(&self, tier: &Selected, control: &Control) -> Result<Numbers> {
        let rows = self.rows_of(tier);
        if rows == tier.extent.len {
            return Ok(Numbers::Below(rows));
        }
        let mut numbers = Vec::with_capacity(rows as usize);
        for stretch in self.stretches(tier, control) {
            numbers.extend(stretch?);
        }
        Ok(Numbers::These(numbers))
    }

    /// The numbers of all rows of a tier, a stretch at a time.
    pub(super) fn stretches<'b>(
        &'b self,
        tier: &'b Selected,
        control: &'b Control,
    ) -> Box<dyn Iterator<Item = Result<Vec<u64>>> + 'b> {
        let mut first = tier.indices.start;
        let Some(chosen) = self.chosen(tier) else {
            return Box::new(self.sifted(tier.extent, control));
        };
        if self.outcome.is_none() {
            let mut numbers: Vec<_> = chosen.iter().map(|index| index - first).collect();
            self.reachable.iter().for_each(|all| all.select(tier.extent.tier, &mut numbers));
            return Box::new([Ok(numbers)].into_iter());
        }
        Box::new(self.sifted(tier.extent, control).map(move |passing| {
            let passing = passing?;
            let indices = first..first + passing.len() as u64;
            first = indices.end;
            let taken = among(chosen, indices.clone()).iter();
            Ok(taken.map(|index| passing[(index - indices.start) as usize]).collect())
        }))
    }

    /// How many positions of a tier pass the sifting.
    fn count(&self, extent: Extent, control: &Control) -> Result<u64> {
        match (self.outcome, &self.reachable) {
            (None, None) => Ok(extent.len),
            (None, Some(reachable)) => Ok(reachable.count(extent.tier)),
            _ => self.sifted(extent, control).map(|passing| Ok(passing?.len() as u64)).sum(),
        }
    }

    /// The numbers of the positions that pass the sifting, a stretch at a time.
    fn sifted(&self, extent: Extent, control: &Control) -> impl Iterator<Item = Result<Vec<u64>>> {
        threads::parts_of(extent.len, STRETCH).map(move |Range { start, end }| {
            control.check()?;
            let passing =
                |part: Range<u64>| self.passing(extent.tier, start + part.start..start + part.end);
            Ok(threads::try_map(threads::parts(end - start), passing)?.concat())
        })
    }

    fn passing(&self, tier: usize, numbers: Range<u64>) -> Result<Vec<u64>> {
        let numbers = match &self.reachable {
            Some(reachable) => reachable.among(tier, numbers),
            None => numbers.collect(),
        };
        let Some(wanted) = self.outcome else { return Ok(numbers) };
        let mut passing = Vec::new();
        for (&number, (_, position)) in numbers.iter().zip(self.positions(tier, &numbers)?) {
            passing.extend((self.values.value(&position)?.outcome() == wanted).then_some(number));
        }
        Ok(passing)
    }
}
