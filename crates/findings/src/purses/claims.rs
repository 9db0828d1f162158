//! The author's claims P2 to P6, over many small variants, the smallest first.

use std::collections::BTreeMap;

use itertools::Itertools;
use stonepurse_engine::analysis::choices::{Choice, Evaluation};
use stonepurse_engine::analysis::tally::Outcomes;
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
    /// Whether beginning stage two gets at least as much as not beginning it.
    beginning: Tally,
    weaker: Fortunes,
    modest: Advice,
    /// Whether an early placement next to the opponent's purse keeps the value, where some placement
    /// does not.
    near: Tally,
    near_fails: First,
    /// Whether the player who has more coins on the opponent's side than on his own has the larger
    /// best carry, where both the sides and the carries are unequal.
    far_side: Tally,
    only_sowing: Tally,
    sowing_banks: Tally,
    sowing_spoils: Tally,
}

impl Tallies {
    fn final_layout(&mut self, solution: &Solution<Purses>, position: &Position) -> Result<()> {
        let rule = Beginning::of(solution, position)?;
        let value = solution.value(position)?;
        let example = || probe_command(solution.game(), position);
        self.beginning.add(rule.red_begins >= rule.green_begins, String::new);
        if rule.red_carry == rule.green_carry {
            return Ok(());
        }
        self.weaker.add(value, example);
        let commons = position.commons();
        let half = commons.len() / 2;
        let reds_side: u16 = commons[..half].iter().sum();
        let greens_side: u16 = commons.iter().rev().take(half).sum();
        if reds_side != greens_side {
            let is_right = (reds_side < greens_side) == (rule.red_carry > rule.green_carry);
            self.far_side.add(is_right, String::new);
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
        let is_early = 3 * u32::from(position.in_play()) < game.rules().coins;
        if is_early && evaluation.keeping().count() < evaluation.choices.len() {
            let nearest = Move::Place(if position.turn() == Side::Red {
                position.commons().len() as u8
            } else {
                1
            });
            let keeps = evaluation.keeping().any(|choice| choice.step == nearest);
            self.near.add(keeps, String::new);
            if !keeps {
                self.near_fails.offer(example);
            }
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
            "Stage two is begun by the player with the weaker first move, so one should aim for that.",
            vec![
                Test::always("Beginning stage two does not hurt", beginning),
                self.test(|tallies| tallies.weaker.test("If somebody wins, it is the player with the weaker carry")),
            ],
            format!(
                "The first statement is a theorem, at any size: whoever must begin can pass, and the opponent \
                 must then begin in his place or accept a draw. The second is about few layouts, since {} of \
                 those with unequal carries are drawn.",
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
            vec![Test::always("The purse next to the opponent's keeps the value", &self.all.near)],
            "The cases are the few positions in the first third of stage one in which the placement matters at all.",
        )
        .shown_by("The advice loses value here", self.all.near_fails.0.clone())
    }

    fn p5(&self) -> Claim {
        Claim::new(
            "P5",
            "Many coins grouped near the opponent's purse give you a carry into your own, and him none, since he overshoots his purse.",
            vec![self.test(|Tallies { far_side, .. }| {
                let statement =
                    "The player with more coins on the far half of the row has the larger carry";
                Test::rather(statement, far_side.hits, far_side.cases - far_side.hits)
            })],
            "The cases are the layouts at the end of stage one whose halves are unequal, and whose best \
             carries are too. The lead is small because a carry must land exactly: a far purse gives you a \
             carry only if it holds just the right number of coins. The claim does not say who wins.",
        )
    }

    fn p6(&self) -> Claim {
        Claim::new(
            "P6",
            "Sowing is useful to bank at least one coin, and to spoil a carry that the opponent has prepared.",
            vec![
                self.test(|tallies| Test::sometimes("Only a sowing keeps the value", &tallies.only_sowing)),
                self.test(|tallies| Test::sometimes("A best one then banks a coin", &tallies.sowing_banks)),
                self.test(|tallies| Test::sometimes("A best one then lowers the opponent's best carry", &tallies.sowing_spoils)),
            ],
            "The cases are the layouts of stage two that allow a sowing.",
        )
        .shown_by("Only a sowing that spoils a carry keeps the value here", self.all.sowing_spoils.first.0.clone())
    }
}
