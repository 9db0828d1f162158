//! The page of findings. Every number on it is read from the files of the other parts.

use itertools::Itertools;
use serde_json::Value as Json;

use super::claim::Claim;
use super::data::{Data, Swept};
use super::variant_claims;
use crate::app::Signs;
use crate::error::Result;
use crate::text::amount;
use crate::text::percent;
use crate::{Purses, Stones, Value, Variant};

/// The length of a list of fair yet sharp variants.
const SHORTLIST: usize = 6;

fn table(header: &str, rows: impl IntoIterator<Item = String>) -> String {
    let rule = header.split('|').map(|_| "---").join(" | ");
    [header.to_owned(), rule].into_iter().chain(rows).map(|row| format!("| {row} |")).join("\n")
}

fn number(field: &Json) -> f64 {
    field.as_f64().unwrap_or(f64::NAN)
}

fn count(field: &Json) -> String {
    amount(number(field))
}

fn value(field: &Json) -> Value {
    Value::from_halves((2.0 * number(field)) as i32)
}

/// One key's share of an object of counts.
fn share(counts: &Json, key: &str) -> String {
    let total = counts
        .as_object()
        .into_iter()
        .flat_map(|counts| counts.values())
        .filter_map(Json::as_u64)
        .sum();
    percent(number(&counts[key]) as u64, total)
}

fn split(counts: &Json) -> String {
    counts.as_object().into_iter().flat_map(|counts| counts.values()).map(count).join(" / ")
}

fn outcomes<G>(rows: &[Swept<G>]) -> String {
    let Signs { above, zero, below } =
        rows.iter().fold(Signs::default(), |sum, row| sum + Signs::of_value(row.value));
    format!("Red wins {above}, Green wins {below} and {zero} are drawn")
}

/// The first row is the default.
fn readings<G: Variant>(rows: &[Swept<G>]) -> String {
    let row = |row: &Swept<G>| {
        let changes = if row.value.outcome() == rows[0].value.outcome() { "no" } else { "**yes**" };
        format!(
            "`{}` | {} | {} | {changes}",
            row.game.flags(),
            row.value,
            row.best.iter().take(3).join(" ")
        )
    };
    table("rules | value | first best openings | changes the result?", rows.iter().map(row))
}

/// Of the variants that are decided by at most half a point, those with the fewest safe moves.
fn fair_yet_sharp<G: Variant>(rows: impl Iterator<Item = Swept<G>>, shortest: u32) -> String {
    let fair = rows.filter(|row| row.value.halves().abs() <= 1 && row.line_length >= shortest);
    let row = |row: Swept<G>| {
        let Swept { game, value, best, moves, line_length, safe_share } = row;
        format!(
            "`{}` | {value} | {} of {moves} | {:.0}% | {line_length}",
            game.flags(),
            best.len(),
            100.0 * safe_share
        )
    };
    let rows =
        fair.sorted_by(|a, b| a.safe_share.total_cmp(&b.safe_share)).take(SHORTLIST).map(row);
    table("rules | value | best openings | safe moves | plies of the best line", rows)
}

fn stones(data: &Data, three_piles: &[Swept<Stones>]) -> Result<String> {
    let report = &data.lines::<Json>("stones-standard")?[0];
    let openings = report["openings"].as_array().cloned().unwrap_or_default();
    let winning = openings
        .iter()
        .filter(|opening| opening["outcome"] == "win")
        .map(|opening| opening["move"].as_str().unwrap_or(""));
    let reachable =
        ["win", "draw", "loss"].iter().map(|key| number(&report["reachable"][key])).sum();
    Ok(format!(
        "## The stone game\n\n\
         The standard game is worth **{}** to Red, in a best line of {} plies. Of {} openings, only **{}** wins.\n\n\
         ![The value of each opening, and of the start with each reserve](stones-standard.svg)\n\n\
         Over all positions, the side to move has {} wins / draws / losses. Play can reach {} of them, with {}. Having the \
         move is an advantage in {} and a burden in {}. Best play never ends in {:.1}%, and the slowest gain takes {} plies.\n\n\
         These are the doubtful readings of the rules:\n\n{}\n\n\
         Of the {} three-pile games with norms up to 15, {} ([data](stones-three-piles.csv)). See also the \
         [families of piles](stones-families.svg), and the standard piles with [other hands](stones-hands.svg), of which {}.\n",
        value(&report["value"]),
        report["line_length"],
        openings.len(),
        winning.format(", "),
        split(&report["outcomes"]),
        amount(reachable),
        split(&report["reachable"]),
        share(&report["first_move"], "better"),
        share(&report["first_move"], "worse"),
        100.0 * number(&report["endless_share"]),
        report["longest"]["plies"],
        readings(&data.sweep::<Stones>("stones-readings")?),
        three_piles.len(),
        outcomes(three_piles),
        outcomes(&data.sweep::<Stones>("stones-hands")?),
    ))
}

