//! Games that are written in Python.
//!
//! Calling Python is slow, and only one thread can do it at a time. So each position's moves are
//! read once, into a [`graph`]. The graph gives the game its [`layers`] and its ranks, and the
//! general engine then solves that [`game`] without the GIL. Later on, Python is asked only for
//! texts, and for the moves of a position that symmetry has spared.

mod code;
mod game;
mod graph;
mod layers;
mod lister;
mod methods;
mod reader;

use std::sync::Arc;

use pyo3::prelude::*;
use stonepurse::app::{AnyValues, Scope};
use stonepurse::{Error, Variant};
use stonepurse_engine::app::any_game;

pub use self::code::Code;
use self::game::{Listed, RulesGame};
use self::layers::Layers;
use self::methods::Methods;
use crate::errors::{Exception, Result};
use crate::values::{Source, Values};
use crate::work::{Listener, Settings};

/// All that follows one position of a game.
#[pyclass(frozen, module = "stonepurse._native")]
pub struct Listing {
    game: RulesGame,
    settings: Settings,
}

#[pymethods]
impl Listing {
    /// Lists what follows `root`. The `main` listing of the same game may stay in memory meanwhile.
    #[new]
    fn new(
        name: &str,
        methods: Methods,
        root: &Bound<PyAny>,
        main: Option<&Self>,
        settings: Settings,
        listener: Listener,
    ) -> Result<Self> {
        let settings = main.iter().fold(settings, |own, main| own.beside(main.game.listed.bytes));
        let code = Arc::new(Code::new(methods));
        let (graph, reader, bytes) = lister::list(&code, root, &settings.control(), &listener)?;
        let layers = settings.run(root.py(), None, |control| Layers::of(&graph, &control))?;
        let has_score = graph.has_score() || main.is_some_and(|main| main.game.has_score);
        let bytes = bytes + layers.bytes();
        let listed = Listed { code, graph, layers, reader: reader.into(), bytes };
        Ok(Self { game: RulesGame::new(name, listed, has_score), settings })
    }

    fn solve(&self, py: Python, listener: Listener) -> Result<Values> {
        let Listed { code, bytes, .. } = &*self.game.listed;
        let solved = self.settings.run(py, listener, |control| {
            let control = &control.holding(*bytes);
            let solve = |game: RulesGame| {
                let game = any_game(game);
                game.solve(Scope::Whole, control).map(|solution| (game, solution))
            };
            match solve(self.game.clone()) {
                // The graph is sound, so the cause is a win that takes more plies than a table
                // holds.
                Err(Error::Rules(_)) if !self.game.has_score => {
                    solve(RulesGame { counts_plies: false, ..self.game.clone() })
                }
                solved => solved,
            }
        });
        let (game, solution) = solved.map_err(Exception::of_rules)?;
        let solution: Box<dyn AnyValues> = solution;
        let mut values = Values::new(game, solution, Source::Solve(None), self.settings.clone());
        values.code = Some(code.clone());
        Ok(values)
    }

    /// The text by which the engine knows a position, or `None` if the position is not listed.
    fn text_of(&self, position: &Bound<PyAny>) -> Result<Option<String>> {
        let text = self.game.listed.find(position)?.map(|position| position.to_string());
        self.game.listed.code.failure(position.py()).map_or(Ok(text), |why| Err(why.into()))
    }

    /// The position that the engine has written as `text`.
    fn position_of(&self, py: Python, text: &str) -> Result<Py<PyAny>> {
        Ok(self.game.parse_position(text)?.object.clone_ref(py))
    }

    /// The number of the position that the engine has written as `text`.
    fn number_of(&self, text: &str) -> Result<u32> {
        Ok(self.game.parse_position(text)?.number)
    }

    /// The listed object that equals `position`, if there is one.
    fn equal_to(&self, position: &Bound<PyAny>) -> Result<Option<Py<PyAny>>> {
        Ok(self.game.listed.find(position)?.map(|own| own.object.clone_ref(position.py())))
    }
}
