//! One walk over the positions that play can reach and that have more than one move, those with the
//! fewest stones first. Two positions that differ only by an exchange of colours count once.

use itertools::Itertools;
use stonepurse_engine::analysis::choices::Evaluation;
use stonepurse_engine::analysis::walk::{Extent, for_each_tier, listed};
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{Game, Side, Value, Variant};
use stonepurse_engine::runtime::{Control, threads};
use stonepurse_engine::solve::reach::{Marks, Ranks, Twin, TwinSet};
use stonepurse_engine::solve::{Indexed, Solution, Values};
use stonepurse_games::stones::{Move, Position, Stones};

use crate::evidence::{Tally, probe_command};

/// How much the choice of a move matters.
#[derive(Default, derive_more::AddAssign)]
pub(super) struct Choices {
    /// Whether the choice decides the outcome, over all positions.
    pub decisive: Tally,
    /// As `decisive`, over the positions whose piles are at least two thirds full.
    pub decisive_late: Tally,
    /// As `decisive`, over the positions with emptier piles.
    pub decisive_earlier: Tally,
    /// Whether more than one move keeps the win, over the won positions.
    pub several_wins: Tally,
}

/// What comes of offering a capture, over the positions in which the mover can capture nothing. The
/// mover is *cornered* if every move offers a capture. A *short offer* lets the opponent capture
/// with fewer stones than a turn must lay.
#[derive(Default, derive_more::AddAssign)]
pub(super) struct Offers {
    /// Whether a cornered mover loses at least a stone over the rest of the game.
    pub cornered_loses: Tally,
    /// Whether a mover who is not cornered loses at least a stone.
    pub others_lose: Tally,
    /// Whether a cornered mover gains at least a stone.
    pub cornered_gains: Tally,
    /// Whether only short offers keep the value, over the positions that have both a safe move and
    /// a short offer.
    pub pays: Tally,
    /// Over the hits of `pays`: whether there is a best offer such that every way to accept it
    /// allows a capture in return at once.
    pub is_repaid: Tally,
}

#[derive(Default, derive_more::AddAssign)]
pub(crate) struct Survey {
    pub(super) choices: Choices,
    pub(super) offers: Offers,
}

/// The piles that hold opposing stones, and that the side to move could fill by laying at most
/// `stones` stones.
fn targets(game: &Stones, position: &Position, stones: u32) -> impl Iterator<Item = usize> + Clone {
    let most = game.hand(position.reserve(position.turn()).into()).most.min(stones);
    (0..position.piles().len()).filter(move |&pile| {
        position.piles()[pile][(!position.turn()).index()] > 0 && game.room(position, pile) <= most
    })
}

fn captured(game: &Stones, from: &Position, to: &Position) -> u32 {
    game.layer(from) - game.layer(to)
}

fn most_captured(game: &Stones, position: &Position) -> u32 {
    let mut most = 0;
    if targets(game, position, u32::MAX).next().is_some() {
        game.for_each_move(position, |_, next| most = most.max(captured(game, position, &next)));
    }
    most
}

/// Whether the side to move can capture with fewer stones than a turn must lay.
fn has_short_capture(game: &Stones, position: &Position) -> bool {
    let mut targets = targets(game, position, game.rules().must - 1);
    targets.any(|pile| {
        let fills =
            |(step, _): &(Move, _)| u32::from(step.laid()[pile]) >= game.room(position, pile);
        game.moves(position).iter().any(fills)
    })
}

impl Choices {
    fn add(&mut self, game: &Stones, position: &Position, evaluation: &Evaluation<Stones>) {
        let safe = evaluation.safe_moves();
        let is_decisive = safe < evaluation.choices.len();
        let laid: u32 = (0..position.piles().len()).map(|pile| position.height(pile)).sum();
        let is_late = 3 * laid >= 2 * game.rules().piles.iter().sum::<u32>();
        let by_height = if is_late { &mut self.decisive_late } else { &mut self.decisive_earlier };
        by_height.add(is_decisive, String::new);
        self.decisive.add(is_decisive, String::new);
        if evaluation.value > Value::ZERO {
            self.several_wins.add(safe > 1, String::new);
        }
    }

    pub(super) fn over(solution: &Solution<Stones>, control: &Control) -> Result<Self> {
        let add = |survey: &mut Survey, position: &_, evaluation: &_| {
            survey.choices.add(solution.game(), position, evaluation);
        };
        Ok(Survey::by(solution, &add, control)?.choices)
    }
}

impl Offers {
    fn add(&mut self, game: &Stones, position: &Position, evaluation: &Evaluation<Stones>) {
        let example = || probe_command(game, position);
        let to_come = evaluation.value - game.standing(position);
        let loses = to_come <= Value::points(-1);
        if evaluation.choices.iter().all(|choice| most_captured(game, &choice.to) > 0) {
            self.cornered_loses.add(loses, String::new);
            self.cornered_gains.add(to_come >= Value::points(1), example);
            return;
        }
        self.others_lose.add(loses, String::new);
        if !evaluation.choices.iter().any(|choice| has_short_capture(game, &choice.to)) {
            return;
        }
        let pays = evaluation.keeping().all(|choice| has_short_capture(game, &choice.to));
        self.pays.add(pays, String::new);
        if pays {
            let is_repaid = |offer: &Position| {
                let replies = game.moves(offer).into_iter().map(|(_, reply)| reply);
                let mut takes = replies.filter(|reply| captured(game, offer, reply) > 0);
                takes.all(|taken| most_captured(game, &taken) > 0)
            };
            self.is_repaid.add(evaluation.keeping().any(|choice| is_repaid(&choice.to)), example);
        }
    }
}

type Add<'a> = dyn Fn(&mut Survey, &Position, &Evaluation<Stones>) + Sync + 'a;

impl Survey {
    pub(crate) fn of(solution: &Solution<Stones>, control: &Control) -> Result<Self> {
        let game = solution.game();
        let add = |survey: &mut Self, position: &Position, evaluation: &Evaluation<Stones>| {
            survey.choices.add(game, position, evaluation);
            if evaluation.choices.iter().all(|choice| captured(game, position, &choice.to) == 0) {
                survey.offers.add(game, position, evaluation);
            }
        };
        Self::by(solution, &add, control)
    }

    fn by(solution: &Solution<Stones>, add: &Add, control: &Control) -> Result<Self> {
        let plan = solution.plan();
        let reachable =
            Marks::traced(solution.game(), Ranks::Listed, &control.beside(solution.bytes()))?;
        let survey_part = |tier, ranks: std::ops::Range<u64>| {
            control.check()?;
            let mut survey = Self::default();
            let either_side =
                |rank| TwinSet { first: Twin { rank, turn: Side::Red, red_bank: 0 }, mask: 0b11 };
            let is_reached = |&rank: &u64| reachable.unmarked(tier, either_side(rank)).mask != 0b11;
            for position in &plan.positions_of(tier, &ranks.filter(is_reached).collect_vec())? {
                let evaluation = Evaluation::of(solution, position)?;
                if evaluation.choices.len() > 1 {
                    add(&mut survey, position, &evaluation);
                }
            }
            Ok(survey)
        };
        let mut all = Self::default();
        for_each_tier("counting", &listed(plan), control, |Extent { tier, len }| {
            for part in threads::try_map(threads::parts(len), |ranks| survey_part(tier, ranks))? {
                all += part;
            }
            Ok(())
        })?;
        Ok(all)
    }
}
