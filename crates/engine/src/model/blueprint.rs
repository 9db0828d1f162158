//! How the variants of a game are made.

use super::{AnyRules, RuleOption, Variant};
use crate::error::{Error, Result};
use crate::text::quoted;

/// Pairs of a flag's name and its text, such as `("must", "4")`.
type Given<'a> = &'a [(&'a str, &'a str)];

/// The constants and the constructors of a [`Variant`], as values. The engine reads them here, so
/// that one type can stand for many games.
#[derive(Clone)]
pub struct Blueprint<G> {
    /// The game's [name](Variant::NAME).
    pub name: &'static str,
    /// The game's [options](Variant::OPTIONS).
    pub options: &'static [RuleOption],
    pub(crate) defaults: fn() -> AnyRules,
    /// Sets each given option of the rules from its text.
    pub(crate) changed: fn(&AnyRules, Given) -> Result<AnyRules>,
    pub(crate) make: fn(&AnyRules) -> Result<G>,
    pub(crate) implied_options: fn(&str) -> Vec<(&'static str, String)>,
}

impl<G> Blueprint<G> {
    /// The blueprint of the game `V`, whose variants `make` returns in the type `G`.
    pub(crate) fn making<V: Variant>(make: fn(&AnyRules) -> Result<G>) -> Self {
        Self {
            name: V::NAME,
            options: V::OPTIONS,
            defaults: || AnyRules::of(&V::Rules::default()),
            changed: |rules, given| Ok(AnyRules::of(&rules_with::<V>(rules, given)?)),
            make,
            implied_options: V::implied_options,
        }
    }
}

impl<G: Variant> Default for Blueprint<G> {
    fn default() -> Self {
        Self::making::<G>(|rules| G::new(rules.typed()?))
    }
}

/// Returns `rules` in the game's own type, with each `given` option set from its text.
pub(super) fn rules_with<G: Variant>(rules: &AnyRules, given: Given) -> Result<G::Rules> {
    let with = |given| rules.clone().with(G::NAME, G::OPTIONS, given);
    let changed = with(given)?;
    // A field's type, such as `u8`, can be narrower than what its option accepts. Serde's error
    // then names no flag, so each option is tried alone to find the flag at fault.
    for option @ [(name, text)] in given.as_chunks().0 {
        if let Err(error) = with(option)?.typed::<G::Rules>() {
            return Err(Error::bad_option(name, format!("cannot be {} ({error})", quoted(text))));
        }
    }
    changed.typed()
}
