//! Bar charts and grids as SVG. The two colours are Okabe and Ito's vermilion and blue, and the
//! sign of a value never shows in colour alone.

use itertools::Itertools;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::error::{Error, Result};

const ABOVE: RGBColor = RGBColor(213, 94, 0);
const BELOW: RGBColor = RGBColor(0, 114, 178);
const INK: RGBColor = RGBColor(34, 34, 34);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub(crate) struct Bars {
    pub title: String,
    pub x: &'static str,
    pub y: &'static str,
    pub bars: Vec<(String, f64)>,
}

fn svg(size: (i32, i32), draw: impl FnOnce(&Area) -> Drawn) -> Result<String> {
    let mut text = String::new();
    let area =
        SVGBackend::with_string(&mut text, (size.0 as u32, size.1 as u32)).into_drawing_area();
    let drawn = area.fill(&WHITE).and_then(|()| draw(&area)).and_then(|()| area.present());
    drop(area);
    drawn.map(|()| text).map_err(|error| Error::Request(format!("cannot draw the plot: {error}")))
}

fn font(size: i32, across: HPos) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&INK).pos(Pos::new(across, VPos::Center))
}

/// The pixels that the longest label needs.
fn width_of<'a>(labels: impl IntoIterator<Item = &'a String>) -> i32 {
    8 * labels.into_iter().map(|label| label.len() as i32).max().unwrap_or(0) + 8
}

/// Bar charts, one under another.
pub(crate) fn bars(panels: &[Bars]) -> Result<String> {
    const WIDTH: i32 = 1040;
    svg((WIDTH, 340 * panels.len() as i32), |root| {
        for (Bars { title, x, y, bars }, area) in
            panels.iter().zip(root.split_evenly((panels.len(), 1)))
        {
            let (low, high) = bars
                .iter()
                .fold((0.0f64, 0.0f64), |(low, high), bar| (low.min(bar.1), high.max(bar.1)));
            let (margin, count) = (((high - low) * 0.1).max(0.2), bars.len().max(1) as f64);
            let mut chart = ChartBuilder::on(&area)
                .caption(title, ("sans-serif", 22).into_font().color(&INK))
                .margin(14)
                .x_label_area_size(48)
                .y_label_area_size(64)
                .build_cartesian_2d(
                    0.0..count,
                    if low < 0.0 { low - margin } else { 0.0 }..high + margin,
                )?;
            let mut mesh = chart.configure_mesh();
            mesh.x_labels(0)
                .y_labels(6)
                .disable_x_mesh()
                .max_light_lines(0)
                .bold_line_style(BLACK.mix(0.1));
            mesh.x_desc(*x)
                .y_desc(*y)
                .y_label_formatter(&|y| ((y * 100.0).round() / 100.0 + 0.0).to_string());
            mesh.label_style(("sans-serif", 15)).axis_desc_style(("sans-serif", 17)).draw()?;
            let bar = |(at, (_, value)): (usize, &(String, f64))| {
                let colour = if *value < 0.0 { BELOW } else { ABOVE };
                Rectangle::new(
                    [(at as f64 + 0.12, 0.0), (at as f64 + 0.88, *value)],
                    colour.filled(),
                )
            };
            chart.draw_series(bars.iter().enumerate().map(bar))?;
            chart.draw_series(LineSeries::new([(0.0, 0.0), (count, 0.0)], INK))?;
            let every = (f64::from(width_of(bars.iter().map(|bar| &bar.0))) * count
                / f64::from(WIDTH - 92))
            .ceil();
            for (at, (label, _)) in bars.iter().enumerate().step_by(every.max(1.0) as usize) {
                let (x, y) = chart.backend_coord(&(at as f64 + 0.5, chart.y_range().start));
                root.draw(&Text::new(label.clone(), (x, y + 14), font(15, HPos::Center)))?;
            }
        }
        Ok(())
    })
}

/// A table of values, shaded by their size. A cell is its column, its row and its value, if known.
pub(crate) fn grid(
    title: &str,
    [x, y]: [&str; 2],
    cells: &[(String, String, Option<f64>)],
) -> Result<String> {
    const ROW: i32 = 30;
    const TOP: i32 = 84;
    let columns = cells.iter().map(|cell| &cell.0).unique().collect_vec();
    let rows = cells.iter().map(|cell| &cell.1).unique().collect_vec();
    let (left, column) =
        (width_of(rows.iter().copied()) + 50, width_of(columns.iter().copied()).max(52));
    let (right, bottom) = (left + column * columns.len() as i32, TOP + ROW * rows.len() as i32);
    let largest =
        cells.iter().filter_map(|cell| cell.2).fold(1.0, |most: f64, value| most.max(value.abs()));
    let width = (right + 24).max(600);
    svg((width, bottom + 64), |root| {
        let write = |text: &str, at, style: TextStyle<'static>| {
            root.draw(&Text::new(text.to_owned(), at, style))
        };
        write(title, (width / 2, 24), font(22, HPos::Center))?;
        write(
            "Above 0 (orange) Red wins, and below 0 (blue) Green does.",
            (width / 2, 54),
            font(16, HPos::Center),
        )?;
        write(x, ((left + right) / 2, bottom + 44), font(17, HPos::Center))?;
        write(
            y,
            (18, (TOP + bottom) / 2),
            font(17, HPos::Center).transform(FontTransform::Rotate270),
        )?;
        let [across, down] = [&columns, &rows].map(|labels| {
            labels.iter().copied().zip(0..).collect::<std::collections::HashMap<_, i32>>()
        });
        columns.iter().try_for_each(|label| {
            write(
                label,
                (left + column * across[label] + column / 2, bottom + 14),
                font(15, HPos::Center),
            )
        })?;
        rows.iter().try_for_each(|label| {
            write(label, (left - 8, TOP + ROW * down[label] + ROW / 2), font(15, HPos::Right))
        })?;
        for (in_column, in_row, value) in cells {
            let (x, y) = (left + column * across[in_column], TOP + ROW * down[in_row]);
            let (shade, text) = match *value {
                None => (WHITE.mix(1.0), "?".into()),
                Some(0.0) => (BLACK.mix(0.05), "0".into()),
                Some(value) => (
                    if value > 0.0 { ABOVE } else { BELOW }
                        .mix(0.25 + 0.45 * value.abs() / largest),
                    format!("{value:+}"),
                ),
            };
            root.draw(&Rectangle::new(
                [(x + 1, y + 1), (x + column - 1, y + ROW - 1)],
                shade.filled(),
            ))?;
            write(&text, (x + column / 2, y + ROW / 2), font(15, HPos::Center))?;
        }
        Ok(())
    })
}
