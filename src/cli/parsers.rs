//! The values that flags take.

use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

pub(super) fn size(text: &str) -> Result<u64, String> {
    let parsed =
        parse_size::Config::new().with_binary().parse_size(text).ok().filter(|&bytes| bytes > 0);
    parsed.ok_or_else(|| "write a size above 0, such as 512M or 8G".into())
}

pub(super) fn duration(text: &str) -> Result<Duration, String> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or_else(|| "write a number of seconds, such as 10 or 0.5".into())
}

/// One of `choices`, by the word that `spell` gives it.
pub(super) fn one_of<T: Copy + Send + Sync>(
    choices: &'static [T],
    spell: fn(T) -> PossibleValue,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().copied().map(spell)).map(move |word| {
        let is_meant = |&choice: &T| spell(choice).get_name() == word;
        choices.iter().copied().find(is_meant).expect("only these words get here")
    })
}

/// The word for a choice that prints as one.
pub(super) fn lower_case(choice: impl ToString) -> PossibleValue {
    choice.to_string().to_lowercase().into()
}
