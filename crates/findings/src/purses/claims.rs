//! The author's claims P2 to P6, over many small variants, the smallest first.

use std::collections::BTreeMap;

use itertools::Itertools;
use stonepurse_engine::analysis::choices::{Choice, Evaluation};
use stonepurse_engine::analysis::tally::{Comparisons, Outcomes};
use stonepurse_engine::analysis::walk::Extent;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{Side, Value, Variant};
use stonepurse_engine::runtime::Control;
use stonepurse_engine::solve::{Indexed, Solution, Values, solve};
use stonepurse_engine::text::percent;
use stonepurse_games::purses::{Beginning, Move, Position, Purses, Tier};

use crate::evidence::{Advice, Claim, First, Tally, Test, probe_command};
use crate::variants::variants;

pub(crate) const VARIANTS: &str = "--purses 2..6 --coins 2..16";

/// The outcomes of some final layouts for one of the players, and the first layout that he loses.
#[derive(Clone, Default, derive_more::AddAssign)]
struct Fortunes {
    outcomes: Outcomes,
    first_loss: First,
}

impl Fortunes {
    fn add(&mut self, value: Value, example: impl FnOnce() -> String) {
        self.outcomes += Outcomes::of(value);
        if value < Value::ZERO {
            self.first_loss.offer(example);
        }
    }

    fn test(&self, statement: &str) -> Test {
        Test::rather(statement, self.outcomes.win, self.outcomes.loss)
    }

    fn drawn(&self) -> String {
        percent(self.outcomes.draw, self.outcomes.total())
    }
}

#[derive(Clone, Default, derive_more::AddAssign)]
struct Tallies {
    beginning: Comparisons,
    weaker: Fortunes,
    modest: Advice,
    near: Advice,
    /// The outcomes for the player who has fewer coins on his own side than on the opponent's.
    far_side: Fortunes,
    only_sowing: Tally,
    sowing_banks: Tally,
    sowing_spoils: Tally,
}

impl Tallies {
    fn final_layout(&mut self, solution: &Solution<Purses>, position: &Position) -> Result<()> {
        let rule = Beginning::of(solution, position)?;
        let value = solution.value(position)?;
        let example = || probe_command(solution.game(), position);
        self.beginning += Comparisons::of(rule.red_begins - rule.green_begins);
        if rule.red_carry != rule.green_carry {
            self.weaker.add(value, example);
        }
        let commons = position.commons();
        let half = commons.len() / 2;
        let reds_side: u16 = commons[..half].iter().sum();
        let greens_side: u16 = commons.iter().rev().take(half).sum();
        if reds_side != greens_side {
            let player = if reds_side < greens_side { Side::Red } else { Side::Green };
            self.far_side.add(value.seen_by(player, position.turn()), example);
        }
        Ok(())
    }

    fn placement(&mut self, solution: &Solution<Purses>, position: &Position) -> Result<()> {
        let game = solution.game();
        let evaluation = Evaluation::of(solution, position)?;
        let example = || probe_command(game, position);
        let is_modest = |at: usize| {
            let carries = game.best_carries(&evaluation.choices[at].to).roles(position.turn());
            carries.mover <= carries.opponent
        };
        self.modest.add(&evaluation, is_modest, example);
        if 3 * u32::from(position.in_play()) < game.rules().coins {
            let nearest = Move::Place(if position.turn() == Side::Red {
                position.commons().len() as u8
            } else {
                1
            });
            self.near.add(&evaluation, |at| evaluation.choices[at].step == nearest, example);
        }
        Ok(())
    }

