//! The list of games.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use stonepurse_engine::app::{AnyGame, GameKind, kind_of};
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::solve::Solvable;
use stonepurse_engine::store::bad_table;
use stonepurse_engine::store::table::TableInfo;
use stonepurse_engine::text::{quoted, suggestion};

/// The games that can be asked for by name. `Registry::default()` is empty.
#[derive(Clone, Default)]
pub struct Registry(Vec<Arc<dyn GameKind>>);

impl Registry {
    /// The built-in games.
    #[cfg(feature = "games")]
    pub fn standard() -> Self {
        Self(stonepurse_games::kinds().into())
    }

    /// Adds the game `G`. If the registry has a game of the same name, `G` replaces that game.
    #[must_use]
    pub fn with<G: Solvable>(mut self) -> Self {
        self.0.retain(|kind| kind.name() != G::NAME);
        self.0.push(kind_of::<G>());
        self
    }

    /// The games, in the order in which they were added.
    pub fn kinds(&self) -> impl Iterator<Item = &dyn GameKind> {
        self.0.iter().map(|kind| &**kind)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &'static str> {
        self.kinds().map(GameKind::name)
    }

    /// Finds a game by its name, in upper or lower case.
    ///
    /// # Errors
    /// [`Error::Request`] if no game has this name. The message lists the known names.
    pub fn kind(&self, name: &str) -> Result<&dyn GameKind> {
        self.kinds().find(|kind| kind.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let hint = suggestion(name, self.names());
            Error::Request(format!(
                "{} is not a game{hint}; choose {}",
                quoted(name),
                self.names().join(", ")
            ))
        })
    }

    /// The game and rules that the table at `path` was solved for.
    ///
    /// # Errors
    /// The errors of [`TableInfo::read`], and [`Error::BadTable`] if the table's game or rules are
    /// not known to this registry.
    pub fn game_of_table(&self, path: &Path) -> Result<Arc<dyn AnyGame>> {
        let name = TableInfo::read(path)?.game;
        let unknown = |_| {
            let cure = "upgrade stonepurse, or use the program that saved it";
            bad_table(
                path,
                format!("the table is of the game {name:?}, which is not known here; {cure}"),
            )
        };
        self.kind(&name).map_err(unknown)?.game_of_table(path)
    }
}

impl std::fmt::Debug for Registry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.names()).finish()
    }
}
