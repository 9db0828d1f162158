//! The statistics that a report counts over all positions, for any game.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use itertools::Itertools;
use serde::{Deserialize, Deserializer, Serialize};

use super::pass::{Analysed, Goal, MoveCounts, Pass, PassMemory, after_setup};
use super::tally::{Comparisons, Outcomes};
use crate::error::Result;
use crate::model::{Place, Space, Value};
use crate::runtime::sync::Mutex;
use crate::runtime::{Control, threads};
use crate::solve::reach::{Marks, Ranks};
use crate::solve::{Indexed, Plan, Solvable};
use crate::text::{count, ratio, wrapped};

const ZUGZWANG_EXAMPLES: usize = 5;

/// The counts that every report has. They cover the same positions as a default export: the
/// positions without a flag, once the board is set up.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Census {
    /// How many positions the side to move wins, draws and loses.
    pub outcomes: Outcomes,
    /// How many positions have each distance to progress. `None` in a game without cycles.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "by_number")]
    pub plies: Option<BTreeMap<u32, u64>>,
    /// How many legal moves the unfinished positions have.
    pub branching: Branching,
    /// The number of unfinished boards on which whichever side moves loses. `None` in a game that
    /// does not implement [`with_other_turn`](crate::model::Variant::with_other_turn).
    pub mutual_zugzwangs: Option<u64>,
    /// The first few mutual zugzwangs, as text.
    pub zugzwang_examples: Vec<String>,
}

/// Reads the keys as strings and parses them, since serde cannot read numbers as the keys of a map
/// inside a flattened struct.
fn by_number<'de, D: Deserializer<'de>>(from: D) -> Result<Option<BTreeMap<u32, u64>>, D::Error> {
    let parse = |(key, count): (String, u64)| key.parse().map(|plies| (plies, count));
    let counts: Result<_, _> = BTreeMap::deserialize(from)?.into_iter().map(parse).collect();
    counts.map(Some).map_err(serde::de::Error::custom)
}

/// The number of legal moves in a position. Passing counts as a move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Branching {
    /// The mean over all unfinished positions.
    pub mean: f64,
    /// The most moves that any position has.
    pub max: u32,
}

impl Census {
    /// Makes the census from the `counts` of a pass over the tiers of `plan`.
    pub fn new<G: Solvable>(plan: &Plan<G>, counts: &Counts) -> Result<Self> {
        let MoveCounts { positions, moves, most } = counts.moves;
        let plies = (0..).zip(counts.plies.iter().copied()).skip(1).filter(|&(_, count)| count > 0);
        let text = |&place: &Place| plan.position_at(place).map(|position| position.to_string());
        Ok(Self {
            outcomes: counts.outcomes,
            plies: (!counts.plies.is_empty()).then(|| plies.collect()),
            branching: Branching { mean: ratio(moves as f64, positions), max: most },
            mutual_zugzwangs: (counts.first_move.total() > 0).then_some(counts.zugzwangs),
            zugzwang_examples: counts.first_zugzwangs.iter().map(text).try_collect()?,
        })
    }
}

/// Writes the census in sentences.
impl fmt::Display for Census {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { outcomes, branching: Branching { mean, max }, .. } = self;
        writeln!(f, "Of {} positions, the side to move\n  {outcomes}.", count(outcomes.total()))?;
        writeln!(f, "A turn has {mean:.1} moves on average, and at most {max}.")?;
        match self.mutual_zugzwangs {
            None => {}
            Some(0) => writeln!(f, "There is no board that whoever moves loses.")?,
            Some(boards) => {
                let examples = wrapped(&self.zugzwang_examples);
                write!(
                    f,
                    "Whoever moves loses on {} of the boards, such as\n{examples}",
                    count(boards)
                )?;
            }
        }
        if let Some(plies) = self.plies.as_ref().filter(|plies| !plies.is_empty()) {
            let counts = wrapped(plies.iter().map(|(plies, count)| format!("{plies}:{count}")));
            write!(f, "Positions by the plies until the next gain or the end:\n{counts}")?;
        }
        Ok(())
    }
}

