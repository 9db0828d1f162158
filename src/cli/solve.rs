//! `solve`.

use std::path::PathBuf;
use std::time::Instant;

use serde::Serialize;

use super::rules::{RuleFlags, game_names};
use super::terminal::Terminal;
use super::text;
use crate::analysis::verify::check_sample;
use crate::app::presented::{Presented, with_game};
use crate::app::record::{Heading, Record, seconds, texts};
use crate::error::Result;
use crate::text::amount;
use crate::{best_line, save, solve, solve_up_to};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The game
    #[arg(value_parser = game_names())]
    game: String,
    /// Save the table. After a stop, the same command goes on from the last step written
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Stop at N stones a side, or N coins or seeds in play: an endgame table
    #[arg(long, value_name = "N")]
    up_to: Option<u32>,
    /// Hold a seeded sample of about N positions against their successors, with the plain rules
    #[arg(long, value_name = "N")]
    check: Option<u64>,
    #[command(flatten)]
    rules: RuleFlags,
}

#[derive(Serialize)]
struct Solved<T> {
    #[serde(flatten)]
    about: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    up_to: Option<u32>,
    #[serde(flatten)]
    work: Work,
}

#[derive(Clone, Copy, Serialize)]
struct Work {
    positions: u64,
    seconds: f64,
    threads: usize,
    kernel: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    checked: Option<u64>,
}

impl Arguments {
    pub(super) fn run(&self, terminal: &Terminal) -> Result<()> {
        with_game!(&self.game, G => self.solve::<G>(terminal))
    }

    fn solve<G: Presented>(&self, terminal: &Terminal) -> Result<()> {
        let (game, control, began) = (self.rules.game::<G>()?, &terminal.control, Instant::now());
        let solution = match (&self.save, self.up_to) {
            (Some(path), up_to) => save(&game, up_to, path, control)?,
            (None, Some(limit)) => solve_up_to(&game, limit, control)?,
            (None, None) => solve(&game, control)?,
        };
        let start = game.start();
        let found = || {
            Ok::<_, crate::Error>((
                Record::probe(&solution, &start)?,
                best_line(&solution, &start)?,
            ))
        };
        let found = self.up_to.is_none().then(found).transpose()?;
        let work = Work {
            positions: solution.positions(),
            seconds: seconds(began.elapsed()),
            threads: rayon::current_num_threads(),
            kernel: control.kernel.resolved().name(),
            checked: self.check.map(|count| check_sample(&solution, count, control)).transpose()?,
        };
        let Some((record, line)) = found else {
            let solved =
                Solved { about: Heading::of(&game), line: None, up_to: solution.up_to(), work };
            return terminal.show(&solved, || Ok(self.footer(&game, solution.up_to(), work)));
        };
        let solved = Solved { about: &record, line: Some(texts(&line)), up_to: None, work };
        terminal.show(&solved, || {
            let (headline, board, remarks) =
                (game.headline(record.value), game.board(&start), G::remarks(&solution, &line)?);
            let mut text = format!("{headline}\n\n{board}\n");
            if let Some(last) = line.last() {
                let ending = if game.result(&last.to).is_some() {
                    "to the end"
                } else {
                    "until a position repeats"
                };
                let (moves, steps) = (text::moves(&record), text::wrapped(&texts(&line)));
                text += &format!("{moves}\n{remarks}Best play, {ending}:\n{steps}\n");
            }
            Ok(text + &self.footer(&game, None, work))
        })
    }

    fn footer<G: Presented>(&self, game: &G, up_to: Option<u32>, work: Work) -> String {
        let Work { positions, seconds, threads, kernel, checked } = work;
        let endgame = up_to.map(|limit| format!(" --up-to {limit}")).unwrap_or_default();
        let mut text = format!(
            "Solved {} {}{endgame}: {} positions in {seconds:.2} s (threads: {threads}, kernel: {kernel}).\n",
            G::NAME,
            game.flags(),
            amount(positions as f64)
        );
        text.extend(checked.map(|count| {
            format!("{} sampled positions agree with the rules.\n", amount(count as f64))
        }));
        text.extend(
            self.save.as_ref().map(|path| format!("Saved the table as {}.\n", path.display())),
        );
        text
    }
}
