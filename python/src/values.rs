//! A solution or a table.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use numpy::IntoPyArray;
use pyo3::prelude::*;
use same_file::is_same_file;
use stonepurse::app::{
    AnyGame, AnyValues, Judge, Registry, ReportPage, Row, Transcript, TranscriptReader,
};
use stonepurse::{Control, Error};
use stonepurse_engine::analysis::arrays::Labels;
use stonepurse_engine::app::Among;

use crate::arrays::{Column, Matrix, Parts, Vector, cells, column, matrix};
use crate::errors::{Result, about_a_move, warn};
use crate::filter::Filter;
use crate::fork::{Call, ForkSafe};
use crate::game::Game;
use crate::records::{Json, json, report_on_page};
use crate::rules::Code;
use crate::simulation::Games;
use crate::work::{Listener, Settings};

pub enum Source {
    /// The values were solved. The path is that of the table that the solve saved, if it saved one.
    Solve(Option<PathBuf>),
    /// The values were opened from the table at this path.
    File(PathBuf),
}

#[pyclass(frozen, module = "stonepurse._native")]
pub struct Values {
    pub game: Arc<dyn AnyGame>,
    values: ForkSafe,
    positions: u64,
    up_to: Option<u32>,
    source: Source,
    settings: Settings,
    /// For a game that is written in Python, its code. The engine calls it now and then.
    pub code: Option<Arc<Code>>,
}

#[pyfunction]
pub fn open(py: Python, path: PathBuf, settings: Settings) -> Result<Values> {
    settings.run(py, None, |control| {
        let game = Registry::standard().game_of_table(&path)?;
        let table = game.open(&path, &control)?;
        let path = std::path::absolute(&path).unwrap_or(path);
        Ok(Values::new(game, table, Source::File(path), settings.clone()))
    })
}

impl Values {
    pub fn new(
        game: Arc<dyn AnyGame>,
        values: Box<dyn AnyValues>,
        source: Source,
        settings: Settings,
    ) -> Self {
        let (positions, up_to) = (values.positions(), values.up_to());
        Self { game, values: ForkSafe::new(values), positions, up_to, source, settings, code: None }
    }

    pub fn call(&self, py: Python) -> Result<Call> {
        let make_again = |control| -> Result<Box<dyn AnyValues>, Error> {
            let Some(path) = self.table_file() else {
                return Ok(self.game.solve(self.up_to.into(), &control)?);
            };
            let table = self.game.open(path, &control)?;
            if (table.up_to(), table.positions()) != (self.up_to, self.positions) {
                let path = path.display();
                return Err(Error::Request(format!("{path} has been replaced; open it again")));
            }
            Ok(table)
        };
        self.values.call(py, || self.settings.run(py, None, make_again))
    }

    pub fn run<T: Send>(
        &self,
        py: Python,
        listener: Listener,
        work: impl FnOnce(&dyn AnyValues, &Control) -> Result<T, Error> + Send,
    ) -> Result<T> {
        let call = self.call(py)?;
        let values = &*call.values;
        let done = self.settings.run(py, listener, |control| {
            let control = Arc::new(control.holding(values.bytes()));
            self.code.iter().for_each(|code| code.cancel_on_failure(&control));
            work(values, &control)
        });
        self.unless_failed(py, done)
    }

    /// Returns `done`, unless the game's own code has failed meanwhile.
    fn unless_failed<T>(&self, py: Python, done: Result<T>) -> Result<T> {
        self.code.as_ref().and_then(|code| code.failure(py)).map_or(done, |why| Err(why.into()))
    }

    fn labels<'py>(&self, py: Python<'py>, labels: Labels) -> Result<Labelled<'py>> {
        let actions = self.game.actions().expect("the built-in games list them").len();
        Ok((labels.values.into_pyarray(py), matrix(py, labels.move_values, actions)?))
    }
}

/// Recorded games.
#[derive(FromPyObject)]
enum Record {
    Text(String),
    Moves(Vec<String>),
}

impl Record {
    fn games(&self, game: Arc<dyn AnyGame>, start: Option<&str>) -> Result<Vec<Transcript>> {
        let mut reader = TranscriptReader::new(game, start)?;
        let games = match self {
            Self::Text(text) => reader.read_all(text),
            Self::Moves(moves) => {
                moves.iter().try_for_each(|step| reader.read_word(step)).map(|()| reader.finish())
            }
        };
        Ok(games.map_err(about_a_move)?)
    }
}

/// The values of some rows, and the values of their moves.
type Labelled<'py> = (Vector<'py, f32>, Matrix<'py, f32>);

#[pymethods]
impl Values {
    fn heading(&self) -> Json {
        json(self.game.heading())
    }

    fn game(&self) -> Game {
        Game(self.game.clone())
    }

    fn path(&self) -> Option<&Path> {
        match &self.source {
            Source::Solve(_) => None,
            Source::File(path) => Some(path),
        }
    }

    /// The table that has these values, whether they were opened from it or saved to it.
    fn table_file(&self) -> Option<&Path> {
        match &self.source {
            Source::Solve(saved) => saved.as_deref(),
            Source::File(path) => Some(path),
        }
    }

    fn kernel(&self) -> Option<String> {
        matches!(self.source, Source::Solve(_)).then(|| self.settings.kernel.resolved().to_string())
    }

    fn positions(&self) -> u64 {
        self.positions
    }

    fn up_to(&self) -> Option<u32> {
        self.up_to
    }

