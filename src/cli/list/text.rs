//! A list in text: plain lines, or a CSV with a `position` column. Only a few lines are held.

use std::io;

use stonepurse_engine::runtime::Control;

use super::Row;
use super::column::{Column, HEADING, Header, as_rows, plain};
use super::input::{Input, Patience};
use super::lines::{Line, Lines};
use crate::cli::reading::Reader;

/// A header is looked for under this many title rows, and within this many lines.
const MOST_TITLES: usize = 9;
const HEADER_WITHIN: usize = 40;
const BREAKS_IN_A_CELL: usize = 20;

pub(crate) struct TextList<'a> {
    lines: Lines,
    /// It tells a list that begins at once from one under a title.
    reader: &'a Reader,
    /// Every line but a header at the very top is a row, and none waits for a later one.
    is_dialogue: bool,
    /// The title rows that may still come, or `None` once no header can.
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

    /// Takes a header and the titles above it, if they come next.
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

    /// What to do, if these first lines, of which none is a position, are rows of a table.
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

    /// The header that begins with a line, which lies so far ahead, and how many more lines it takes.
    fn header(&mut self, line: &str, ahead: usize) -> io::Result<Option<(usize, Header)>> {
        let rest =
            if self.is_dialogue { None } else { rest_of_row(line, &mut self.lines, ahead + 1)? };
        let joined =
            rest.and_then(|(more, rest)| Some((more, Header::of(&format!("{line}{rest}"))?)));
        Ok(joined.or_else(|| Some((0, Header::of(line)?))))
    }

    /// Takes the next line. It is `None` if that is blank or a comment.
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

/// A spreadsheet's first line, such as `sep=,`.
fn names_a_separator(line: &str) -> bool {
    line.trim_matches('"')
        .to_ascii_lowercase()
        .strip_prefix("sep=")
        .is_some_and(|rest| ["", ",", ";", "\t"].contains(&rest))
}

fn is_position(reader: &Reader, cell: &Result<String, &str>) -> bool {
    cell.as_ref().is_ok_and(|text| reader.read(text).is_ok())
}

/// A quoted cell can have line breaks in it. These are the lines that close one, and their text.
/// The first of them lies so far ahead.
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
