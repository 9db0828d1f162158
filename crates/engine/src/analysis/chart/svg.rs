//! Charts as SVG. The colours are from Okabe and Ito's palette for colour-blind readers, and the
//! sign of a value is never shown by colour alone.

use std::ops::Range;

use indexmap::IndexMap;
use itertools::Itertools;
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Bars, Chart, Curves, Grid, GridCell, Kind, Point};
use crate::error::{Error, Result};

const ABOVE: RGBColor = RGBColor(213, 94, 0);
const BELOW: RGBColor = RGBColor(0, 114, 178);
const SERIES: [RGBColor; 6] =
    [INK, ABOVE, BELOW, RGBColor(0, 158, 115), RGBColor(204, 121, 167), RGBColor(230, 159, 0)];
const INK: RGBColor = RGBColor(34, 34, 34);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Plot<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

impl Chart {
    /// The picture as SVG.
    ///
    /// # Errors
    /// [`Error::Request`] if the chart cannot be laid out.
    pub fn svg(&self) -> Result<String> {
        match &self.0 {
            Kind::Bars(panels) => stack(panels, draw_bars),
            Kind::Curves(panels) => stack(panels, draw_curves),
            Kind::Grid(cells) => grid(cells),
        }
    }
}

fn svg(width: i32, height: i32, draw: impl FnOnce(&Area) -> Drawn) -> Result<String> {
    let mut text = String::new();
    let area =
        SVGBackend::with_string(&mut text, (width as u32, height as u32)).into_drawing_area();
    let drawn = area.fill(&WHITE).and_then(|()| draw(&area)).and_then(|()| area.present());
    drop(area);
    drawn.map_err(|error| Error::Request(format!("cannot draw the plot: {error}")))?;
    Ok(text)
}

fn font(size: i32, across: HPos) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&INK).pos(Pos::new(across, VPos::Center))
}

/// The pixels that the longest label needs.
fn width_of<'a>(labels: impl IntoIterator<Item = &'a String>) -> i32 {
    8 * labels.into_iter().map(|label| label.len() as i32).max().unwrap_or(0) + 8
}

fn colour(value: f64) -> RGBColor {
    if value < 0.0 { BELOW } else { ABOVE }
}

const PANEL_WIDTH: i32 = 1040;

/// Draws panels one under another. `draw` is given a panel, the panel's area, and the area of the
/// whole picture.
fn stack<P>(panels: &[P], draw: for<'a> fn(&P, &Area<'a>, &Area<'a>) -> Drawn) -> Result<String> {
    svg(PANEL_WIDTH, 340 * panels.len() as i32, |root| {
        let areas = root.split_evenly((panels.len(), 1));
        panels.iter().zip(&areas).try_for_each(|(panel, area)| draw(panel, area, root))
    })
}

struct Axis {
    name: &'static str,
    range: Range<f64>,
    labels: usize,
}

/// A vertical axis that spans all of `heights` and 0, with a margin.
fn upright(name: &'static str, heights: impl Iterator<Item = f64> + Clone) -> Axis {
    let low = heights.clone().fold(0.0, f64::min);
    let high = heights.fold(0.0, f64::max);
    let margin = ((high - low) * 0.1).max(0.2);
    let bottom = if low < 0.0 { low - margin } else { 0.0 };
    Axis { name, range: bottom..high + margin, labels: 6 }
}

/// Draws a title and two axes.
fn frame<'a, 'b>(area: &'a Area<'b>, title: &str, x: Axis, y: Axis) -> Drawn<Plot<'a, 'b>> {
    // Adding 0 turns −0 into 0.
    let label = |number: &f64| ((number * 100.0).round() / 100.0 + 0.0).to_string();
    let mut chart = ChartBuilder::on(area)
        .caption(title, ("sans-serif", 22).into_font().color(&INK))
        .margin(14)
        .x_label_area_size(48)
        .y_label_area_size(64)
        .build_cartesian_2d(x.range, y.range)?;
    chart
        .configure_mesh()
        .x_labels(x.labels)
        .y_labels(y.labels)
        .disable_x_mesh()
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1))
        .x_desc(x.name)
        .y_desc(y.name)
        .x_label_formatter(&label)
        .y_label_formatter(&label)
        .label_style(("sans-serif", 15))
        .axis_desc_style(("sans-serif", 17))
        .draw()?;
    Ok(chart)
}

