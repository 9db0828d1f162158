//! Where a command gets the values of a variant: from a solve, or from a table.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use stonepurse_engine::app::{AnyGame, AnyValues, Scope};
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::runtime::Control;
use stonepurse_engine::runtime::replace::check_output;

use super::rules::Games;

#[derive(clap::Args)]
pub(super) struct Source {
    /// The game, unless a table is given
    pub game: Option<String>,
    /// Read the values from a saved table
    #[arg(long, value_name = "FILE")]
    pub table: Option<PathBuf>,
}

impl Source {
    pub(super) fn game(&self, games: &Games) -> Result<Arc<dyn AnyGame>> {
        games.of_whole_table_or_named(self.table.as_deref(), self.game.as_deref())
    }

    /// Opens the table if one was given, and otherwise solves `scope`.
    pub(super) fn values(
        &self,
        game: &dyn AnyGame,
        scope: Scope,
        control: &Control,
    ) -> Result<Box<dyn AnyValues>> {
        Ok(match &self.table {
            Some(path) => game.open(path, control)?,
            None => game.solve(scope, control)?,
        })
    }
}

/// Checks, before the work begins, that `output` can be written and is not the table being read.
/// `flag` is the flag to name in the error. Returns the file that writing would replace.
pub(super) fn check_output_apart(
    flag: &str,
    output: &Path,
    table: Option<&Path>,
    control: &Control,
) -> Result<PathBuf> {
    let target = check_output(output, control)?;
    if table.is_some_and(|table| same_file::is_same_file(table, output).unwrap_or(false)) {
        return Err(Error::Request(format!("{flag} would replace the table; choose another name")));
    }
    Ok(target)
}
