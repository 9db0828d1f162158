//! Tips that follow the error for a wrong request. They point out typing mistakes that show only in
//! the raw arguments.

use itertools::Itertools;
use stonepurse_engine::app::GameKind;
use stonepurse_engine::model::OptionKind;
use stonepurse_engine::text::strange_character;

use super::progress::tell;
use crate::app::Registry;

/// If the error quotes a word that has a look-alike or otherwise strange character, names that
/// character.
pub(super) fn on_characters(words: &[String], error: &str) {
    let quoted = words.iter().flat_map(|word| word.split('=')).filter(|word| error.contains(word));
    if let Some((word, character)) =
        quoted.filter_map(|word| Some((word, strange_character(word)?))).next()
    {
        tell(format_args!("tip: '{}' has {character}", word.escape_debug()));
    }
}

/// Points out a list that the shell has split at spaces, such as `--piles 3, 6, 9`.
pub(super) fn on_commas(words: &[String], registry: &Registry) {
    let words = words.iter().flat_map(|word| word.split('=')).collect_vec();
    let is_item = |word: &&&str| word.bytes().all(|byte| b"0123456789.,".contains(&byte));
    let lists = registry
        .kinds()
        .flat_map(GameKind::options)
        .filter(|option| option.kind == OptionKind::List);
    for flag in lists.map(|option| format!("--{}", option.name)).unique() {
        let items = words
            .iter()
            .skip_while(|word| **word != flag)
            .skip(1)
            .take_while(is_item)
            .collect_vec();
        if items.len() > 1 {
            let numbers =
                items.iter().flat_map(|item| item.split(',')).filter(|number| !number.is_empty());
            tell(format_args!(
                "tip: write a list with commas and no spaces: {flag} {}",
                numbers.format(",")
            ));
        }
    }
}
