//! Pieces of notation that the games share.

use super::Side;

/// The move that does nothing.
pub const PASS: &str = "pass";

/// Reads a count in plain digits. Returns `None` for a sign, or for a count too large for `u32`.
pub fn number(text: &str) -> Option<u32> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok()).flatten()
}

/// Reads counts with `separator` between them, such as `5,10,15`.
pub fn numbers(text: &str, separator: char) -> Option<Vec<u32>> {
    text.split(separator).map(number).collect()
}

/// Reads exactly two counts with `separator` between them.
pub fn pair(text: &str, separator: char) -> Option<[u32; 2]> {
    numbers(text, separator)?.try_into().ok()
}

/// Adds up counts in 64 bits, since counts that are not checked yet may be huge.
pub fn total<'a>(counts: impl IntoIterator<Item = &'a u32>) -> u64 {
    counts.into_iter().map(|&count| u64::from(count)).sum()
}

/// Refuses any [flag](super::Encoding::flag) but 0, for a game whose positions have no flags.
pub fn check_no_flag(flag: u32) -> Result<(), String> {
    if flag == 0 {
        Ok(())
    } else {
        Err(format!("its flag is {flag}, and in this game it must be 0"))
    }
}

/// Reads a side: `r`, `red`, `g` or `green`.
pub fn side(text: &str) -> Option<Side> {
    match text {
        "r" | "red" => Some(Side::Red),
        "g" | "green" => Some(Side::Green),
        _ => None,
    }
}

/// Puts text in lower case, and removes its spaces. A space between two digits stays, so that a
/// parser refuses `1 2` and never reads it as 12.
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