    fn value(&self, py: Python, position: &str) -> Result<f64> {
        let call = self.call(py)?;
        let position = &self.game.parse(position)?;
        let value = if call.values.is_at_hand(position) {
            py.detach(|| call.values.look_up(position))?
        } else {
            self.run(py, None, |values, _| values.look_up(position))?
        };
        self.unless_failed(py, Ok(value.to_f64()))
    }

    /// A quick probe runs on the calling thread, since handing it to other threads would take
    /// longer than most probes do.
    fn probe(&self, py: Python, position: &str) -> Result<Json> {
        let call = self.call(py)?;
        let parsed = &self.game.parse(position)?;
        let at_once = py.detach(|| call.values.probe_at_once(parsed)).map_err(Into::into);
        let record = match self.unless_failed(py, at_once)? {
            Some(record) => record,
            None => self.run(py, None, |values, control| values.probe(position, control))?,
        };
        Ok(json(&record))
    }

    fn best_line(&self, py: Python, position: &str, listener: Listener) -> Result<Json> {
        Ok(json(&self.run(py, listener, |values, control| values.best_line(position, control))?))
    }

    fn values<'py>(
        &self,
        py: Python<'py>,
        parts: Parts,
        listener: Listener,
    ) -> Result<Vector<'py, f32>> {
        let rows = cells(&parts)?;
        let found =
            self.run(py, listener, |values, control| values.arrays().values(rows, control))?;
        Ok(found.into_pyarray(py))
    }

    fn label<'py>(
        &self,
        py: Python<'py>,
        parts: Parts,
        listener: Listener,
    ) -> Result<Labelled<'py>> {
        let rows = cells(&parts)?;
        self.labels(
            py,
            self.run(py, listener, |values, control| values.arrays().label(rows, control))?,
        )
    }

    fn sample<'py>(
        &self,
        py: Python<'py>,
        count: u64,
        seed: u64,
        reachable: bool,
        listener: Listener,
    ) -> Result<(Matrix<'py, i32>, Labelled<'py>)> {
        let among = if reachable { Among::Reachable } else { Among::All };
        let (labels, rows) = self.run(py, listener, |values, control| {
            let rows = values.arrays().draw(count, seed, among, control)?;
            Ok((values.arrays().label(&rows, control)?, rows))
        })?;
        Ok((matrix(py, rows, self.game.arrays().part_names().len())?, self.labels(py, labels)?))
    }

    fn simulate(&self, py: Python, games: Games, listener: Listener) -> Result<Json> {
        self.run(py, listener, |values, control| {
            Ok(json(&values.simulation_record(&games.0, control)?))
        })
    }

    fn annotate(
        &self,
        py: Python,
        record: Record,
        start: Option<&str>,
        listener: Listener,
    ) -> Result<Json> {
        let games = self.unless_failed(py, record.games(self.game.clone(), start))?;
        if let Some(variant) = games.iter().find_map(Transcript::other_variant) {
            warn(py, &format!("this is a game of {variant}, and is judged by other rules"))?;
        }
        let values = self.call(py)?.values;
        self.run(py, listener, |_, control| {
            let judge = &mut Judge::solved(self.game.clone(), values, control);
            let mut annotations = Vec::new();
            for game in games {
                game.annotate(judge, &mut |annotation| {
                    annotations.push(annotation);
                    Ok(())
                })?;
            }
            Ok(json(&annotations))
        })
    }

    fn puzzles(&self, py: Python, count: usize, seed: u64, listener: Listener) -> Result<Json> {
        self.run(py, listener, |values, control| {
            let mut puzzles = Vec::new();
            values.puzzles(count, seed, control, &mut |puzzle| {
                puzzles.push(puzzle);
                Ok(())
            })?;
            Ok(json(&puzzles))
        })
    }

    fn report(&self, py: Python, output: Option<PathBuf>, listener: Listener) -> Result<Json> {
        self.run(py, listener, |values, control| {
            let page = output.map(|path| ReportPage::new(&path, control)).transpose()?;
            report_on_page(&*self.game, values, page, control)
        })
    }

    /// The row that a sweep has for this variant, with the simulation of any `games`.
    fn row(&self, py: Python, games: Option<Games>, listener: Listener) -> Result<Json> {
        self.run(py, listener, |values, control| {
            let games = games.as_ref().map(|games| &games.0);
            Ok(json(&Row::solved(&*self.game, values, Instant::now(), games, control)?))
        })
    }

    fn table<'py>(
        &self,
        py: Python<'py>,
        filter: &Filter,
        listener: Listener,
    ) -> Result<Vec<Column<'py>>> {
        let table =
            self.run(py, listener, |values, control| values.arrays().table(&filter.0, control))?;
        Ok(table.into_iter().map(|series| column(py, series)).collect())
    }

    fn export(
        &self,
        py: Python,
        path: PathBuf,
        filter: &Filter,
        listener: Listener,
    ) -> Result<u64> {
        if self.path().is_some_and(|table| is_same_file(table, &path).unwrap_or(false)) {
            Err(Error::Request("the export would replace the table; choose another name".into()))?;
        }
        self.run(py, listener, |values, control| values.export(&filter.0, &path, control))
    }

    fn save(&self, py: Python, path: PathBuf, listener: Listener) -> Result<()> {
        self.run(py, listener, |values, control| values.save(&path, control))
    }

    fn verify(&self, py: Python, listener: Listener) -> Result<u64> {
        self.run(py, listener, |values, control| values.verify(control))
    }
}
