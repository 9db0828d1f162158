//! Errors in the words of the command line.

use stonepurse_engine::error::{Error, Wording};

/// Writes each setting as its flag.
pub(super) struct Flags;

impl Wording for Flags {
    fn setting(&self, name: &str, value: Option<&str>) -> String {
        value.map_or_else(|| format!("--{name}"), |value| format!("--{name} {value}"))
    }
}

pub(super) fn worded(error: &Error) -> String {
    error.worded(&Flags)
}
