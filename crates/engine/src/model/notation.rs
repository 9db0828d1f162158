//! Pieces of notation that the games share.

use super::Side;

/// The move that does nothing.
pub const PASS: &str = "pass";

/// A count in plain digits. Signs and anything past `u32` are misspellings.
pub fn number(text: &str) -> Option<u32> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok()).flatten()
}

/// Counts with `separator` between them.
pub fn numbers(text: &str, separator: char) -> Option<Vec<u32>> {
    text.split(separator).map(number).collect()
}

/// Exactly two counts with `separator` between them.
pub fn pair(text: &str, separator: char) -> Option<[u32; 2]> {
    numbers(text, separator)?.try_into().ok()
}

/// The sum of counts that are not checked yet, and may be huge.
pub fn total<'a>(counts: impl IntoIterator<Item = &'a u32>) -> u64 {
    counts.into_iter().map(|&count| u64::from(count)).sum()
}

/// Refuses a flag, in a game that has none.
pub fn check_no_flag(flag: u32) -> Result<(), String> {
    if flag == 0 {
        Ok(())
    } else {
        Err(format!("its flag is {flag}, and in this game it must be 0"))
    }
}

/// `r` or `g`, or the whole word.
pub fn side(text: &str) -> Option<Side> {
    match text {
        "r" | "red" => Some(Side::Red),
        "g" | "green" => Some(Side::Green),
        _ => None,
    }
}

/// Lower case, without spaces. A space between two digits stays, so that it is refused and
/// `1 2` is never read as 12.
pub fn tidy(text: &str) -> String {
    let mut tidied = String::new();
    for word in text.split_whitespace() {
        let digit = |c: char| c.is_ascii_digit();
        if tidied.ends_with(digit) && word.starts_with(digit) {
            tidied.push(' ');
        }
        tidied.push_str(&word.to_ascii_lowercase());
    }
    tidied
}
