//! The `position` column of a CSV.

use csv_core::ReadRecordResult;
use itertools::Itertools;

pub(super) const HEADING: &str = "position";
const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];

/// A line without its `#` comment, and without the spaces, quotes and delimiters that a spreadsheet
/// puts round a single cell.
pub(super) fn plain(line: &str) -> &str {
    let before_comment = line.split('#').next().unwrap_or_default();
    before_comment.trim_matches(|c: char| c.is_whitespace() || "\",;".contains(c))
}

/// A header line, which says where in each row the position is.
pub(super) enum Header {
    /// The word `position` alone. Each line below it is a whole position.
    Alone,
    /// Several cells, of which one is `position`.
    Columns(Box<Column>),
}

impl Header {
    pub(super) fn of(line: &str) -> Option<Self> {
        let is_heading = |cell: &str| plain(cell).eq_ignore_ascii_case(HEADING);
        if !line.to_ascii_lowercase().contains(HEADING) {
            return None;
        } else if is_heading(line) && !line.bytes().any(|byte| DELIMITERS.contains(&byte)) {
            return Some(Self::Alone);
        }
        DELIMITERS.into_iter().find_map(|delimiter| {
            let mut column = Column::new(delimiter);
            let cells = column.cells(line).filter(|cells| cells.len() > 1)?;
            column.width = cells.len();
            column.number = cells.iter().position(|cell| is_heading(cell))?;
            Some(Self::Columns(Box::new(column)))
        })
    }
}

pub(super) struct Column {
    /// The CSV parser. It is reset for each row, so a stray quote spoils only that row.
    reader: csv_core::Reader,
    delimiter: char,
    /// The index of the `position` column, from 0.
    number: usize,
    /// The number of cells in the header.
    width: usize,
}

/// Splits a line at each of the `DELIMITERS` in turn. An entry is `None` unless that delimiter
/// gives several cells.
pub(super) fn as_rows(line: &str) -> [Option<Vec<String>>; DELIMITERS.len()] {
    DELIMITERS.map(|delimiter| Column::new(delimiter).cells(line).filter(|cells| cells.len() > 1))
}

impl Column {
    fn new(delimiter: u8) -> Self {
        let reader = csv_core::ReaderBuilder::new().delimiter(delimiter).build();
        Self { reader, delimiter: delimiter.into(), number: 0, width: 0 }
    }

    pub(super) fn is_first(&self) -> bool {
        self.number == 0
    }

    /// A row's cell in this column, or the reason why the row has no such cell.
    pub(super) fn cell(&mut self, row: &str) -> Result<String, &'static str> {
        let cells = self.cells(row).ok_or("a quote is not closed")?;
        let cell = cells.get(self.number).ok_or("the row ends before its position column")?;
        // A position without quotes is split at its own commas, and its first fragment could be
        // mistaken for a move.
        if !cell.contains('/')
            && cells.iter().skip(self.width).any(|extra| !plain(extra).is_empty())
        {
            return Err("the row has more cells than the header; put the position in quotes");
        }
        Ok(plain(cell).into())
    }

    fn cells(&mut self, row: &str) -> Option<Vec<String>> {
        let row = row.split(self.delimiter).map(str::trim).join(&self.delimiter.to_string()) + "\n";
        let mut text = vec![0; row.len()];
        let mut ends = vec![0; row.len() + 1];
        self.reader.reset();
        let (result, _, _, cells) = self.reader.read_record(row.as_bytes(), &mut text, &mut ends);
        let bounds = [0].into_iter().chain(ends).take(cells + 1).tuple_windows();
        let cell = |(start, end)| String::from_utf8_lossy(&text[start..end]).into_owned();
        (result == ReadRecordResult::Record).then(|| bounds.map(cell).collect())
    }
}
