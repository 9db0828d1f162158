//! Solves many variants, a row for each.
//!
//! Variants that share their endgames form a family, for which only the largest is solved. Small
//! families run side by side, and large ones one after another.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::plot;
use crate::app::record::{seconds, texts};
use crate::error::{Error, Result};
use crate::model::Values;
use crate::runtime::Control;
use crate::solve::{Solution, Solvable};
use crate::text::ratio;
use crate::{best_line, probe, solve};

/// A family counts as small up to this many positions.
const SMALL: u64 = 20_000_000;

/// What is not known of a variant that is too large is `null`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Row {
    pub game: String,
    pub rules: Json,
    /// `solved` or `too_large`.
    pub status: String,
    /// The start, for Red.
    pub value: Option<serde_json::Number>,
    pub outcome: Option<String>,
    pub best: Vec<String>,
    /// The legal openings.
    pub moves: Option<usize>,
    pub line_length: Option<usize>,
    /// The share of legal moves along the best line that keep the outcome.
    pub safe_share: Option<f64>,
    #[serde(serialize_with = "count")]
    pub positions: f64,
    pub seconds: Option<f64>,
}

/// The columns after the rule options.
pub(crate) const COLUMNS: [&str; 9] = [
    "status",
    "value",
    "outcome",
    "best",
    "moves",
    "line_length",
    "safe_share",
    "positions",
    "seconds",
];

impl Row {
    fn of<G: Solvable>(game: &G, status: &str, positions: f64) -> Self {
        Self {
            game: G::NAME.into(),
            rules: json!(game.rules()),
            status: status.into(),
            positions,
            ..Self::default()
        }
    }

    pub(crate) fn solved<G: Solvable>(solution: &Solution<G>, began: Instant) -> Result<Self> {
        let (game, start) = (solution.game(), solution.game().start());
        let (opening, line) = (probe(solution, &start)?, best_line(solution, &start)?);
        let (mut safe, mut legal) = (0, 0);
        for position in
            [&start].into_iter().chain(line.iter().map(|choice| &choice.to)).take(line.len())
        {
            let evaluation = crate::analysis::choices::Evaluation::of(solution, position)?;
            safe += evaluation.safe_moves();
            legal += evaluation.choices.len() as u64;
        }
        Ok(Self {
            value: json!(opening.value).as_number().cloned(),
            outcome: Some(opening.value.outcome().to_string()),
            best: texts(opening.best()),
            moves: Some(opening.moves.len()),
            line_length: Some(line.len()),
            safe_share: Some(ratio(safe as f64, legal)),
            seconds: Some(seconds(began.elapsed())),
            ..Self::of(game, "solved", crate::solve::Plan::new(game, None)?.positions() as f64)
        })
    }

    /// The fields for [`COLUMNS`].
    pub(crate) fn cells(&self) -> Vec<String> {
        let fields = json!(self);
        let cell = |name: &&str| match &fields[name] {
            Json::Null => String::new(),
            Json::String(text) => text.clone(),
            Json::Array(_) => self.best.join(" "),
            number => number.to_string(),
        };
        COLUMNS.iter().map(cell).collect()
    }
}

/// A count as an integer, wherever it is exact.
fn count<S: serde::Serializer>(&count: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    if count < 1e15 {
        serializer.serialize_u64(count as u64)
    } else {
        serializer.serialize_f64(count)
    }
}

