//! Search as a source of values.

use std::sync::{Mutex, PoisonError};

use super::{Search, Searcher};
use crate::error::Result;
use crate::model::Values;
use crate::model::{Game, Value};
use crate::runtime::Control;

/// Covers the positions that its searcher can prove in time.
pub(crate) struct Searched<'a, G: Game> {
    game: &'a G,
    searcher: Mutex<Searcher<'a, G>>,
    control: &'a Control,
}

impl<'a, G: Game> Searched<'a, G> {
    pub(crate) fn new(searcher: Searcher<'a, G>, control: &'a Control) -> Self {
        Self { game: searcher.game, searcher: Mutex::new(searcher), control }
    }

    pub(crate) fn search(&self, position: &G::Position) -> Result<Search<G>> {
        self.searcher.lock().unwrap_or_else(PoisonError::into_inner).search(position, self.control)
    }
}

impl<G: Game> Values for Searched<'_, G> {
    type Game = G;

    fn game(&self) -> &G {
        self.game
    }

    fn get(&self, position: &G::Position) -> Result<Option<Value>> {
        let mut searcher = self.searcher.lock().unwrap_or_else(PoisonError::into_inner);
        let all_moves = std::mem::take(&mut searcher.all_moves);
        let found = searcher.search(position, self.control);
        searcher.all_moves = all_moves;
        Ok(found?.bounds.value())
    }
}
