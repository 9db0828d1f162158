//! The author's claims P2 to P6, over many small variants, the smallest first.

use itertools::Itertools;

use super::claim::{Claim, Tally, probe_command};
use crate::analysis::choices::Evaluation;
use crate::error::Result;
use crate::games::purses::StartRule;
use crate::games::purses::{Move, Position, Purses};
use crate::model::Values;
use crate::model::{Side, Value};
use crate::runtime::Control;
use crate::solve::Indexed;
use crate::{Solution, Variant, solve};

const VARIANTS: &str = "--purses 2..6 --coins 2..16";

#[derive(Default)]
struct Tallies {
    beginning_gains: Tally,
    beginner_wins: Tally,
    beginner_loses: Tally,
    /// For P3 and P4: the positions in which all advised placements lose value, and the advised
    /// and the other placements that do.
    modest: [Tally; 3],
    near: [Tally; 3],
    far_side_helps: Tally,
    far_side_harms: Tally,
    only_sowing: Tally,
    sowing_banks: Tally,
    sowing_spoils: Tally,
}

/// Each move with its result, and whether it keeps the value.
fn choices(
    solution: &Solution<Purses>,
    position: &Position,
) -> Result<Vec<(Move, Position, bool)>> {
    let Evaluation { value, choices } = Evaluation::of(solution, position)?;
    Ok(choices.into_iter().map(|choice| (choice.step, choice.to, choice.value == value)).collect())
}

impl Tallies {
    fn final_layout(&mut self, solution: &Solution<Purses>, position: &Position) -> Result<()> {
        let StartRule { red_begins, green_begins, .. } = StartRule::of(solution, position)?;
        let (value, example) =
            (solution.value(position)?, || probe_command(solution.game(), position));
        self.beginning_gains.add(red_begins > green_begins, example);
        self.beginner_wins.add(value > Value::ZERO, example);
        self.beginner_loses.add(value < Value::ZERO, example);
        let (commons, half) = (position.commons(), position.commons().len() / 2);
        if commons.iter().rev().take(half).sum::<u16>() > commons[..half].iter().sum() {
            let for_red = value.seen_by(Side::Red, position.turn);
            self.far_side_helps.add(for_red > Value::ZERO, example);
            self.far_side_harms.add(for_red < Value::ZERO, example);
        }
        Ok(())
    }

    fn placement(&mut self, solution: &Solution<Purses>, position: &Position) -> Result<()> {
        let (game, mover, choices) = (solution.game(), position.turn, choices(solution, position)?);
        let judge = |[positions, advised, others]: &mut [Tally; 3],
                     is_advised: &dyn Fn(Move, &Position) -> bool| {
            let (chosen, rest): (Vec<_>, Vec<_>) =
                choices.iter().partition(|(step, next, _)| is_advised(*step, next));
            if !chosen.is_empty() && !rest.is_empty() {
                positions.add(chosen.iter().all(|choice: &&(_, _, bool)| !choice.2), || {
                    probe_command(game, position)
                });
                chosen.iter().for_each(|choice| advised.add(!choice.2, String::new));
                rest.iter().for_each(|choice: &&(_, _, bool)| others.add(!choice.2, String::new));
            }
        };
        judge(&mut self.modest, &|_, next| {
            game.best_carries(next)[mover] <= game.best_carries(next)[!mover]
        });
        if 3 * u32::from(position.in_play()) < game.rules().coins {
            judge(&mut self.near, &|step, _| {
                step == Move::Place(if mover == Side::Red { position.len } else { 1 })
            });
        }
        Ok(())
    }

    fn stage_two(&mut self, solution: &Solution<Purses>, position: &Position) -> Result<()> {
        let (game, choices) = (solution.game(), choices(solution, position)?);
        let is_sowing = |choice: &(Move, Position, bool)| matches!(choice.0, Move::Sow(..));
        if choices.iter().any(is_sowing) {
            let best = choices.iter().filter(|choice| choice.2).collect_vec();
            let (needed, example) =
                (best.iter().all(|choice| is_sowing(choice)), || probe_command(game, position));
            self.only_sowing.add(needed, example);
            if needed {
                let threat = |at: &Position| game.best_carries(at).green;
                self.sowing_banks.add(
                    best.iter()
                        .any(|choice| choice.1.banked(Side::Red) > position.banked(Side::Red)),
                    example,
                );
                self.sowing_spoils
                    .add(best.iter().any(|choice| threat(&choice.1) < threat(position)), example);
            }
        }
        Ok(())
    }
}

