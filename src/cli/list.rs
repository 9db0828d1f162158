//! Lists of positions as people save them: plain lines, or a CSV with a `position` column.

use itertools::Itertools;

/// A header is looked for this far down, under any title rows.
const HEADER_WITHIN: usize = 10;
const BREAKS_IN_A_CELL: usize = 20;
const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];

pub(super) struct Line {
    pub number: usize,
    /// Its position, or why it has none.
    pub text: Result<String, &'static str>,
}

/// Where the rows of a CSV have their positions.
#[derive(Clone, Copy)]
struct Column {
    delimiter: u8,
    number: usize,
}

/// `is_position` tells a list that begins at once from one under a title.
pub(super) fn parse(
    bytes: &[u8],
    is_position: impl Fn(&str) -> bool,
) -> Result<Vec<Line>, &'static str> {
    let text = decode(bytes)?.replace("\r\n", "\n");
    let lines: Vec<_> = (1..).zip(text.split(['\n', '\r'])).collect();
    let counts = |line: &str| !plain(line).is_empty() || column_of(line).is_some();
    let top = lines.iter().filter(|(_, line)| counts(line)).take(HEADER_WITHIN);
    let mut top = top.take_while(|(_, line)| !is_position(plain(line)));
    let header = top.find_map(|&(number, line)| Some((number, column_of(line)?)));
    let (rows, column) =
        header.map_or((&lines[..], None), |(number, column)| (&lines[number..], column));
    let texts = rows.iter().filter(|(_, line)| !plain(line).is_empty());
    Ok(match column {
        Some(column) => cells(rows, column, is_position),
        None => {
            texts.map(|&(number, line)| Line { number, text: Ok(plain(line).into()) }).collect()
        }
    })
}

fn decode(bytes: &[u8]) -> Result<String, &'static str> {
    // UTF-16 without a mark shows in the zero beside the first letter.
    let guess = match bytes {
        [0, 1..=127, ..] => encoding_rs::UTF_16BE,
        [1..=127, 0, ..] => encoding_rs::UTF_16LE,
        _ => encoding_rs::UTF_8,
    };
    let text = guess.decode(bytes).0;
    if text.contains('\0') {
        return Err(
            "this is not text; save it as CSV, or as plain text with a position on each line",
        );
    }
    Ok(text.replace('\u{feff}', ""))
}

/// A line without its comment, and without what a spreadsheet puts round a single cell.
fn plain(line: &str) -> &str {
    let before_comment = line.split('#').next().unwrap_or_default();
    before_comment.trim_matches(|c: char| c.is_whitespace() || "\",;".contains(c))
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes())
}

/// For a header, its `position` column, unless that is all it has.
fn column_of(line: &str) -> Option<Option<Column>> {
    let is_heading = |cell: &str| plain(cell).eq_ignore_ascii_case("position");
    if is_heading(line) && !line.contains(|c| DELIMITERS.map(char::from).contains(&c)) {
        return Some(None);
    }
    let found = |delimiter| {
        let cells =
            reader(line, delimiter).into_records().next()?.ok().filter(|cells| cells.len() > 1)?;
        Some(Column { delimiter, number: cells.iter().position(is_heading)? })
    };
    DELIMITERS.into_iter().find_map(found).map(Some)
}

fn cells(
    mut rows: &[(usize, &str)],
    Column { delimiter, number: column }: Column,
    is_position: impl Fn(&str) -> bool,
) -> Vec<Line> {
    // One reader serves all rows. It is set to each in turn, so a stray quote spoils only its own.
    let mut reader = csv_core::ReaderBuilder::new().delimiter(delimiter).build();
    let mut cell = |row: &str| {
        let row = row
            .split(char::from(delimiter))
            .map(str::trim)
            .join(&char::from(delimiter).to_string())
            + "\n";
        let mut text = vec![0; row.len()];
        let mut ends = vec![0; row.len() + 1];
        reader.reset();
        match reader.read_record(row.as_bytes(), &mut text, &mut ends) {
            (csv_core::ReadRecordResult::Record, _, _, cells) if column < cells => {
                let start = column.checked_sub(1).map_or(0, |before| ends[before]);
                Ok(plain(&String::from_utf8_lossy(&text[start..ends[column]])).to_owned())
            }
            (csv_core::ReadRecordResult::Record, ..) => {
                Err("the row ends before its position column")
            }
            _ => Err("a quote is not closed"),
        }
    };
    let is_open = |line: &str| line.matches('"').count() % 2 == 1;
    let is_good = |found: &Result<String, _>| found.as_ref().is_ok_and(|text| is_position(text));
    let mut lines = Vec::new();
    while let Some((&(number, line), rest)) = rows.split_first() {
        // A cell of another column can have line breaks in it.
        let closing = is_open(line)
            .then(|| rest.iter().take(BREAKS_IN_A_CELL).position(|(_, line)| is_open(line)))
            .flatten();
        let joined = closing
            .map(|more| (more + 1, cell(&rows[..more + 2].iter().map(|row| row.1).join(" "))));
        let (more, found) =
            joined.filter(|(_, found)| is_good(found)).unwrap_or_else(|| (0, cell(line)));
        // A row can begin with `#` and yet be no comment.
        if !plain(line).is_empty() || is_good(&found) && column > 0 {
            lines.push(Line { number, text: found });
        }
        rows = &rest[more..];
    }
    lines
}
