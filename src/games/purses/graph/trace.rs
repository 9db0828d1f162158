//! What play can reach in stage two.
//!
//! Every layout can be placed, so stage one needs no tracing. And a flag only takes moves away, so a
//! position with one is left unmarked once its layout is marked without it.

use super::lifts::{Lifts, NO_CARRY, slots};
use crate::error::Result;
use crate::games::purses::flags::banned_carry;
use crate::games::purses::space::{PurseSpace, Tier};
use crate::games::purses::{Passing, Phase, Position, Purses};
use crate::games::ranking::keys::{Key, KeyRanking};
use crate::model::{Game, Place, Space};
use crate::runtime::{Control, threads};
use crate::solve::Plan;
use crate::solve::reach::{Expand, Marks};

pub(in crate::games::purses) fn trace_bytes(plan: &Plan<Purses>) -> f64 {
    Lifts::memory(plan.space(), plan.space().halves.limit)
}

pub(in crate::games::purses) fn trace(
    plan: &Plan<Purses>,
    marks: &Marks,
    control: &Control,
) -> Result<()> {
    let space = plan.space();
    let ranking = KeyRanking::new(&space.halves, space.halves.limit);
    let lifts = Lifts::new(space, &ranking, space.halves.limit, None)?;
    let tracer = &Tracer { space, ranking, lifts, marks };

    let placed = space.number(Tier::Placed);
    threads::try_map(threads::parts(space.size(placed)), |ranks| {
        plan.positions_at(placed, ranks).iter().for_each(|position| tracer.open(position));
        control.check()
    })?;
    let expander = |tier| -> Result<Expand> {
        Ok(Box::new(move |ranks| {
            if !space.is_setup(tier) {
                plan.positions_of(tier, ranks).iter().for_each(|from| tracer.expand(tier, from));
            }
        }))
    };
    marks.spread(plan, usize::MAX, &expander, control)
}

struct Tracer<'a> {
    space: &'a PurseSpace,
    ranking: KeyRanking,
    lifts: Lifts,
    marks: &'a Marks,
}

impl Tracer<'_> {
    fn mark(&self, position: &Position) {
        self.marks.mark(self.space.rank(position).expect("play reaches it"));
    }

    /// Marks where stage two begins, after the last coin is placed.
    fn open(&self, position: &Position) {
        let game = &self.space.game;
        if game.must_carry(position) {
            game.for_each_move(position, |_, next| self.mark(&next));
        } else {
            self.mark(&game.canonical(position));
        }
    }

    /// The place of a layout without a flag.
    #[inline]
    fn place(&self, tier: usize, key: Key) -> Place {
        Place { tier, rank: (self.ranking.places()(key) - self.ranking.tier(tier).start) as u64 }
    }

    fn expand(&self, tier: usize, position: &Position) {
        let game = &self.space.game;
        if position.phase == Phase::Over || tier == 0 {
            return;
        }
        let sum = self.lifts.sum(position.commons());
        let banned = banned_carry(position.phase);
        let can_pass = game.rules.passing == Passing::Free && position.phase != Phase::Passed;
        let mut needs_flags = can_pass && !self.marks.contains(self.place(tier, sum.mirrored));
        for slot in slots(sum.banking | sum.staying) {
            let lift = self.lifts.of(position, slot);
            let place = self.place(tier - usize::from(lift.banked), sum.mirrored + lift.added);
            if self.marks.contains(place) || Some(lift.carry) == banned {
                continue;
            } else if lift.ban_after(position) == NO_CARRY {
                self.marks.mark(place);
            } else {
                needs_flags = true;
            }
        }
        if needs_flags {
            game.for_each_move(position, |_, next| self.mark_if_needed(&next));
        }
    }

    fn mark_if_needed(&self, position: &Position) {
        let without_flag = || self.space.rank(&Position { phase: Phase::Moving, ..*position });
        if matches!(position.phase, Phase::Passed | Phase::Banned { .. })
            && without_flag().is_some_and(|place| !self.marks.contains(place))
        {
            self.mark(position);
        }
    }
}
