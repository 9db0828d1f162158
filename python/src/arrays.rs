//! Vectors as numpy arrays. An array takes over its vector's memory, so nothing is copied.

use numpy::{Element, IntoPyArray, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2};
use pyo3::prelude::*;
use stonepurse_engine::analysis::export::{Cells, Series};

pub type Vector<'py, T> = Bound<'py, PyArray1<T>>;
pub type Matrix<'py, T> = Bound<'py, PyArray2<T>>;

/// Positions as rows of parts. No other Python code may hold the array, since it is read without
/// the GIL.
pub type Parts<'py> = PyReadonlyArray2<'py, i32>;

pub fn cells<'a>(parts: &'a Parts) -> PyResult<&'a [i32]> {
    Ok(parts.as_slice()?)
}

pub fn matrix<T: Element>(py: Python, cells: Vec<T>, width: usize) -> PyResult<Matrix<T>> {
    let rows = cells.len() / width;
    cells.into_pyarray(py).reshape([rows, width])
}

/// A column of an export: its name; which cells are present, if some can be empty; the offsets of
/// the texts, if the cells are texts; and the cells.
pub type Column<'py> =
    (String, Option<Vector<'py, bool>>, Option<Vector<'py, i64>>, Bound<'py, PyAny>);

pub fn column(py: Python, Series { name, is_present, cells }: Series) -> Column {
    let (offsets, cells) = match cells {
        Cells::Counts(counts) => (None, counts.into_pyarray(py).into_any()),
        Cells::Values(values) => (None, values.into_pyarray(py).into_any()),
        Cells::Texts { offsets, bytes } => {
            (Some(offsets.into_pyarray(py)), bytes.into_pyarray(py).into_any())
        }
    };
    (name, is_present.map(|is_present| is_present.into_pyarray(py)), offsets, cells)
}
