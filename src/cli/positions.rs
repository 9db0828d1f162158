//! The positions that a command is asked about, from its arguments and from `--positions`.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::list;
use super::terminal::Terminal;
use crate::error::{Error, Result};
use crate::model::Variant;
use crate::text::bytes;

/// About the memory that a list takes for each of its bytes.
const GROWTH: u64 = 16;

#[derive(clap::Args)]
pub(super) struct ListFlag {
    /// Read positions from a file: one a line, or a CSV with a position column; - is standard input
    #[arg(long = "positions", value_name = "FILE")]
    list: Option<PathBuf>,
}

/// A position, and where it was written.
pub(super) struct Asked<P> {
    pub position: P,
    /// The beginning of a message about it: empty, or its file and line.
    origin: String,
}

impl<P> Asked<P> {
    pub(super) fn complain(&self, terminal: &Terminal, error: impl Display) {
        terminal.complain(format_args!("{}{error}", self.origin));
    }
}

impl ListFlag {
    /// The good positions, or the start if none is given. Bad ones are reported.
    pub(super) fn gather<G: Variant>(
        &self,
        game: &G,
        words: &[String],
        terminal: &Terminal,
    ) -> Result<Vec<Asked<G::Position>>> {
        let mut texts: Vec<_> =
            words.iter().map(|word| (String::new(), Ok(word.clone()))).collect();
        if let Some(path) = &self.list {
            let name = if path == Path::new("-") {
                "standard input".into()
            } else {
                path.display().to_string()
            };
            let wrong = |why: &dyn Display| Error::Request(format!("{name}: {why}"));
            let bytes =
                read(path, terminal.control.budget() / GROWTH).map_err(|error| wrong(&error))?;
            let lines = list::parse(&bytes, |text| game.parse_position(text).is_ok())
                .map_err(|why| wrong(&why))?;
            if lines.is_empty() {
                return Err(wrong(&"there is no position in it; write one on each line"));
            }
            texts.extend(
                lines.into_iter().map(|(number, text)| (format!("{name}, line {number}: "), text)),
            );
        }
        if texts.is_empty() {
            return Ok(vec![Asked { position: game.start(), origin: String::new() }]);
        }
        let parse = |(origin, text): (String, Result<String, &str>)| {
            let position = text
                .map_err(|why| Error::Notation(why.into()))
                .and_then(|text| game.parse_position(&text));
            let position = position
                .inspect_err(|error| terminal.complain(format_args!("{origin}{error}")))
                .ok()?;
            Some(Asked { position, origin })
        };
        Ok(texts.into_iter().filter_map(parse).collect())
    }
}

fn read(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut contents = Vec::new();
    if source.take(most + 1).read_to_end(&mut contents)? as u64 > most {
        let why = format!("a list over {} would not fit in memory; split it", bytes(most as f64));
        return Err(io::Error::other(why));
    }
    Ok(contents)
}