/// The raw counts of a pass over all tiers, from which a [`Census`] or a game's report is made.
#[derive(Clone, Default)]
pub struct Counts {
    /// How many positions the side to move wins, draws and loses.
    pub outcomes: Outcomes,
    /// The outcomes of the unfinished positions that play reaches from the start. Twins, the
    /// positions that share a rank, are counted separately. All 0 unless the counts come from
    /// [`with_reachable`](Self::with_reachable).
    pub reachable: Outcomes,
    /// On how many unfinished boards having the move is better than, equal to and worse than not
    /// having the move.
    pub first_move: Comparisons,
    /// How many positions have a whole number as their value, such as 2 but not 2.5.
    pub whole_values: u64,
    /// The largest distance to progress, and the first place with that distance.
    pub longest: Option<(u32, Place)>,
    /// `plies[n]` is the number of positions with distance `n`, and `plies[0]` the number without a
    /// distance. Only positions in which play can cycle are counted.
    plies: Vec<u64>,
    moves: MoveCounts,
    zugzwangs: u64,
    first_zugzwangs: Vec<Place>,
}

fn counted_tiers<G: Solvable>(plan: &Plan<G>) -> Vec<usize> {
    after_setup(plan, &plan.tiers().collect_vec())
}

impl Counts {
    /// Fails if [`with_reachable`](Self::with_reachable) would not fit in memory. The check needs
    /// no values, so it can come before solving.
    pub fn afford<G: Solvable>(plan: &Plan<G>, control: &Control) -> Result<()> {
        control.afford(plan.positions(), Marks::tracing_memory(plan, Ranks::Listed))?;
        PassMemory::of(plan, &counted_tiers(plan), Goal::Values)?
            .afford(&control.beside(Marks::memory(plan, Ranks::Listed) as u64))
    }

    /// Finds the positions that play can reach, and then counts over the whole variant.
    pub fn with_reachable<G: Solvable>(
        values: &dyn Indexed<Game = G>,
        control: &Control,
    ) -> Result<Self> {
        Self::afford(values.plan(), control)?;
        let reachable = Marks::traced(values.game(), Ranks::Listed, control)?;
        Self::over(values, Some(&reachable), &control.beside(reachable.bytes()))
    }

    pub(crate) fn over<G: Solvable>(
        values: &dyn Indexed<Game = G>,
        reachable: Option<&Marks>,
        control: &Control,
    ) -> Result<Self> {
        let tiers = counted_tiers(values.plan());
        let pass = Pass::new(values, &tiers, Goal::Values, None, control)?;
        let all = Mutex::new(Self::default());
        pass.run("counting", &tiers, &|analysed| {
            let reachable = reachable
                .map(|marks| Reached::new(values.plan(), marks, analysed.tier))
                .transpose()?;
            let counter = Counter { values, analysed: &analysed, reachable };
            let mut counts = Self { moves: analysed.analysis.moves, ..Self::default() };
            // A large tier has too many parts to hold the counts of all at once, so the counts are
            // merged after every 256 parts.
            let parts = threads::parts(values.plan().space().first_half(analysed.tier)).chunks(256);
            for parts in &parts {
                let parts = threads::try_map(parts, |ranks| counter.count(ranks))?;
                counts = parts.into_iter().fold(counts, Self::merged);
            }
            let mut all = all.lock();
            *all = std::mem::take(&mut *all).merged(counts);
            Ok(())
        })?;
        Ok(all.into_inner())
    }

    fn merged(mut self, other: Self) -> Self {
        self.outcomes += other.outcomes;
        self.reachable += other.reachable;
        self.first_move += other.first_move;
        self.whole_values += other.whole_values;
        other.longest.into_iter().for_each(|(plies, place)| self.add_longest(plies, place));
        self.plies.resize(self.plies.len().max(other.plies.len()), 0);
        self.plies.iter_mut().zip(other.plies).for_each(|(sum, count)| *sum += count);
        self.moves += other.moves;
        self.zugzwangs += other.zugzwangs;
        other.first_zugzwangs.into_iter().for_each(|place| self.add_example(place));
        self
    }

    fn add_longest(&mut self, plies: u32, place: Place) {
        if self.longest.is_none_or(|(most, first)| plies > most || plies == most && place < first) {
            self.longest = Some((plies, place));
        }
    }

    fn add_example(&mut self, place: Place) {
        let at = self.first_zugzwangs.partition_point(|&earlier| earlier < place);
        if at < ZUGZWANG_EXAMPLES {
            self.first_zugzwangs.insert(at, place);
            self.first_zugzwangs.truncate(ZUGZWANG_EXAMPLES);
        }
    }

