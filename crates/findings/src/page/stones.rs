//! The sections on the stone game between perfect players.

use itertools::Itertools;
use stonepurse_engine::analysis::tally::Outcomes;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{Value, Variant};
use stonepurse_engine::text::{count, percent};
use stonepurse_games::stones::{Handicap, StoneReport, Stones};

use super::markdown::{
    Section, named, outcomes, part_of, reading_of, result, share, table, under, winners_by_reading,
};
use crate::data::{Data, Swept};
use crate::evidence::Test;
use crate::stones::opening::{Ban, Reply};
use crate::variants::STONE_READINGS;

/// The most items that are spelt out. If there are more best openings, the page gives only their
/// number.
const MOST_LISTED: usize = 3;

pub(super) fn value(data: &Data) -> Result<Section> {
    let rows = data.sweep::<Stones>("stones-readings")?;
    let report: StoneReport = data.record("stones-standard")?;
    let result_under = |reading| under(&rows, reading).map(|row| result(row.value)).join("");
    let row = |Swept { game, value, best, .. }: &Swept<Stones>| {
        let openings = match best.len() {
            0..=MOST_LISTED => best.join(" "),
            many => format!("{many} of {}", report.openings.len()),
        };
        [named(&reading_of(game)), value.to_string(), openings]
    };
    let StoneReport { census, first_move, reachable, .. } = &report;
    Ok(Section {
        title: "The standard stone game",
        answer: format!(
            "It is {}. Without the rule that the last lay breaks a tie, it is {}, though \
             {} if captures are immediate too. If endless play is a \
             draw whatever the captures, it is {}.",
            result(report.value),
            result_under("--last-lay nothing"),
            result_under("--capture immediate --last-lay nothing"),
            result_under("--endless draw"),
        ),
        paragraphs: vec![
            table(
                ["reading", "value", "best openings"],
                STONE_READINGS.iter().flat_map(|reading| under(&rows, reading)).map(row),
            ),
            format!(
                "The [data](stones-readings.csv) have all {} combinations of these readings.",
                rows.len()
            ),
            "![The value of each opening, and of the start with each reserve](stones-standard.svg)"
                .into(),
            format!(
                "The game has {positions} positions with Red to move, and as many with Green. Play reaches \
                 {reached} unfinished ones of them all. A turn has {branching:.1} moves on average. \
                 Having the move is an advantage in {better} of the unfinished \
                 positions and a burden in {worse}, and on {zugzwangs} boards whoever moves loses. Best play \
                 never ends in {endless} of the positions ([data](stones-standard.jsonl)).",
                positions = count(census.outcomes.total()),
                reached = count(reachable.total()),
                branching = census.branching.mean,
                better = percent(first_move.better, first_move.total()),
                worse = percent(first_move.worse, first_move.total()),
                zugzwangs = count(census.mutual_zugzwangs.unwrap_or_default()),
                endless = share(report.endless_share.unwrap_or_default()),
            ),
        ],
    })
}

pub(super) fn play(data: &Data) -> Result<Section> {
    let StoneReport { openings, .. } = data.record("stones-standard")?;
    let winning = openings.iter().filter(|opening| opening.value > Value::ZERO);
    let advice: Vec<Test> = data.lines("stones-advice")?;
    let best = advice.iter().max_by(|a, b| a.right.total_cmp(&b.right)).expect("there are lines");
    let chance = |test: &Test| test.chance.map(share).unwrap_or_default();
    let reply = |Reply { reply, value, best, winning, legal }| {
        [reply, value.to_string(), best.join(" or "), format!("{winning} of {legal}")]
    };
    Ok(Section {
        title: "How to play it",
        answer: format!(
            "Of {} openings only {} wins. Later, the best rule of thumb that we found keeps the value in {} \
             of the reachable positions where it matters, against {} for a move at random: \"{}.\"",
            openings.len(),
            winning.map(|opening| &opening.step).join(" and "),
            share(best.right),
            chance(best),
            best.statement,
        ),
        paragraphs: vec![
            format!("These are Green's replies to {}, the strongest first.", openings[0].step),
            table(
                ["Green's reply", "value", "Red's best answer", "answers that win"],
                data.lines("stones-replies")?.into_iter().map(reply),
            ),
            table(
                ["rule of thumb", "keeps the value", "a move at random"],
                advice.iter().map(|test| [test.statement.clone(), share(test.right), chance(test)]),
            ),
            "A rule's cases are the reachable positions, up to an exchange of colours, in which it rules some move out and some move loses \
             value. Where it allows several moves, one is taken at random. All those positions count alike, \
             and the close ones that good players meet may be harder."
                .into(),
        ],
    })
}

