//! The sections on players who err.

use itertools::Itertools;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::Variant;
use stonepurse_engine::text::{count, percent};
use stonepurse_games::purses::Purses;
use stonepurse_games::stones::Stones;

use super::markdown::{Section, outcomes, share, table, under};
use crate::data::{Data, Swept};
use crate::erring::{
    Edge, FAIR_EDGE, FairVariant, GAMES, MANY_ERRS, SWEPT_GAMES, Series, USUAL_ERRS, is_fair,
};

const FEW_ERRS: f64 = 0.02;

fn rate(errs: f64) -> String {
    format!("{:.0}%", 100.0 * errs)
}

fn edge_at(series: &Series, errs: f64) -> String {
    series.at(errs).map(|played| Edge::of(played).to_string()).unwrap_or_default()
}

pub(super) fn edge(data: &Data) -> Result<Section> {
    let stones: Vec<Series> = data.lines("stones-errors")?;
    let purses: Vec<Series> = data.lines("purses-errors")?;
    let rates = [0.0, FEW_ERRS, USUAL_ERRS, MANY_ERRS];
    let row = |(game, series): (&str, &Series)| {
        let [none, few, usual, many] = rates.map(|errs| edge_at(series, errs));
        [format!("`{game} {}`", series.flags), none, few, usual, many]
    };
    let rows = stones.iter().map(|series| ("stones", series));
    let rows = rows.chain(purses.iter().map(|series| ("purses", series)));
    let [_, few, usual, many] = rates.map(rate);
    Ok(Section {
        title: "Players who err",
        answer: format!(
            "In the standard stone game, Red's share of wins less Green's is {} points if {few} of the moves \
             are made at random, {} at {usual}, and turns to {} at {many}. With 3 purses and 12 coins it is {} at {usual}, but {} \
             under `--tie green`.",
            edge_at(&stones[0], FEW_ERRS),
            edge_at(&stones[0], USUAL_ERRS),
            edge_at(&stones[0], MANY_ERRS),
            edge_at(&purses[0], USUAL_ERRS),
            edge_at(&purses[1], USUAL_ERRS),
        ),
        paragraphs: vec![
            "![Red's edge against the rate of errors](errors.svg)".into(),
            table(["Red's edge", "no errors", &few, &usual, &many], rows.map(row)),
            format!(
                "Red's *edge* is his share of the wins less Green's, in percentage points. Each figure is from {} games, in which a player \
                 who does not err takes one of the best moves at random, and so sets no traps (data: \
                 [stones](stones-errors.jsonl), [purses](purses-errors.jsonl)).",
                count(GAMES)
            ),
        ],
    })
}

fn fair_among<G>(rows: &[Swept<G>]) -> String {
    format!("{} of {}", rows.iter().filter(|row| is_fair(row)).count(), rows.len())
}

pub(super) fn fair(data: &Data) -> Result<Section> {
    let stones: Vec<FairVariant> = data.lines("stones-fair")?;
    let purses: Vec<FairVariant> = data.lines("purses-fair")?;
    let small = data.sweep::<Stones>("stones-erring")?;
    let grid = data.sweep::<Purses>("purses-grid")?;
    let with_least_pile =
        small.iter().filter(|row| is_fair(row) && row.game.rules().piles.contains(&2));
    let size = |row: &Swept<Purses>| (row.game.rules().purses, row.game.rules().coins);
    let fair_sizes = grid.iter().filter(|row| is_fair(row)).map(size).collect_vec();
    let readings = data.sweep::<Purses>("purses-grid-readings")?;
    let ties_to_green =
        under(&readings, "--tie green").filter(|row| fair_sizes.contains(&size(row)));
    let row = |(game, FairVariant { series, uneven }): (&str, &FairVariant)| {
        let played = series.at(USUAL_ERRS)?;
        Some([
            format!("`{game} {}`", series.flags),
            series.at(0.0).map(|perfect| share(perfect.mean_risk))?,
            share(played.mean_risk),
            percent(played.draw, played.settings.games),
            edge_at(series, USUAL_ERRS),
            edge_at(series, MANY_ERRS),
            uneven.iter().map(|(reading, value)| format!("`{reading}` ({value})")).join(", "),
        ])
    };
    let rows = stones.iter().map(|series| ("stones", series));
    let rows = rows.chain(purses.iter().map(|series| ("purses", series))).collect_vec();
    let [usual, many] = [USUAL_ERRS, MANY_ERRS].map(rate);
    Ok(Section {
        title: "Fair and sharp variants",
        answer: format!(
            "Under our defaults, {} small stone games and {} purse games are fair for both perfect and erring \
             players, and the sharpest are `stones {}` and `purses {}`. Other readings undo many of them.",
            fair_among(&small),
            fair_among(&grid),
            stones[0].series.flags,
            purses[0].series.flags,
        ),
        paragraphs: vec![
            table(
                [
                    "variant",
                    "risk, no errors",
                    &format!("risk at {usual}"),
                    &format!("drawn at {usual}"),
                    &format!("edge at {usual}"),
                    &format!("edge at {many}"),
                    "no draw under",
                ],
                rows.into_iter().filter_map(row),
            ),
            format!(
                "We call a variant *fair* if best play draws it, while at {usual} errors most games are \
                 decided and Red's edge is within {FAIR_EDGE} points. It is the *sharper* the higher its risk: \
                 the share of the moves at a turn that would worsen the outcome, with no errors or at {usual}, \
                 whichever is lower. The candidates are the \
                 [two- and three-pile games](stones-erring.csv) with norms up to 12 and the grid of purses, \
                 with {} games each. The best of many have had luck, so the table is from {} other games.",
                count(SWEPT_GAMES),
                count(GAMES),
            ),
            format!(
                "A stone game is drawn only if best play never ends, and {} of the fair ones have a pile of norm 2. \
                 Under `--tie green`, Green wins {} of the fair purse games.",
                with_least_pile.count(),
                outcomes(ties_to_green).loss,
            ),
        ],
    })
}
