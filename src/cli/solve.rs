//! `solve`.

use std::path::PathBuf;
use std::time::Instant;

use itertools::Itertools;
use serde::Serialize;

use super::rules::Games;
use super::terminal::Terminal;
use super::text;
use crate::analysis::record::seconds;
use crate::app::{AnyGame, AnyValues, Heading, MoveRecord, Record};
use crate::error::Result;
use crate::text::count;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The game
    game: String,
    /// Save the table. After a stop, the same command goes on from the tiers written
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Stop at N stones a side, N coins or seeds in play, or tier N of another game: an endgame table
    #[arg(long, value_name = "N")]
    up_to: Option<u32>,
    /// Hold a seeded sample of about N positions against their successors, with the plain rules
    #[arg(long, value_name = "N")]
    check: Option<u64>,
}

#[derive(Serialize)]
struct Whole<'a> {
    #[serde(flatten)]
    start: &'a Record,
    line: Vec<&'a str>,
    #[serde(flatten)]
    work: &'a Work,
}

#[derive(Serialize)]
struct Endgame<'a> {
    #[serde(flatten)]
    heading: &'a Heading,
    up_to: Option<u32>,
    #[serde(flatten)]
    work: &'a Work,
}

#[derive(Serialize)]
struct Work {
    positions: u64,
    seconds: f64,
    threads: usize,
    kernel: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    checked: Option<u64>,
}

impl Arguments {
    pub(super) fn run(&self, games: &Games, terminal: &Terminal) -> Result<()> {
        let game = &*games.named(&self.game)?;
        let control = &terminal.control;
        let began = Instant::now();
        let solution = &*match &self.save {
            Some(path) => game.save(self.up_to, path, control)?,
            None => game.solve(self.up_to.into(), control)?,
        };
        let work = || -> Result<Work> {
            Ok(Work {
                positions: solution.positions(),
                seconds: seconds(began.elapsed()),
                threads: rayon::current_num_threads(),
                kernel: if solution.is_dense() {
                    "dense"
                } else {
                    control.kernel.resolved().name()
                },
                checked: self
                    .check
                    .map(|count| solution.check_sample(count, control))
                    .transpose()?,
            })
        };
        if let up_to @ Some(_) = solution.up_to() {
            let work = &work()?;
            let endgame = Endgame { heading: game.heading(), up_to, work };
            return terminal.show(&endgame, || Ok(self.footer(game, up_to, work)));
        }
        let start = &solution.probe(&game.start(), control)?;
        let line = solution.best_line(&start.position, control)?;
        let work = &work()?;
        let whole =
            Whole { start, line: line.iter().map(|choice| choice.step.as_str()).collect(), work };
        terminal.show(&whole, || {
            Ok(describe(game, solution, start, &line)? + &self.footer(game, None, work))
        })
    }

    fn footer(&self, game: &dyn AnyGame, up_to: Option<u32>, work: &Work) -> String {
        let Work { positions, seconds, threads, kernel, checked } = *work;
        let mut text = format!(
            "Solved {name} {flags}{endgame}: {positions} positions in {seconds:.2} s \
             (threads: {threads}, kernel: {kernel}).\n",
            name = game.heading().game,
            flags = game.flags(),
            endgame = up_to.map(|limit| format!(" --up-to {limit}")).unwrap_or_default(),
            positions = count(positions),
        );
        if let Some(checked) = checked {
            text += &format!("{} sampled positions agree with the rules.\n", count(checked));
        }
        if let Some(path) = &self.save {
            text += &format!("Saved the table as {}.\n", path.display());
        }
        text
    }
}

fn describe(
    game: &dyn AnyGame,
    solution: &dyn AnyValues,
    start: &Record,
    line: &[MoveRecord],
) -> Result<String> {
    let mut text = format!("{}\n\n{}\n", game.headline(start.value), game.board(&start.position)?);
    if line.is_empty() {
        return Ok(text);
    }
    text += &format!("{}\n", text::moves(start));
    for MoveRecord { to, .. } in line {
        if let Some(rule) = solution.start_rule(to)? {
            text += &format!("Best play ends stage one in {to}:\n\n{}\n{rule}\n", game.board(to)?);
        }
    }
    let steps = line.iter().map(|choice| choice.step.clone()).collect_vec();
    Ok(text + &text::line(game, &start.position, &steps)?)
}
