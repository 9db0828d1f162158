//! The author's claims P2 to P6, over many small variants, the smallest first.

use itertools::Itertools;

use super::claim::{Claim, Tally, probe_command};
use super::variants::variants;
use crate::analysis::choices::{Choice, Evaluation};
use crate::analysis::walk::Extent;
use crate::error::Result;
use crate::games::purses::{Move, Position, Purses, StartRule, Tier};
use crate::model::{Side, Value, Values, Variant};
use crate::runtime::Control;
use crate::solve::{Indexed, Solution, solve};

const VARIANTS: &str = "--purses 2..6 --coins 2..16";

#[derive(Default)]
struct Tallies {
    beginning_gains: Tally,
    beginner_wins: Tally,
    beginner_loses: Tally,
    modest: Advice,
    near: Advice,
    far_side_helps: Tally,
    far_side_harms: Tally,
    only_sowing: Tally,
    sowing_banks: Tally,
    sowing_spoils: Tally,
}

/// How a piece of advice on placing fares, where it tells some placements from the others.
#[derive(Default)]
struct Advice {
    /// The positions in which all advised placements lose value.
    positions: Tally,
    /// The advised placements that do, and the others that do.
    advised: Tally,
    others: Tally,
}

impl Advice {
    fn add(
        &mut self,
        evaluation: &Evaluation<Purses>,
        is_advised: impl Fn(&Choice<Purses>) -> bool,
        example: impl FnOnce() -> String,
    ) {
        if evaluation.choices.iter().map(&is_advised).all_equal() {
            return;
        }
        self.positions.add(!evaluation.keeping().any(&is_advised), example);
        for choice in &evaluation.choices {
            let tally = if is_advised(choice) { &mut self.advised } else { &mut self.others };
            tally.add(choice.value < evaluation.value, String::new);
        }
    }

    fn is_always_good(&self) -> bool {
        self.positions.hits == 0
    }

    fn is_mostly_good(&self) -> bool {
        self.advised.share() < self.others.share()
    }

    fn claim(&self, id: &str, claim: &str, tests: &[bool], scope: &str) -> Claim {
        let figure = format!(
            "Over {scope}, every advised placement throws value away in {}. \
             An advised placement does so {} of the time, and any other {}.",
            self.positions,
            self.advised.percent(),
            self.others.percent()
        );
        Claim::new(id, claim, tests, figure)
            .shown_by("The advice loses value here", self.positions.first.clone())
    }
}

impl Tallies {
    fn final_layout(&mut self, solution: &Solution<Purses>, position: &Position) -> Result<()> {
        let StartRule { red_begins, green_begins, .. } = StartRule::of(solution, position)?;
        let value = solution.value(position)?;
        let example = || probe_command(solution.game(), position);
        self.beginning_gains.add(red_begins > green_begins, example);
        self.beginner_wins.add(value > Value::ZERO, example);
        self.beginner_loses.add(value < Value::ZERO, example);
        let commons = position.commons();
        let half = commons.len() / 2;
        if commons.iter().rev().take(half).sum::<u16>() > commons[..half].iter().sum() {
            let for_red = value.seen_by(Side::Red, position.turn);
            self.far_side_helps.add(for_red > Value::ZERO, example);
            self.far_side_harms.add(for_red < Value::ZERO, example);
        }
        Ok(())
    }

    fn placement(&mut self, solution: &Solution<Purses>, position: &Position) -> Result<()> {
        let game = solution.game();
        let evaluation = Evaluation::of(solution, position)?;
        let example = || probe_command(game, position);
        let is_modest = |choice: &Choice<Purses>| {
            let carries = game.best_carries(&choice.to).roles(position.turn);
            carries.mover <= carries.opponent
        };
        self.modest.add(&evaluation, is_modest, example);
        if 3 * u32::from(position.in_play()) < game.rules().coins {
            let nearest = Move::Place(if position.turn == Side::Red { position.len } else { 1 });
            self.near.add(&evaluation, |choice| choice.step == nearest, example);
        }
        Ok(())
    }

