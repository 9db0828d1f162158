//! Charts as SVG. The colours are from Okabe and Ito's palette for colour-blind readers, and the
//! sign of a number is never shown by colour alone.

mod plots;
mod tables;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use textwrap::core::display_width;

use super::{Chart, Panel, Quantity};
use crate::error::{Error, Result};
use crate::model::Side;

const INK: RGBColor = RGBColor(34, 34, 34);
const BLUE: RGBColor = RGBColor(0, 114, 178);
/// The pixels above a panel's contents, in which its title stands.
const TITLE_HEIGHT: i32 = 48;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

/// A kind of panel.
trait Drawing {
    fn title(&self) -> &str;

    /// The width and the height of all that is below the title, in pixels.
    fn size(&self) -> (i32, i32);

    /// Draws all that is below the title, in an area of at least that [size](Self::size).
    fn draw(&self, area: &Area) -> Drawn;
}

impl Panel {
    fn drawing(&self) -> &dyn Drawing {
        match self {
            Self::Bars(bars) => bars,
            Self::Curves(curves) => curves,
            Self::Grid(grid) => grid,
            Self::BarTable(table) => table,
        }
    }
}

impl Chart {
    /// The picture as SVG.
    ///
    /// # Errors
    /// [`Error::Request`] if the chart cannot be laid out.
    pub fn svg(&self) -> Result<String> {
        const TITLE_LETTER: i32 = 11;
        let panels = || self.0.iter().map(Panel::drawing);
        let width_of = |panel: &dyn Drawing| {
            panel.size().0.max(TITLE_LETTER * display_width(panel.title()) as i32)
        };
        let width = panels().map(width_of).max().unwrap_or(0);
        let height: i32 = panels().map(|panel| TITLE_HEIGHT + panel.size().1).sum();

        let mut text = String::new();
        let size = (width as u32, height as u32);
        let root = SVGBackend::with_string(&mut text, size).into_drawing_area();
        let drawn = stack(panels(), &root);
        drop(root);
        drawn.map_err(|error| Error::Request(format!("cannot draw the plot: {error}")))?;
        Ok(text)
    }
}

fn stack<'a>(panels: impl Iterator<Item = &'a dyn Drawing>, root: &Area) -> Drawn {
    root.fill(&WHITE)?;
    let width = root.dim_in_pixel().0 as i32;
    let mut top = 0;
    for panel in panels {
        let height = panel.size().1;
        write(root, panel.title(), (width / 2, top + 28), font(20, HPos::Center))?;
        panel.draw(&root.clone().shrink((0, top + TITLE_HEIGHT), (width, height)))?;
        top += TITLE_HEIGHT + height;
    }
    root.present()
}

fn font(size: i32, across: HPos) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&INK).pos(Pos::new(across, VPos::Center))
}

fn write(area: &Area, text: &str, at: (i32, i32), style: TextStyle<'static>) -> Drawn {
    area.draw(&Text::new(text.to_owned(), at, style))
}

/// The pixels that the longest label needs.
fn width_of<'a>(labels: impl IntoIterator<Item = &'a String>) -> i32 {
    let letters = labels.into_iter().map(|label| display_width(label)).max().unwrap_or(0);
    8 * letters as i32 + 8
}

impl Quantity {
    fn colour(&self, number: f64) -> RGBColor {
        match self.favours.map(|side| if number < 0.0 { !side } else { side }) {
            Some(Side::Red) => RGBColor(213, 94, 0),
            Some(Side::Green) => RGBColor(0, 158, 115),
            None => BLUE,
        }
    }
}
