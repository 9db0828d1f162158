//! Rule options with ranges and lists, and the variants that they stand for.

use itertools::Itertools;

use super::entry::{Entry, MOST_VARIANTS, afford, combinations};
use crate::app::any_game::GameKind;
use crate::error::{Error, Result};
use crate::model::{OptionKind, RuleOption};
use crate::runtime::Control;
use crate::text::{quoted, unmarked};

/// The values that one comma-separated item stands for: `3` is 3, and `2..4` is 2, 3 and 4. A range
/// skips the odd numbers if the option must be even.
fn item(option: &RuleOption, text: &str) -> Result<Vec<String>> {
    let Some((first, last)) = text.split_once("..") else { return Ok(vec![text.into()]) };
    let wrong = || {
        let flaw = format!("has {}, an empty or misspelt range; write one like 2..6", quoted(text));
        Error::bad_option(option.name, flaw)
    };
    let [Ok(first), Ok(last)] = [first, last].map(|end| end.trim().parse::<u32>()) else {
        return Err(wrong());
    };
    let numbers =
        (first..=last).filter(|number| option.kind != OptionKind::Even || number % 2 == 0);
    let values = numbers.take(MOST_VARIANTS + 1).map(|number| number.to_string()).collect_vec();
    if values.is_empty() { Err(wrong()) } else { Ok(values) }
}

/// The values that the text of one flag stands for. In a list of piles, each pile can be a range,
/// and orders of the same piles count once: `2..3,2..3` is `2,2`, `2,3` and `3,3`.
fn values(option: &RuleOption, text: &str) -> Result<Vec<String>> {
    let items: Vec<_> = text.split(',').map(|part| item(option, part)).try_collect()?;
    if option.kind != OptionKind::List {
        return Ok(items.concat());
    }
    combinations(items.iter().map(Vec::len))?;
    let lists = items.into_iter().multi_cartesian_product();
    let lists = lists.unique_by(|list| list.iter().sorted().join(","));
    Ok(lists.map(|list| list.join(",")).collect())
}

/// The variant for every combination of the flags' values, with the game's last option changing
/// fastest. Fails before making any variant if their rows would not fit in memory.
pub(super) fn variants(
    kind: &dyn GameKind,
    flags: &[(&str, &str)],
    control: &Control,
) -> Result<Vec<Entry>> {
    let mut factors = Vec::new();
    for option in kind.options() {
        let mut factor = Vec::new();
        for (_, text) in flags.iter().filter(|(name, _)| *name == option.name) {
            factor.extend(values(option, text)?.into_iter().map(|value| (option.name, value)));
        }
        if !factor.is_empty() {
            factors.push(factor);
        }
    }
    // A flag that this game does not have is passed on, so that the game itself words the error.
    let is_foreign =
        |(name, _): &(&str, &str)| kind.options().iter().all(|option| option.name != *name);
    let game = |options: Vec<(&str, String)>| {
        let own = options.iter().map(|(name, text)| (*name, text.as_str()));
        let given = own.chain(flags.iter().copied().filter(is_foreign)).collect_vec();
        Entry::new(kind, &given).map_err(|error| {
            let marked =
                |(name, text): &(&str, &str)| format!("‹{name} {}›", unmarked(text.escape_debug()));
            Error::Rules(format!("{}: {error}", given.iter().map(marked).join(" ")))
        })
    };
    afford(combinations(factors.iter().map(Vec::len))?, control)?;
    factors.into_iter().multi_cartesian_product().map(game).collect()
}
