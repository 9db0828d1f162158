//! The page of findings. Every number on it is read from the files of the other parts.

use itertools::Itertools;

use super::claim::Claim;
use super::data::{Data, Swept};
use super::large::LargeRow;
use super::variant_claims;
use crate::app::Outcomes;
use crate::error::Result;
use crate::games::purses::{self, Figures, PurseReport, Purses};
use crate::games::stones::{StoneReport, Stones};
use crate::model::{Outcome, Value, Variant};
use crate::text::{amount, count, percent};

/// The length of a list of fair yet sharp variants.
const SHORTLIST: usize = 6;

fn table(header: &str, rows: impl IntoIterator<Item = String>) -> String {
    let rule = header.split('|').map(|_| "---").join(" | ");
    [header.to_owned(), rule].into_iter().chain(rows).map(|row| format!("| {row} |")).join("\n")
}

fn split(Outcomes { win, draw, loss }: Outcomes) -> String {
    [win, draw, loss].map(count).join(" / ")
}

fn outcomes<G>(rows: &[Swept<G>]) -> String {
    let Outcomes { win, draw, loss } =
        rows.iter().fold(Outcomes::default(), |sum, row| sum + Outcomes::of(row.value));
    format!("Red wins {win}, Green wins {loss} and {draw} are drawn")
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
    let report: StoneReport = data.record("stones-standard")?;
    let StoneReport { value, line_length, ref openings, first_move, .. } = report;
    let winning = openings.iter().filter(|opening| opening.outcome == Outcome::Win);
    Ok(format!(
        "## The stone game\n\n\
         The standard game is worth **{value}** to Red, in a best line of {line_length} plies. Of {openings} openings, \
         only **{winning}** wins.\n\n\
         ![The value of each opening, and of the start with each reserve](stones-standard.svg)\n\n\
         Over all positions, the side to move has {all} wins / draws / losses. Play can reach {reached} of them, with \
         {reachable}. Having the move is an advantage in {better} and a burden in {worse}. Best play never ends in \
         {endless:.1}%, and the slowest gain takes {longest} plies.\n\n\
         These are the doubtful readings of the rules:\n\n{readings}\n\n\
         Of the {games} three-pile games with norms up to 15, {winners} ([data](stones-three-piles.csv)). See also the \
         [families of piles](stones-families.svg), and the standard piles with [other hands](stones-hands.svg), of \
         which {hands}.\n",
        openings = openings.len(),
        winning = winning.map(|opening| &opening.step).join(", "),
        all = split(report.census.outcomes),
        reached = count(report.reachable.total()),
        reachable = split(report.reachable),
        better = percent(first_move.better, first_move.total()),
        worse = percent(first_move.worse, first_move.total()),
        endless = 100.0 * report.endless_share.unwrap_or_default(),
        longest = report.longest.as_ref().map_or(0, |longest| longest.plies),
        readings = readings(&data.sweep::<Stones>("stones-readings")?),
        games = three_piles.len(),
        winners = outcomes(three_piles),
        hands = outcomes(&data.sweep::<Stones>("stones-hands")?),
    ))
}

/// The figures under `--passing never`, which may be the report's own.
fn without_passing(report: &PurseReport) -> &Figures {
    report.without_passing.as_ref().unwrap_or(&report.figures)
}

fn rule_row(report: &PurseReport) -> Result<String> {
    let purses::Rules { purses, coins, .. } = report.heading.rules.typed()?;
    let Figures { mean_gain, weaker_stands, mean_margin, by_starter, .. } = report.figures;
    let never = without_passing(report);
    let cells = [
        format!("{purses} × {coins}"),
        format!("{mean_gain:.2}"),
        format!("{:.2}", never.mean_gain),
        percent(never.first_move.worse, never.first_move.total()),
        percent(weaker_stands.worse, weaker_stands.total()),
        format!("{:.2} / {:.2}", mean_margin.weaker, mean_margin.red),
        format!("{} / {}", by_starter.weaker, by_starter.red),
    ];
    Ok(cells.join(" | "))
}

fn purses(data: &Data, grid: &[Swept<Purses>], never: &[Swept<Purses>]) -> Result<String> {
    let mut reports: Vec<PurseReport> = data.lines("purses-rule")?;
    reports.push(data.record("purses-8x40")?);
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
        reports.iter().filter(|report| report.figures.rule_helps).count(),
        reports.len(),
        reports.iter().filter(|report| without_passing(report).rule_helps).count(),
        table(header, reports.iter().map(rule_row).collect::<Result<Vec<_>>>()?),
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
    let row = |LargeRow { row, checked, command, .. }| {
        let cells = [
            format!("`{command}`"),
            row.value.map(|value| value.to_string()).unwrap_or_default(),
            row.best.join(" "),
            row.positions.map(amount).unwrap_or_default(),
            row.seconds.map(|seconds| format!("{seconds:.0}")).unwrap_or_default(),
            count(checked),
        ];
        cells.join(" | ")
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
        split(data.record::<PurseReport>("purses-8x40")?.figures.starter),
    ))
}

pub(super) fn write(data: &Data) -> Result<String> {
    let three_piles = data.sweep("stones-three-piles")?;
    let families = data.sweep("stones-families")?;
    let grid = data.sweep("purses-grid")?;
    let never = data.sweep("purses-grid-never")?;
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