    /// Counts a position of stage two, in which Red must be the side to move.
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

pub(crate) fn all(control: &Control) -> Result<Vec<Claim>> {
    let mut evidence = Evidence::default();
    let games = variants::<Purses>(&[VARIANTS])?;
    for game in games.iter().sorted_by_key(|game| (game.rules().coins, game.rules().purses)) {
        let solution = solve(game, &control.silent())?;
        let mut tallies = Tallies::default();
        let plan = solution.plan();
        let layouts = |tier| Extent::listed(plan, plan.space().number(tier));
        let coins = game.rules().coins as usize;
        layouts(Tier::Placed).for_each(plan, control, |at| tallies.final_layout(&solution, &at))?;
        for placed in 0..coins {
            layouts(Tier::Placing(placed))
                .for_each(plan, control, |at| tallies.placement(&solution, &at))?;
        }
        // The tiers with fewer coins in play are counted as the top tiers of the smaller variants.
        for in_play in coins - 1..=coins {
            layouts(Tier::InPlay(in_play))
                .for_each(plan, control, |at| tallies.stage_two(&solution, &at))?;
        }
        *evidence.by_purses.entry(game.rules().purses).or_default() += tallies.clone();
        evidence.all += tallies;
    }
    Ok(vec![evidence.p2(), evidence.p3(), evidence.p4(), evidence.p5(), evidence.p6()])
}

#[derive(Default)]
struct Evidence {
    all: Tallies,
    by_purses: BTreeMap<u32, Tallies>,
}

impl Evidence {
    /// The mean of `test` over the numbers of purses. If the cases were pooled, the variants with
    /// the most purses would decide alone, since they have most of the layouts.
    fn test(&self, test: fn(&Tallies) -> Test) -> Test {
        Test::mean(&self.by_purses.values().map(test).collect_vec())
    }

    fn p2(&self) -> Claim {
        let Tallies { beginning, weaker, .. } = &self.all;
        Claim::new(
            "P2",
            "Beginning stage two is an advantage, so one should aim for the weaker first move.",
            vec![
                self.test(|Tallies { beginning, .. }| {
                    Test::rather("Where it makes a difference, beginning gets more", beginning.better, beginning.worse)
                }),
                self.test(|tallies| tallies.weaker.test("Where somebody wins, it is the player with the weaker carry")),
            ],
            format!(
                "The cases are final layouts. Beginning makes no difference in {} of all, and {} of those with \
                 unequal carries are drawn.",
                percent(beginning.equal, beginning.total()),
                weaker.drawn()
            ),
        )
        .shown_by("The weaker carry loses here", weaker.first_loss.0.clone())
    }

    fn p3(&self) -> Claim {
        Claim::new(
            "P3",
            "Place each coin so that your best carry does not exceed the opponent's.",
            vec![self.test(|tallies| tallies.modest.test("Such a placement keeps the value"))],
            "The cases are from all of stage one.",
        )
        .shown_by("The advice loses value here", self.all.modest.counterexample.0.clone())
    }

    fn p4(&self) -> Claim {
        Claim::new(
            "P4",
            "Early on, placing near the opponent's purse is always good.",
            vec![self.test(|tallies| {
                tallies.near.test("The purse next to the opponent's keeps the value")
            })],
            "The cases are from the first third of stage one, where few placements matter at all.",
        )
        .shown_by("The advice loses value here", self.all.near.counterexample.0.clone())
    }

    fn p5(&self) -> Claim {
        let far_side = &self.all.far_side;
        Claim::new(
            "P5",
            "Many coins on the opponent's side help you, since he overshoots his purse.",
            vec![self.test(|tallies| {
                tallies.far_side.test("Where somebody wins, it is the player with fewer coins on his own half of the row")
            })],
            format!("The cases are final layouts with unequal halves, of which {} are drawn.", far_side.drawn()),
        )
        .shown_by("That player loses here", far_side.first_loss.0.clone())
    }

    fn p6(&self) -> Claim {
        Claim::new(
            "P6",
            "Sowing is useful to bank at least one coin, and to spoil a carry that the opponent has prepared.",
            vec![
                self.test(|tallies| Test::possible("Only a sowing keeps the value", &tallies.only_sowing)),
                self.test(|tallies| Test::possible("A best one then banks a coin", &tallies.sowing_banks)),
                self.test(|tallies| Test::possible("A best one then lowers the opponent's best carry", &tallies.sowing_spoils)),
            ],
            "The cases are the layouts of stage two that allow a sowing.",
        )
        .shown_by("Only a sowing that spoils a carry keeps the value here", self.all.sowing_spoils.first.0.clone())
    }
}