pub(super) fn all(control: &Control) -> Result<Vec<Claim>> {
    let (mut tallies, games) = (Tallies::default(), super::variants::<Purses>(&[VARIANTS])?);
    for game in games.iter().sorted_by_key(|game| (game.rules().coins, game.rules().purses)) {
        let (solution, coins) = (solve(game, &control.silent())?, game.rules().coins);
        let index = solution.plan();
        crate::analysis::walk::Extent::listed(
            index,
            index.space().number(crate::games::purses::Tier::Placed),
        )
        .positions(index)
        .into_iter()
        .try_for_each(|position| tallies.final_layout(&solution, &position))?;
        for placed in 0..coins {
            crate::analysis::walk::Extent::listed(
                index,
                index.space().number(crate::games::purses::Tier::Placing(placed as usize)),
            )
            .positions(index)
            .into_iter()
            .try_for_each(|position| tallies.placement(&solution, &position))?;
        }
        // Fewer coins in play are the top layers of the smaller variants.
        for in_play in coins - 1..=coins {
            crate::analysis::walk::Extent::listed(
                index,
                index.space().number(crate::games::purses::Tier::InPlay(in_play as usize)),
            )
            .positions(index)
            .into_iter()
            .try_for_each(|position| tallies.stage_two(&solution, &position))?;
        }
    }
    Ok(claims(tallies))
}

fn advice(
    about: [&str; 2],
    scope: &str,
    [positions, advised, others]: [Tally; 3],
    only_tendency: bool,
) -> Claim {
    let figure = format!(
        "Over {scope}, every advised placement throws value away in {positions}. \
         An advised placement does so {} of the time, and any other {}.",
        advised.percent(),
        others.percent()
    );
    let tests = [positions.hits == 0, advised.share() < others.share()];
    Claim::new(
        about,
        &tests[..1 + usize::from(only_tendency)],
        figure,
        ("The advice loses value here", positions.first),
    )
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
        ..
    } = &tallies;
    vec![
        Claim::new(
            [
                "P2",
                "Beginning stage two is an advantage, so one should aim for the weaker first move.",
            ],
            &[
                beginning_gains.share() > 0.5,
                beginner_wins.hits > beginner_loses.hits,
                beginner_loses.hits == 0,
            ],
            format!(
                "Over the final layouts of `{VARIANTS}`, beginning gains coins in {beginning_gains}. The player \
                 whom the rule lets begin wins {} of them, but loses {}.",
                beginner_wins.percent(),
                beginner_loses.percent()
            ),
            ("The player who begins loses here", beginner_loses.first.clone()),
        ),
        advice(
            ["P3", "Place each coin so that your best carry does not exceed the opponent's."],
            "the positions of those variants in which some placements do so and some do not",
            tallies.modest.clone(),
            true,
        ),
        advice(
            ["P4", "Early on, placing near the opponent's purse is always good."],
            "the first third of their placements, with the purse next to the opponent's as the advice",
            tallies.near.clone(),
            false,
        ),
        Claim::new(
            ["P5", "Many coins on the opponent's side help you, since he overshoots his purse."],
            &[far_side_helps.hits > far_side_harms.hits, far_side_harms.hits == 0],
            format!(
                "Of their final layouts with more coins in Green's half of the row than in Red's, Red wins \
                 {far_side_helps} and loses {}.",
                far_side_harms.percent()
            ),
            ("Red loses here", far_side_harms.first.clone()),
        ),
        Claim::new(
            [
                "P6",
                "Sowing is useful to bank at least one coin, and to spoil a carry that the opponent has prepared.",
            ],
            &[sowing_banks.hits > 0, sowing_spoils.hits > 0],
            format!(
                "Of their layouts that allow a sowing, only a sowing keeps the value in {only_sowing}. In {} of \
                 those a best one banks a coin, and in {} it lowers the opponent's best carry.",
                sowing_banks.percent(),
                sowing_spoils.percent()
            ),
            (
                "Only sowing keeps the value here, and it spoils a carry",
                sowing_spoils.first.clone(),
            ),
        ),
    ]
}