/// Solves the variants whose row is `None`, and calls `finished` with each new solved row.
pub(crate) fn sweep<G: Solvable>(
    games: &[G],
    mut rows: Vec<Option<Row>>,
    finished: impl Fn(&Row) -> Result<()> + Sync,
    control: &Control,
) -> Result<Vec<Row>> {
    let mut waiting = Vec::new();
    for (at, game) in games.iter().enumerate().filter(|&(at, _)| rows[at].is_none()).collect_vec() {
        control.check()?;
        match crate::solve::Plan::new(game, None).and_then(|index| {
            Ok((index.positions(), index.afford(crate::solve::Purpose::Solve, control)?))
        }) {
            Ok((positions, bytes)) => waiting.push(Member { at, positions, bytes }),
            Err(Error::TooLarge { positions, .. }) => {
                rows[at] = Some(Row::of(game, "too_large", positions))
            }
            Err(error) => return Err(error),
        }
    }
    let family = |member: &Member| {
        let options = games[member.at].options().into_iter().zip(G::OPTIONS);
        options
            .filter(|(_, option)| !option.shares_endgames)
            .map(|(option, _)| option)
            .collect_vec()
    };
    let mut families = waiting.into_iter().into_group_map_by(family).into_values().collect_vec();
    families
        .iter_mut()
        .for_each(|family| family.sort_by_key(|member| std::cmp::Reverse(member.positions)));
    families.sort_by_key(|family| (family[0].positions, family[0].at));

    let (done, total) =
        (AtomicU64::new(0), families.iter().map(|family| family[0].positions).sum());
    let run = |family: &Vec<Member>, budget: u64| {
        let (quiet, mut began) = (control.silent().memory(budget), Instant::now());
        let largest = solve(&games[family[0].at], &quiet)?;
        let row = |member: &Member| {
            let row = Row::solved(&largest.for_game(&games[member.at], &quiet)?, began)?;
            began = Instant::now();
            control.check().and_then(|()| finished(&row)).map(|()| (member.at, row))
        };
        let rows: Vec<_> = family.iter().map(row).collect::<Result<_>>()?;
        control
            .progress(
                "sweeping",
                done.fetch_add(family[0].positions, Relaxed) + family[0].positions,
                total,
            )
            .map(|()| rows)
    };
    // A waiting thread can take up another family, so more run at once than there are threads.
    let share = control.budget() / (4 * rayon::current_num_threads() as u64);
    let (small, large): (Vec<_>, Vec<_>) = families
        .iter()
        .partition(|family| family[0].positions <= SMALL && family[0].bytes <= share);
    control.progress("sweeping", 0, total)?;
    let mut found: Vec<_> =
        small.into_par_iter().map(|family| run(family, share)).collect::<Result<_>>()?;
    for family in large {
        found.push(run(family, control.budget())?);
    }
    found.into_iter().flatten().for_each(|(at, row)| rows[at] = Some(row));
    Ok(rows.into_iter().flatten().collect())
}

struct Member {
    at: usize,
    positions: u64,
    bytes: u64,
}

/// The rule options and then the first few of [`COLUMNS`], as CSV.
pub(crate) fn csv<G: Solvable>(games: &[G], rows: &[Row], columns: usize) -> Result<Vec<u8>> {
    let header = G::OPTIONS
        .iter()
        .map(|option| option.key())
        .chain(COLUMNS[..columns].iter().map(|&name| name.into()));
    let line = |(game, row): (&G, &Row)| {
        game.options()
            .into_iter()
            .map(|(_, text)| text)
            .chain(row.cells().into_iter().take(columns))
            .collect_vec()
    };
    super::csv([header.collect()].into_iter().chain(games.iter().zip(rows).map(line)))
}

/// The numbers of the options that differ among the variants.
pub(crate) fn varying<G: Solvable>(games: &[G]) -> Vec<usize> {
    let options = games.iter().map(G::options).collect_vec();
    (0..G::OPTIONS.len())
        .filter(|&at| !options.iter().map(|options| &options[at]).all_equal())
        .collect()
}

/// Bars if one option varies. Otherwise a grid, with the last that varies along the bottom.
pub(crate) fn plot<G: Solvable>(games: &[G], rows: &[Row]) -> Result<String> {
    let mut varying = varying(games);
    // An option that only follows from the first, as the reserve does from the piles, is no axis.
    let distinct = |at: usize| games.iter().map(|game| game.options().swap_remove(at)).all_unique();
    if varying.first().is_some_and(|&first| distinct(first)) {
        varying.truncate(1);
    }
    let last = varying.pop().unwrap_or(0);
    let title = format!("The value of the start for Red, in {}", G::NAME);
    let cell = |(game, row): (&G, &Row)| {
        let (options, value) =
            (game.options(), row.value.as_ref().and_then(serde_json::Number::as_f64));
        (options[last].1.clone(), varying.iter().map(|&at| &options[at].1).join(" / "), value)
    };
    let (cells, x) = (games.iter().zip(rows).map(cell), G::OPTIONS[last].name);
    if varying.is_empty() {
        let bars = cells.filter_map(|(label, _, value)| Some((label, value?))).collect();
        return plot::bars(&[plot::Bars { title, x, y: "value for Red", bars }]);
    }
    plot::grid(
        &title,
        [x, &varying.iter().map(|&at| G::OPTIONS[at].name).join(" / ")],
        &cells.collect_vec(),
    )
}
