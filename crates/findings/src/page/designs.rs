//! The section on the variants that a designer would choose.

use itertools::Itertools;
use stonepurse_engine::app::Measure;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{Value, Variant};
use stonepurse_engine::text::{chance, count};
use stonepurse_games::{Purses, Stones};

use super::markdown::{Section, edge, part_of, share, table, winner};
use crate::data::Data;
use crate::designs::{
    MOST_DRAWN, MOST_EDGE, MOST_PLIES, STONE_POOL, is_decided, is_even, is_seldom_drawn, is_short,
};
use crate::erring::{GAMES, MANY_ERRS, SWEPT_GAMES, Series, USUAL_ERRS};

fn row(name: String, series: &Series) -> [String; 7] {
    let played = series.at(USUAL_ERRS);
    let [plies, choices, risk] = [Measure::PLIES, Measure::CHOICES, Measure::RISK]
        .map(|measure| measure.figure(played).text);
    [name, series.value.to_string(), edge(played), edge(series.at(MANY_ERRS)), plies, choices, risk]
}

pub(super) fn choice(data: &Data) -> Result<Section> {
    let (stones, purses) =
        (data.sweep::<Stones>("stones-pool")?, data.sweep::<Purses>("purses-grid")?);
    let shortlist: Vec<Series> = data.lines("stones-designs")?;
    let chosen = shortlist.iter().filter(|series| is_even(series)).collect_vec();
    let standard: Vec<Series> = data.lines("stones-errors")?;
    let decided = stones.iter().filter(|row| is_decided(row)).collect_vec();
    let won_purses = purses.iter().filter(|row| row.value != Value::ZERO).collect_vec();
    let [usual, many] = [USUAL_ERRS, MANY_ERRS].map(chance);
    let hand = |series: &&&Series| {
        Stones::from_flags(&series.flags).ok().map(|game| (game.rules().must, game.rules().extra))
    };
    let rows =
        chosen.iter().unique_by(hand).map(|series| row(format!("`{}`", series.flags), series));
    let first = chosen.first().map_or("", |series| &series.flags);
    Ok(Section {
        title: "Which variant would a designer choose?",
        headline: format!(
            "Of {} small stone games, {} are seldom drawn, short, and balanced when both players err. The one with the \
             most choices is `{first}`, although with best play {}.",
            stones.len(),
            chosen.len(),
            chosen.first().map_or("", |series| winner(series.value)),
        ),
        commands: vec![
            format!(
                "stonepurse sweep stones {first} --games {GAMES} --seed 1 --error {USUAL_ERRS} --error {MANY_ERRS}"
            ),
            format!("stonepurse sweep stones {STONE_POOL} --games {SWEPT_GAMES} --sort imbalance"),
        ],
        paragraphs: vec![
            format!(
                "A draw with best play is the wrong aim. In a drawn stone game, a player typically lays \
                 and takes the same two stones for ever. So we ask three other things. The games have three piles with norms \
                 from 3 to 7, `must` from 2 to 4, and `extra` from 0 to 3 ([data](stones-pool.csv)).\n\n\
                 1. *Decided*: best play comes to an end, and at most {drawn} of the games at {usual} errors are drawn. That leaves {decided}.\n\
                 2. *Short*: a game has at most {MOST_PLIES} moves on average. That leaves {short}.\n\
                 3. *Balanced*: Red's edge is within {most} of 0, at {usual} errors and at {many}. That leaves {even}.\n\n\
                 For each hand, the table has the game with the most choices, which are its legal moves at a turn.",
                drawn = share(MOST_DRAWN),
                decided = decided.len(),
                short = decided.iter().filter(|row| is_short(row)).count(),
                even = chosen.len(),
                most = share(MOST_EDGE),
            ),
            table(
                [
                    "variant",
                    "value",
                    &format!("edge at {usual}"),
                    &format!("edge at {many}"),
                    "moves in a game",
                    "choices at a turn",
                    "choices that worsen the outcome",
                ],
                rows.chain([row("the standard game, to compare".into(), &standard[0])]),
            ),
            format!(
                "The pool had {} games for each variant. The best of many have had luck, so the table is from {} other games \
                 at each rate ([data](stones-designs.jsonl)). More choices also take longer to weigh, so beginners may prefer a lower row. The standard game is well balanced too, but longer.",
                count(SWEPT_GAMES),
                count(GAMES),
            ),
            format!(
                "The purse game offers little here. Best play has a winner in {} variants with up to 8 purses and 30 coins, \
                 and in {} of those, players at {usual} errors seldom draw.",
                part_of(won_purses.len() as u64, purses.len() as u64),
                won_purses
                    .iter()
                    .filter(|row| row.simulation.as_ref().is_some_and(is_seldom_drawn))
                    .count(),
            ),
        ],
    })
}
