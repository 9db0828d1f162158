//! A searcher, which only one call can use at a time.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use pyo3::prelude::*;
use stonepurse::app::{AnySearcher, EndgameTable, SearchSettings};
use stonepurse::{Control, Error};

use crate::errors::Result;
use crate::game::Game;
use crate::records::{Json, json};
use crate::work::{Listener, Settings};

#[derive(FromPyObject)]
enum Table {
    Own(bool),
    File(PathBuf),
}

#[pyclass(frozen, module = "stonepurse._native")]
pub struct Searcher {
    searcher: Mutex<Box<dyn AnySearcher>>,
    settings: Settings,
}

impl Searcher {
    fn run<T: Send>(
        &self,
        py: Python,
        listener: Listener,
        work: impl FnOnce(&mut dyn AnySearcher, &Control) -> Result<T, Error> + Send,
    ) -> Result<T> {
        self.settings.run(py, listener, |control| {
            let busy = |_| Error::Request("this searcher is busy; give each thread its own".into());
            work(&mut **self.searcher.try_lock().map_err(busy)?, &control)
        })
    }
}

#[pymethods]
impl Searcher {
    #[new]
    #[pyo3(signature = (game, *, time, moves, hash, table, checkpoint, settings))]
    fn new(
        game: &Bound<Game>,
        time: Option<f64>,
        moves: bool,
        hash: Option<u64>,
        table: Table,
        checkpoint: Option<PathBuf>,
        settings: Settings,
    ) -> Result<Self> {
        let mut search = SearchSettings::default();
        search.time = time.map(duration).transpose()?;
        search.all_moves = moves;
        search.hash = hash;
        search.checkpoint = checkpoint;
        search.endgames = match table {
            Table::Own(true) => EndgameTable::Own,
            Table::Own(false) => EndgameTable::None,
            Table::File(path) => EndgameTable::File(path),
        };
        let settings = settings.with_fixed_memory();
        let Game(variant) = game.get();
        let searcher =
            settings.run(game.py(), None, |control| variant.searcher(&search, &control))?;
        Ok(Self { searcher: searcher.into(), settings })
    }

    fn search(&self, py: Python, position: &str, listener: Listener) -> Result<Json> {
        Ok(json(&self.run(py, listener, |searcher, control| searcher.search(position, control))?))
    }

    fn save(&self, py: Python) -> Result<()> {
        self.run(py, None, |searcher, control| searcher.save(control))
    }
}

fn duration(seconds: f64) -> Result<Duration, Error> {
    let wrong =
        |_| Error::Request(format!("time= is {seconds}; it takes seconds from 0 up, or None"));
    Duration::try_from_secs_f64(seconds).map_err(wrong)
}
