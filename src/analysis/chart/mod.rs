//! The pictures of reports and sweeps, as data.
#![cfg_attr(not(feature = "plot"), expect(dead_code, reason = "only drawing reads a chart"))]

#[cfg(feature = "plot")]
mod svg;

/// The picture of a report or a sweep. With the feature `plot`, it can be drawn.
#[derive(Clone, Debug)]

pub struct Chart(Kind);

#[derive(Clone, Debug)]

enum Kind {
    Bars(Vec<Bars>),
    Grid(Grid),
}

#[derive(Clone, Debug)]

pub(crate) struct Bars {
    pub title: String,
    pub x: &'static str,
    pub y: &'static str,
    /// Each label with its height.
    pub bars: Vec<(String, f64)>,
}

/// A table of values for Red, shaded by their size.
#[derive(Clone, Debug)]

pub(crate) struct Grid {
    pub title: String,
    pub x: &'static str,
    pub y: String,
    pub cells: Vec<GridCell>,
}

#[derive(Clone, Debug)]

pub(crate) struct GridCell {
    pub column: String,
    pub row: String,
    /// `None` if it is not known.
    pub value: Option<f64>,
}

impl Chart {
    /// Bar charts, one under another.
    pub(crate) fn bars(panels: Vec<Bars>) -> Self {
        Self(Kind::Bars(panels))
    }

    pub(crate) fn grid(grid: Grid) -> Self {
        Self(Kind::Grid(grid))
    }
}
