//! Calls the methods of a user's `Rules`, and refuses answers of the wrong form.

use std::fmt::Display;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyString};
use stonepurse::{Error, Side, Value};
use stonepurse_engine::text::{count, unmarked};

use crate::errors::{Exception, Result};

/// A position with more moves than this is taken to have moves without end.
const MOST_MOVES: u64 = 1_000_000;
/// The most points in a result or a standing.
const MOST_POINTS: f64 = 1e8;

pub type Object<'py> = Bound<'py, PyAny>;

/// The bound methods. One that the game has not overridden may be `None`.
#[derive(FromPyObject)]
pub struct Methods {
    to_move: Py<PyAny>,
    moves: Py<PyAny>,
    result: Py<PyAny>,
    standing: Option<Py<PyAny>>,
    canonical: Option<Py<PyAny>>,
    text: Py<PyAny>,
    board: Py<PyAny>,
    /// The rules in words, as paragraphs.
    pub guide: Vec<String>,
}

/// The error for a promise that the game breaks at `position`.
#[cold]
pub fn wrong(position: &Object, why: impl Display) -> Error {
    Error::Rules(unmarked(format_args!("the game is wrong at {position:?}: {why}")))
}

/// Adds to an exception of the user's code where it was raised.
#[cold]
pub fn noted(error: PyErr, method: &str, position: &Object) -> Exception {
    let note = format!("It was raised by `{method}`, at the position {position:?}.");
    error.add_note(position.py(), note).err().unwrap_or(error).into()
}

fn call<'py>(name: &str, method: &Py<PyAny>, position: &Object<'py>) -> Result<Object<'py>> {
    method.bind(position.py()).call1((position,)).map_err(|error| noted(error, name, position))
}

fn string(name: &str, method: &Py<PyAny>, position: &Object) -> Result<String> {
    let given = call(name, method, position)?;
    let why = |_| wrong(position, format_args!("`{name}` gives {given:?}, which is no string"));
    Ok(given.extract().map_err(why)?)
}

fn value(name: &str, method: &Py<PyAny>, position: &Object) -> Result<Value> {
    let given = call(name, method, position)?;
    let why = match given.extract::<f64>().ok().filter(|_| !given.is_instance_of::<PyBool>()) {
        None => "no number; give +1 for a win of the side to move, 0 for a draw or -1 for a loss",
        Some(points) if (2.0 * points).fract() != 0.0 => {
            "no multiple of a half; count in smaller units"
        }
        Some(points) if points.abs() > MOST_POINTS => "too large; count in larger units",
        Some(points) => return Ok(Value::from_halves((2.0 * points) as i32)),
    };
    Err(wrong(position, format_args!("`{name}` gives {given:?}, which is {why}")).into())
}

impl Methods {
    pub fn hash(position: &Object) -> Result<isize> {
        position.hash().map_err(|error| match error.is_instance_of::<PyTypeError>(position.py()) {
            true => {
                let cure = "make it of tuples, frozensets and strings, or of frozen dataclasses";
                wrong(position, format_args!("it cannot be hashed ({error}); {cure}")).into()
            }
            false => noted(error, "__hash__", position),
        })
    }

    pub fn to_move(&self, position: &Object) -> Result<Side> {
        let given = call("to_move", &self.to_move, position)?;
        match given.extract() {
            Ok("red") => Ok(Side::Red),
            Ok("green") => Ok(Side::Green),
            _ => {
                let why = format!("`to_move` gives {given:?}; it must give 'red' or 'green'");
                Err(wrong(position, why).into())
            }
        }
    }

    /// Calls `visit` with the text of each move, and the position that it leads to.
    pub fn for_each_move<'py>(
        &self,
        position: &Object<'py>,
        mut visit: impl FnMut(&str, &Object<'py>) -> Result<()>,
    ) -> Result<()> {
        let misshapen = |given: &Object| {
            let form = "a tuple for each move, of its text as a `str` and the next position, and no \
                        tuple if the game is over";
            wrong(position, format_args!("`moves` gives {given:?}; it must give {form}"))
        };
        let moves = call("moves", &self.moves, position)?;
        for (number, pair) in (0..).zip(moves.try_iter().map_err(|_| misshapen(&moves))?) {
            let pair = pair.map_err(|error| noted(error, "moves", position))?;
            let (step, next): (Bound<PyString>, Object) =
                pair.extract().map_err(|_| misshapen(&pair))?;
            if number == MOST_MOVES {
                let why = format!("it has over {} moves; do they never end?", count(MOST_MOVES));
                return Err(wrong(position, why).into());
            }
            visit(step.to_str().map_err(|error| noted(error, "moves", position))?, &next)?;
        }
        Ok(())
    }

    pub fn result(&self, position: &Object) -> Result<Value> {
        value("result", &self.result, position)
    }

    pub fn standing(&self, position: &Object) -> Result<Value> {
        self.standing.as_ref().map_or(Ok(Value::ZERO), |method| value("standing", method, position))
    }

    /// The position's canonical form, unless that is the position itself.
    pub fn other_form<'py>(&self, position: &Object<'py>) -> Result<Option<Object<'py>>> {
        let Some(method) = &self.canonical else { return Ok(None) };
        let form = call("canonical", method, position)?;
        if form.is_none() {
            return Err(wrong(position, "`canonical` gives None; it must give a position").into());
        }
        Ok((!Self::are_equal(position, &form)?).then_some(form))
    }

    pub fn are_equal(position: &Object, other: &Object) -> Result<bool> {
        Ok(position.is(other)
            || position.eq(other).map_err(|error| noted(error, "__eq__", position))?)
    }

    pub fn text(&self, position: &Object) -> Result<String> {
        string("text", &self.text, position)
    }

    pub fn board(&self, position: &Object) -> Result<String> {
        string("board", &self.board, position)
    }
}
