//! The positions that a command is asked about, from its arguments and from `--positions`.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::list::{self, Line};
use super::terminal::Terminal;
use crate::app::AnyGame;
use crate::error::{Error, Result};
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
pub(super) struct Asked {
    /// As the game writes it.
    pub position: String,
    /// The beginning of a message about it: empty, or its file and line.
    origin: String,
}

impl Asked {
    pub(super) fn complain(&self, terminal: &Terminal, error: impl Display) {
        terminal.complain(format_args!("{}{error}", self.origin));
    }
}

impl ListFlag {
    /// The good positions, or the start if none is given. Bad ones are reported.
    pub(super) fn gather(
        &self,
        game: &dyn AnyGame,
        words: &[String],
        terminal: &Terminal,
    ) -> Result<Vec<Asked>> {
        if words.is_empty() && self.list.is_none() {
            return Ok(vec![Asked { position: game.start(), origin: String::new() }]);
        }
        let list = self.list.as_deref().map(|path| lines(path, game, terminal)).transpose()?;
        let mut asked = Vec::new();
        let mut ask = |text: Result<String>, origin: String| match text
            .and_then(|text| game.position(&text))
        {
            Ok(position) => asked.push(Asked { position: position.text, origin }),
            Err(error) => terminal.complain(format_args!("{origin}{error}")),
        };
        for word in words {
            ask(Ok(word.clone()), String::new());
        }
        if let Some((name, lines)) = list {
            for Line { number, text } in lines {
                ask(
                    text.map_err(|why| Error::Notation(why.into())),
                    format!("{name}, line {number}: "),
                );
            }
        }
        Ok(asked)
    }
}

/// The name of a list, and its lines.
fn lines(path: &Path, game: &dyn AnyGame, terminal: &Terminal) -> Result<(String, Vec<Line>)> {
    let name =
        if path == Path::new("-") { "standard input".into() } else { path.display().to_string() };
    let wrong = |why: &dyn Display| Error::Request(format!("{name}: {why}"));
    let bytes = read(path, terminal.control.budget() / GROWTH).map_err(|error| wrong(&error))?;
    let lines =
        list::parse(&bytes, |text| game.position(text).is_ok()).map_err(|why| wrong(&why))?;
    if lines.is_empty() {
        return Err(wrong(&"there is no position in it; write one on each line"));
    }
    Ok((name, lines))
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
