//! Parsers for the values of flags.

use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, Command};

pub(super) fn duration(text: &str) -> Result<Duration, String> {
    let time = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        // `humantime` reads `5M` as five months, so the text is put in lower case first.
        Err(_) => humantime::parse_duration(&text.to_ascii_lowercase()).ok(),
    };
    time.ok_or_else(|| "write a number of seconds, or a time such as 10s, 5m or 2h".into())
}

/// Makes every argument that chooses among fixed words accept them in upper or lower case.
pub(super) fn ignoring_case(grammar: Command) -> Command {
    let relax = |arg: Arg| {
        let has_words = arg.get_action().takes_values();
        arg.ignore_case(has_words)
    };
    grammar.mut_args(relax).mut_subcommands(ignoring_case)
}

/// A parser that accepts one of `choices`. `spell` gives the word for each choice.
pub(super) fn one_of<T: Copy + Send + Sync>(
    choices: &'static [T],
    spell: fn(T) -> PossibleValue,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().copied().map(spell)).map(move |word| {
        let is_meant = |&choice: &T| spell(choice).matches(&word, true);
        choices.iter().copied().find(is_meant).expect("only these words get here")
    })
}

/// Spells a choice for `one_of`: the text that the choice prints as, in lower case.
pub(super) fn lower_case(choice: impl ToString) -> PossibleValue {
    choice.to_string().to_lowercase().into()
}
