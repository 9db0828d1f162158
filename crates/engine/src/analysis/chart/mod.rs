//! The pictures of reports and sweeps, as data.
#![cfg_attr(not(feature = "plot"), expect(dead_code, reason = "only drawing reads a chart"))]

#[cfg(feature = "plot")]
mod svg;

use crate::model::Side;

/// The picture of a report or a sweep: some panels, one under another. With the feature `plot`, a
/// chart can be drawn as SVG.
#[derive(Clone, Debug)]
pub struct Chart(Vec<Panel>);

impl Chart {
    /// A chart of these panels, from the top.
    pub fn of(panels: impl IntoIterator<Item = impl Into<Panel>>) -> Self {
        Self(panels.into_iter().map(Into::into).collect())
    }
}

/// One part of a [`Chart`], with a title of its own.
#[derive(Clone, Debug, derive_more::From)]
pub enum Panel {
    /// Upright bars.
    Bars(Bars),
    /// Lines through measured points.
    Curves(Curves),
    /// A shaded table of one quantity.
    Grid(Grid),
    /// A table of several quantities, with a bar beside each figure.
    BarTable(BarTable),
}

/// What the numbers of a panel measure.
#[derive(Clone, Debug)]
pub struct Quantity {
    /// The label of its axis or its column.
    pub name: String,
    /// The side that a number above 0 favours, and whose colour it gets. A number below 0 gets the
    /// other side's colour. With `None`, all numbers get a colour of neither side.
    pub favours: Option<Side>,
}

impl Quantity {
    /// A quantity that favours neither side, such as the length of a game.
    pub fn neutral(name: impl Into<String>) -> Self {
        Self { name: name.into(), favours: None }
    }

    /// A quantity of which more is better for `side`.
    pub fn favouring(side: Side, name: impl Into<String>) -> Self {
        Self { name: name.into(), favours: Some(side) }
    }

    /// The value of a position for `side`.
    pub fn value_for(side: Side) -> Self {
        Self::favouring(side, format!("value for {side}"))
    }
}

/// A bar chart.
#[derive(Clone, Debug)]
pub struct Bars {
    /// The title above the panel.
    pub title: String,
    /// The label of the horizontal axis.
    pub x: String,
    /// What the heights measure.
    pub y: Quantity,
    /// The label and the height of each bar, from the left.
    pub bars: Vec<(String, f64)>,
}

/// A line chart, with a curve for each series of measurements.
#[derive(Clone, Debug)]
pub struct Curves {
    /// The title above the panel.
    pub title: String,
    /// The label of the horizontal axis.
    pub x: String,
    /// The label of the vertical axis.
    pub y: String,
    /// The name of each series, and its points from the left. An earlier series is drawn over a
    /// later one.
    pub series: Vec<(String, Vec<Point>)>,
}

impl Curves {
    /// So many curves have colours of their own.
    pub const MOST: usize = 6;
}

/// One measurement on a curve.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    /// The point's place on the horizontal axis.
    pub x: f64,
    /// The measured value.
    pub y: f64,
    /// The standard error of `y`, or 0 if none is to be shown.
    pub error: f64,
}

/// A number in a table, and how it is written there.
#[derive(Clone, Debug)]
pub struct Figure {
    /// The number, which sets the shade or the bar.
    pub number: f64,
    /// The number as text.
    pub text: String,
}

/// A table of one quantity, whose cells are shaded by their size.
#[derive(Clone, Debug)]
pub struct Grid {
    /// The title above the panel, which says what the cells measure.
    pub title: String,
    /// The label of the horizontal axis.
    pub x: String,
    /// The label of the vertical axis.
    pub y: String,
    /// What the cells measure.
    pub quantity: Quantity,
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
    /// The cell's figure, or `None` if it is not known.
    pub figure: Option<Figure>,
}

/// A table with a column for each of several quantities, and a bar beside each figure.
#[derive(Clone, Debug)]
pub struct BarTable {
    /// The title above the panel.
    pub title: String,
    /// What each column measures.
    pub columns: Vec<Quantity>,
    /// The label of each row, and its figure in each column, or `None` where it is not known.
    pub rows: Vec<(String, Vec<Option<Figure>>)>,
    /// The lines under the table.
    pub notes: Vec<String>,
}
