//! The sections on who wins the purse game between perfect players.

use itertools::Itertools;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{Outcome, Value, Variant};
use stonepurse_games::purses::Purses;

use super::markdown::{Section, and, part_of, table, winners_by_reading};
use crate::data::{Data, Swept, outcomes};
use crate::parts::PURSE_GRID;
use crate::purses::toss::Tossed;
use crate::variants::{NO_PASSING, OURS, PURSE_READINGS, RED_BEGINS, TIE_GREEN};

const PROOF: &str = "\
Green can force equal carries. He answers each coin with one in the purse opposite, or in the same purse if \
that is the middle one. Stage one then ends in a layout that is its own mirror image, in which beginning is \
worth the same to either player. So if a tossed coin decided who begins, Red could expect at most 0, at any \
size and under every reading. Beginning never hurts a player who may pass, so Red also gets at most 0 if Green begins.";

fn grid(data: &Data) -> Result<Vec<Swept<Purses>>> {
    Ok([data.sweep("purses-grid")?, data.sweep("purses-grid-readings")?].concat())
}

fn size(row: &Swept<Purses>) -> String {
    format!(
        "{} purses with {} coins ({})",
        row.game.rules().purses,
        row.game.rules().coins,
        row.value
    )
}

pub(super) fn winner(data: &Data) -> Result<Section> {
    let (grid, range) = (grid(data)?, data.sweep::<Purses>("purses-range")?);
    let (two, more): (Vec<_>, Vec<_>) =
        OURS.among(&range).partition(|row| row.game.rules().purses == 2);
    let (of_two, of_more) = (outcomes(two.iter().copied()), outcomes(more.iter().copied()));
    let reach = more.iter().map(|row| (row.game.rules().purses, row.game.rules().coins));
    let reach = reach.into_grouping_map().max().into_iter().sorted();
    let largest = two.iter().max_by_key(|row| row.value).expect("there are rows");
    let (first, second, period) = (28, 42, 36);
    let large =
        two.iter().filter(|row| row.value > Value::points(2)).map(|row| row.game.rules().coins);
    let recurs = |coins: &u32| [first, second].iter().any(|own| coins % period == own % period);
    // The next section is about the rule on equal carries.
    let readings = PURSE_READINGS.into_iter().filter(|&own| own != TIE_GREEN).chain([RED_BEGINS]);
    let losses = NO_PASSING.among(&grid).filter(|row| row.value.outcome() == Outcome::Loss);
    Ok(Section {
        title: "Who wins the purse game?",
        headline: format!(
            "With three or more common purses, nobody: {} such variants that we solved are drawn. With two purses, \
             Red wins {} variants up to {} coins, and the others are drawn.",
            part_of(of_more.draw, of_more.total()),
            part_of(of_two.win, of_two.total()),
            two.iter().map(|row| row.game.rules().coins).max().unwrap_or(0),
        ),
        commands: vec![
            "stonepurse sweep purses --purses 2,3 --coins 2..300".into(),
            "findings results --only purse-range".into(),
        ],
        paragraphs: vec![
            format!(
                "We conjecture that every game with three or more purses is a draw under our rules, and have no proof. \
                 We have checked every even number of coins up to {} ([data](purses-range.csv)).",
                and(reach.map(|(purses, coins)| format!("{coins} with {purses} purses"))),
            ),
            format!(
                "Two purses show no sign of settling: Red wins by as many as {} coins, out of {}. His large wins recur. Of \
                 those by more than two coins, {} come every {period} coins, counting from {first} or from {second}. We know no \
                 reason for that.",
                largest.value.to_f64(),
                largest.game.rules().coins,
                part_of(large.clone().filter(recurs).count() as u64, large.count() as u64),
            ),
            "![The value of the start with two purses, by the number of coins](purses-two.svg)"
                .into(),
            format!(
                "The next table has the {} variants with 1 to 8 purses and up to 30 coins (data: [our rules](purses-grid.csv), \
                 [the others](purses-grid-readings.csv)).",
                OURS.among(&grid).count()
            ),
            winners_by_reading(&grid, &readings.collect_vec()),
            format!(
                "Green's wins where nobody may pass say little: in all of them, the number of common purses is {}.",
                losses.map(|row| row.game.rules().purses).unique().join(" or ")
            ),
        ],
    })
}

pub(super) fn ties(data: &Data) -> Result<Section> {
    let (grid, range) = (grid(data)?, data.sweep::<Purses>("purses-range")?);
    let green = outcomes(TIE_GREEN.among(&grid));
    let beyond_two = TIE_GREEN.among(&range).filter(|row| row.game.rules().purses > 2);
    let (even, odd): (Vec<_>, Vec<_>) =
        beyond_two.partition(|row| row.game.rules().purses % 2 == 0);
    let (of_even, of_odd) = (outcomes(even.iter().copied()), outcomes(odd));
    let tossed: Vec<Tossed> = data.lines("purses-tossed")?;
    let row = |tossed: &Tossed| {
        let reading = PURSE_READINGS.iter().find(|reading| reading.flags == tossed.reading);
        let worst = tossed.uneven.iter().map(|&(_, value)| value).min().unwrap_or(Value::ZERO);
        let even = format!("{} of {}", tossed.variants - tossed.uneven.len(), tossed.variants);
        [reading.expect("it is one of ours").named(), even, worst.to_string()]
    };
    Ok(Section {
        title: "Why does Red sometimes win the purse game?",
        headline: format!(
            "Only because of our rule that Red begins on equal carries. If Green begins instead, Red provably \
             wins no variant, and Green wins {} with up to 8 purses and 30 coins.",
            part_of(green.loss, green.total()),
        ),
        commands: vec![format!("stonepurse sweep purses {PURSE_GRID} {}", TIE_GREEN.flags)],
        paragraphs: vec![
            PROOF.into(),
            "![The value of the start if Green begins on equal carries](purses-tie-green.svg)".into(),
            format!(
                "The chart shows some of the [variants that we solved](purses-range.csv). Beyond two purses, Green then wins {} with an odd number of purses. An even number \
                 nearly always draws, but that is no law: Green wins {}, namely {}.",
                part_of(of_odd.loss, of_odd.total()),
                part_of(of_even.loss, of_even.total()),
                and(even.iter().filter(|row| row.value != Value::ZERO).map(|row| size(row))),
            ),
            "We have no proof that a tossed coin gives Red at least 0. A search of stage one has checked it with up to 8 \
             purses and 30 coins ([data](purses-tossed.jsonl)):"
                .into(),
            table(["rules, with a tossed coin on equal carries", "variants worth 0", "lowest value"], tossed.iter().map(row)),
        ],
    })
}
