//! The shapes from which the games draw their boards as SVG. Red is round and Green is square, so a
//! board can be read without colour.

use itertools::Itertools;
use stonepurse_engine::model::{Outcome, Presentation, Side, Variant};

/// The pixels across a hole with the space around it.
pub(crate) const HOLE: u32 = 48;
/// The pixels from one line of text to the next.
pub(crate) const LINE: u32 = 18;
const MARGIN: u32 = 12;
const LETTER: u32 = 7;
const LEAST_WIDTH: u32 = 320;

/// A board that is being drawn. Its texts are the games' own, and have nothing to escape.
pub(crate) struct Picture {
    width: u32,
    height: u32,
    shapes: String,
}

impl Picture {
    pub(crate) fn new(width: u32, height: u32) -> Self {
        Self { width: width.max(LEAST_WIDTH), height, shapes: String::new() }
    }

    /// Writes a text that begins at `x`, or has its middle there, as `anchor` says.
    pub(crate) fn text(&mut self, (x, y): (u32, u32), anchor: &str, text: impl std::fmt::Display) {
        let y = y + 5;
        self.shapes += &format!(r#"<text x="{x}" y="{y}" text-anchor="{anchor}">{text}</text>"#);
    }

    /// Draws a stone of `owner`, or a free place, around a point.
    pub(crate) fn stone(&mut self, centre: (u32, u32), owner: Option<Side>) {
        self.shape(centre, 8, owner, owner.is_some());
    }

    /// Draws a pit or a purse with its count, in a column of holes and with its top at `top`.
    pub(crate) fn hole(&mut self, column: u32, top: u32, count: u32, owner: Option<Side>) {
        let centre = (HOLE * column + HOLE / 2, top + HOLE / 2);
        self.shape(centre, 20, owner, false);
        self.text(centre, "middle", count);
    }

    /// Writes a label in a column of holes, with its top at `top`.
    pub(crate) fn label(&mut self, column: u32, top: u32, text: impl std::fmt::Display) {
        self.text((HOLE * column + HOLE / 2, top + LINE / 2), "middle", text);
    }

    fn shape(&mut self, (x, y): (u32, u32), radius: u32, owner: Option<Side>, is_filled: bool) {
        let (colour, corner, stroke) = match owner {
            Some(Side::Red) => ("#d55e00", radius, 2),
            Some(Side::Green) => ("#009e73", radius / 4, 2),
            None => ("#999", radius, 1),
        };
        let fill = if is_filled { colour } else { "none" };
        let (left, top, size) = (x - radius, y - radius, 2 * radius);
        self.shapes += &format!(
            r#"<rect x="{left}" y="{top}" width="{size}" height="{size}" rx="{corner}" stroke="{colour}" stroke-width="{stroke}" fill="{fill}"/>"#
        );
    }

    /// The whole SVG: the board, then the `notes`, and then who moves or how the game has ended.
    pub(crate) fn svg<G: Variant>(
        mut self,
        game: &G,
        position: &G::Position,
        notes: &[String],
    ) -> String {
        let mover = game.to_move(position);
        let turn = match game.result(position).map(|result| result.outcome()) {
            None => format!("{mover} moves."),
            Some(Outcome::Win) => format!("{mover} wins."),
            Some(Outcome::Draw) => "The game is a draw.".into(),
            Some(Outcome::Loss) => format!("{} wins.", !mover),
        };
        let caption = [turn].into_iter().chain(game.presentation().remark(position)).join(" ");
        let caption = textwrap::wrap(&caption, (self.width / LETTER) as usize);
        for line in notes.iter().map(String::as_str).chain(caption.iter().map(AsRef::as_ref)) {
            self.height += LINE;
            self.text((0, self.height), "start", line);
        }
        let (width, height) = (self.width + 2 * MARGIN, self.height + 2 * MARGIN + 6);
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13" fill="#222"><title>{position}</title><rect width="100%" height="100%" rx="6" fill="#fff"/><g transform="translate({MARGIN} {MARGIN})">{}</g></svg>"##,
            self.shapes
        )
    }
}
