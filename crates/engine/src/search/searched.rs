//! Search as a source of values.

use super::Searcher;
use crate::error::Result;
use crate::model::{Game, Value};
use crate::runtime::Control;
use crate::runtime::sync::Mutex;
use crate::solve::Values;

/// Values that come from searching. A position is covered if the searcher can prove its value in
/// time.
pub(crate) struct Searched<'s, 'a, G: Game> {
    game: &'s G,
    searcher: Mutex<&'s mut Searcher<'a, G>>,
    control: &'s Control,
}

impl<'s, 'a, G: Game> Searched<'s, 'a, G> {
    pub(crate) fn new(
        game: &'s G,
        searcher: &'s mut Searcher<'a, G>,
        control: &'s Control,
    ) -> Self {
        Self { game, searcher: Mutex::new(searcher), control }
    }
}

impl<G: Game> Values for Searched<'_, '_, G> {
    type Game = G;

    fn game(&self) -> &G {
        self.game
    }

    fn get(&self, position: &G::Position) -> Result<Option<Value>> {
        let mut searcher = self.searcher.lock();
        let all_moves = std::mem::take(&mut searcher.all_moves);
        let found = searcher.search(position, self.control);
        searcher.all_moves = all_moves;
        Ok(found?.bounds.value())
    }
}
