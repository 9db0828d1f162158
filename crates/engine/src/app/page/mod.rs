//! A report as one page of HTML, for a reader who has only a browser.

mod image;

use std::path::{Path, PathBuf};

pub use image::image_of;
use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::any_game::AnyGame;
use super::any_values::AnyValues;
use super::play::{Line, LineEnd};
use super::record::{AnyReport, Record};
use crate::analysis::record::MoveRecord;
use crate::error::Result;
use crate::model::RuleOption;
use crate::runtime::Control;
use crate::runtime::replace::{Replacement, check_named_output};
use crate::text::counted;

/// The page may run no script and load nothing, whatever a game's texts hold.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/// A file for the page of a report. The page has the answer, the rules, the board, the openings,
/// the best line, the charts and the report's text, and it needs no other file.
pub struct ReportPage(PathBuf);

impl ReportPage {
    /// Checks that the page can be written to `path`, so that a bad path fails before the solve.
    ///
    /// # Errors
    /// [`Error::Request`](crate::error::Error::Request) unless the name ends in `.html`, and
    /// [`Error::Io`](crate::error::Error::Io).
    pub fn new(path: &Path, control: &Control) -> Result<Self> {
        check_named_output(path, "page", &["html", "htm"], control).map(|()| Self(path.into()))
    }

    /// Writes the page. `report` must have been made from `values`, which are those of `game`.
    ///
    /// # Errors
    /// As [`AnyValues::best_line`], and [`Error::Io`](crate::error::Error::Io).
    pub fn write(
        &self,
        game: &dyn AnyGame,
        values: &dyn AnyValues,
        report: &AnyReport,
        control: &Control,
    ) -> Result<()> {
        let start = &values.probe(&game.start(), control)?;
        let steps = values.best_line(&start.position, control)?.into_iter().map(|best| best.step);
        let line = Line::new(game, &start.position, &steps.collect_vec())?;
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (game.title()) }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body { main {
                    h1 { (game.title()) }
                    (answer(game, start))
                    (board(game, &start.position)?)
                    (rules(game))
                    @if !start.moves.is_empty() {
                        (openings(game, start))
                        (best_line(&line))
                        h2 { "Charts" }
                        figure .wide tabindex="0" { (PreEscaped(report.chart.svg()?)) }
                    }
                    h2 { "The whole report" }
                    p { "A " em { "ply" } " is one move by one player." }
                    pre .report { (report.text) }
                    footer { "Solved by stonepurse " (env!("CARGO_PKG_VERSION")) "." }
                } }
            }
        };
        Replacement::new(&self.0, control)?.fill(page.into_string())
    }
}

fn answer(game: &dyn AnyGame, start: &Record) -> Markup {
    const MOST_NAMED: usize = 8;
    let (best, all) = (start.best.len(), start.moves.len());
    html! {
        p .answer {
            (game.headline(start.value)) " "
            @match best {
                0 => {}
                _ if best == all => { "No opening is worse than another." }
                1 => { "Of " (all) " openings, the best is " code { (start.best[0]) } "." }
                ..=MOST_NAMED => {
                    "Of " (all) " openings, the best are " code { (start.best.join(", ")) } "."
                }
                _ => { "Of " (all) " openings, " (best) " are best." }
            }
        }
        p {
            (start.to_move) " moves first. A " em { "value" } " is what a player gets if both play \
            best from then on: above 0 a win, and below 0 a loss. Every value here is exact."
        }
    }
}

fn board(game: &dyn AnyGame, position: &str) -> Result<Markup> {
    let board = game.picture(position)?.map_or_else(|| game.board(position), Ok)?;
    Ok(html! {
        h2 { "The board at the start" }
        @if let Some(image) = image_of(&board) {
            img .board src=(image) alt=(position);
        } @else {
            pre .wide tabindex="0" { (if board.is_empty() { position } else { &board }) }
        }
    })
}

/// An option's help without its note on the default, since the page shows the value itself.
fn meaning(option: &RuleOption) -> &'static str {
    option.help.split_once(" [default").map_or(option.help, |(meaning, _)| meaning)
}

fn rules(game: &dyn AnyGame) -> Markup {
    let (guide, options) = (game.guide(), game.options());
    html! {
        @if !(guide.is_empty() && options.is_empty()) { h2 { "The rules" } }
        @for paragraph in &guide { p { (paragraph) } }
        @if !options.is_empty() {
            table {
                tr { th { "option" } th { "here" } th { "meaning" } }
                @for ((name, text), option) in options.iter().zip(game.rule_options()) {
                    tr { td { code { (name) } } td { code { (text) } } td { (meaning(option)) } }
                }
            }
        }
    }
}

fn openings(game: &dyn AnyGame, start: &Record) -> Markup {
    html! {
        h2 { "The openings" }
        table {
            tr {
                th { "opening" }
                th .number { "value for " (start.to_move) }
                th { "with best play from then on" }
            }
            @for MoveRecord { step, value, plies_to_end, .. } in &start.moves {
                tr .best[*value == start.value] {
                    td { code { (step) } }
                    td .number { (value) }
                    td {
                        (game.result_in_words(*value, start.to_move))
                        @if let Some(plies) = plies_to_end { ", at ply " (plies) }
                    }
                }
            }
        }
    }
}

fn best_line(line: &Line) -> Markup {
    html! {
        h2 { "One line of best play" }
        ol .line {
            @for ply in &line.plies { li { (ply.side) " " code { (ply.step) } } }
        }
        p {
            @if line.more > 0 { "It goes on for " (counted(line.more as u64, "more move")) ". " }
            @if let LineEnd::Repeats { cycle } = line.end {
                "Its last " (cycle) " moves repeat for ever."
            }
            @if let Some(ending) = &line.ending { "The result: " (ending) }
        }
    }
}
