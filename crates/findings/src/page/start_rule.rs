//! The section on the purse game's weaker-first-move rule.

use stonepurse_engine::analysis::tally::Outcomes;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::Variant;
use stonepurse_engine::text::count;
use stonepurse_games::purses::{Figures, Purses};

use super::markdown::{Section, part_of, share_of, table};
use crate::data::Data;
use crate::purses::rule::RuleRow;
use crate::purses::weaker::Weaker;
use crate::variants::{OURS, PURSE_READINGS, Reading, TIE_GREEN};

/// The sizes whose figures are shown, as purses and coins.
const SHOWN: [(u32, u32); 5] = [(2, 10), (3, 12), (4, 20), (5, 20), (8, 40)];

fn figures(data: &Data, name: &str) -> Result<Vec<(Purses, Figures)>> {
    let typed = |RuleRow { heading, figures }| Ok((Purses::new(heading.rules.typed()?)?, figures));
    data.lines(name)?.into_iter().map(typed).collect()
}

pub(super) fn fairness(data: &Data) -> Result<Section> {
    let (rows, large) = (figures(data, "purses-rule")?, figures(data, "purses-8x40")?);
    let how_often = |reading: Reading, holds: fn(&Figures) -> bool| {
        let own = rows.iter().filter(|(game, _)| reading.is_of(game));
        part_of(
            own.clone().filter(|(_, figures)| holds(figures)).count() as u64,
            own.count() as u64,
        )
    };
    let helps: fn(&Figures) -> bool = |figures| figures.rule_helps;
    let narrows: fn(&Figures) -> bool =
        |figures| figures.mean_margin.weaker < figures.mean_margin.red;
    let by_reading = |reading: Reading| {
        [reading.named(), how_often(reading, narrows), how_often(reading, helps)]
    };
    let by_size = |size: (u32, u32)| {
        let is_it =
            |game: &Purses| OURS.is_of(game) && (game.rules().purses, game.rules().coins) == size;
        let (_, figures) =
            rows.iter().chain(&large).find(|(game, _)| is_it(game)).expect("it was measured");
        let Figures { mean_gain, mean_margin, by_starter, .. } = figures;
        [
            format!("{} purses, {} coins", size.0, size.1),
            format!("{mean_gain:.1}"),
            format!("{:.1} / {:.1}", mean_margin.weaker, mean_margin.red),
            format!("{} / {}", by_starter.weaker, by_starter.red),
        ]
    };

    let Weaker { flags, begins, waits, tossed } = data.record("purses-weaker")?;
    let fortunes = |who: &str, all: Outcomes| {
        let [win, draw, loss] =
            [all.win, all.draw, all.loss].map(|part| share_of(part, all.total()));
        [who.into(), win, draw, loss]
    };
    Ok(Section {
        title: "Does the weaker-first-move rule make the purse game fairer?",
        headline: format!(
            "Yes, in {} variants that we solved for this: games are closer than if Red always began stage two, and the \
             value is no further from a draw.",
            how_often(OURS, helps)
        ),
        commands: vec![format!("stonepurse report purses {flags}"), "findings results --only purse-rule".into()],
        paragraphs: vec![
            "Beginning stage two is worth some coins, and the rule gives them to the player who needs them. The *margin* \
             is the number of coins by which best play wins, as a mean over all layouts that stage one can end in \
             ([data](purses-rule.jsonl))."
                .into(),
            table(
                ["size", "coins gained by beginning", "margin, with the rule / if Red begins", "value, with the rule / if Red begins"],
                SHOWN.map(by_size),
            ),
            format!(
                "Does the rule find the player who is behind, and does it then give him too much? With `{flags}`, the \
                 carries are unequal in {} layouts. If a tossed coin chose who begins, the player with the weaker carry would stand worse in {} of \
                 them. The rule turns most of those into draws:",
                count(begins.total()),
                share_of(tossed.worse, tossed.total()),
            ),
            table(
                ["who begins", "the weaker carry wins", "drawn", "the weaker carry loses"],
                [fortunes("the stronger carry", waits), fortunes("the weaker carry, as the rule says", begins)],
            ),
            format!(
                "Of the layouts that are still decided, the weaker carry wins {}, which is the kind of figure that claim P2 below is \
                 judged by. So the same player stands worse before the rule has given him the first move, and a little better after it.",
                share_of(begins.win, begins.win + begins.loss),
            ),
            format!(
                "The variants of the headline have 2 to 7 purses and 8 to 20 coins, so the largest size above is not among them. If {}, the rule still narrows the margin, but can \
                 move the value in Green's favour:",
                TIE_GREEN.words
            ),
            table(["rules", "the margin is narrower in", "the value is also no further from 0 in"], PURSE_READINGS.map(by_reading)),
        ],
    })
}
