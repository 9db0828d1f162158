//! The sections on rules of thumb.

use itertools::Itertools;
use stonepurse_engine::analysis::tally::Outcomes;
use stonepurse_engine::error::Result;
use stonepurse_engine::text::{chance, count};

use super::markdown::{Section, share, share_of, table};
use crate::data::Data;
use crate::erring::{MANY_ERRS, USUAL_ERRS};
use crate::strength::{Duel, MATCHES, Strength};

const COMMAND: &str = "findings results --only thumb --only page";

impl Strength {
    fn against(&self, errs: f64) -> &Duel {
        self.duels.iter().find(|duel| duel.errs == errs).expect("the rate was played")
    }

    /// The shares of the matches that are won, drawn and lost.
    fn shares(&self, errs: f64) -> [String; 3] {
        let all @ Outcomes { win, draw, loss } = self.against(errs).outcomes();
        [win, draw, loss].map(|matches| share_of(matches, all.total()))
    }
}

/// Every rule in every variant. The first variant is the standard one, and its last rule the
/// strongest.
struct Strengths(Vec<Strength>);

impl Strengths {
    fn standard(&self) -> impl Iterator<Item = &Strength> {
        self.0.iter().filter(|strength| strength.flags == self.0[0].flags)
    }

    fn strongest(&self) -> &Strength {
        let score = |strength: &Strength| strength.against(USUAL_ERRS).score();
        self.standard().max_by(|a, b| score(a).total_cmp(&score(b))).expect("there are rules")
    }

    fn rules(&self) -> String {
        self.standard()
            .map(|rule| format!("- *{}.* {}", rule.name, rule.keeps.statement))
            .join("\n")
    }

    fn table(&self) -> String {
        let row = |strength: &Strength| {
            let score = |errs| share(strength.against(errs).score());
            let margin = format!("{:+.1}", strength.against(0.0).mean_value);
            let keeps = share(strength.keeps.right);
            [strength.name.clone(), keeps, margin, score(0.0), score(USUAL_ERRS), score(MANY_ERRS)]
        };
        let [usual, many] =
            [USUAL_ERRS, MANY_ERRS].map(|errs| format!("against {} errors", chance(errs)));
        let header = [
            "rule",
            "finds a best move",
            "mean margin against perfect play",
            "points against perfect play",
            &usual,
            &many,
        ];
        table(header, self.standard().map(row))
    }

    /// The rules' points in the other variants.
    fn elsewhere(&self) -> String {
        let variants = self.0.iter().chunk_by(|strength| &strength.flags);
        let row = |(flags, rules): (&String, _)| {
            let points = |rule: &Strength| share(rule.against(USUAL_ERRS).score());
            [format!("`{flags}`"), Iterator::map(rules, points).join(", ")]
        };
        let header = format!(
            "points against {} errors, for each rule in the order above",
            chance(USUAL_ERRS)
        );
        table(["variant", &header], variants.into_iter().skip(1).map(row))
    }
}

pub(super) fn stones(data: &Data) -> Result<Section> {
    let all = Strengths(data.lines("stones-thumb")?);
    let best = all.strongest();
    Ok(Section {
        title: "How well does a rule of thumb play the stone game?",
        headline: format!(
            "Our best rule, \"{}\", wins {} of its games against a player who errs at {} of his moves. Against \
             perfect play it loses {} of them, by {:.0} stones on average.",
            best.name,
            best.shares(USUAL_ERRS)[0],
            chance(USUAL_ERRS),
            best.shares(0.0)[2],
            -best.against(0.0).mean_value,
        ),
        commands: vec![COMMAND.into()],
        paragraphs: vec![
            all.rules(),
            "Four free places matter because a turn puts at most three stones into one pile. Such a pile cannot \
             be taken yet, and whoever lays in it next offers it to the other. \"Leave four\" needs no more \
             counting than one reply, so it is the rule to learn first."
                .into(),
            "![Each rule's share of the points, against the opponent's rate of errors](stones-thumb.svg)".into(),
            all.table(),
            format!(
                "Each rule has played {} games with each colour against each opponent ([data](stones-thumb.jsonl)). \
                 A win is one point and a draw a half. Where a rule allows several moves, one is taken at random. \
                 \"Finds a best move\" counts the positions that two players at {} errors meet, if the choice \
                 matters there and the rule excludes some move. A rule that is often right still loses to perfect play, because its \
                 losses add up over the whole game.",
                count(MATCHES),
                chance(USUAL_ERRS),
            ),
            "We chose the rules on the standard piles. These other piles test them:".into(),
            all.elsewhere(),
        ],
    })
}

pub(super) fn purses(data: &Data) -> Result<Section> {
    let all = Strengths(data.lines("purses-thumb")?);
    let best = all.strongest();
    let [wins, _, losses] = best.shares(USUAL_ERRS);
    Ok(Section {
        title: "How well does a rule of thumb play the purse game?",
        headline: format!(
            "With 3 purses and 12 coins, our best rule, \"{}\", draws {} of its games against perfect play. Against \
             a player who errs at {} of his moves, it wins {wins} and loses {losses}.",
            best.name,
            best.shares(0.0)[1],
            chance(USUAL_ERRS),
        ),
        commands: vec![COMMAND.into()],
        paragraphs: vec![
            all.rules(),
            "![Each rule's share of the points, against the opponent's rate of errors](purses-thumb.svg)".into(),
            all.table(),
            "The games are played as for the stone game ([data](purses-thumb.jsonl)). The game is a draw with best \
             play, so no rule can get more than 50% against perfect play. We chose the rules on this variant and \
             on the first below, and the other two test them:"
                .into(),
            all.elsewhere(),
        ],
    })
}
