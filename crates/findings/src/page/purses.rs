//! The sections on the purse game between perfect players.

use itertools::Itertools;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{Outcome, Value, Variant};
use stonepurse_engine::text::percent;
use stonepurse_games::purses::{Figures, Purses};

use super::markdown::{
    Section, named, outcomes, part_of, reading_of, table, under, winners_by_reading,
};
use crate::data::{Data, Swept};
use crate::purses::rule::RuleRow;
use crate::purses::toss::Tossed;
use crate::variants::PURSE_READINGS;

const PROOF: &str = "\
**Green can force a tie.** Let him answer each coin with one in the purse opposite, or in the same purse \
if that is the middle one. The number of coins is even, so stage one ends in a layout that is its own \
mirror image. The two best carries are then equal, and beginning is worth the same, *v*, to either player.\n\n\
**So with a tossed tie Red gets at most 0**, under every reading: he can expect (*v* − *v*) / 2.\n\n\
**And if Green begins on a tie, Red gets at most 0**, provided that the beginner may pass. He can then pass \
and leave the other player the same layout, who gets at most the larger of *v* and 0. So *v* is at least \
the smaller of −*v* and 0, which no *v* below 0 is.\n\n\
We have no proof that Red gets at least 0 with a tossed tie. The table checks that on the grid, by a search \
of stage one down to solved values.";

fn grid(data: &Data) -> Result<Vec<Swept<Purses>>> {
    Ok([data.sweep("purses-grid")?, data.sweep("purses-grid-readings")?].concat())
}

pub(super) fn value(data: &Data) -> Result<Section> {
    let grid = grid(data)?;
    let [usual, green, carry] =
        ["", "--tie green", "--first-move carry"].map(|reading| outcomes(under(&grid, reading)));
    let size = |row: &Swept<Purses>| (row.game.rules().purses, row.game.rules().coins);
    let (purses, coins) = grid.iter().map(size).max().unwrap_or_default();
    let purses_of = |reading, outcome| {
        let rows = under(&grid, reading).filter(|row| row.value.outcome() == outcome);
        rows.map(|row| row.game.rules().purses).unique().join(" or ")
    };
    Ok(Section {
        title: "The purse game",
        answer: format!(
            "Of the {variants} variants with up to {purses} purses and {coins} coins, {drawn} are drawn and \
             Red wins {red}, each with {red_purses} purses. That rests on ties going to Red: under `--tie green`, Green wins {green}. \
             Under `--first-move carry`, {carry} are drawn.",
            variants = usual.total(),
            drawn = usual.draw,
            red = usual.win,
            green = green.loss,
            carry = part_of(carry.draw, carry.total()),
            red_purses = purses_of("", Outcome::Win),
        ),
        paragraphs: vec![
            "![The value of the start, by purses and coins](purses-grid.svg)".into(),
            winners_by_reading(&grid),
            format!(
                "Green's wins under `--passing never` are those with `--purses {}`. The last row is no reading, but \
                 the game without its weaker-first-move rule. See also the same \
                 picture [under `--tie green`](purses-grid-green.svg), and the data for \
                 [our defaults](purses-grid.csv), [the other readings](purses-grid-readings.csv) and \
                 [3 purses with 12 coins](purses-readings.csv).",
                purses_of("--passing never", Outcome::Loss),
            ),
        ],
    })
}

pub(super) fn tie(data: &Data) -> Result<Section> {
    let tossed: Vec<Tossed> = data.lines("purses-tossed")?;
    let drawn = |tossed: &Tossed| {
        format!("{} of {}", tossed.variants - tossed.uneven.len(), tossed.variants)
    };
    let row = |tossed: &Tossed| {
        let worst = tossed.uneven.iter().min_by_key(|(_, value)| *value);
        let worst = worst.map(|(flags, value)| format!("{value} (`{flags}`)"));
        [named(&tossed.reading), drawn(tossed), worst.unwrap_or(Value::ZERO.to_string())]
    };
    Ok(Section {
        title: "The tie rule",
        answer: format!(
            "Between perfect players, all of Red's advantage in the purse game is due to it: if a coin is tossed on a tie, Red provably \
             gets at most 0 at any size. The value is then exactly 0 in {} variants, and under \
             other readings in as few as {}.",
            drawn(&tossed[0]),
            tossed.iter().max_by_key(|tossed| tossed.uneven.len()).map(drawn).unwrap_or_default(),
        ),
        paragraphs: vec![
            PROOF.into(),
            table(
                ["reading, with a tossed tie", "value 0", "lowest value"],
                tossed.iter().map(row),
            ),
        ],
    })
}

pub(super) fn rule(data: &Data) -> Result<Section> {
    let mut rows: Vec<(Purses, Figures)> = Vec::new();
    for RuleRow { heading, figures } in data.lines("purses-rule")? {
        rows.push((Purses::new(heading.rules.typed()?)?, figures));
    }
    let under =
        |reading: &'static str| rows.iter().filter(move |(game, _)| reading_of(game) == reading);
    let how_often = |reading, holds: fn(&Figures) -> bool| {
        let holding = under(reading).filter(|(_, figures)| holds(figures));
        format!("{} of {}", holding.count(), under(reading).count())
    };
    let helps: fn(&Figures) -> bool = |figures| figures.rule_helps;
    let narrows: fn(&Figures) -> bool =
        |figures| figures.mean_margin.weaker < figures.mean_margin.red;
    let by_reading =
        |reading| [named(reading), how_often(reading, narrows), how_often(reading, helps)];

    let RuleRow { heading, figures } = data.record("purses-8x40")?;
    let largest = (Purses::new(heading.rules.typed()?)?, figures);
    let by_size = under("")
        .chain([&largest])
        .sorted_by_key(|(game, _)| (game.rules().purses, game.rules().coins));
    Ok(Section {
        title: "The weaker-first-move rule",
        answer: format!(
            "It makes the purse game fairer in {} variants that we measured. Under `--tie green` it does in {}.",
            how_often("", helps),
            how_often("--tie green", helps)
        ),
        paragraphs: vec![
            "The *margin* is by how much the game is won, as a mean over the layouts that stage one can end in. \
             We call the game fairer if the rule narrows that against a fixed beginner, and leaves the value of \
             the start no further from 0."
                .into(),
            table(["reading", "narrower margin", "fairer"], PURSE_READINGS.map(by_reading)),
            "Under our defaults, and with one large variant added, the figures are these \
             ([data](purses-rule.jsonl); [the gains with 5 purses and 20 coins](purses-rule.svg))."
                .into(),
            table(
                [
                    "purses × coins",
                    "mean gain from beginning",
                    "the weaker carry stands worse",
                    "margin: rule / Red begins",
                    "value: rule / Red begins",
                ],
                by_size.map(|(game, figures)| rule_row(game, figures)),
            ),
        ],
    })
}

fn rule_row(game: &Purses, figures: &Figures) -> [String; 5] {
    let Figures { mean_gain, weaker_stands, mean_margin, by_starter, .. } = figures;
    [
        format!("{} × {}", game.rules().purses, game.rules().coins),
        format!("{mean_gain:.2}"),
        percent(weaker_stands.worse, weaker_stands.total()),
        format!("{:.2} / {:.2}", mean_margin.weaker, mean_margin.red),
        format!("{} / {}", by_starter.weaker, by_starter.red),
    ]
}
