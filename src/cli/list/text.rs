//! A list in text: plain lines, or a CSV with a `position` column. Only a few lines are in memory
//! at a time.

use std::io;

use stonepurse_engine::runtime::Control;

use super::Row;
use super::column::{Column, HEADING, Header, as_rows, plain};
use super::input::{Input, Patience};
use super::lines::{Line, Lines};
use crate::cli::reading::Reader;

/// The most title rows that may stand above a header.
const MOST_TITLES: usize = 9;
/// How many lines ahead a header is looked for, counting blank lines and comments.
const HEADER_WITHIN: usize = 40;
/// The most line breaks that a quoted cell may contain.
const BREAKS_IN_A_CELL: usize = 20;

pub(crate) struct TextList<'a> {
    lines: Lines,
    /// Parses the first lines, to tell whether they are positions or titles above a header.
    reader: &'a Reader,
    /// Set by `--keep-open`. Every line is then a row, except for a header on the first line, and
    /// no row waits for a later line to arrive.
    is_dialogue: bool,
    /// How many more title rows may come before a header, or `None` once no header can come.
    titles: Option<usize>,
    column: Option<Box<Column>>,
}

impl<'a> TextList<'a> {
    pub(super) fn new(
        input: Input,
        reader: &'a Reader,
        is_dialogue: bool,
        control: &Control,
    ) -> Self {
        let lines = Lines::new(input, control);
        let titles = Some(if is_dialogue { 0 } else { MOST_TITLES });
        Self { lines, reader, is_dialogue, titles, column: None }
    }

    pub(super) fn is_plain(&self) -> bool {
        self.column.is_none()
    }

    pub(super) fn allow(&self, bytes: u64) {
        self.lines.input().allow(bytes);
    }

