//! Search as a source of values.

use super::{Search, Searcher};
use crate::error::Result;
use crate::model::{Game, Value};
use crate::runtime::Control;
use crate::runtime::sync::Mutex;
use crate::solve::Values;

/// A [`Searcher`] for the positions of `G`, which may itself search a game of another type.
pub trait Prove<G: Game>: Send + Sync {
    /// As [`Searcher::search`], with the value of every move if `all_moves` says so.
    fn prove(
        &mut self,
        position: &G::Position,
        all_moves: bool,
        control: &Control,
    ) -> Result<Search<G>>;

    /// As [`Searcher::save`].
    fn save(&self, control: &Control) -> Result<()>;
}

impl<G: Game> Prove<G> for Searcher<'_, G> {
    fn prove(
        &mut self,
        position: &G::Position,
        all_moves: bool,
        control: &Control,
    ) -> Result<Search<G>> {
        self.all_moves = all_moves;
        self.search(position, control)
    }

    fn save(&self, control: &Control) -> Result<()> {
        Searcher::save(self, control)
    }
}

/// Values that come from searching. A position is covered if the searcher can prove its value in
/// time.
pub(crate) struct Searched<'s, G: Game> {
    game: &'s G,
    searcher: Mutex<&'s mut dyn Prove<G>>,
    control: &'s Control,
}

impl<'s, G: Game> Searched<'s, G> {
    pub(crate) fn new(game: &'s G, searcher: &'s mut dyn Prove<G>, control: &'s Control) -> Self {
        Self { game, searcher: Mutex::new(searcher), control }
    }
}

impl<G: Game> Values for Searched<'_, G> {
    type Game = G;

    fn game(&self) -> &G {
        self.game
    }

    fn get(&self, position: &G::Position) -> Result<Option<Value>> {
        Ok(self.searcher.lock().prove(position, false, self.control)?.bounds.value())
    }
}
