//! The *neighbours* of a variant: the variants that differ from it by one step of one rule option.

use itertools::Itertools;

use super::entry::Entry;
use crate::app::any_game::{AnyGame, GameKind};
use crate::model::notation::{number, numbers};
use crate::model::{OptionKind, RuleOption};

/// The numbers that lie `step` below and above `number`.
fn beside(number: u32, step: u32) -> impl Iterator<Item = u32> {
    number.checked_sub(step).into_iter().chain(number.checked_add(step))
}

/// The texts that are one step from `text`: each other word of a choice, the next number on either
/// side, or a list with one item so changed. Orders of the same list count once, as in a range.
fn steps(option: &RuleOption, text: &str) -> Vec<String> {
    let numbered = |step| {
        let steps = number(text).into_iter().flat_map(|number| beside(number, step));
        steps.map(|number| number.to_string()).collect()
    };
    match option.kind {
        OptionKind::Choice(words) => {
            words.iter().filter(|&&word| word != text).map(|&word| word.into()).collect()
        }
        OptionKind::Number => numbered(1),
        OptionKind::Even => numbered(2),
        OptionKind::List => {
            let list = &numbers(text, ',').unwrap_or_default();
            let changed = |at: usize| {
                beside(list[at], 1)
                    .map(move |item| [&list[..at], &[item], &list[at + 1..]].concat())
            };
            let lists = (0..list.len()).flat_map(changed);
            let lists = lists.unique_by(|list| list.iter().copied().sorted().collect_vec());
            lists.map(|list| list.iter().join(",")).collect()
        }
    }
}

/// The neighbours of `game`, in the order of the options. A step that leads to rules which the game
/// refuses, such as a pile of 1, gives no neighbour.
pub(super) fn neighbours(kind: &dyn GameKind, game: &dyn AnyGame) -> Vec<Entry> {
    let own = game.options();
    let mut neighbours = Vec::new();
    for (option, (_, text)) in kind.options().iter().zip(&own) {
        let others = own.iter().filter(|(name, text)| *name != option.name && !text.is_empty());
        let others = others.map(|(name, text)| (*name, text.as_str())).collect_vec();
        for step in steps(option, text) {
            let entry = Entry::new(kind, &[&others[..], &[(option.name, &step)]].concat());
            neighbours.extend(entry.map(|entry| Entry { changed: Some(option.key()), ..entry }));
        }
    }
    neighbours
}
