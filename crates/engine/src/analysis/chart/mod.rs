//! The pictures of reports and sweeps, as data.
#![cfg_attr(not(feature = "plot"), expect(dead_code, reason = "only drawing reads a chart"))]

#[cfg(feature = "plot")]
mod svg;

/// The picture of a report or a sweep. With the feature `plot`, a chart can be drawn as SVG.
#[derive(Clone, Debug)]
pub struct Chart(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Bars(Vec<Bars>),
    Grid(Grid),
    Curves(Vec<Curves>),
}

/// One bar chart.
#[derive(Clone, Debug)]
pub struct Bars {
    /// The title above the chart.
    pub title: String,
    /// The label of the horizontal axis.
    pub x: &'static str,
    /// The label of the vertical axis.
    pub y: &'static str,
    /// The label and the height of each bar, from the left.
    pub bars: Vec<(String, f64)>,
}

/// One line chart, with a curve for each series of measurements.
#[derive(Clone, Debug)]
pub struct Curves {
    /// The title above the chart.
    pub title: String,
    /// The label of the horizontal axis.
    pub x: &'static str,
    /// The label of the vertical axis.
    pub y: &'static str,
    /// The name of each series, and its points from the left.
    pub series: Vec<(String, Vec<Point>)>,
}

/// One measurement on a curve.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    /// The point's place on the horizontal axis.
    pub x: f64,
    /// The measured value.
    pub y: f64,
    /// How far the point's error bar reaches above and below `y`.
    pub margin: f64,
}

/// A table of values for Red, shaded by their size.
#[derive(Clone, Debug)]
pub struct Grid {
    /// The title above the chart.
    pub title: String,
    /// The label of the horizontal axis.
    pub x: &'static str,
    /// The label of the vertical axis.
    pub y: String,
    /// The cells. Rows and columns are drawn in the order in which their labels first occur here.
    pub cells: Vec<GridCell>,
}

/// One cell of a [`Grid`].
#[derive(Clone, Debug)]
pub struct GridCell {
    /// The label of the cell's column.
    pub column: String,
    /// The label of the cell's row.
    pub row: String,
    /// The value for Red, or `None` if the value is not known.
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

    /// A chart of one shaded table.
    pub fn grid(grid: Grid) -> Self {
        Self(Kind::Grid(grid))
    }
}
