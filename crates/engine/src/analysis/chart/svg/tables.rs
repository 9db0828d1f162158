//! The panels that write their figures out: grids and tables of bars.

use indexmap::IndexMap;
use itertools::Itertools;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::{Area, Drawing, Drawn, font, width_of, write};
use crate::analysis::chart::{BarTable, Figure, Grid, GridCell};
use crate::model::Side;

const ROW: i32 = 28;
const UNKNOWN: &str = "?";

/// Where the cells of a [`Grid`] are.
struct Layout<'a> {
    columns: IndexMap<&'a String, i32>,
    rows: IndexMap<&'a String, i32>,
    column_width: i32,
    left: i32,
    right: i32,
    bottom: i32,
}

impl Grid {
    const TOP: i32 = 30;

    fn figures(&self) -> impl Iterator<Item = &Figure> {
        self.cells.iter().filter_map(|cell| cell.figure.as_ref())
    }

    fn legend(&self) -> String {
        let sides = |side: Side| format!("Above 0 is good for {side}, and below 0 for {}.", !side);
        self.quantity.favours.map(sides).unwrap_or_default()
    }

    fn layout(&self) -> Layout<'_> {
        let columns: IndexMap<_, _> =
            self.cells.iter().map(|cell| &cell.column).unique().zip(0..).collect();
        let rows: IndexMap<_, _> =
            self.cells.iter().map(|cell| &cell.row).unique().zip(0..).collect();
        let texts = self.figures().map(|figure| &figure.text);
        let column_width = width_of(columns.keys().copied().chain(texts)).max(40);
        let left = width_of(rows.keys().copied()) + 50;
        let right = left + column_width * columns.len() as i32;
        let bottom = Self::TOP + ROW * rows.len() as i32;
        Layout { columns, rows, column_width, left, right, bottom }
    }
}

impl Drawing for Grid {
    fn title(&self) -> &str {
        &self.title
    }

    fn size(&self) -> (i32, i32) {
        let Layout { right, bottom, .. } = self.layout();
        ((right + 24).max(width_of([&self.legend()])), bottom + 60)
    }

    fn draw(&self, area: &Area) -> Drawn {
        let Layout { columns, rows, column_width, left, right, bottom } = self.layout();
        let width = area.dim_in_pixel().0 as i32;
        write(area, &self.legend(), (width / 2, 8), font(15, HPos::Center))?;
        let area = &area.margin(0, 0, (width - right - 24) / 2, 0);

        write(area, &self.x, ((left + right) / 2, bottom + 40), font(17, HPos::Center))?;
        let upright = font(17, HPos::Center).transform(FontTransform::Rotate270);
        write(area, &self.y, (18, (Self::TOP + bottom) / 2), upright)?;
        for (label, at) in &columns {
            let x = left + column_width * at + column_width / 2;
            write(area, label, (x, bottom + 14), font(15, HPos::Center))?;
        }
        for (label, at) in &rows {
            write(area, label, (left - 8, Self::TOP + ROW * at + ROW / 2), font(15, HPos::Right))?;
        }
        let largest = self.figures().map(|figure| figure.number.abs()).fold(0.0, f64::max);
        for GridCell { column, row, figure } in &self.cells {
            let x = left + column_width * columns[&column];
            let y = Self::TOP + ROW * rows[&row];
            let shade = match figure.as_ref().map(|figure| figure.number) {
                None => WHITE.mix(1.0),
                Some(0.0) => BLACK.mix(0.05),
                Some(number) => {
                    self.quantity.colour(number).mix(0.15 + 0.5 * number.abs() / largest)
                }
            };
            let corners = [(x + 1, y + 1), (x + column_width - 1, y + ROW - 1)];
            area.draw(&Rectangle::new(corners, shade.filled()))?;
            let text = figure.as_ref().map_or(UNKNOWN, |figure| &figure.text);
            write(area, text, (x + column_width / 2, y + ROW / 2), font(15, HPos::Center))?;
        }
        Ok(())
    }
}

impl BarTable {
    /// The pixels of a column's figure, of its bar, and of both with the gap after them.
    const FIGURE: i32 = 62;
    const BAR: i32 = 66;
    const COLUMN: i32 = Self::FIGURE + Self::BAR + 16;
    /// The pixels above the first row, which hold two lines of each column's name.
    const TOP: i32 = 44;

    fn left(&self) -> i32 {
        width_of(self.rows.iter().map(|(label, _)| label)) + 16
    }

    fn draw_column(&self, at: usize, area: &Area) -> Drawn {
        let quantity = &self.columns[at];
        let left = self.left() + Self::COLUMN * at as i32;
        for (line, y) in textwrap::wrap(&quantity.name, 19).iter().zip([10, 28]) {
            write(area, line, (left + Self::COLUMN / 2, y), font(15, HPos::Center))?;
        }
        let figures = || self.rows.iter().map(|(_, figures)| figures[at].as_ref());
        let numbers = || figures().flatten().map(|figure| figure.number);
        let (low, high) = (numbers().fold(0.0, f64::min), numbers().fold(0.0, f64::max));
        let place = |number: f64| {
            let share = if high > low { (number - low) / (high - low) } else { 0.0 };
            left + Self::FIGURE + 6 + (share * f64::from(Self::BAR)).round() as i32
        };
        for (row, figure) in (0..).zip(figures()) {
            let y = Self::TOP + ROW * row + ROW / 2;
            let text = figure.map_or(UNKNOWN, |figure| &figure.text);
            write(area, text, (left + Self::FIGURE, y), font(15, HPos::Right))?;
            if let Some(&Figure { number, .. }) = figure {
                let ends = [(place(number.min(0.0)), y - 7), (place(number.max(0.0)), y + 7)];
                area.draw(&Rectangle::new(ends, quantity.colour(number).filled()))?;
            }
        }
        let zero = [0, self.rows.len() as i32].map(|row| (place(0.0), Self::TOP + ROW * row));
        area.draw(&PathElement::new(zero, BLACK.mix(0.4)))
    }
}

impl Drawing for BarTable {
    fn title(&self) -> &str {
        &self.title
    }

    fn size(&self) -> (i32, i32) {
        let width = self.left() + Self::COLUMN * self.columns.len() as i32 + 8;
        let lines = self.rows.len() + self.notes.len();
        (width.max(width_of(&self.notes)), Self::TOP + ROW * lines as i32 + 16)
    }

    fn draw(&self, area: &Area) -> Drawn {
        let right = self.size().0 - 8;
        for (row, (label, _)) in (0..).zip(&self.rows) {
            let y = Self::TOP + ROW * row;
            if row % 2 == 0 {
                area.draw(&Rectangle::new([(8, y), (right, y + ROW)], BLACK.mix(0.04).filled()))?;
            }
            write(area, label, (16, y + ROW / 2), font(15, HPos::Left))?;
        }
        for (row, note) in (self.rows.len() as i32..).zip(&self.notes) {
            write(area, note, (16, Self::TOP + ROW * row + 20), font(15, HPos::Left))?;
        }
        (0..self.columns.len()).try_for_each(|at| self.draw_column(at, area))
    }
}