    #[inline(always)]
    fn add_distance(&mut self, plies: u32, place: Place) {
        if plies as usize + 1 >= self.plies.len() {
            self.plies.resize(plies as usize + 1, 0);
            if plies > 0 {
                self.add_longest(plies, place);
            }
        }
        self.plies[plies as usize] += 1;
    }

    /// Compares the two turns of one board. `value` is for the side to move at `place`. `turned` is
    /// for the other side, on the same board with that other side to move.
    #[inline(always)]
    fn add_turn(&mut self, value: Value, turned: Value, place: Place) {
        self.first_move += Comparisons::of(value + turned);
        if value.max(turned) < Value::ZERO {
            self.zugzwangs += 1;
            self.add_example(place);
        }
    }
}

struct Counter<'a, G: Solvable> {
    values: &'a dyn Indexed<Game = G>,
    analysed: &'a Analysed<'a>,
    reachable: Option<Reached<'a>>,
}

/// The positions of one tier that play reaches.
struct Reached<'a> {
    marks: &'a Marks,
    /// For each twin of a rank, its standing minus the standing of the listed position. Adding this
    /// lead to the listed position's value gives the twin's value.
    leads: Vec<Value>,
}

impl<'a> Reached<'a> {
    fn new<G: Solvable>(plan: &Plan<G>, marks: &'a Marks, tier: usize) -> Result<Self> {
        let game = plan.game();
        let twins = marks.twins(tier);
        let listed = &plan.position_at(Place { tier, rank: 0 })?;
        let lead = |number| {
            game.standing(&twins.twin(number).position(game, listed)) - game.standing(listed)
        };
        Ok(Self { marks, leads: (0..twins.per_rank()).map(lead).collect() })
    }

    /// Counts the outcomes of the twins at a place that play reaches. `value` is the value of the
    /// listed position at that place.
    #[inline(always)]
    fn add(&self, outcomes: &mut Outcomes, Place { tier, rank }: Place, value: Value) {
        self.marks.for_each_of_rank(tier, rank, |twin| {
            *outcomes += Outcomes::of(value + self.leads[twin])
        });
    }
}

impl<G: Solvable> Counter<'_, G> {
    /// Counts some ranks of the tier's first half. If the tier has a second half, the same boards
    /// with the other side to move are counted too.
    fn count(&self, ranks: Range<u64>) -> Result<Counts> {
        let Analysed { tier, ref analysis, .. } = *self.analysed;
        let plan = self.values.plan();
        let game = plan.game();
        let listed = plan.space().listed(tier);
        let has_second_half = plan.space().first_half(tier) < listed;
        let mut counts = Counts::default();
        for (rank, position) in ranks.clone().zip(&plan.positions_at(tier, ranks)?) {
            let place = Place { tier, rank };
            let standing = game.standing(position);
            let value = standing + analysis.to_come(rank);
            let can_cycle = game.can_cycle(position);
            let is_over = game.result(position).is_some();
            let reached = self.reachable.as_ref().filter(|_| !is_over);
            self.add(&mut counts, place, value, can_cycle, reached);

            let Some(turned) = game.with_other_turn(position) else { continue };
            let at_hand =
                plan.space().rank(&turned).filter(|at| at.tier == tier && at.rank < listed);
            let turned = match at_hand {
                Some(Place { rank, .. }) => analysis.to_come(rank) - standing,
                None => self.values.value(&turned)?,
            };
            let other = at_hand.filter(|_| has_second_half);
            if let Some(other) = other {
                self.add(&mut counts, other, turned, can_cycle, reached);
            }
            if !is_over {
                counts.add_turn(value, turned, place);
                other.into_iter().for_each(|other| counts.add_turn(turned, value, other));
            }
        }
        Ok(counts)
    }

    #[inline(always)]
    fn add(
        &self,
        counts: &mut Counts,
        place: Place,
        value: Value,
        can_cycle: bool,
        reached: Option<&Reached>,
    ) {
        counts.outcomes += Outcomes::of(value);
        counts.whole_values += u64::from(value.halves() % 2 == 0);
        if let Some(reached) = reached {
            reached.add(&mut counts.reachable, place, value);
        }
        if can_cycle {
            let plies = self.analysed.analysis.distances.get(place.rank);
            counts.add_distance(plies.unwrap_or(0), place);
        }
    }
}
