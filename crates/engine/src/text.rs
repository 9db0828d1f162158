//! Numbers, tables and users' words, as text for people.

use bytesize::ByteSize;
use itertools::Itertools;
use textwrap::core::display_width;

/// A count with commas between its thousands, such as "46,887,500".
pub fn count(count: u64) -> String {
    amount(count as f64)
}

/// A count and its noun, such as "1 row" or "1,200 rows".
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// A list of numbers in words, such as "5, 10 and 15".
pub fn listed(items: &[u32]) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => {
            format!("{} and {last}", others.iter().join(", "))
        }
        _ => items.iter().join(""),
    }
}

/// A count that may be huge. From 10¹⁵ on it is written with a power of ten, such as "2.0e20".
pub fn amount(count: f64) -> String {
    if count >= 1e15 {
        return format!("{count:.1e}");
    }
    let mut text = format!("{count:.0}");
    for at in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(at, ',');
    }
    text
}

/// A number of bytes in binary units, such as "1.5 GiB".
pub fn bytes(size: f64) -> String {
    if size >= 1e18 { format!("{size:.1e} bytes") } else { ByteSize(size as u64).to_string() }
}

/// Reads a size such as `512M`, in bytes. The error says how to write one.
pub fn parse_size(text: &str) -> Result<u64, &'static str> {
    let parsed = parse_size::Config::new().with_binary().parse_size(text).ok();
    parsed.filter(|&bytes| bytes > 0).ok_or("write a size above 0, such as 512M or 8G")
}

/// `part` as a percentage of `whole`, such as "12.5%". A `whole` of 0 counts as 1.
pub fn percent(part: u64, whole: u64) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}

/// A chance from 0 to 1 as a percentage, with the decimals that it needs, such as "2.5%".
pub fn chance(chance: f64) -> String {
    format!("{}%", (1e8 * chance).round() / 1e6)
}

/// A mean, and its standard error if that is known, such as "3.20 ± 0.05".
pub fn with_error(mean: f64, error: Option<f64>, decimals: usize) -> String {
    let error = error.map(|error| format!(" ± {error:.decimals$}")).unwrap_or_default();
    format!("{mean:.decimals$}{error}")
}

/// A rough time, such as "3 minutes".
pub fn duration(seconds: f64) -> String {
    const UNITS: [(f64, &str); 4] =
        [(365.0 * 86_400.0, "year"), (86_400.0, "day"), (3600.0, "hour"), (60.0, "minute")];
    let (size, unit) =
        UNITS.into_iter().find(|&(size, _)| seconds >= 2.0 * size).unwrap_or((1.0, "second"));
    counted((seconds / size).round().max(1.0) as u64, unit)
}

/// `part / whole`, rounded to four decimals. A `whole` of 0 counts as 1.
pub fn ratio(part: f64, whole: u64) -> f64 {
    (1e4 * part / whole.max(1) as f64).round() / 1e4
}

/// A user's text, safe to print in a message: short, quoted and without control characters. The
/// first character beyond ASCII is named after the quote, since such a character may look just like
/// a character of the notation.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 120;
    let shown: String = text.chars().take(LONGEST).collect();
    let ellipsis = if shown.len() < text.len() { "…" } else { "" };
    let strange = strange_character(text).map(|name| format!(" (with {name})")).unwrap_or_default();
    format!("\"{}{ellipsis}\"{strange}", unmarked(shown.escape_debug()))
}

/// A user's text, such as a path, with the character escaped that would begin a marked setting in
/// an error.
pub fn unmarked(text: impl std::fmt::Display) -> String {
    text.to_string().replace('‹', "\\u{2039}")
}

/// Describes the first character of `text` that is neither ASCII nor a space: its name, its code
/// point, and any ASCII character that it resembles. For example:
/// `an en dash, U+2013, where "-" may be meant`.
pub fn strange_character(text: &str) -> Option<String> {
    const CYRILLIC: &str = "аеорсухкгАВЕКМНОРСТХЗ";
    const LATIN: &str = "aeopcyxkrABEKMHOPCTX3";
    let character =
        text.chars().find(|character| !character.is_ascii() && !character.is_whitespace())?;
    let twin = CYRILLIC.chars().zip(LATIN.chars()).find(|&(cyrillic, _)| cyrillic == character);
    let (name, meant) = match character {
        '\u{400}'..='\u{4ff}' => (format!("a Cyrillic {character}"), twin.map(|(_, latin)| latin)),
        '–' => ("an en dash".into(), Some('-')),
        '—' => ("an em dash".into(), Some('-')),
        '−' => ("a minus sign".into(), Some('-')),
        '…' => ("an ellipsis".into(), Some('.')),
        _ => (format!("the character {}", character.escape_debug()), None),
    };
    let cure = meant.map(|meant| format!(", where \"{meant}\" may be meant")).unwrap_or_default();
    Some(format!("{name}, U+{:04X}{cure}", u32::from(character)))
}

/// The hint " (did you mean …?)" with the word that is most like `typed`. The hint is empty if none
/// of `words` is close.
pub fn suggestion<'a>(typed: &str, words: impl IntoIterator<Item = &'a str>) -> String {
    words
        .into_iter()
        .map(|word| (word, strsim::jaro(typed, word)))
        .filter(|&(_, likeness)| likeness > 0.7)
        .max_by(|(_, a), (_, b)| a.total_cmp(b))
        .map(|(word, _)| format!(" (did you mean {word}?)"))
        .unwrap_or_default()
}

/// A table with aligned columns. A column that holds only numbers is aligned to the right.
pub fn table(header: &[&str], rows: Vec<Vec<String>>) -> String {
    let is_number = |text: &str| text.bytes().all(|byte| b"0123456789+-.,%".contains(&byte));
    let cells = |column: usize| rows.iter().map(move |row| row[column].as_str());
    let layout = |(column, name)| {
        (
            cells(column).chain([name]).map(display_width).max().unwrap_or(0),
            cells(column).all(is_number),
        )
    };
    let columns = header.iter().copied().enumerate().map(layout).collect_vec();
    let mut text = String::new();
    let mut add_line = |cells: &mut dyn Iterator<Item = &str>| {
        let mut line = String::new();
        for (cell, &(width, is_numeric)) in cells.zip(&columns) {
            let gap = " ".repeat(width - display_width(cell));
            line.extend(if is_numeric { ["  ", &gap, cell] } else { ["  ", cell, &gap] });
        }
        text.extend([line.trim_end(), "\n"]);
    };
    add_line(&mut header.iter().copied());
    rows.iter().for_each(|row| add_line(&mut row.iter().map(String::as_str)));
    text
}

/// Joins words with spaces, and wraps them into indented lines of at most 90 columns.
pub fn wrapped(words: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    let options = textwrap::Options::new(90)
        .initial_indent("  ")
        .subsequent_indent("  ")
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&words.into_iter().join(" "), options) + "\n"
}

#[cfg(test)]
mod tests {
    #[test]
    fn amounts_are_grouped_in_threes() {
        let texts = [7.0, 999.0, 1000.0, 46_887_500.0, 123_456.0, 2e20].map(super::amount);
        assert_eq!(texts, ["7", "999", "1,000", "46,887,500", "123,456", "2.0e20"]);
    }
}
