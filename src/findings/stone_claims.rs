//! The author's claims S2 to S6, over the positions that play can reach, the fewest stones first.

use itertools::Itertools;

use super::claim::{Claim, Tally, probe_command};
use super::variants::variants;
use crate::analysis::choices::{Choice, Evaluation};

use crate::analysis::walk::{Extent, for_each_tier, listed};
use crate::error::Result;
use crate::games::stones::{Move, Position, Rules, Stones};
use crate::model::{Game, Side, Value, Values, Variant};
use crate::runtime::{Control, threads};
use crate::solve::reach::Marks;
use crate::solve::{Indexed, Solution, solve};

/// Over the positions that have a choice of moves.
#[derive(Default, derive_more::AddAssign)]
struct Tallies {
    /// Whether the choice decides the outcome: in all, and by how full the piles are.
    decisive: Tally,
    decisive_early: Tally,
    decisive_late: Tally,
    /// Whether more than one move keeps a win.
    several_wins: Tally,
    /// With nothing to capture and no safe move: whether stones are lost, or gained.
    cornered_loses: Tally,
    cornered_gains: Tally,
    /// With both a safe move and a short offer: whether only short offers keep the value.
    offer_pays: Tally,
    offer_is_repaid: Tally,
}

/// Adds a position to some of the tallies.
type Count = fn(&mut Tallies, &Stones, &Position, &Evaluation<Stones>);

/// Whether a move fills a pile.
fn fills(game: &Stones, position: &Position, step: &Move, pile: usize) -> bool {
    u32::from(step.laid()[pile]) == game.room(position, pile)
}

/// Whether the side to move can capture by laying at most so many stones into one pile.
fn can_capture_with(game: &Stones, position: &Position, stones: u32) -> bool {
    let most = game.hand(position.reserve(position.turn).into()).most.min(stones);
    let has_prey = |&pile: &usize| position.piles[pile][(!position.turn).index()] > 0;
    let targets = (0..position.piles().len())
        .filter(has_prey)
        .filter(|&pile| game.room(position, pile) <= most);
    let mut captures = false;
    if targets.clone().next().is_some() {
        game.for_each_move(position, |step, _| {
            captures |= targets.clone().any(|pile| fills(game, position, &step, pile));
        });
    }
    captures
}

fn can_capture(game: &Stones, position: &Position) -> bool {
    can_capture_with(game, position, u32::MAX)
}

impl Tallies {
    fn count_choices(
        &mut self,
        game: &Stones,
        position: &Position,
        evaluation: &Evaluation<Stones>,
    ) {
        let example = || probe_command(game, position);
        let safe = evaluation.safe_moves();
        let is_decisive = safe < evaluation.choices.len();
        let laid: u32 = (0..position.piles().len()).map(|pile| position.height(pile)).sum();
        let room: u32 = game.rules().piles.iter().sum();
        self.decisive.add(is_decisive, example);
        if 3 * laid < room {
            self.decisive_early.add(is_decisive, example);
        } else if 3 * laid >= 2 * room {
            self.decisive_late.add(is_decisive, example);
        }
        if evaluation.value > Value::ZERO {
            self.several_wins.add(safe > 1, example);
        }
    }

    /// Red is to move.
    fn count_offers(
        &mut self,
        game: &Stones,
        position: &Position,
        evaluation: &Evaluation<Stones>,
    ) {
        let Evaluation { value, choices } = evaluation;
        if choices.iter().any(|choice| game.layer(&choice.to) < game.layer(position)) {
            return;
        }
        let example = || probe_command(game, position);
        let is_short_offer =
            |choice: &Choice<Stones>| can_capture_with(game, &choice.to, game.rules().must - 1);
        if choices.iter().all(|choice| can_capture(game, &choice.to)) {
            let to_come = *value - game.standing(position);
            self.cornered_loses.add(to_come <= Value::points(-1), example);
            self.cornered_gains.add(to_come >= Value::points(1), example);
        } else if choices.iter().any(is_short_offer) {
            let pays = evaluation.keeping().all(is_short_offer);
            self.offer_pays.add(pays, example);
            if pays {
                let is_repaid = |Choice { to: offer, .. }: &Choice<Stones>| {
                    let replies = game.moves(offer).into_iter().map(|(_, reply)| reply);
                    let mut takes =
                        replies.filter(|reply| reply.living(Side::Red) < offer.living(Side::Red));
                    takes.all(|taken| can_capture(game, &taken))
                };
                self.offer_is_repaid.add(evaluation.keeping().any(is_repaid), example);
            }
        }
    }

    fn over(solution: &Solution<Stones>, counts: &[Count], control: &Control) -> Result<Self> {
        let game = solution.game();
        let plan = solution.plan();
        let reachable = Marks::reachable(game, control)?;
        let tally = |tier, ranks| {
            control.check()?;
            let positions = plan.positions_of(tier, &reachable.among(tier, ranks));
            let mut tallies = Self::default();
            for position in &positions {
                let evaluation = Evaluation::of(solution, position)?;
                if evaluation.choices.len() > 1 {
                    counts
                        .iter()
                        .for_each(|count| count(&mut tallies, game, position, &evaluation));
                }
            }
            Ok(tallies)
        };
        let mut all = Self::default();
        for_each_tier("counting", &listed(plan), control, |Extent { tier, len }| {
            for part in threads::try_map(threads::parts(len), |ranks| tally(tier, ranks))? {
                all += part;
            }
            Ok(())
        })?;
        Ok(all)
    }
}