pub(super) fn handicaps(data: &Data) -> Result<Section> {
    let StoneReport { handicaps, pie, by_reserve, .. } = data.record("stones-standard")?;
    let handicaps = handicaps.unwrap_or_default();
    let full = by_reserve.len() as u16;
    let drawn = handicaps.iter().filter(|handicap| handicap.value == Value::ZERO).count();
    let one_fewer =
        handicaps.iter().filter(|Handicap { red, green, .. }| (red + 1, *green) == (full, full));
    let closest = handicaps.iter().min_set_by_key(|handicap| handicap.value.halves().abs());
    let (equal, unequal): (Vec<&Handicap>, Vec<_>) =
        closest.into_iter().partition(|handicap| handicap.red == handicap.green);
    let equal = equal
        .into_iter()
        .into_group_map_by(|handicap| handicap.value)
        .into_iter()
        .sorted_by_key(|(value, _)| *value);
    let mut equal = equal.map(|(value, rows)| {
        format!("{value} with {} stones each", rows.iter().map(|row| row.red).join(", "))
    });
    let largest = unequal
        .iter()
        .k_largest_by_key(MOST_LISTED, |handicap| (handicap.red + handicap.green, handicap.red));
    let mut largest = largest
        .map(|Handicap { red, green, value, .. }| format!("{red} against {green} ({value})"));
    Ok(Section {
        title: "Handicaps and the pie rule",
        answer: format!(
            "Of the {pairs} pairs of reserves up to {full}, {drawn} a draw, and one stone fewer for Red \
             is {one_fewer}. If Green may change sides after the first move, the opener gets {pie}, by \
             {openings}.",
            pairs = count(handicaps.len() as u64),
 drawn = if drawn == 0 { "none gives".into() } else { format!("{drawn} give") },
            one_fewer = one_fewer.map(|handicap| result(handicap.value)).join(""),
            pie = pie.value,
            openings = pie.openings.join(" or "),
        ),
        paragraphs: vec![
            "![The value of the start with each pair of reserves](stones-handicaps.svg)".into(),
            format!(
                "No stone counts as captured here: in `probe`, those that a side lacks would. A finished game \
                 cannot be drawn, since somebody has laid last, so a draw needs endless play or \
                 `--last-lay nothing`. Equal reserves come closest at {}. So do {} unequal pairs, of which the \
                 largest for Red and Green are {}.",
                equal.join(", and at "),
                unequal.len(),
                largest.join(", "),
            ),
            "Under the *pie rule*, Green sees the first move and then chooses his side. The opener can then do no \
             better than the opening whose value is nearest to 0, and gets its worse side."
                .into(),
        ],
    })
}

pub(super) fn ban(data: &Data) -> Result<Section> {
    let bans: Vec<Ban> = data.lines("stones-ban")?;
    let row = |ban: &Ban| {
        Ok([
            named(&reading_of(&Stones::new(ban.heading.rules.typed()?)?)),
            ban.first_take.to_string(),
            ban.without.to_string(),
            ban.two_plies.to_string(),
            ban.four_plies.to_string(),
        ])
    };
    let Ban { without, two_plies, four_plies, .. } = bans[0];
    Ok(Section {
        title: "An early ban on captures",
        answer: format!(
            "If no pile may be taken in the first two moves, as the author suggests, the value goes from \
             {without} to {two_plies}. With two moves for each player it goes to {four_plies}."
        ),
        paragraphs: vec![
            "A *ply* is one player's move. The banned plies are searched in full, down to solved values.".into(),
            table(
                ["rules", "first ply that can take a pile", "no ban", "2 plies", "4 plies"],
                bans.iter().map(row).collect::<Result<Vec<_>>>()?,
            ),
        ],
    })
}

pub(super) fn other_piles(data: &Data) -> Result<Section> {
    let all = data.sweep::<Stones>("stones-three-piles")?;
    let others = data.sweep::<Stones>("stones-three-piles-readings")?;
    let largest_norm = |rows: &[Swept<Stones>]| {
        rows.iter().flat_map(|row| row.game.rules().piles.clone()).max().unwrap_or(0)
    };
    let (largest, read_up_to) = (largest_norm(&all), largest_norm(&others));
    let is_small =
        |row: &&Swept<Stones>| row.game.rules().piles.iter().all(|&norm| norm <= read_up_to);
    let small = all.iter().filter(is_small).chain(&others).cloned().collect_vec();
    let Outcomes { win, draw, loss } = outcomes(&all);
    let endless = outcomes(under(&others, "--endless draw"));
    let hands = outcomes(&data.sweep::<Stones>("stones-hands")?);
    Ok(Section {
        title: "Other piles",
        answer: format!(
            "Of the {games} three-pile games with norms up to {largest}, Green wins {loss}, Red wins {win} and \
             {draw} are drawn. That rests on our rule for endless play: under `--endless draw`, {drawn} \
             with norms up to {read_up_to} are drawn.",
            games = all.len(),
            drawn = part_of(endless.draw, endless.total()),
        ),
        paragraphs: vec![
            format!(
                "These are the games with norms up to {read_up_to} (data: [our defaults](stones-three-piles.csv), \
                 [the other readings](stones-three-piles-readings.csv))."
            ),
            winners_by_reading(&small),
            format!(
                "See also the [families of piles](stones-families.svg), and the standard piles with \
                 {} [choices of `--must` and `--extra`](stones-hands.svg), of which Red wins {} and Green {}.",
                hands.total(),
                hands.win,
                hands.loss
            ),
        ],
    })
}
