//! The sections on the standard stone game between perfect players.

use itertools::Itertools;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{Side, Value};
use stonepurse_engine::text::count;
use stonepurse_games::stones::{StoneReport, Stones};

use super::markdown::{Section, and, part_of, result, table};
use crate::data::Data;
use crate::stones::last_lay::Line;
use crate::stones::opening::{Ban, Reply};
use crate::variants::{ENDLESS_DRAW, NO_LAST_LAY, Reading, STONE_READINGS};

fn value_under(data: &Data, reading: Reading) -> Result<Value> {
    let rows = data.sweep::<Stones>("stones-readings")?;
    Ok(reading.among(&rows).next().expect("each reading has a row").value)
}

pub(super) fn winner(data: &Data) -> Result<Section> {
    let StoneReport { value, openings, .. } = data.record("stones-standard")?;
    let winning = openings.iter().filter(|opening| opening.value > Value::ZERO);
    let replies: Vec<Reply> = data.lines("stones-replies")?;
    let strongest = replies.iter().min_set_by_key(|reply| reply.value);
    let reply = |Reply { reply, best, winning, legal, .. }: &&Reply| {
        [
            format!("`{reply}`"),
            format!("`{}`", best.join("` or `")),
            format!("{winning} of {legal}"),
        ]
    };
    let bans: Vec<Ban> = data.lines("stones-ban")?;
    let by_reading = |(reading, ban): (&Reading, &Ban)| {
        [reading.named(), result(ban.without), result(ban.two_plies)]
    };
    Ok(Section {
        title: "Who wins the standard stone game?",
        headline: format!(
            "{}. Of his {} openings, only {} wins. If endless play were always a draw, {}.",
            result(value),
            openings.len(),
            and(winning.map(|opening| format!("`{}`", opening.step))),
            match value_under(data, ENDLESS_DRAW)? {
                Value::ZERO => "the game would be drawn".into(),
                other => format!("its value would be {other}"),
            },
        ),
        commands: vec!["stonepurse solve stones".into()],
        paragraphs: vec![
            "![The value of each opening, and of the start with smaller reserves](stones-standard.svg)".into(),
            "The lower chart shows that the win also hangs on the size of the reserves. After the opening, the path stays narrow. These are Green's strongest replies ([all replies](stones-replies.jsonl)):".into(),
            table(["Green's reply", "Red's best answer", "Red's answers that win"], strongest.iter().map(reply)),
            "The table below changes one rule at a time ([all combinations](stones-readings.csv)). Its last \
             column tries the author's suggestion that no pile be taken in the first two moves."
                .into(),
            table(
                ["rules", "with best play", "with no capture in the first two moves"],
                STONE_READINGS.iter().zip(&bans).map(by_reading),
            ),
        ],
    })
}

fn ending(Line { red, green, last, .. }: &Line) -> String {
    let last = last.map_or("play never ends".into(), |side: Side| format!("{side} lays last"));
    format!("Red captures {red} and Green {green}, and {last}")
}

pub(super) fn last_lay(data: &Data) -> Result<Section> {
    let lines: Vec<Line> = data.lines("stones-last-lay")?;
    Ok(Section {
        title: "Does Red need the last lay?",
        headline: format!(
            "Yes. Without the rule that the last lay breaks a tie, {}.",
            result(value_under(data, NO_LAST_LAY)?)
        ),
        commands: vec![format!("stonepurse solve stones {}", NO_LAST_LAY.flags)],
        paragraphs: vec![format!(
            "That may surprise, since the best line that `solve` prints has no tie: {}. But that line is \
             only one of Green's defences. Green can also play for equal captures. If he does, and Red plays \
             as before, then {} ([both lines](stones-last-lay.jsonl)). Under our rules the two endings are \
             worth the same, so Green has no reason to prefer the second. Without the rule on the last lay, he would \
             choose it, and Red could not prevent that.",
            ending(&lines[0]),
            ending(&lines[1]),
        )],
    })
}

pub(super) fn handicaps(data: &Data) -> Result<Section> {
    let StoneReport { handicaps, pie, by_reserve, .. } = data.record("stones-standard")?;
    let handicaps = handicaps.unwrap_or_default();
    let full = by_reserve.len() as u16;
    let drawn = handicaps.iter().filter(|handicap| handicap.value == Value::ZERO).count();
    let one_fewer =
        handicaps.iter().find(|handicap| (handicap.red + 1, handicap.green) == (full, full));
    Ok(Section {
        title: "Can a handicap make it a draw?",
        headline: format!(
            "No: {} pairs of reserves up to {full} gives a draw. With one stone fewer for Red, {}.",
            part_of(drawn as u64, handicaps.len() as u64),
            one_fewer.map(|handicap| result(handicap.value)).unwrap_or_default(),
        ),
        commands: vec!["stonepurse report stones --json".into()],
        paragraphs: vec![
            "![The value of the start with each pair of reserves from 20 up](stones-handicaps.svg)"
                .into(),
            format!(
                "A game that ends cannot be drawn, since somebody has laid last, so a draw would need endless \
                 play. The stones that a player lacks at the start do not count as captured here. The command prints \
                 all {} values under `handicaps`, beside [more figures on this game](stones-standard.jsonl).",
                count(handicaps.len() as u64)
            ),
            format!(
                "Under the *pie rule*, Green sees the first move and then chooses his side. That only moves the \
                 advantage: the opener then gets {} at best.",
                pie.value
            ),
        ],
    })
}
