//! `probe`.

use std::path::PathBuf;

use itertools::Itertools;

use super::positions::{Asked, ListFlag};
use super::rules::{RuleFlags, game_name};
use super::terminal::Terminal;
use super::{inspect, text};
use crate::analysis::probe::Prober;
use crate::app::presented::{GAMES, Presented, with_game};
use crate::app::record::Record;
use crate::error::{Error, Result};
use crate::{Values, solve_for};

/// The positions that are answered before any is printed.
const BATCH: usize = 1 << 12;

#[derive(clap::Args)]
#[command(
    override_usage = "stonepurse probe GAME [RULES] [POSITION]...\n       stonepurse probe --table FILE [POSITION]..."
)]
pub(super) struct Arguments {
    /// The game (stones, purses or kalah), unless a table is given, and then positions [default: the start]
    #[arg(value_name = "GAME|POSITION")]
    words: Vec<String>,
    /// Read the values from a saved table
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
    #[command(flatten)]
    list: ListFlag,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Arguments {
    pub(super) fn run(&self, terminal: &Terminal) -> Result<()> {
        let named = self
            .words
            .first()
            .map(String::as_str)
            .filter(|word| self.table.is_none() || GAMES.contains(word));
        let words = &self.words[usize::from(named.is_some())..];
        with_game!(&game_name(named, self.table.as_deref())?, G => self.probe::<G>(words, terminal))
    }

    fn probe<G: Presented>(&self, words: &[String], terminal: &Terminal) -> Result<()> {
        if let Some(path) = &self.table {
            let table = inspect::open::<G>(path, terminal)?;
            let game = self.rules.over(table.game())?;
            let table = table.for_game(&game)?;
            return answer(&table, &self.list.gather(table.game(), words, terminal)?, terminal);
        }
        let game = self.rules.game::<G>()?;
        let asked = self.list.gather(&game, words, terminal)?;
        if asked.is_empty() {
            return Ok(());
        }
        let positions = asked.iter().map(|asked| asked.position.clone()).collect_vec();
        answer(&solve_for(&game, &positions, &terminal.control)?, &asked, terminal)
    }
}

fn answer<G: Presented>(
    values: &impl Values<Game = G>,
    asked: &[Asked<G::Position>],
    terminal: &Terminal,
) -> Result<()> {
    let game = values.game();
    for batch in asked.chunks(BATCH) {
        let mut inside = Vec::new();
        // Layer by layer, since a solution may hold only one at a time.
        for (at, asked) in
            batch.iter().enumerate().sorted_by_key(|(_, asked)| game.layer(&asked.position))
        {
            inside.extend(values.get(&asked.position)?.map(|_| (at, asked.position.clone())));
        }
        let mut probes: Vec<_> = batch.iter().map(|_| None).collect();
        for layer in inside.chunk_by(|a, b| game.layer(&a.1) == game.layer(&b.1)) {
            let (places, positions): (Vec<_>, Vec<_>) = layer.iter().cloned().unzip();
            for (at, probe) in places.into_iter().zip(Prober::map(
                values,
                &positions,
                &terminal.control,
                |prober, at| prober.probe(at),
            )?) {
                probes[at] = Some(probe);
            }
        }
        for (asked, probe) in batch.iter().zip(probes) {
            match probe.map(|probe| Record::new(values, &asked.position, &probe)).transpose()? {
                Some(record) => {
                    terminal.show(&record, || Ok(text::record(game, &asked.position, &record)))?
                }
                None => asked.complain(terminal, Error::Outside(asked.position.to_string())),
            }
        }
    }
    Ok(())
}
