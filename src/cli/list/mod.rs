//! Lists of positions as people save them, read as they arrive.

mod column;
mod input;
mod lines;
mod parquet;
mod text;

use std::io;
use std::path::Path;

use stonepurse_engine::runtime::Control;
use stonepurse_engine::text::unmarked;

pub(super) use self::input::{Input, Patience};
pub(super) use self::lines::Lines;
use self::parquet::{ParquetList, is_parquet};
use self::text::TextList;
use super::reading::Reader;

/// The bytes of read buffers that fit in the memory set aside for the program itself.
const BUFFERS: u64 = 2 << 20;

/// The name of an input in messages: the path, or "standard input" for `-`.
pub(super) fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { unmarked(path.display()) }
}

pub(super) struct Row {
    pub line: u64,
    /// The text of the row's position, or the reason why the row has no position.
    pub text: Result<String, &'static str>,
}

pub(super) enum List<'a> {
    Text(Box<TextList<'a>>),
    Parquet(Box<ParquetList>),
}

impl<'a> List<'a> {
    /// Opens a list in text or in Parquet. `is_dialogue` is set by `--keep-open`, where every line
    /// gets an answer, so even a blank line counts as a row.
    pub(super) fn open(
        path: &Path,
        reader: &'a Reader,
        is_dialogue: bool,
        control: &Control,
    ) -> io::Result<Self> {
        Ok(match Input::open(path)? {
            Input::File(file) if is_parquet(&file)? => {
                Self::Parquet(ParquetList::new(file)?.into())
            }
            input => Self::Text(TextList::new(input, reader, is_dialogue, control).into()),
        })
    }

    /// Whether the list is plain lines of text, and not a table with a `position` column.
    pub(super) fn is_plain(&self) -> bool {
        matches!(self, Self::Text(list) if list.is_plain())
    }

    /// The memory that reading the list needs beyond `BUFFERS`.
    pub(super) fn bytes(&self) -> u64 {
        match self {
            Self::Text(_) => 0,
            Self::Parquet(list) => list.bytes().saturating_sub(BUFFERS),
        }
    }

    /// Lets a list that comes through a pipe take this much memory for reading ahead.
    pub(super) fn allow(&self, bytes: u64) {
        if let Self::Text(list) = self {
            list.allow(bytes);
        }
    }

    /// The next row, or `None` at the end of the list, when patience runs out, and when the work is
    /// cancelled.
    pub(super) fn next(&mut self, patience: Patience) -> io::Result<Option<Row>> {
        match self {
            Self::Text(list) => list.next(patience),
            Self::Parquet(list) => list.next(),
        }
    }
}
