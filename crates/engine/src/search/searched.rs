//! Search as a source of values.

use super::{Search, Searcher};
use crate::analysis::distance::{Distances, Goal};
use crate::error::Result;
use crate::model::{Game, Prospect, Value};
use crate::runtime::Control;
use crate::runtime::sync::Mutex;
use crate::solve::Values;

/// How much a search is to find.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sought {
    Value,
    /// The value and a best move.
    BestMove,
    /// Those, and the value of every move.
    AllMoves,
}

/// A [`Searcher`] for the positions of `G`, which may itself search a game of another type.
pub trait Prove<G: Game>: Send + Sync {
    /// As [`Searcher::search`].
    fn prove(
        &mut self,
        position: &G::Position,
        sought: Sought,
        control: &Control,
    ) -> Result<Search<G>>;

    /// As [`Searcher::save`].
    fn save(&self, control: &Control) -> Result<()>;
}

impl<G: Game> Prove<G> for Searcher<'_, G> {
    fn prove(
        &mut self,
        position: &G::Position,
        sought: Sought,
        control: &Control,
    ) -> Result<Search<G>> {
        self.seek(position, sought, control)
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
    /// The control for finding the plies to the end, if they are wanted.
    counting: Option<&'s Control>,
}

impl<'s, G: Game> Searched<'s, G> {
    pub(crate) fn new(game: &'s G, searcher: &'s mut dyn Prove<G>, control: &'s Control) -> Self {
        Self { game, searcher: Mutex::new(searcher), control, counting: None }
    }

    /// Gives the plies to the end too. The game's values must say only who wins.
    pub(crate) fn counting_plies(self, control: &'s Control) -> Self {
        Self { counting: Some(control), ..self }
    }
}

impl<G: Game> Values for Searched<'_, G> {
    type Game = G;

    fn game(&self) -> &G {
        self.game
    }

    fn get(&self, position: &G::Position) -> Result<Option<Value>> {
        Ok(self.searcher.lock().prove(position, Sought::Value, self.control)?.bounds.value())
    }

    fn prospect(&self, position: &G::Position) -> Result<Prospect> {
        let value = self.value(position)?;
        let plies_to_end = match self.counting.filter(|_| value != Value::ZERO) {
            None => None,
            Some(_) if self.game.result(position).is_some() => Some(0),
            Some(control) => {
                Some(Distances::over(self, control).towards(Goal::End).plies(position, value)?)
            }
        };
        Ok(Prospect { value, plies_to_end })
    }
}
