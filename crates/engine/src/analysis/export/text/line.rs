//! One row as a line of text.

use itertools::Itertools;

use crate::analysis::export::block::{Block, OUTCOMES, RowValues};
use crate::analysis::export::columns::{Column, Field};
use crate::model::Value;
use crate::model::spelling::Spelling;
use crate::solve::graph::Actions;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Csv,
    JsonLines,
}

impl Dialect {
    /// `text` as a cell. JSON always quotes the text, and CSV quotes it only where that is needed.
    pub(super) fn word(self, text: &str) -> String {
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

/// One cell of a line or, in CSV, a run of cells with consecutive parts of the position.
struct Piece {
    /// In JSON, the text before the cell, such as `"value":`.
    key: Option<Word>,
    field: Field,
    cells: usize,
}

/// A text that is written often. It is padded with zeros, so that a short text can be copied as a
/// fixed number of bytes.
struct Word {
    padded: Vec<u8>,
    len: usize,
}

impl Word {
    const PIECE: usize = 16;

    fn new(text: &str) -> Self {
        Self { padded: [text.as_bytes(), &[0; Self::PIECE]].concat(), len: text.len() }
    }

    #[inline(always)]
    fn write(&self, text: &mut Spelling) {
        text.prefix::<{ Self::PIECE }>(&self.padded, self.len);
    }
}

/// How a row is written. Each cell ends with a comma, and the last comma is then replaced by the
/// end of the line.
pub(super) struct Line {
    dialect: Dialect,
    pieces: Vec<Piece>,
    outcomes: [Word; 3],
    actions: Vec<Word>,
    empty: Word,
    /// An upper bound on the bytes of a line, without the text of its position.
    most_bytes: usize,
}

impl Line {
    pub(super) fn new(columns: &[Column], dialect: Dialect, actions: &Actions) -> Self {
        const MOST_NUMBER: usize = "-2147483648.5,".len();
        let mut pieces: Vec<Piece> = Vec::new();
        for Column { name, field } in columns {
            match (dialect, pieces.last_mut()) {
                (Dialect::Csv, Some(Piece { field: Field::Part(first), cells, .. }))
                    if *field == Field::Part(*first + *cells) =>
                {
                    *cells += 1
                }
                (Dialect::Csv, _) => pieces.push(Piece { key: None, field: *field, cells: 1 }),
                (Dialect::JsonLines, last) => {
                    let key = format!(
                        "{}{}:",
                        if last.is_none() { "{" } else { "" },
                        dialect.quoted(name)
                    );
                    pieces.push(Piece { key: Some(Word::new(&key)), field: *field, cells: 1 });
                }
            }
        }
        let cell = |text: &String| Word::new(&(dialect.word(text) + ","));
        let actions = actions.texts().iter().map(cell).collect_vec();
        let keys: usize = pieces.iter().flat_map(|piece| &piece.key).map(|key| key.len).sum();
        Self {
            dialect,
            pieces,
            outcomes: OUTCOMES.map(|outcome| cell(&outcome.to_string())),
            empty: Word::new(match (dialect, columns) {
                (Dialect::JsonLines, _) => "null,",
                // A single empty cell would make a blank line, which readers of CSV skip.
                (Dialect::Csv, [_]) => "\"\",",
                (Dialect::Csv, _) => ",",
            }),
            most_bytes: keys
                + (columns.len() + 1) * MOST_NUMBER
                + actions.iter().map(|action| action.len).max().unwrap_or(0),
            actions,
        }
    }

    pub(super) fn write_all(&self, block: &Block, out: &mut Vec<u8>) {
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

    /// Writes the line of row `number` to the start of `out`, and returns the line's length.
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
            if let Some(key) = key {
                key.write(&mut text);
            }
            match (*field, row.values) {
                (Field::Position, _) => {
                    text.text(b"\"");
                    text.text(position);
                    text.text(b"\",");
                }
                (Field::Value, _) => points(&mut text, row.value()),
                (Field::Outcome, _) => self.outcomes[row.outcome()].write(&mut text),
                (Field::Best, RowValues { best: Some(action), .. }) => {
                    self.actions[action as usize].write(&mut text)
                }
                (Field::Part(first), _) => text.counts(&parts[first..first + cells], b','),
                (Field::ToCome, RowValues { to_come, .. }) => points(&mut text, to_come),
                (Field::Plies(until), values) => match values.plies(until) {
                    Some(plies) => text.count(plies, b','),
                    None => self.empty.write(&mut text),
                },
                (Field::Move(action), _) => match block.move_value(number, action) {
                    Some(value) => points(&mut text, value),
                    None => self.empty.write(&mut text),
                },
                (Field::Best, _) => self.empty.write(&mut text),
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
