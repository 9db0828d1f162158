//! The panels that have two axes: bars and curves.

use std::ops::Range;

use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::{Area, BLUE, Drawing, Drawn, INK, font, width_of, write};
use crate::analysis::chart::{Bars, Curves, Point};

const SIZE: (i32, i32) = (1040, 300);
/// No curve has the colour of a side.
const SERIES: [RGBColor; Curves::MOST] = [
    INK,
    BLUE,
    RGBColor(230, 159, 0),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(150, 150, 150),
];

type Plot<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

struct Axis<'a> {
    name: &'a str,
    range: Range<f64>,
    labels: usize,
}

/// A vertical axis that spans all of `heights` and 0, with a margin.
fn upright(name: &str, heights: impl Iterator<Item = f64> + Clone) -> Axis<'_> {
    let low = heights.clone().fold(0.0, f64::min);
    let high = heights.fold(0.0, f64::max);
    let is_flat = low == high;
    let margin = if is_flat { 1.0 } else { ((high - low) * 0.1).max(0.2) };
    let bottom = if low < 0.0 || is_flat { low - margin } else { 0.0 };
    Axis { name, range: bottom..high + margin, labels: 6 }
}

/// Draws two axes, and a line at the height 0.
fn frame<'a, 'b>(area: &'a Area<'b>, x: Axis, y: Axis) -> Drawn<Plot<'a, 'b>> {
    // Adding 0 turns −0 into 0.
    let label = |number: &f64| ((number * 100.0).round() / 100.0 + 0.0).to_string();
    let zero = [(x.range.start, 0.0), (x.range.end, 0.0)];
    let mut plot = ChartBuilder::on(area)
        .margin(14)
        .margin_top(4)
        .x_label_area_size(48)
        .y_label_area_size(64)
        .build_cartesian_2d(x.range, y.range)?;
    plot.configure_mesh()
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
    plot.draw_series(LineSeries::new(zero, BLACK.mix(0.5)))?;
    Ok(plot)
}

impl Drawing for Bars {
    fn title(&self) -> &str {
        &self.title
    }

    fn size(&self) -> (i32, i32) {
        SIZE
    }

    fn draw(&self, area: &Area) -> Drawn {
        let heights = || self.bars.iter().map(|&(_, height)| height);
        let count = self.bars.len().max(1) as f64;
        let y = upright(&self.y.name, heights());
        let bottom = y.range.start;
        let mut plot = frame(area, Axis { name: &self.x, range: 0.0..count, labels: 0 }, y)?;
        for (at, height) in heights().enumerate() {
            let [left, right] = [0.12, 0.88].map(|edge| at as f64 + edge);
            // A height of 0 gets a dash, so that it does not look like a gap.
            if height == 0.0 {
                let dash = [(left, 0.0), (right, 0.0)];
                plot.draw_series(LineSeries::new(dash, INK.stroke_width(3)))?;
            } else {
                let colour = self.y.colour(height).filled();
                plot.draw_series([Rectangle::new([(left, 0.0), (right, height)], colour)])?;
            }
        }

        let label_width = f64::from(width_of(self.bars.iter().map(|(label, _)| label)));
        let room = f64::from(plot.plotting_area().dim_in_pixel().0);
        let every = (label_width * count / room).ceil().max(1.0);
        let top = area.get_base_pixel().1;
        for (at, (label, _)) in self.bars.iter().enumerate().step_by(every as usize) {
            let (x, y) = plot.backend_coord(&(at as f64 + 0.5, bottom));
            write(area, label, (x, y - top + 14), font(15, HPos::Center))?;
        }
        Ok(())
    }
}

impl Point {
    /// The heights between which the point's whisker is drawn.
    fn whisker(&self) -> [f64; 2] {
        [self.y - 2.0 * self.error, self.y + 2.0 * self.error]
    }
}

impl Curves {
    const WHISKERS: &str = "whiskers: ± 2 standard errors";

    fn legend_width(&self) -> i32 {
        let names = width_of(self.series.iter().map(|(name, _)| name)) + 48;
        names.max(width_of([&Self::WHISKERS.into()]))
    }
}

impl Drawing for Curves {
    fn title(&self) -> &str {
        &self.title
    }

    fn size(&self) -> (i32, i32) {
        (SIZE.0.max(640 + self.legend_width()), SIZE.1)
    }

    fn draw(&self, area: &Area) -> Drawn {
        let points = || self.series.iter().flat_map(|(_, points)| points);
        let right = points().map(|point| point.x).fold(0.0, f64::max);
        let (area, legend) =
            area.split_horizontally(area.dim_in_pixel().0 as i32 - self.legend_width());
        let across = Axis { name: &self.x, range: 0.0..1.01 * right, labels: 11 };
        let ends = points().flat_map(Point::whisker);
        let mut plot = frame(&area, across, upright(&self.y, ends))?;
        for (at, (name, points)) in self.series.iter().enumerate().rev() {
            let colour = SERIES[at % SERIES.len()];
            let centres = || points.iter().map(|point| (point.x, point.y));
            plot.draw_series(LineSeries::new(centres(), colour.stroke_width(2)))?;
            plot.draw_series(centres().map(|centre| Circle::new(centre, 3, colour.filled())))?;
            for point in points {
                plot.draw_series(LineSeries::new(point.whisker().map(|y| (point.x, y)), colour))?;
            }
            let top = 24 + 28 * at as i32;
            legend.draw(&Rectangle::new([(6, top - 2), (34, top + 2)], colour.filled()))?;
            write(&legend, name, (42, top), font(16, HPos::Left))?;
        }
        if points().any(|point| point.error > 0.0) {
            let top = 32 + 28 * self.series.len() as i32;
            write(&legend, Self::WHISKERS, (6, top), font(14, HPos::Left))?;
        }
        Ok(())
    }
}
