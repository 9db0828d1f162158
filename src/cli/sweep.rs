//! `sweep`.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::report::PlotFlag;
use super::rules::{RuleFlags, game_names};
use super::terminal::Terminal;
use super::text::table;
use crate::analysis::export::Format;
use crate::app::presented::{Presented, with_game};
use crate::app::sweep::{self, COLUMNS, Row};
use crate::app::{json_line, ranges};
use crate::error::{Error, Result};
use crate::runtime::replace::{Replacement, open_locked, target_of};
use crate::text::amount;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The game
    #[arg(value_parser = game_names())]
    game: String,
    /// Write the rows to a .csv or .jsonl file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    plot: PlotFlag,
    #[command(flatten)]
    rules: RuleFlags,
}

/// The rows that are done, as JSON Lines beside the output, until that is written.
struct Notebook {
    path: PathBuf,
    file: File,
}

impl Notebook {
    /// With its rows, by their rules. A torn line is left out.
    fn open(output: &Path) -> Result<(Self, HashMap<String, Row>)> {
        let path = target_of(output)?.with_added_extension("partial");
        let (mut file, mut bytes) = (open_locked(&path)?, Vec::new());
        file.read_to_end(&mut bytes).and_then(|_| writeln!(file)).map_err(Error::at(&path))?;
        let rows = bytes
            .split(|&byte| byte == b'\n')
            .filter_map(|line| serde_json::from_slice::<Row>(line).ok());
        Ok((Self { path, file }, rows.map(|row| (row.rules.to_string(), row)).collect()))
    }

    fn add(&self, row: &Row) -> Result<()> {
        (&self.file).write_all(json_line(row).as_bytes()).map_err(Error::at(&self.path))
    }
}

impl Arguments {
    pub(super) fn run(&self, terminal: &Terminal) -> Result<()> {
        self.plot.check()?;
        with_game!(&self.game, G => self.sweep::<G>(terminal))
    }

    fn sweep<G: Presented>(&self, terminal: &Terminal) -> Result<()> {
        let games = ranges::variants::<G>(
            &self.rules.0.iter().map(|(name, text)| (*name, &**text)).collect_vec(),
        )?;
        let Some(output) = &self.output else {
            let rows =
                sweep::sweep(&games, vec![None; games.len()], |_| Ok(()), &terminal.control)?;
            self.plot.draw(|| sweep::plot(&games, &rows))?;
            return terminal.print(if terminal.json {
                rows.iter().map(json_line).collect()
            } else {
                text(&games, &rows)
            });
        };
        let Ok(format @ (Format::Csv | Format::JsonLines)) = Format::of(output) else {
            return Err(Error::Request(format!(
                "{}: the name must end in .csv or .jsonl",
                output.display()
            )));
        };
        let (notebook, mut done) = Notebook::open(output)?;
        let known = games
            .iter()
            .map(|game| done.remove(&serde_json::json!(game.rules()).to_string()))
            .collect_vec();
        if let count @ 1.. = known.iter().flatten().count() {
            terminal.note(format_args!("Going on after {count} of {} variants.", games.len()));
        }
        let rows = sweep::sweep(&games, known, |row| notebook.add(row), &terminal.control)?;
        let contents = match format {
            Format::Csv => sweep::csv(&games, &rows, COLUMNS.len())?,
            _ => rows.iter().map(json_line).collect::<String>().into(),
        };
        Replacement::new(output)?.fill(contents)?;
        self.plot.draw(|| sweep::plot(&games, &rows))?;
        std::fs::remove_file(&notebook.path).map_err(Error::at(&notebook.path))?;
        terminal.wrote(rows.len() as u64, output)
    }
}

fn text<G: Presented>(games: &[G], rows: &[Row]) -> String {
    const MOST_BEST: usize = 4;
    let shown = [0].into_iter().chain(sweep::varying(games)).dedup().collect_vec();
    let line = |(game, row): (&G, &Row)| {
        let (options, value) =
            (game.options(), row.value.as_ref().and_then(serde_json::Number::as_f64));
        let more = if row.best.len() > MOST_BEST { " …" } else { "" };
        let cells = [
            value.map(|value| crate::Value::from_halves((2.0 * value) as i32).to_string()),
            row.outcome.clone().or(Some("too large".into())),
            row.moves.map(|moves| format!("{} of {moves}", row.best.len())),
            Some(row.best.iter().take(MOST_BEST).join(" ") + more),
            row.safe_share.map(|share| format!("{:.0}%", 100.0 * share)),
            Some(amount(row.positions)),
            row.seconds.map(|seconds| format!("{seconds:.2}")),
        ];
        shown
            .iter()
            .map(|&at| options[at].1.clone())
            .chain(cells.map(Option::unwrap_or_default))
            .collect()
    };
    let header = shown.iter().map(|&at| G::OPTIONS[at].name).chain([
        "value",
        "outcome",
        "keeping",
        "best",
        "safe",
        "positions",
        "seconds",
    ]);
    table(&header.collect_vec(), games.iter().zip(rows).map(line))
}
