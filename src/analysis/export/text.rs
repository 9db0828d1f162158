//! Rows as CSV and as JSON Lines.

use std::io::Write;
use std::path::Path;

use itertools::Itertools;

use super::block::{Block, OUTCOMES, Verdict};
use super::columns::{Column, Field};
use super::format::{Costs, Fill, RowWriter};
use crate::error::{Error, Result};
use crate::model::Value;
use crate::model::spelling::Spelling;
use crate::runtime::replace::Replacement;
use crate::runtime::threads::{self, RESULTS_HELD};
use crate::solve::graph::Actions;

/// About the text of a batch. It stays in the processor's cache until it is written.
const BATCH_BYTES: usize = 1 << 18;

/// For lines of about so many bytes.
pub(super) fn costs(line: usize) -> Costs {
    Costs {
        batch_rows: BATCH_BYTES.div_ceil(line) as u64,
        on_disk: line as f64,
        in_batch: (2 * RESULTS_HELD * line) as f64,
        per_batch: 0.0,
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Csv,
    JsonLines,
}

impl Dialect {
    /// In quotes, unless it is CSV that needs none.
    fn word(self, text: &str) -> String {
        match self {
            Self::Csv if !text.contains([',', '"', '\r', '\n']) => text.into(),
            _ => self.quoted(text),
        }
    }

    fn quoted(self, text: &str) -> String {
        match self {
            Self::Csv => format!("\"{}\"", text.replace('"', "\"\"")),
            Self::JsonLines => serde_json::Value::from(text).to_string(),
        }
    }
}

pub(super) struct TextWriter<'a> {
    file: Replacement,
    path: &'a Path,
    columns: &'a [Column],
    dialect: Dialect,
}

impl<'a> TextWriter<'a> {
    pub(super) fn new(
        mut file: Replacement,
        path: &'a Path,
        columns: &'a [Column],
        dialect: Dialect,
    ) -> Result<Self> {
        if dialect == Dialect::Csv {
            let names = columns.iter().map(|column| dialect.word(&column.name)).join(",");
            writeln!(file, "{names}").map_err(Error::at(path))?;
        }
        Ok(Self { file, path, columns, dialect })
    }
}

impl RowWriter for TextWriter<'_> {
    fn write(
        &mut self,
        batches: usize,
        width: usize,
        actions: &Actions,
        fill: &Fill,
    ) -> Result<()> {
        let Self { ref mut file, path, columns, dialect } = *self;
        let line = Line::new(columns, dialect, actions);
        let text = |batch| {
            let mut out = Vec::with_capacity(BATCH_BYTES + BATCH_BYTES / 2);
            fill(batch, &mut |block| line.write_all(block, &mut out)).map(|()| out)
        };
        threads::stream_at_most(width, batches, &text, &mut |text| {
            file.write_all(&text).map_err(Error::at(path))
        })
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.file.commit()
    }
}

/// One cell, or in CSV some parts in a row.
struct Piece {
    /// In JSON, what stands before it.
    key: String,
    field: Field,
    cells: usize,
}

/// How a row is written. Each cell ends with a comma, and the last one is then replaced.
struct Line {
    dialect: Dialect,
    pieces: Vec<Piece>,
    outcomes: [String; 3],
    actions: Vec<String>,
    empty: &'static str,
    /// More than a line takes beside its position.
    most_bytes: usize,
}