    pub(super) fn next(&mut self, patience: Patience) -> io::Result<Option<Row>> {
        while self.lines.peek(0, patience)?.is_some() {
            if !self.skips_header()?
                && let Some(row) = self.row()?
            {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    /// If a header comes next, perhaps under titles, takes those lines and returns `true`. A
    /// `sep=,` line is taken in the same way.
    fn skips_header(&mut self) -> io::Result<bool> {
        let Some(mut titles) = self.titles else { return Ok(false) };
        let mut unread = Vec::new();
        for skipped in 0..if self.is_dialogue { 1 } else { HEADER_WITHIN } {
            let Some(line) = self.lines.peek(skipped, Patience::Moment)? else { break };
            let line = line.text.clone();
            if skipped == 0 && !self.is_dialogue && names_a_separator(&line) {
                self.lines.pop();
                return Ok(true);
            } else if let Some((more, header)) = self.header(&line, skipped)? {
                (0..=skipped + more).for_each(|_| _ = self.lines.pop());
                self.titles = None;
                if let Header::Columns(column) = header {
                    self.column = Some(column);
                }
                return Ok(true);
            }
            match plain(&line) {
                "" if skipped == 0 && !self.is_dialogue => return Ok(false),
                "" => {}
                text if self.is_dialogue || self.reader.read(text).is_ok() => {
                    self.titles = None;
                    return Ok(false);
                }
                _ if titles == 0 => {
                    self.titles = None;
                    break;
                }
                _ => {
                    titles -= 1;
                    unread.push(line);
                }
            }
        }
        if let Some(cure) = self.cure_for_table(&unread) {
            return Err(io::Error::other(format!("it has no column named {HEADING:?}; {cure}")));
        }
        self.titles = self.titles.and_then(|titles| titles.checked_sub(1));
        Ok(false)
    }

    /// Advice for the user if `lines` look like rows of a table that lacks a `position` column.
    /// `lines` are the first lines of the list, and none of them is a position as a whole.
    fn cure_for_table(&self, lines: &[String]) -> Option<String> {
        let is_position = |cell: &String| cell.contains('/') && self.reader.read(cell).is_ok();
        let mut rows = lines.iter().flat_map(|line| as_rows(line)).flatten();
        if let Some(number) = rows.find_map(|cells| cells.iter().position(is_position)) {
            return Some(format!("give that heading to column {}", number + 1));
        }
        let widths = |line: &str| as_rows(line).map(|cells| cells.map(|cells| cells.len()));
        let is_under_header = |[header, row]: &[String; 2]| {
            let mut widths = widths(header).into_iter().zip(widths(row));
            self.reader.is_title(header)
                && !row.contains('/')
                && widths.any(|(above, below)| above.is_some() && above == below)
        };
        lines
            .array_windows()
            .any(is_under_header)
            .then(|| "add one, or rename the one that has them".into())
    }

    /// Reads `line` as a header, where `ahead` lines are still to be taken before `line`. Also
    /// returns how many further lines the header spans, which is 0 unless a quoted cell has a line
    /// break.
    fn header(&mut self, line: &str, ahead: usize) -> io::Result<Option<(usize, Header)>> {
        let rest =
            if self.is_dialogue { None } else { rest_of_row(line, &mut self.lines, ahead + 1)? };
        let joined =
            rest.and_then(|(more, rest)| Some((more, Header::of(&format!("{line}{rest}"))?)));
        Ok(joined.or_else(|| Some((0, Header::of(line)?))))
    }

    /// Takes the next row. Returns `None` for a blank line or a comment, except in a dialogue.
    fn row(&mut self) -> io::Result<Option<Row>> {
        let Line { number, text: line, is_cut } = self.lines.pop();
        let is_blank = plain(&line).is_empty();
        let text = match &mut self.column {
            _ if is_cut => Some(Err("the line is too long; write one position on each line")),
            None => (!is_blank).then(|| Ok(plain(&line).into())),
            Some(column) if is_blank && (column.is_first() || line.is_empty()) => None,
            Some(column) => {
                let rest =
                    if self.is_dialogue { None } else { rest_of_row(&line, &mut self.lines, 0)? };
                let joined = rest.map(|(more, rest)| (more, column.cell(&format!("{line}{rest}"))));
                let joined = joined.filter(|(_, cell)| is_position(self.reader, cell));
                let (more, cell) = joined.unwrap_or_else(|| (0, column.cell(&line)));
                (0..more).for_each(|_| _ = self.lines.pop());
                // A row can begin with `#` and yet be no comment.
                (!is_blank || is_position(self.reader, &cell)).then_some(cell)
            }
        };
        let missing = self.is_dialogue.then_some(Err("the line has no position; write one"));
        Ok(text.or(missing).map(|text| Row { line: number, text }))
    }
}

/// Whether this is a line such as `sep=,`, with which a spreadsheet names its delimiter.
fn names_a_separator(line: &str) -> bool {
    line.trim_matches('"')
        .to_ascii_lowercase()
        .strip_prefix("sep=")
        .is_some_and(|rest| ["", ",", ";", "\t"].contains(&rest))
}

fn is_position(reader: &Reader, cell: &Result<String, &str>) -> bool {
    cell.as_ref().is_ok_and(|text| reader.read(text).is_ok())
}

/// A quoted cell can contain line breaks. If `line` leaves a quote open, this finds the following
/// lines up to the closing quote, and returns their number and their joined text. The first of
/// those lines is `lines.peek(ahead)`.
fn rest_of_row(line: &str, lines: &mut Lines, ahead: usize) -> io::Result<Option<(usize, String)>> {
    let has_odd_quotes = |line: &str| line.matches('"').count() % 2 == 1;
    if !has_odd_quotes(line) {
        return Ok(None);
    }
    let mut rest = String::new();
    for skipped in 0..BREAKS_IN_A_CELL {
        let Some(next) = lines.peek(ahead + skipped, Patience::Moment)? else { break };
        rest = rest + " " + &next.text;
        if has_odd_quotes(&next.text) {
            return Ok(Some((skipped + 1, rest)));
        }
    }
    Ok(None)
}