fn draw_curves<'a>(
    Curves { title, x, y, series }: &Curves,
    area: &Area<'a>,
    _: &Area<'a>,
) -> Drawn {
    const LEGEND_WIDTH: i32 = 260;
    let points = || series.iter().flat_map(|(_, points)| points);
    let right = points().map(|point| point.x).fold(0.0, f64::max);
    let (area, legend) = area.split_horizontally(PANEL_WIDTH - LEGEND_WIDTH);
    let across = Axis { name: x, range: 0.0..right, labels: 11 };
    let mut chart = frame(&area, title, across, upright(y, points().map(|point| point.y)))?;
    let mut line = |points: Vec<(f64, f64)>, style| {
        chart.draw_series(LineSeries::new(points, style)).map(drop)
    };
    line(vec![(0.0, 0.0), (right, 0.0)], BLACK.mix(0.4).stroke_width(1))?;
    for ((name, points), (row, colour)) in series.iter().zip((0..).zip(SERIES.iter().cycle())) {
        line(points.iter().map(|point| (point.x, point.y)).collect(), colour.stroke_width(2))?;
        for &Point { x, y, margin } in points {
            line(vec![(x, y - margin), (x, y + margin)], colour.stroke_width(2))?;
        }
        let top = 70 + 28 * row;
        legend.draw(&Rectangle::new([(6, top - 2), (34, top + 2)], colour.filled()))?;
        legend.draw(&Text::new(name.clone(), (42, top), font(16, HPos::Left)))?;
    }
    Ok(())
}

fn draw_bars<'a>(Bars { title, x, y, bars }: &Bars, area: &Area<'a>, root: &Area<'a>) -> Drawn {
    let heights = || bars.iter().map(|&(_, height)| height);
    let count = bars.len().max(1) as f64;
    let y = upright(y, heights());
    let bottom = y.range.start;
    let mut chart = frame(area, title, Axis { name: x, range: 0.0..count, labels: 0 }, y)?;
    chart.draw_series(heights().enumerate().map(|(at, height)| {
        let corners = [(at as f64 + 0.12, 0.0), (at as f64 + 0.88, height)];
        Rectangle::new(corners, colour(height).filled())
    }))?;
    chart.draw_series(LineSeries::new([(0.0, 0.0), (count, 0.0)], INK))?;

    let label_width = f64::from(width_of(bars.iter().map(|(label, _)| label)));
    let every = (label_width * count / f64::from(PANEL_WIDTH - 92)).ceil().max(1.0);
    for (at, (label, _)) in bars.iter().enumerate().step_by(every as usize) {
        let (x, y) = chart.backend_coord(&(at as f64 + 0.5, bottom));
        root.draw(&Text::new(label.clone(), (x, y + 14), font(15, HPos::Center)))?;
    }
    Ok(())
}

fn grid(Grid { title, x, y, cells }: &Grid) -> Result<String> {
    const ROW: i32 = 30;
    const TOP: i32 = 84;
    const LEGEND: &str = "Above 0 (orange) Red wins, and below 0 (blue) Green does.";
    let columns: IndexMap<_, i32> =
        cells.iter().map(|cell| &cell.column).unique().zip(0..).collect();
    let rows: IndexMap<_, i32> = cells.iter().map(|cell| &cell.row).unique().zip(0..).collect();
    let column_width = width_of(columns.keys().copied()).max(52);
    let left = width_of(rows.keys().copied()) + 50;
    let right = left + column_width * columns.len() as i32;
    let bottom = TOP + ROW * rows.len() as i32;
    let width = (right + 24).max(600);
    let largest = cells.iter().filter_map(|cell| cell.value).map(f64::abs).fold(1.0, f64::max);
    svg(width, bottom + 64, |root| {
        let write = |text: &str, at, style: TextStyle<'static>| {
            root.draw(&Text::new(text.to_owned(), at, style))
        };
        write(title, (width / 2, 24), font(22, HPos::Center))?;
        write(LEGEND, (width / 2, 54), font(16, HPos::Center))?;
        write(x, ((left + right) / 2, bottom + 44), font(17, HPos::Center))?;
        let upright = font(17, HPos::Center).transform(FontTransform::Rotate270);
        write(y, (18, (TOP + bottom) / 2), upright)?;
        for (label, at) in &columns {
            let x = left + column_width * at + column_width / 2;
            write(label, (x, bottom + 14), font(15, HPos::Center))?;
        }
        for (label, at) in &rows {
            write(label, (left - 8, TOP + ROW * at + ROW / 2), font(15, HPos::Right))?;
        }
        for GridCell { column, row, value } in cells {
            let x = left + column_width * columns[&column];
            let y = TOP + ROW * rows[&row];
            let (shade, text) = match *value {
                None => (WHITE.mix(1.0), "?".into()),
                Some(0.0) => (BLACK.mix(0.05), "0".into()),
                Some(value) => {
                    (colour(value).mix(0.25 + 0.45 * value.abs() / largest), format!("{value:+}"))
                }
            };
            let corners = [(x + 1, y + 1), (x + column_width - 1, y + ROW - 1)];
            root.draw(&Rectangle::new(corners, shade.filled()))?;
            write(&text, (x + column_width / 2, y + ROW / 2), font(15, HPos::Center))?;
        }
        Ok(())
    })
}