    /// Red is to move.
    fn stage_two(&mut self, solution: &Solution<Purses>, position: &Position) -> Result<()> {
        let game = solution.game();
        let evaluation = Evaluation::of(solution, position)?;
        let is_sowing = |choice: &Choice<Purses>| matches!(choice.step, Move::Sow(..));
        if !evaluation.choices.iter().any(is_sowing) {
            return Ok(());
        }
        let example = || probe_command(game, position);
        let is_needed = evaluation.keeping().all(is_sowing);
        self.only_sowing.add(is_needed, example);
        if is_needed {
            let banks =
                |choice: &Choice<Purses>| choice.to.banked(Side::Red) > position.banked(Side::Red);
            let threat = |at: &Position| game.best_carries(at).green;
            let spoils = |choice: &Choice<Purses>| threat(&choice.to) < threat(position);
            self.sowing_banks.add(evaluation.keeping().any(banks), example);
            self.sowing_spoils.add(evaluation.keeping().any(spoils), example);
        }
        Ok(())
    }
}

pub(super) fn all(control: &Control) -> Result<Vec<Claim>> {
    let mut tallies = Tallies::default();
    let games = variants::<Purses>(&[VARIANTS])?;
    for game in games.iter().sorted_by_key(|game| (game.rules().coins, game.rules().purses)) {
        let solution = solve(game, &control.silent())?;
        let plan = solution.plan();
        let layouts = |tier| Extent::listed(plan, plan.space().number(tier));
        let coins = game.rules().coins as usize;
        layouts(Tier::Placed).for_each(plan, control, |at| tallies.final_layout(&solution, &at))?;
        for placed in 0..coins {
            layouts(Tier::Placing(placed))
                .for_each(plan, control, |at| tallies.placement(&solution, &at))?;
        }
        // Fewer coins in play are the top tiers of the smaller variants.
        for in_play in coins - 1..=coins {
            layouts(Tier::InPlay(in_play))
                .for_each(plan, control, |at| tallies.stage_two(&solution, &at))?;
        }
    }
    Ok(claims(tallies))
}

fn claims(tallies: Tallies) -> Vec<Claim> {
    let Tallies {
        beginning_gains,
        beginner_wins,
        beginner_loses,
        far_side_helps,
        far_side_harms,
        only_sowing,
        sowing_banks,
        sowing_spoils,
        modest,
        near,
    } = &tallies;
    vec![
        Claim::new("P2",
                "Beginning stage two is an advantage, so one should aim for the weaker first move.", &[
                beginning_gains.share() > 0.5,
                beginner_wins.hits > beginner_loses.hits,
                beginner_loses.hits == 0,
            ], format!(
                "Over the final layouts of `{VARIANTS}`, beginning gains coins in {beginning_gains}. The player \
                 whom the rule lets begin wins {} of them, but loses {}.",
                beginner_wins.percent(),
                beginner_loses.percent()
            )).shown_by("The player who begins loses here", beginner_loses.first.clone()),
        modest.claim(
            "P3",
            "Place each coin so that your best carry does not exceed the opponent's.",
            &[modest.is_always_good(), modest.is_mostly_good()],
            "the positions of those variants in which some placements do so and some do not",
        ),
        near.claim(
            "P4",
            "Early on, placing near the opponent's purse is always good.",
            &[near.is_always_good()],
            "the first third of their placements, with the purse next to the opponent's as the advice",
        ),
Claim::new("P5", "Many coins on the opponent's side help you, since he overshoots his purse.", &[far_side_helps.hits > far_side_harms.hits, far_side_harms.hits == 0], format!(
                "Of their final layouts with more coins in Green's half of the row than in Red's, Red wins \
                 {far_side_helps} and loses {}.",
                far_side_harms.percent()
            )).shown_by("Red loses here", far_side_harms.first.clone()),
        Claim::new("P6",
                "Sowing is useful to bank at least one coin, and to spoil a carry that the opponent has prepared.", &[sowing_banks.hits > 0, sowing_spoils.hits > 0], format!(
                "Of their layouts that allow a sowing, only a sowing keeps the value in {only_sowing}. In {} of \
                 those a best one banks a coin, and in {} it lowers the opponent's best carry.",
                sowing_banks.percent(),
                sowing_spoils.percent()
            )).shown_by(
                "Only sowing keeps the value here, and it spoils a carry",
                sowing_spoils.first.clone(),
            ),
    ]
}