/// The earliest that a pile can be taken.
struct FirstTake {
    ply: u32,
    from: Position,
}

fn first_take(game: &Stones) -> FirstTake {
    let can_take = |at: &&Position| {
        let moves = game.moves(at);
        moves.iter().any(|(step, _)| (0..at.piles().len()).any(|pile| fills(game, at, step, pile)))
    };
    let mut positions = vec![game.start()];
    let mut ply = 1;
    loop {
        if let Some(&from) = positions.iter().find(can_take) {
            return FirstTake { ply, from };
        }
        positions =
            positions.iter().flat_map(|at| game.moves(at)).map(|(_, next)| next).unique().collect();
        ply += 1;
    }
}

fn more_extras(control: &Control) -> Result<Claim> {
    let mut decisive = Vec::new();
    let mut several = Vec::new();
    for game in variants::<Stones>(&["--piles 4,8,12 --extra 0..3"])? {
        let tallies = Tallies::over(&solve(&game, control)?, &[Tallies::count_choices], control)?;
        decisive.push(tallies.decisive);
        several.push(tallies.several_wins);
    }
    let rises = [&decisive, &several].map(|series| series.iter().map(Tally::share).is_sorted());
    let [decisive, several] =
        [decisive, several].map(|series| series.iter().map(Tally::percent).join(", "));
    Ok(Claim::new("S2",
            "More extra stones make the game less predictable, and give a player more ways to turn it.", &rises,
format!(
            "With piles 4,8,12 and 0 to 3 extra stones, the choice of move decides the outcome in {decisive} of the \
             reachable positions that have a choice. The won ones have several winning moves in {several}."
        )).shown_by("The four starts", Some("stonepurse sweep stones --piles 4,8,12 --extra 0..3".into())))
}

pub(super) fn all(game: &Stones, control: &Control) -> Result<Vec<Claim>> {
    let solution = solve(game, control)?;
    let Tallies {
        decisive_early: early,
        decisive_late: late,
        cornered_loses: loses,
        cornered_gains: gains,
        offer_pays: pays,
        offer_is_repaid: repaid,
        ..
    } = Tallies::over(&solution, &[Tallies::count_choices, Tallies::count_offers], control)?;
    let with_extra =
        |extra| Stones::new(Rules { extra, ..game.rules().clone() }).map(|game| first_take(&game));
    let takes: Vec<_> = (0..=3).map(with_extra).try_collect()?;
    let start = Evaluation::of(&solution, &game.start())?;
    let keeping = start.safe_moves();
    Ok(vec![
        more_extras(control)?,
        Claim::new("S3",
                "With one extra stone no pile can be taken by the first move, and extras are reasonable while none can be taken within two.", &[takes[1].ply > 1, takes[1].ply > 2], format!(
                "With 0 to 3 extra stones, a pile of the standard game can first be taken at ply {}. The second test is \
                 the author's own, applied to his one extra stone.",
                takes.iter().map(|take| take.ply).join(", ")
            )).shown_by(
                "With one extra stone, the earliest capture is from here",
                Some(probe_command(game, takes[1].from)),
            ),
        Claim::new("S4",
                "The game is decided by counting once the piles are nearly full, and not by the opening.", &[keeping == start.choices.len(), late.share() > 2.0 * early.share()], format!(
                "Of {} openings, {keeping} keeps the outcome. The choice of move decides the outcome in {} of the reachable \
                 positions with the piles under a third full, and in {} of those with them two thirds full. The claim \
                 would need every opening to do, or the second share to be twice the first.",
                start.choices.len(),
                early.percent(),
                late.percent()
            )).shown_by("The start", Some(probe_command(game, game.start()))),
        Claim::new("S5",
                "What matters is who makes the last move after which no capture is possible; the next player then surely takes something.", &[loses.share() > 0.5, gains.hits == 0], format!(
                "A player is cornered if he can capture nothing and every lay offers a capture. Over the rest of the game he \
                 loses at least a stone in {loses} of such reachable positions, but gains at least one in {}.",
                gains.percent()
            )).shown_by("The cornered player gains here", gains.first),
        Claim::new("S6",
                "It can pay to offer a capture that needs fewer than `must` stones, since the rest of that turn sets up a counter-capture.", &[pays.hits > 0, repaid.hits > 0], format!(
                "Of the reachable positions with no capture, a safe lay and such an offer, only an offer keeps the value in \
                 {pays}. In {} of those, every way to accept it allows a counter-capture at once.",
                repaid.percent()
            )).shown_by("Only such an offer keeps the value here", repaid.first),
    ])
}
