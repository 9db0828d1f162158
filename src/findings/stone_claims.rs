//! The author's claims S2 to S6, over the positions that play can reach, the fewest stones first.

use std::collections::HashSet;

use itertools::Itertools;
use rayon::prelude::*;

use super::claim::{Claim, Tally, probe_command};
use crate::analysis::choices::Evaluation;
use crate::analysis::reach::Reachable;
use crate::analysis::walk::for_each_tier;
use crate::error::Result;
use crate::games::stones::{Position, Rules, Stones};
use crate::model::Values;
use crate::model::{Game, Side, Value, Variant};
use crate::runtime::Control;
use crate::solve::Indexed;
use crate::{Solution, probe, solve};

/// What is counted. Each is a place in an array of tallies.
#[derive(Clone, Copy)]
enum Count {
    /// Whether the choice of move decides the outcome: in all, and by how full the piles are.
    Decisive,
    DecisiveEarly,
    DecisiveLate,
    /// Whether more than one move keeps a win.
    SeveralWins,
    /// With nothing to capture and no safe move: whether stones are lost, or gained.
    CorneredLoses,
    CorneredGains,
    /// With both a safe move and a short offer: whether only short offers keep the value.
    OfferPays,
    OfferIsRepaid,
}

type Tallies = [Tally; Count::OfferIsRepaid as usize + 1];

/// Whether the side to move can capture; with `short`, by filling a pile with fewer than `must`.
fn can_capture(game: &Stones, position: &Position, short: bool) -> bool {
    let (hand, victim) = (game.hand(position.reserve(position.turn).into()), !position.turn);
    let near = |pile: usize| {
        position.piles[pile][victim.index()] > 0 && game.room(position, pile) <= hand.most
    };
    let mut captures = false;
    if (0..position.piles().len()).any(near) {
        game.for_each_move(position, |step, _| {
            let fills = |pile: usize| {
                near(pile) && u32::from(step.laid()[pile]) == game.room(position, pile)
            };
            captures |= (0..position.piles().len()).any(|pile| {
                fills(pile) && (!short || game.room(position, pile) < game.rules().must)
            });
        });
    }
    captures
}

fn count(
    solution: &Solution<Stones>,
    position: &Position,
    offers: bool,
    tallies: &mut Tallies,
) -> Result<()> {
    let game = solution.game();
    let Evaluation { value, choices } = Evaluation::of(solution, position)?;
    let choices = choices.iter().map(|choice| (choice.to, choice.value)).collect_vec();
    if choices.len() < 2 {
        return Ok(());
    }
    let mut add =
        |count: Count, hit| tallies[count as usize].add(hit, || probe_command(game, position));
    let keeping = choices.iter().filter(|choice| choice.1.outcome() == value.outcome()).count();
    let (laid, room) = (
        (0..position.piles().len()).map(|pile| position.height(pile)).sum::<u32>(),
        game.rules().piles.iter().sum::<u32>(),
    );
    add(Count::Decisive, keeping < choices.len());
    if 3 * laid < room || 3 * laid >= 2 * room {
        add(
            if 3 * laid < room { Count::DecisiveEarly } else { Count::DecisiveLate },
            keeping < choices.len(),
        );
    }
    if value > Value::ZERO {
        add(Count::SeveralWins, keeping > 1);
    }
    if !offers || choices.iter().any(|(next, _)| game.layer(next) < game.layer(position)) {
        return Ok(());
    }
    let to_come = (value - game.standing(position)).halves();
    let is_offer = |next: &Position| can_capture(game, next, true);
    if choices.iter().all(|(next, _)| can_capture(game, next, false)) {
        add(Count::CorneredLoses, to_come < -1);
        add(Count::CorneredGains, to_come > 1);
    } else if choices.iter().any(|(next, _)| is_offer(next)) {
        let mut best = choices.iter().filter(|choice| choice.1 == value).map(|choice| choice.0);
        let pays = best.clone().all(|next| is_offer(&next));
        add(Count::OfferPays, pays);
        if pays {
            let is_repaid = |next: Position| {
                let mut takes = game
                    .moves(&next)
                    .into_iter()
                    .filter(|(_, taken)| taken.living(Side::Red) < next.living(Side::Red));
                takes.all(|(_, taken)| can_capture(game, &taken, false))
            };
            add(Count::OfferIsRepaid, best.any(is_repaid));
        }
    }
    Ok(())
}

fn tallies(solution: &Solution<Stones>, offers: bool, control: &Control) -> Result<Tallies> {
    let join = |a: Tallies, b: Tallies| std::array::from_fn(|at| a[at].clone().then(b[at].clone()));
    let (reachable, mut all) = (Reachable::new(solution.game(), control)?, Tallies::default());
    for_each_tier("counting", &crate::analysis::walk::listed(solution.plan()), control, |layer| {
        let positions = layer
            .positions(solution.plan())
            .into_par_iter()
            .filter(|position| reachable.contains(position));
        let parts = positions.try_fold(Tallies::default, |mut tallies, position| {
            count(solution, &position, offers, &mut tallies).map(|()| tallies)
        });
        all = join(all.clone(), parts.try_reduce(Tallies::default, |a, b| Ok(join(a, b)))?);
        Ok(())
    })?;
    Ok(all)
}

