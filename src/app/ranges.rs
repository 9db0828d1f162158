//! Rule options with ranges and lists, and the variants that they stand for.

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::model::{OptionKind, RuleOption, Variant};

const MOST_VARIANTS: usize = 100_000;

fn too_many() -> Error {
    Error::Request(format!("a sweep takes at most {MOST_VARIANTS} variants; narrow its ranges"))
}

/// The values of one item: itself, or all from `a` to `b` for `a..b`.
fn item(option: &RuleOption, text: &str) -> Result<Vec<String>> {
    let Some((first, last)) = text.split_once("..") else { return Ok(vec![text.into()]) };
    let wrong = || {
        Error::Rules(format!(
            "--{} {text:?} is an empty or misspelt range; write one like 2..6",
            option.name
        ))
    };
    let [Ok(first), Ok(last)] = [first, last].map(|end| end.trim().parse::<u32>()) else {
        return Err(wrong());
    };
    let numbers =
        (first..=last).filter(|number| option.kind != OptionKind::Even || number % 2 == 0);
    let values = numbers.take(MOST_VARIANTS + 1).map(|number| number.to_string()).collect_vec();
    if values.is_empty() { Err(wrong()) } else { Ok(values) }
}

fn product<T: Clone>(factors: Vec<Vec<T>>) -> Result<Vec<Vec<T>>> {
    if factors.iter().map(|factor| factor.len() as f64).product::<f64>() > MOST_VARIANTS as f64 {
        return Err(too_many());
    }
    Ok(factors.into_iter().multi_cartesian_product().collect())
}

/// The values of one flag. In a list of piles, each can be a range, and orders of the same piles
/// count once.
fn values(option: &RuleOption, text: &str) -> Result<Vec<String>> {
    let items: Vec<_> = text.split(',').map(|part| item(option, part)).try_collect()?;
    if option.kind != OptionKind::List {
        return Ok(items.concat());
    }
    let lists =
        product(items)?.into_iter().unique_by(|list| list.iter().cloned().sorted().collect_vec());
    Ok(lists.map(|list| list.join(",")).collect())
}

/// Every combination, with the game's last option changing fastest.
pub(crate) fn variants<G: Variant>(flags: &[(&str, &str)]) -> Result<Vec<G>> {
    let mut factors = Vec::new();
    for option in G::OPTIONS {
        let texts = flags.iter().filter(|(name, _)| *name == option.name);
        let values: Vec<_> =
            texts.map(|(_, text)| values(option, text)).flatten_ok().try_collect()?;
        factors.extend(
            (!values.is_empty())
                .then(|| values.into_iter().map(|value| (option.name, value)).collect_vec()),
        );
    }
    // The game itself says what is wrong with another game's flag.
    let foreign = flags
        .iter()
        .copied()
        .filter(|(name, _)| G::OPTIONS.iter().all(|option| option.name != *name))
        .collect_vec();
    let game = |options: Vec<(_, String)>| {
        let given =
            options.iter().map(|(name, text)| (*name, &**text)).chain(foreign.iter().copied());
        let flags = || {
            given.clone().map(|(name, text)| format!("--{name} {}", text.escape_debug())).join(" ")
        };
        G::from_options(given.clone())
            .map_err(|error| Error::Rules(format!("{}: {error}", flags())))
    };
    let games: Vec<G> = product(factors)?.into_iter().map(game).try_collect()?;
    Ok(games.into_iter().unique_by(G::options).collect())
}
