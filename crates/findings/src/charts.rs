//! The pictures of the page, from the files of the other parts.

use itertools::Itertools;
use stonepurse_engine::analysis::chart::{
    Bars, Chart, Curves, Figure, Grid, GridCell, Point, Quantity,
};
use stonepurse_engine::app::Report;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{Side, Value, Variant};
use stonepurse_games::purses::Purses;
use stonepurse_games::stones::{Handicap, StoneReport, Stones};

use crate::data::{Data, Swept};
use crate::erring::Series;
use crate::stones::wave::{self, LEAST_NORM};
use crate::strength::{Duel, Strength};
use crate::variants::{ENDLESS_DRAW, NO_LAST_LAY, OURS, PURSE_READINGS, STONE_READINGS, TIE_GREEN};

/// The positions that the page's rules are explained on.
pub(super) const STONE_BOARD: &str = "1:2,2:0,0:1/27:27/r";
pub(super) const PURSE_BOARD: &str = "0/3,4,5/0/-";

/// Each picture's name, and its SVG.
pub(super) fn all(data: &Data) -> Result<Vec<(&'static str, String)>> {
    let report: StoneReport = data.record("stones-standard")?;
    let charts = [
        ("stones-standard", report.chart(&Stones::from_flags("")?)),
        ("stones-handicaps", handicaps(report.handicaps.as_deref().unwrap_or_default())),
        ("stones-thumb", thumb(data, "stones", "the standard stone game")?),
        ("stones-three-piles", three_piles(data)?),
        ("stones-hands", hands(data)?),
        ("purses-two", two_purses(data)?),
        ("purses-tie-green", ties_to_green(data)?),
        ("purses-thumb", thumb(data, "purses", "the purse game with 3 purses and 12 coins")?),
        ("errors", errors(data)?),
    ];
    let board = |game, position| {
        let picture = stonepurse_games::kind(game).game(&[])?.picture(position)?;
        Ok(picture.expect("a built-in game draws itself"))
    };
    let boards = [
        ("stones-board", board("stones", STONE_BOARD)),
        ("purses-board", board("purses", PURSE_BOARD)),
    ];
    let all = charts.into_iter().map(|(name, chart)| (name, chart.svg())).chain(boards);
    all.map(|(name, svg)| Ok((name, svg?))).collect()
}

fn cell(column: impl ToString, row: impl ToString, value: Value) -> GridCell {
    let figure = Some(Figure { number: value.to_f64(), text: value.to_string() });
    GridCell { column: column.to_string(), row: row.to_string(), figure }
}

fn handicaps(handicaps: &[Handicap]) -> Chart {
    const LEAST_DRAWN: u16 = 20;
    let drawn = handicaps.iter().filter(|handicap| handicap.red.min(handicap.green) >= LEAST_DRAWN);
    Chart::of([Grid {
        title: "The value for Red of the standard piles, with other reserves".into(),
        x: "Green's reserve".into(),
        y: "Red's reserve".into(),
        quantity: Quantity::value_for(Side::Red),
        cells: drawn.map(|handicap| cell(handicap.green, handicap.red, handicap.value)).collect(),
    }])
}

/// Each rule's score in the first variant.
fn thumb(data: &Data, game: &str, variant: &str) -> Result<Chart> {
    let all: Vec<Strength> = data.lines(&format!("{game}-thumb"))?;
    let point = |duel: &Duel| Point { x: 100.0 * duel.errs, y: 100.0 * duel.score(), error: 0.0 };
    let first = all.iter().filter(|strength| strength.flags == all[0].flags);
    Ok(Chart::of([Curves {
        title: format!("Rules of thumb in {variant}"),
        x: "the opponent's moves made at random (%)".into(),
        y: "the rule's share of the points (%)".into(),
        series: first
            .map(|rule| (rule.name.clone(), rule.duels.iter().map(point).collect()))
            .collect(),
    }]))
}

fn three_piles(data: &Data) -> Result<Chart> {
    let seen = data.sweep::<Stones>("stones-three-piles")?.into_iter();
    let (large, small): (Vec<_>, Vec<_>) =
        seen.partition(|row| wave::has_large_piles(row.game.rules()));
    let mut larger = data.sweep::<Stones>("stones-wave-piles")?;
    larger.retain(|row| row.game.rules().piles.len() == 3);
    Ok(Chart::of([
        wave::bars(
            format!("The {} three-pile games with norms from {LEAST_NORM} to 15", large.len()),
            &large,
        ),
        wave::bars(format!("{} larger games, with a norm of 16 or 17", larger.len()), &larger),
        wave::bars(
            format!("The {} games with norms up to 15, and one below {LEAST_NORM}", small.len()),
            &small,
        ),
    ]))
}

fn hands(data: &Data) -> Result<Chart> {
    let all = data.sweep::<Stones>("stones-wave-hands")?;
    let panel = |(must, extra): (u32, u32)| {
        let is_own =
            |row: &&Swept<Stones>| (row.game.rules().must, row.game.rules().extra) == (must, extra);
        let games = all.iter().filter(is_own).cloned().collect_vec();
        let period = wave::period(games[0].game.rules());
        let title = format!(
            "A turn lays {must} to {} stones: the predicted period is {period}",
            must + extra
        );
        wave::bars(title, &games)
    };
    Ok(Chart::of([(2, 1), (3, 2), (4, 1)].map(panel)))
}

fn two_purses(data: &Data) -> Result<Chart> {
    let all = data.sweep::<Purses>("purses-range")?;
    let drawn = OURS.among(&all).filter(|row| row.game.rules().purses == 2);
    Ok(Chart::of([Bars {
        title: "The purse game with two common purses, under our rules".into(),
        x: "coins".into(),
        y: Quantity::value_for(Side::Red),
        bars: drawn.map(|row| (row.game.rules().coins.to_string(), row.value.to_f64())).collect(),
    }]))
}

fn ties_to_green(data: &Data) -> Result<Chart> {
    const MOST_DRAWN: (u32, u32) = (7, 40);
    let all = data.sweep::<Purses>("purses-range")?;
    let drawn = TIE_GREEN.among(&all).filter(|row| {
        row.game.rules().purses <= MOST_DRAWN.0 && row.game.rules().coins <= MOST_DRAWN.1
    });
    let cells = drawn.map(|row| cell(row.game.rules().coins, row.game.rules().purses, row.value));
    Ok(Chart::of([Grid {
        title: format!("The value for Red of the purse game, if {}", TIE_GREEN.words),
        x: "coins".into(),
        y: "common purses".into(),
        quantity: Quantity::value_for(Side::Red),
        cells: cells.collect(),
    }]))
}

/// Only the readings whose curves differ from that of our rules are drawn.
fn errors(data: &Data) -> Result<Chart> {
    let games = [
        ("stones", "The standard stone game", &STONE_READINGS[..]),
        ("purses", "The purse game with 3 purses and 12 coins", &PURSE_READINGS[..]),
    ];
    let panel = |(game, title, readings): (&str, &str, &[_])| {
        let all = readings.iter().zip(data.lines::<Series>(&format!("{game}-errors"))?);
        let drawn = all
            .filter(|(reading, _)| [OURS, NO_LAST_LAY, ENDLESS_DRAW, TIE_GREEN].contains(reading));
        Ok(Curves {
            title: format!("{title}, between players who err"),
            x: "moves made at random (%)".into(),
            y: "Red's wins less Green's (%)".into(),
            series: drawn
                .map(|(reading, series)| (reading.words.into(), series.points()))
                .collect(),
        })
    };
    Ok(Chart::of(games.into_iter().map(panel).collect::<Result<Vec<_>>>()?))
}
