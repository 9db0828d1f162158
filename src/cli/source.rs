//! Where a command gets the values of a variant: from a solve, or from a table.

use std::path::PathBuf;
use std::sync::Arc;

use super::rules::Games;
use crate::app::{AnyGame, AnyValues, Scope};
use crate::error::Result;
use crate::runtime::Control;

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

    /// The table, or else a solve of so much.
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
