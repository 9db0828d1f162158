//! The positions that play reaches, by the first ply at which each can stand.

use std::ops::Range;
use std::sync::atomic::AtomicU64;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::export::book_by_ply;
use super::report::whole_plan;
use super::tally::Outcomes;
use crate::error::Result;
use crate::model::{Place, Space};
use crate::runtime::buffer::Buffer;
use crate::runtime::{Control, Event, threads};
use crate::solve::reach::{Bits, Twin, Twins};
use crate::solve::{Backend, Indexed, Solvable};

/// The numbers that a thread takes at a time.
const PART: u64 = 1 << 14;

/// The positions that can first stand after some plies, by their outcome for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PlyOutcomes {
    /// The plies from the start.
    pub ply: u32,
    /// How many of those positions the side to move wins, draws and loses. Finished ones count.
    #[serde(flatten)]
    pub outcomes: Outcomes,
}

/// Counts what play reaches. In a game that is solved from its rules alone, positions that play
/// alike count once. In any other game, each position counts with its own turn and score.
pub(crate) fn by_ply<G: Solvable>(
    values: &dyn Indexed<Game = G>,
    control: &Control,
) -> Result<Vec<PlyOutcomes>> {
    let plan = whole_plan(values)?;
    let counts = if plan.listing().is_some() || G::backend().tracing().is_some() {
        Walk::new(values, control)?.run(control)?
    } else {
        let (positions, added) = book_by_ply(plan.game(), u32::MAX, control)?;
        let mut positions = &positions[..];
        let count = |len| {
            let own = positions.split_off(..len).expect("the plies add up to all positions");
            Ok(sum(threads::try_map(own.chunks(PART as usize), |part| {
                outcomes(values, part, control)
            })?))
        };
        added.into_iter().map(count).collect::<Result<_>>()?
    };
    Ok((0..).zip(counts).map(|(ply, outcomes)| PlyOutcomes { ply, outcomes }).collect())
}

fn sum(all: impl IntoIterator<Item = Outcomes>) -> Outcomes {
    all.into_iter().fold(Outcomes::default(), |sum, outcomes| sum + outcomes)
}

fn outcomes<G: Solvable>(
    values: &dyn Indexed<Game = G>,
    positions: &[G::Position],
    control: &Control,
) -> Result<Outcomes> {
    Ok(sum(values.values(positions, control)?.into_iter().map(Outcomes::of)))
}

/// A breadth-first walk, with a bit for each position. A position's *number* in its tier is its
/// rank or, in a game with twins, its number as a twin.
struct Walk<'a, G: Solvable> {
    values: &'a dyn Indexed<Game = G>,
    twins: Option<Vec<Twins>>,
    /// The first word of each tier, and then the number of all words.
    starts: Vec<usize>,
}

impl<'a, G: Solvable> Walk<'a, G> {
    fn new(values: &'a dyn Indexed<Game = G>, control: &Control) -> Result<Self> {
        let plan = values.plan();
        let twins = G::backend()
            .tracing()
            .map(|_| plan.tiers().map(|tier| Twins::of(plan, tier)).collect());
        let mut walk = Self { values, twins, starts: vec![0] };
        for tier in plan.tiers() {
            walk.starts.push(walk.starts[tier] + Bits::words_for(walk.len(tier)));
        }
        control.afford(plan.positions(), (3 * walk.words() * size_of::<u64>()) as f64)?;
        Ok(walk)
    }

    fn words(&self) -> usize {
        self.starts[self.starts.len() - 1]
    }

    fn len(&self, tier: usize) -> u64 {
        let per_rank = self.twins.as_ref().map_or(1, |twins| twins[tier].per_rank());
        self.values.plan().space().size(tier) * per_rank
    }

    fn bits<'w>(&self, words: &'w [AtomicU64], tier: usize) -> Bits<'w> {
        Bits(&words[self.starts[tier]..self.starts[tier + 1]])
    }

    /// Adds a position to `next`, unless it has been `seen`.
    fn reach(&self, position: &G::Position, seen: &[AtomicU64], next: &[AtomicU64]) -> Result<()> {
        let plan = self.values.plan();
        let Some(Place { tier, rank }) = plan.place_of(position) else {
            return self.values.value(position).and(Err(plan.outside(position)));
        };
        let as_twin =
            |twins: &Vec<Twins>| twins[tier].number(Twin::of(plan.game(), position, rank));
        let number = self.twins.as_ref().map_or(rank, as_twin);
        if self.bits(seen, tier).add(number, 1) != 0 {
            self.bits(next, tier).add(number, 1);
        }
        Ok(())
    }

    fn positions(
        &self,
        tier: usize,
        numbers: Range<u64>,
        among: &[AtomicU64],
    ) -> Result<Vec<G::Position>> {
        let plan = self.values.plan();
        let mut members = Vec::new();
        self.bits(among, tier).for_each(numbers, |number| members.push(number));
        let Some(twins) = &self.twins else { return plan.positions_of(tier, &members) };
        Ok(twins[tier].positions(plan, tier, &members).into_iter().map(|(_, twin)| twin).collect())
    }

    fn run(&self, control: &Control) -> Result<Vec<Outcomes>> {
        let plan = self.values.plan();
        let seen = &Buffer::zeroed(self.words())?;
        let mut current = Buffer::zeroed(self.words())?;
        self.reach(&plan.game().start(), seen, &current)?;
        let mut counts = Vec::new();
        let mut positions = 0;
        loop {
            let next = Buffer::zeroed(self.words())?;
            let mut count = Outcomes::default();
            for tier in plan.tiers().filter(|&tier| self.bits(&current, tier).count() > 0) {
                let parts = threads::parts_of(self.len(tier), PART).collect_vec();
                count += sum(threads::try_map(parts, |numbers| {
                    let positions = self.positions(tier, numbers, &current)?;
                    for (_, successor) in
                        positions.iter().flat_map(|position| plan.game().moves(position))
                    {
                        self.reach(&successor, seen, &next)?;
                    }
                    outcomes(self.values, &positions, control)
                })?);
            }
            if count.total() == 0 {
                return Ok(counts);
            }
            positions += count.total();
            control.tell(Event::Listing { positions, bytes: (3 * size_of_val(&seen[..])) as u64 });
            counts.push(count);
            current = next;
        }
    }
}
