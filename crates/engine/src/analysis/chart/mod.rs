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
    Curves(Vec<Curves>),
}

#[derive(Clone, Debug)]

pub struct Bars {
    pub title: String,
    pub x: &'static str,
    pub y: &'static str,
    /// Each label with its height.
    pub bars: Vec<(String, f64)>,
}

/// Measurements against one quantity, in series.
#[derive(Clone, Debug)]
pub struct Curves {
    pub title: String,
    pub x: &'static str,
    pub y: &'static str,
    /// Each name with its points, from the left.
    pub series: Vec<(String, Vec<Point>)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    /// How far its bar reaches up and down.
    pub margin: f64,
}

/// A table of values for Red, shaded by their size.
#[derive(Clone, Debug)]

pub struct Grid {
    pub title: String,
    pub x: &'static str,
    pub y: String,
    pub cells: Vec<GridCell>,
}

#[derive(Clone, Debug)]

pub struct GridCell {
    pub column: String,
    pub row: String,
    /// `None` if it is not known.
    pub value: Option<f64>,
}

impl Chart {
    /// Bar charts, one under another.
    pub fn bars(panels: Vec<Bars>) -> Self {
        Self(Kind::Bars(panels))
    }

    /// Panels of curves, one under another.
    pub fn curves(panels: Vec<Curves>) -> Self {
        Self(Kind::Curves(panels))
    }

    pub fn grid(grid: Grid) -> Self {
        Self(Kind::Grid(grid))
    }
}