impl Line {
    fn new(columns: &[Column], dialect: Dialect, actions: &Actions) -> Self {
        const MOST_NUMBER: usize = "-2147483648.5,".len();
        let mut pieces: Vec<Piece> = Vec::new();
        for Column { name, field } in columns {
            match (dialect, pieces.last_mut()) {
                (Dialect::Csv, Some(Piece { field: Field::Part(first), cells, .. }))
                    if *field == Field::Part(*first + *cells) =>
                {
                    *cells += 1
                }
                (Dialect::Csv, _) => {
                    pieces.push(Piece { key: String::new(), field: *field, cells: 1 })
                }
                (Dialect::JsonLines, last) => {
                    let key = format!(
                        "{}{}:",
                        if last.is_none() { "{" } else { "" },
                        dialect.quoted(name)
                    );
                    pieces.push(Piece { key, field: *field, cells: 1 });
                }
            }
        }
        let actions = actions.texts().iter().map(|text| dialect.word(text) + ",").collect_vec();
        let keys: usize = pieces.iter().map(|piece| piece.key.len()).sum();
        Self {
            dialect,
            pieces,
            outcomes: OUTCOMES.map(|outcome| dialect.word(&outcome.to_string()) + ","),
            empty: match (dialect, columns) {
                (Dialect::JsonLines, _) => "null,",
                // Readers skip a blank line.
                (Dialect::Csv, [_]) => "\"\",",
                (Dialect::Csv, _) => ",",
            },
            most_bytes: keys
                + (columns.len() + 1) * MOST_NUMBER
                + actions.iter().map(String::len).max().unwrap_or(0),
            actions,
        }
    }

    fn write_all(&self, block: &Block, out: &mut Vec<u8>) {
        // Unlike `any`, a fold is vectorised.
        let is_special = |byte: u8| byte < b' ' || byte == b'"' || byte == b'\\';
        let needs_escapes = block.texts().iter().fold(false, |any, &byte| any | is_special(byte));
        let mut len = out.len();
        for (row, parts) in block.parts().enumerate() {
            let mut position = block.position(row);
            let escaped;
            if needs_escapes {
                escaped = self.dialect.quoted(&String::from_utf8_lossy(position));
                position = &escaped.as_bytes()[1..escaped.len() - 1];
            }
            let most = self.most_bytes + position.len();
            if out.len() < len + most {
                out.resize(len + most + (4 << 10), 0);
            }
            len += self.write(block, row, position, parts, &mut out[len..]);
        }
        out.truncate(len);
    }

    /// Gives its length.
    #[inline(always)]
    fn write(
        &self,
        block: &Block,
        number: usize,
        position: &[u8],
        parts: &[i32],
        out: &mut [u8],
    ) -> usize {
        let row = &block.rows[number];
        let mut text = Spelling::new(out);
        for Piece { key, field, cells } in &self.pieces {
            if !key.is_empty() {
                text.text(key.as_bytes());
            }
            match (*field, row.verdict) {
                (Field::Position, _) => {
                    text.text(b"\"");
                    text.text(position);
                    text.text(b"\",");
                }
                (Field::Value, _) => points(&mut text, row.value()),
                (Field::Outcome, _) => text.text(self.outcomes[row.outcome()].as_bytes()),
                (Field::Best, Verdict { best: Some(action), .. }) => {
                    text.text(self.actions[action as usize].as_bytes())
                }
                (Field::Part(first), _) => text.counts(&parts[first..first + cells], b','),
                (Field::ToCome, Verdict { to_come, .. }) => points(&mut text, to_come),
                (Field::Plies, Verdict { plies: Some(plies), .. }) => {
                    text.count(plies.cast_signed(), b',')
                }
                (Field::Move(action), _) if let Some(value) = block.move_value(number, action) => {
                    points(&mut text, value)
                }
                (Field::Best | Field::Plies | Field::Move(_), _) => {
                    text.text(self.empty.as_bytes())
                }
            }
        }
        if self.dialect == Dialect::JsonLines {
            text.replace_last(b'}');
            text.text(b"\n");
        } else {
            text.replace_last(b'\n');
        }
        text.len()
    }
}

#[inline(always)]
fn points(text: &mut Spelling, value: Value) {
    text.letter_if(value < Value::ZERO, b'-');
    let whole = (value.halves() / 2).abs();
    if value.halves() % 2 == 0 {
        text.count(whole, b',');
    } else {
        text.count(whole, b'.');
        text.text(b"5,");
    }
}
