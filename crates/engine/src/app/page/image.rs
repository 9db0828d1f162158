//! A game's own SVG, as an image that can neither run a script nor load anything.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

/// The address of an image that shows `board`, or `None` if the board is plain text.
pub fn image_of(board: &str) -> Option<String> {
    let board = board.trim();
    let (prologue, rest) = board.split_once("<svg")?;
    if !["<?xml", "<!"].iter().any(|begin| prologue.starts_with(begin)) && !prologue.is_empty() {
        return None;
    }
    // An image needs the namespace, which an SVG inside a page or a notebook may leave out.
    let is_named = rest.split_once('>')?.0.contains("xmlns=");
    let namespace = if is_named { "" } else { r#" xmlns="http://www.w3.org/2000/svg""# };
    let svg = format!("{prologue}<svg{namespace}{rest}");
    Some(format!("data:image/svg+xml,{}", utf8_percent_encode(&svg, NON_ALPHANUMERIC)))
}
