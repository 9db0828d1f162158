//! Lists of positions as people save them: plain lines, or a CSV with a `position` column.

/// A header is looked for this far down, under any title rows.
const HEADER_WITHIN: usize = 10;
const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];

/// A line's number, and its position or why it has none.
pub(super) type Line = (usize, Result<String, &'static str>);

/// `is_position` tells a list that begins at once from one under a title.
pub(super) fn parse(
    bytes: &[u8],
    is_position: impl Fn(&str) -> bool,
) -> Result<Vec<Line>, &'static str> {
    let text = decode(bytes)?.replace("\r\n", "\n");
    let lines = (1..).zip(text.split(['\n', '\r'])).filter(|(_, line)| !plain(line).is_empty());
    let lines: Vec<_> = lines.collect();
    let top = lines.iter().take(HEADER_WITHIN).take_while(|(_, line)| !is_position(plain(line)));
    let header = top.enumerate().find_map(|(at, (_, line))| Some((at, column_of(line)?)));
    let (rows, column) =
        header.map_or((&lines[..], None), |(at, column)| (&lines[at + 1..], column));
    Ok(match column {
        Some((delimiter, column)) => cells(rows, delimiter, column),
        None => rows.iter().map(|&(number, line)| (number, Ok(plain(line).into()))).collect(),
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

/// For a header, its delimiter and the number of its `position` column, unless that is all it has.
fn column_of(line: &str) -> Option<Option<(u8, usize)>> {
    let is_heading = |cell: &str| plain(cell).eq_ignore_ascii_case("position");
    if is_heading(line) && !line.contains(|c| DELIMITERS.map(char::from).contains(&c)) {
        return Some(None);
    }
    let found = |delimiter| {
        let cells =
            reader(line, delimiter).into_records().next()?.ok().filter(|cells| cells.len() > 1)?;
        Some((delimiter, cells.iter().position(is_heading)?))
    };
    DELIMITERS.into_iter().find_map(found).map(Some)
}

fn cells(rows: &[(usize, &str)], delimiter: u8, column: usize) -> Vec<Line> {
    // One reader serves all rows. It is set to each in turn, so a stray quote spoils only its own.
    let mut reader = csv_core::ReaderBuilder::new().delimiter(delimiter).build();
    let cell = |&(number, line): &(usize, &str)| {
        let (mut text, mut ends) = (vec![0; line.len() + 1], vec![0; line.len() + 2]);
        reader.reset();
        let (result, _, _, cells) = reader.read_record(
            format!("{}\n", line.trim_start_matches(' ')).as_bytes(),
            &mut text,
            &mut ends,
        );
        let found = match result {
            csv_core::ReadRecordResult::Record if column < cells => {
                let start = column.checked_sub(1).map_or(0, |before| ends[before]);
                Ok(plain(&String::from_utf8_lossy(&text[start..ends[column]])).into())
            }
            csv_core::ReadRecordResult::Record => Err("the row ends before its position column"),
            _ => Err("a quote is not closed"),
        };
        (number, found)
    };
    rows.iter().map(cell).collect()
}
