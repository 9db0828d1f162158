//! What a report counts over all positions of the stone game.

use std::ops::Range;

use itertools::Itertools;

use super::space::StoneSpace;
use super::{Position, Stones};
use crate::analysis::pass::{Analysed, Goal, Needs, Pass};
use crate::analysis::tally::{Comparisons, Outcomes};
use crate::error::Result;
use crate::model::{BySide, Game, Place, Space};
use crate::runtime::{Control, threads};
use crate::solve::Indexed;
use crate::solve::reach::Marks;

/// As [`StoneReport`](super::StoneReport) has them.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub outcomes: Outcomes,
    pub reachable: Outcomes,
    pub first_move: Comparisons,
    pub endless: u64,
    /// The largest distance, and the first place that has it.
    pub longest: Option<(u32, Place)>,
}

impl Counts {
    pub(super) fn over(values: &dyn Indexed<Game = Stones>, control: &Control) -> Result<Self> {
        let plan = values.plan();
        let space = plan.space();
        let tiers = plan.tiers().collect_vec();
        Needs::of(plan, &tiers, Goal::Values)?
            .afford(&control.beside(Marks::memory(plan) as u64))?;
        let reachable = Marks::reachable(plan.game(), control)?;
        let pass =
            Pass::new(values, &tiers, Goal::Values, None, &control.beside(reachable.bytes()))?;
        let counts = pass.run("counting", &tiers, &|analysed| {
            let tier = Counter { space, analysed: &analysed, reachable: &reachable };
            let first_half = space.half(space.living(analysed.tier)).end;
            Ok(Self::sum(threads::map(threads::parts(first_half), |ranks| tier.count(ranks))))
        })?;
        Ok(Self::sum(counts))
    }

    fn sum(parts: Vec<Self>) -> Self {
        let mut sum = Self::default();
        for part in parts {
            sum.outcomes += part.outcomes;
            sum.reachable += part.reachable;
            sum.first_move += part.first_move;
            sum.endless += part.endless;
            part.longest.into_iter().for_each(|(plies, place)| sum.add_distance(plies, place));
        }
        sum
    }

    #[inline]
    fn add_distance(&mut self, plies: u32, place: Place) {
        let is_longer =
            |&(most, first): &(u32, Place)| plies > most || plies == most && place < first;
        if self.longest.as_ref().is_none_or(is_longer) {
            self.longest = Some((plies, place));
        }
    }
}

struct Counter<'a> {
    space: &'a StoneSpace,
    analysed: &'a Analysed<'a>,
    reachable: &'a Marks,
}

impl Counter<'_> {
    /// Over some ranks of the tier's first half. If there is a second, it has the same boards with
    /// the other side to move, and those are counted too.
    fn count(&self, ranks: Range<u64>) -> Counts {
        let Self { space, analysed: Analysed { tier, analysis, .. }, .. } = *self;
        let game = &space.game;
        let living = space.living(*tier);
        let has_two_halves = living.red != living.green;
        let mut counts = Counts::default();
        let mut rank = ranks.start;
        space.unrank(*tier, ranks, |position: Position| {
            let turned = position.piles.map(|[red, green]| BySide { red: green, green: red });
            let turned = space.rank_in(&turned, living.swapped());
            let standing = game.standing(&position);
            let value = standing + analysis.to_come(rank);
            let turned_value = analysis.to_come(turned) - standing;
            // Either side gains the same by having the move.
            let first_move =
                game.result(&position).is_none().then(|| Comparisons::of(value + turned_value));
            let both = [(rank, value), (turned, turned_value)];
            for &(rank, value) in &both[..1 + usize::from(has_two_halves)] {
                let place = Place { tier: *tier, rank };
                counts.outcomes += Outcomes::of(value);
                counts.endless += u64::from(game.is_endless(value));
                counts.first_move += first_move.unwrap_or_default();
                if self.reachable.contains(place) {
                    counts.reachable += Outcomes::of(value);
                }
                counts.add_distance(analysis.distances.get(rank).unwrap_or(0), place);
            }
            rank += 1;
        });
        Counts { longest: counts.longest.filter(|&(plies, _)| plies > 0), ..counts }
    }
}