/// The first ply at which a pile can be taken, and a position before it.
fn first_take(game: &Stones) -> (u32, Position) {
    let (mut positions, mut ply) = (vec![game.start()], 1);
    loop {
        let fills = |at: &&Position| {
            game.moves(at).iter().any(|(step, _)| {
                (0..).zip(step.laid()).any(|(pile, &laid)| u32::from(laid) == game.room(at, pile))
            })
        };
        if let Some(&position) = positions.iter().find(fills) {
            return (ply, position);
        }
        let mut seen = HashSet::new();
        positions = positions
            .iter()
            .flat_map(|at| game.moves(at))
            .map(|(_, next)| next)
            .filter(|next| seen.insert(*next))
            .collect();
        ply += 1;
    }
}

fn more_extras(control: &Control) -> Result<Claim> {
    let games = super::variants::<Stones>(&["--piles 4,8,12 --extra 0..3"])?;
    let all: Vec<_> =
        games.iter().map(|game| tallies(&solve(game, control)?, false, control)).try_collect()?;
    let series = |count: Count| all.iter().map(move |tallies| &tallies[count as usize]);
    let [decisive, several] = [Count::Decisive, Count::SeveralWins]
        .map(|count| series(count).map(Tally::percent).join(", "));
    Ok(Claim::new(
        [
            "S2",
            "More extra stones make the game less predictable, and give a player more ways to turn it.",
        ],
        &[Count::Decisive, Count::SeveralWins]
            .map(|count| series(count).map(Tally::share).is_sorted()),
        format!(
            "With piles 4,8,12 and 0 to 3 extra stones, the choice of move decides the outcome in {decisive} of the \
             reachable positions that have a choice. The won ones have several winning moves in {several}."
        ),
        ("The four starts", Some("stonepurse sweep stones --piles 4,8,12 --extra 0..3".into())),
    ))
}

pub(super) fn all(game: &Stones, control: &Control) -> Result<Vec<Claim>> {
    let solution = solve(game, control)?;
    let [_, early, late, _, loses, gains, pays, repaid] = tallies(&solution, true, control)?;
    let with_extra =
        |extra| Stones::new(Rules { extra, ..game.rules().clone() }).map(|game| first_take(&game));
    let takes: Vec<_> = (0..=3).map(with_extra).try_collect()?;
    let start = probe(&solution, &game.start())?;
    let keeping =
        start.moves.iter().filter(|choice| choice.value.outcome() == start.value.outcome()).count();
    Ok(vec![
        more_extras(control)?,
        Claim::new(
            [
                "S3",
                "With one extra stone no pile can be taken by the first move, and extras are reasonable while none can be taken within two.",
            ],
            &[takes[1].0 > 1, takes[1].0 > 2],
            format!(
                "With 0 to 3 extra stones, a pile of the standard game can first be taken at ply {}. The second test is \
                 the author's own, applied to his one extra stone.",
                takes.iter().map(|take| take.0).join(", ")
            ),
            (
                "With one extra stone, the earliest capture is from here",
                Some(probe_command(game, takes[1].1)),
            ),
        ),
        Claim::new(
            [
                "S4",
                "The game is decided by counting once the piles are nearly full, and not by the opening.",
            ],
            &[keeping == start.moves.len(), late.share() > 2.0 * early.share()],
            format!(
                "Of {} openings, {keeping} keeps the outcome. The choice of move decides the outcome in {} of the reachable \
                 positions with the piles under a third full, and in {} of those with them two thirds full. The claim \
                 would need every opening to do, or the second share to be twice the first.",
                start.moves.len(),
                early.percent(),
                late.percent()
            ),
            ("The start", Some(probe_command(game, game.start()))),
        ),
        Claim::new(
            [
                "S5",
                "What matters is who makes the last move after which no capture is possible; the next player then surely takes something.",
            ],
            &[loses.share() > 0.5, gains.hits == 0],
            format!(
                "A player is cornered if he can capture nothing and every lay offers a capture. Over the rest of the game he \
                 loses at least a stone in {loses} of such reachable positions, but gains at least one in {}.",
                gains.percent()
            ),
            ("The cornered player gains here", gains.first),
        ),
        Claim::new(
            [
                "S6",
                "It can pay to offer a capture that needs fewer than `must` stones, since the rest of that turn sets up a counter-capture.",
            ],
            &[pays.hits > 0, repaid.hits > 0],
            format!(
                "Of the reachable positions with no capture, a safe lay and such an offer, only an offer keeps the value in \
                 {pays}. In {} of those, every way to accept it allows a counter-capture at once.",
                repaid.percent()
            ),
            ("Only such an offer keeps the value here", repaid.first),
        ),
    ])
}
