//! A variant.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;

use numpy::PyReadonlyArray1;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyList;
use serde::Serialize;
use stonepurse::app::{
    AnyGame, AnyValues, PositionInfo, Registry, ReportPage, Scope, Score, Sweep,
};
use stonepurse::{Control, Error, Side, SolveSettings, Value};
use stonepurse_engine::app::GameArrays;

use crate::arrays::{Matrix, Parts, cells, matrix};
use crate::errors::{Exception, Result, about_a_move};
use crate::records::{Json, json, report_json, report_on_page};
use crate::values::{Source, Values};
use crate::work::{Listener, Settings};

/// The names and the texts of rule options.
pub type Options = Vec<(String, String)>;

pub fn borrowed(options: &Options) -> Vec<(&str, &str)> {
    options.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect()
}

/// What to solve, and where the tiers go.
#[pyclass(frozen, module = "stonepurse._native")]
pub struct Request(SolveSettings);

#[pymethods]
impl Request {
    #[new]
    fn new(up_to: Option<u32>, save: Option<PathBuf>, spill: Option<PathBuf>) -> Self {
        let mut settings = SolveSettings::default();
        settings.up_to = up_to;
        settings.save = save;
        settings.spill = spill;
        Self(settings)
    }
}

#[derive(Serialize)]
struct Facts {
    to_move: Side,
    result: Option<Value>,
    standing: Value,
    score: Option<Score>,
    remark: Option<String>,
}

#[pyclass(frozen, module = "stonepurse._native")]
pub struct Game(pub Arc<dyn AnyGame>);

impl Game {
    fn on_rows<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&dyn GameArrays, &Control) -> Result<T, Error> + Send,
    ) -> Result<T> {
        Settings::default().run(py, None, |control| work(self.0.arrays(), &control))
    }
}

#[pymethods]
impl Game {
    #[new]
    fn new(name: &str, options: Options) -> Result<Self> {
        Ok(Self(Registry::standard().kind(name)?.game(&borrowed(&options))?))
    }

    fn heading(&self) -> Json {
        json(self.0.heading())
    }

    fn start(&self) -> String {
        self.0.start()
    }

    fn actions(&self) -> Vec<String> {
        self.0.actions().expect("the games of this package list them")
    }

    fn part_names(&self) -> Vec<String> {
        self.0.arrays().part_names()
    }

    fn position(&self, position: &str) -> Result<String> {
        Ok(self.0.position(position)?.text)
    }

    fn facts(&self, position: &str) -> Result<Json> {
        let PositionInfo { to_move, result, standing, score, .. } = self.0.position(position)?;
        Ok(json(&Facts { to_move, result, standing, score, remark: self.0.remark(position)? }))
    }

    fn board(&self, position: &str) -> Result<String> {
        Ok(self.0.board(position)?)
    }

    fn picture(&self, position: &str) -> Result<String> {
        Ok(self.0.picture(position)?.expect("the games of this package draw themselves"))
    }

    fn guide(&self) -> Vec<String> {
        self.0.guide()
    }

    /// The rules of each variant that a comparison with this one has, as JSON.
    fn neighbours(&self) -> Result<Json> {
        let options = self.0.options();
        let options: Vec<_> = options.iter().map(|(name, text)| (*name, text.as_str())).collect();
        let registry = Registry::standard();
        let comparison =
            Sweep::comparing(registry.kind(&self.0.heading().game)?, &options, &Control::new())?;
        Ok(json(&comparison.variants().skip(1).map(|variant| &variant.rules).collect::<Vec<_>>()))
    }

    fn moves(&self, position: &str) -> Result<Vec<String>> {
        Ok(self.0.moves(position)?.into_iter().map(|legal| legal.step).collect())
    }

    fn play(&self, position: &str, step: &str) -> Result<String> {
        let position = self.position(position)?;
        Ok(self.0.play(&position, step).map_err(about_a_move)?)
    }

    fn parts<'py>(&self, positions: &Bound<'py, PyList>) -> Result<Matrix<'py, i32>> {
        let text = |(row, item): (usize, Bound<PyAny>)| {
            let wrong = |_| PyTypeError::new_err(format!("row {row}: {item:?} is not a position"));
            item.extract::<PyBackedStr>().map_err(wrong)
        };
        let texts = positions.iter().enumerate().map(text).collect::<PyResult<Vec<_>>>()?;
        let texts: Vec<&str> = texts.iter().map(|text| &**text).collect();
        let py = positions.py();
        let rows = self.on_rows(py, |arrays, control| arrays.rows(&texts, control))?;
        Ok(matrix(py, rows, self.part_names().len())?)
    }

    fn check(&self, py: Python, parts: Parts) -> Result<()> {
        let rows = cells(&parts)?;
        self.on_rows(py, |arrays, control| arrays.check_rows(rows, control))
    }

    fn texts(&self, py: Python, parts: Parts) -> Result<Vec<String>> {
        let rows = cells(&parts)?;
        self.on_rows(py, |arrays, control| arrays.texts(rows, control))
    }

    fn legal<'py>(&self, py: Python<'py>, parts: Parts) -> Result<Matrix<'py, bool>> {
        let rows = cells(&parts)?;
        let legal = self.on_rows(py, |arrays, control| arrays.legal(rows, control))?;
        Ok(matrix(py, legal, self.actions().len())?)
    }

    fn step<'py>(
        &self,
        py: Python<'py>,
        parts: Parts,
        actions: PyReadonlyArray1<i32>,
    ) -> Result<Matrix<'py, i32>> {
        let rows = cells(&parts)?;
        let actions = actions.as_slice().map_err(PyErr::from)?;
        let next = self.on_rows(py, |arrays, control| arrays.step(rows, actions, control))?;
        Ok(matrix(py, next, self.part_names().len())?)
    }

    fn solve(
        &self,
        py: Python,
        request: &Request,
        settings: Settings,
        listener: Listener,
    ) -> Result<Values> {
        let saved = request.0.save.as_ref().and_then(|path| std::path::absolute(path).ok());
        let solution =
            settings.run(py, listener, |control| self.0.solve_with(&request.0, &control))?;
        let solution: Box<dyn AnyValues> = solution;
        Ok(Values::new(self.0.clone(), solution, Source::Solve(saved), settings))
    }

    fn estimate(&self, py: Python, request: &Request, settings: Settings) -> Result<Json> {
        let one_rank = NonZero::<usize>::MIN;
        Ok(json(
            &settings.run(py, None, |control| self.0.forecast(&request.0, one_rank, &control))?,
        ))
    }

    fn report(
        &self,
        py: Python,
        output: Option<PathBuf>,
        settings: Settings,
        listener: Listener,
    ) -> PyResult<Json> {
        let report = settings.run(py, listener, |control| {
            let Some(path) = output else { return report_json(&self.0.report(&control)?) };
            let page = ReportPage::new(&path, &control)?;
            report_on_page(&*self.0, &*self.0.solve(Scope::Whole, &control)?, Some(page), &control)
        });
        report.map_err(Exception::of_whole_variant)
    }
}
