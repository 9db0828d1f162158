//! `probe`.

use std::path::PathBuf;

use itertools::Itertools;

use super::positions::{Asked, ListFlag};
use super::rules::Games;
use super::terminal::Terminal;
use super::text;
use crate::app::{AnyGame, AnyValues, Scope};
use crate::error::{Error, Result};

/// The positions that are answered before any is printed.
const BATCH: usize = 1 << 12;

#[derive(clap::Args)]
#[command(
    override_usage = "stonepurse probe GAME [RULES] [POSITION]...\n       stonepurse probe --table FILE [POSITION]..."
)]
pub(super) struct Arguments {
    /// The game, unless a table is given, and then positions [default: the start]
    #[arg(value_name = "GAME|POSITION")]
    words: Vec<String>,
    /// Read the values from a saved table
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
    #[command(flatten)]
    list: ListFlag,
}

impl Arguments {
    pub(super) fn run(&self, games: &Games, terminal: &Terminal) -> Result<()> {
        let is_name = |word: &&str| self.table.is_none() || games.registry.names().contains(*word);
        let name = self.words.first().map(String::as_str).filter(is_name);
        let words = &self.words[usize::from(name.is_some())..];
        let game = &*games.of_table_or_named(self.table.as_deref(), name)?;
        if let Some(path) = &self.table {
            let table = game.open(path, &terminal.control)?;
            return answer(game, &*table, &self.list.gather(game, words, terminal)?, terminal);
        }
        let asked = self.list.gather(game, words, terminal)?;
        if asked.is_empty() {
            return Ok(());
        }
        let solution = game.solve(Scope::For(&texts(&asked)), &terminal.control)?;
        answer(game, &*solution, &asked, terminal)
    }
}

fn texts(asked: &[Asked]) -> Vec<&str> {
    asked.iter().map(|asked| asked.position.as_str()).collect()
}

fn answer(
    game: &dyn AnyGame,
    values: &dyn AnyValues,
    asked: &[Asked],
    terminal: &Terminal,
) -> Result<()> {
    for batch in asked.chunks(BATCH) {
        for (asked, record) in batch.iter().zip(values.probe_all(&texts(batch), &terminal.control)?)
        {
            match record {
                Some(record) => terminal.show(&record, || text::record(game, &record))?,
                None => asked.complain(terminal, Error::Outside(asked.position.clone())),
            }
        }
    }
    Ok(())
}