fn purses(data: &Data, grid: &[Swept<Purses>], never: &[Swept<Purses>]) -> Result<String> {
    let reports = [data.lines::<Json>("purses-rule")?, data.lines("purses-8x40")?].concat();
    let row = |report: &Json| {
        let (margin, start, never) =
            (&report["mean_margin"], &report["by_starter"], &report["without_passing"]);
        format!(
            "{} × {} | {:.2} | {:.2} | {} | {} | {:.2} / {:.2} | {} / {}",
            report["rules"]["purses"],
            report["rules"]["coins"],
            number(&report["mean_gain"]),
            number(&never["mean_gain"]),
            share(&never["first_move"], "worse"),
            share(&report["weaker_stands"], "worse"),
            number(&margin["weaker"]),
            number(&margin["red"]),
            value(&start["weaker"]),
            value(&start["red"]),
        )
    };
    let helps = |pointer| {
        reports.iter().filter(|report| report.pointer(pointer) == Some(&Json::Bool(true))).count()
    };
    let decided =
        grid.iter().filter(|row| row.value != Value::ZERO).chunk_by(|row| row.game.rules().purses);
    let coins = |row: &Swept<Purses>| format!("{} ({})", row.game.rules().coins, row.value);
    let decided = decided
        .into_iter()
        .map(|(purses, rows)| format!("{purses} | {}", rows.map(coins).join(", ")));
    let header = "purses × coins | gain from beginning | the same, no passing | beginning hurts, no passing | \
                  weaker carry stands worse | mean margin: rule / Red begins | start: rule / Red begins";
    Ok(format!(
        "## The purse game\n\n\
         Of the {} variants with 1 to 8 purses and up to 30 coins, {}. These are not drawn:\n\n{}\n\n\
         ![The value of the start, by purses and coins](purses-grid.svg)\n\n\
         If [Red always begins](purses-grid-red.svg) stage two, {}. [Without passing](purses-grid-never.svg), {}.\n\n\
         ### Does the weaker-first-move rule make the game fair?\n\n\
         It helps if it narrows the mean winning margin over the final layouts against a fixed beginner, and leaves the \
         start no less even. **It does so in {} of these {} variants**, and in {} of them without passing. A player who may \
         pass never loses by beginning, so the table shows the mean gain in coins ([as a distribution](purses-rule.svg)).\n\n{}\n\n\
         These are the doubtful readings, and the other starters:\n\n{}\n",
        grid.len(),
        outcomes(grid),
        table("purses | coins (value for Red)", decided),
        outcomes(&data.sweep::<Purses>("purses-grid-red")?),
        outcomes(never),
        helps("/rule_helps"),
        reports.len(),
        helps("/without_passing/rule_helps"),
        table(header, reports.iter().map(row)),
        readings(&data.sweep::<Purses>("purses-readings")?),
    ))
}

fn claims(claims: &[Claim]) -> String {
    let item = |Claim { id, claim, verdict, figure, example, command }: &Claim| {
        let commands = command.split("; ").map(|command| format!("`{command}`")).join(" and ");
        let example =
            if command.is_empty() { example.clone() } else { format!("{example}: {commands}") };
        format!("- **{id} {verdict}.** *{claim}* {figure} {example}.\n")
    };
    format!(
        "## The author's claims\n\n\
         A claim holds if all its tests pass, and fails if none does. S3 to S6 are about the standard game. An example is \
         the first with the fewest stones or coins.\n\n{}",
        claims.iter().map(item).join("")
    )
}

fn large(data: &Data) -> Result<String> {
    let row = |row: Json| {
        let best = row["best"].as_array().into_iter().flatten().filter_map(Json::as_str).join(" ");
        let (command, seconds) = (row["command"].as_str().unwrap_or(""), number(&row["seconds"]));
        format!(
            "`{command}` | {} | {best} | {} | {seconds:.0} | {}",
            value(&row["value"]),
            count(&row["positions"]),
            count(&row["checked"])
        )
    };
    Ok(format!(
        "## Large variants\n\n\
         The times are from the machine in [performance](../docs/performance.md), without the check. That holds a seeded \
         sample against its successors with the plain rules.\n\n{}\n\n\
         With 8 purses and 40 coins, the player who begins stage two has {} wins / draws / losses over the final layouts.\n",
        table(
            "command | value | best openings | positions | seconds | checked",
            data.lines("large")?.into_iter().map(row)
        ),
        split(&data.lines::<Json>("purses-8x40")?[0]["starter"]),
    ))
}

pub(super) fn write(data: &Data) -> Result<String> {
    let (three_piles, families) =
        (data.sweep("stones-three-piles")?, data.sweep("stones-families")?);
    let (grid, never) = (data.sweep("purses-grid")?, data.sweep("purses-grid-never")?);
    let mut all_claims = vec![variant_claims::s1(&three_piles, &families)];
    all_claims.extend(data.lines("stones-claims")?);
    all_claims.push(variant_claims::p1(&grid));
    all_claims.extend(data.lines("purses-claims")?);
    let shortest = 12;
    let sections = [
        "# Findings\n\n\
         `stonepurse findings results` makes this page and every file beside it; `--only` makes one part. Values are for Red \
         at the start, and [the rules](../docs/rules.md) explain them.\n"
            .into(),
        stones(data, &three_piles)?,
        purses(data, &grid, &never)?,
        format!(
            "## Fair yet sharp variants\n\n\
             These are drawn, or decided by the last lay alone, and last at least {shortest} plies. Among such variants they \
             have the fewest safe moves: the share of legal moves along the best line that keep the outcome.\n\n{}\n\n{}\n",
            fair_yet_sharp(three_piles.iter().cloned(), shortest),
            fair_yet_sharp(grid.iter().chain(&never).cloned(), shortest),
        ),
        claims(&all_claims),
        large(data)?,
    ];
    Ok(sections.join("\n"))
}
