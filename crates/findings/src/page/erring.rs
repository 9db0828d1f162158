//! The section on players who err.

use stonepurse_engine::error::Result;
use stonepurse_engine::text::{chance, count};

use super::markdown::{Section, edge as edge_of, share_of, table};
use crate::data::Data;
use crate::erring::{GAMES, MANY_ERRS, Series, USUAL_ERRS};
use crate::variants::{PURSE_READINGS, Reading, STONE_READINGS};

const FEW_ERRS: f64 = 0.02;

pub(super) fn edge(data: &Data) -> Result<Section> {
    let stones: Vec<Series> = data.lines("stones-errors")?;
    let purses: Vec<Series> = data.lines("purses-errors")?;
    let rates = [0.0, FEW_ERRS, USUAL_ERRS, MANY_ERRS];
    let [_, few, usual, many] = rates.map(chance);
    let edges = |game: &str, readings: &[Reading], all: &[Series]| {
        let row = |(reading, series): (&Reading, &Series)| {
            let [none, few, usual, many] = rates.map(|errs| edge_of(series.at(errs)));
            [reading.named(), none, few, usual, many]
        };
        table(
            [&format!("Red's edge in the {game}"), "no errors", &few, &usual, &many],
            readings.iter().zip(all).map(row),
        )
    };
    let red_wins = |errs| share_of(stones[0].at(errs).red, GAMES);
    let played = stones.iter().chain(&purses).flat_map(|series| &series.played);
    let error = played.filter_map(|played| played.edge_error).fold(0.0, f64::max);
    Ok(Section {
        title: "Does Red's advantage survive errors?",
        headline: format!(
            "Hardly. In the standard stone game, Red wins {} of the games if both players err at {few} of their moves, \
             {} at {usual}, and {} at {many}.",
            red_wins(FEW_ERRS),
            red_wins(USUAL_ERRS),
            red_wins(MANY_ERRS),
        ),
        commands: vec![format!(
            "stonepurse sweep stones --games {GAMES} --error {FEW_ERRS} --error {USUAL_ERRS} --error {MANY_ERRS}"
        )],
        paragraphs: vec![
            "Red's *edge* is his share of the wins less Green's. His narrow win leaves no room for an error. Green's \
             lead in the purse game, if he begins on equal carries, lasts much longer."
                .into(),
            "![Red's edge against the rate of errors, in both games](errors.svg)".into(),
            edges("standard stone game", &STONE_READINGS, &stones),
            edges("purse game", &PURSE_READINGS, &purses),
            format!(
                "Each figure is from {} games, and is good to ± {:.1} or better (data: [stones](stones-errors.jsonl), \
                 [purses](purses-errors.jsonl)).",
                count(GAMES),
                100.0 * error
            ),
        ],
    })
}
