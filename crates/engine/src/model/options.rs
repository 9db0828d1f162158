//! Rule options: what each takes, and rules as text and as JSON.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::notation::{number, numbers, tidy};
use crate::error::{Error, Result};
use crate::text::{quoted, suggestion};

/// What a rule option takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum OptionKind {
    /// A whole number from 0 up.
    Number,
    /// A number that must be even. A range of values for the option skips the odd numbers.
    Even,
    /// Numbers with commas between them.
    List,
    /// One of these words, which are in lower case.
    Choice(&'static [&'static str]),
}

/// One rule option. The flags, the explorer's form and sweeps are all made from a game's list of
/// rule options.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct RuleOption {
    /// The flag, without its leading dashes. The field in the rules has `_` for each `-`, so the
    /// flag `first-move` sets the field `first_move`.
    pub name: &'static str,
    /// What the option takes.
    pub kind: OptionKind,
    /// A line for `--help`.
    pub help: &'static str,
    /// Whether variants that differ only in this option can use each other's endgame tables.
    #[serde(skip)]
    pub(crate) shares_endgames: bool,
    /// Whether a table's header leaves the option out when the option has its default value.
    #[serde(skip)]
    pub(crate) is_optional_in_tables: bool,
}

impl RuleOption {
    /// An option with the flag `--name`.
    pub const fn new(name: &'static str, kind: OptionKind, help: &'static str) -> Self {
        Self { name, kind, help, shares_endgames: false, is_optional_in_tables: false }
    }

    /// Declares that the option does not affect what is still to come in an endgame, as the number
    /// of seeds at the start of Kalah does not. Variants that differ only in such options can use
    /// each other's endgame tables.
    pub const fn sharing_endgames(self) -> Self {
        Self { shares_endgames: true, ..self }
    }

    /// Leaves the option out of a table's header when the option has its default value. A game can
    /// thus gain an option without changing the bytes of the tables that it already has.
    pub const fn optional_in_tables(self) -> Self {
        Self { is_optional_in_tables: true, ..self }
    }

    /// The option's key in JSON.
    pub fn key(&self) -> String {
        self.name.replace('-', "_")
    }

    fn parse(&self, text: &str) -> Result<Json> {
        let tidied = tidy(text);
        let parsed = match self.kind {
            OptionKind::Number | OptionKind::Even => number(&tidied).map(Json::from),
            OptionKind::List => numbers(&tidied, ',').map(Json::from),
            OptionKind::Choice(words) => words.contains(&&*tidied).then(|| Json::from(&*tidied)),
        };
        parsed.ok_or_else(|| {
            let wanted = match self.kind {
                OptionKind::Number | OptionKind::Even => "a whole number".into(),
                OptionKind::List => "a list of whole numbers, like 5,10,15".into(),
                OptionKind::Choice(words) => {
                    words.join(" or ") + &suggestion(&tidied, words.iter().copied())
                }
            };
            Error::bad_option(self.name, format!("cannot be {}; it takes {wanted}", quoted(text)))
        })
    }
}

/// Any game's rules, as they stand in a record: a JSON object, in the order of the fields.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AnyRules(Arc<IndexMap<String, Json>>);

impl AnyRules {
    /// Converts a game's own rules. Rules that are not a struct, such as `()`, give an object
    /// without fields.
    pub(crate) fn of(rules: &impl Serialize) -> Self {
        // The conversion goes through text, which keeps the order of the fields. A `Json` object
        // would sort them.
        serde_json::to_string(rules)
            .and_then(|text| serde_json::from_str(&text))
            .unwrap_or_default()
    }

    /// Converts the rules to the game's own type.
    pub fn typed<R: Default + DeserializeOwned>(&self) -> Result<R> {
        if self.0.is_empty() {
            return Ok(R::default());
        }
        let fields = Json::Object((*self.0).clone().into_iter().collect());
        serde_json::from_value(fields).map_err(|error| Error::Rules(error.to_string()))
    }

    /// Removes each option that is optional in tables and has the same value as in `defaults`.
    pub(crate) fn without_optional_defaults(
        mut self,
        options: &[RuleOption],
        defaults: &Self,
    ) -> Self {
        for key in options.iter().filter(|option| option.is_optional_in_tables).map(RuleOption::key)
        {
            if self.0.get(&key) == defaults.0.get(&key) {
                Arc::make_mut(&mut self.0).shift_remove(&key);
            }
        }
        self
    }

    /// Every option's name and text. The text is empty for an option that is unset, so that its
    /// value follows from the other options.
    pub(crate) fn texts(&self, options: &[RuleOption]) -> Vec<(&'static str, String)> {
        options.iter().map(|option| (option.name, self.text(&option.key()))).collect()
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// One field, as its flag takes it.
    pub(crate) fn text(&self, key: &str) -> String {
        match self.get(key) {
            None | Some(Json::Null) => String::new(),
            Some(Json::Array(items)) => items.iter().join(","),
            Some(Json::String(word)) => word.clone(),
            Some(other) => other.to_string(),
        }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Json> {
        self.0.get(key)
    }

    /// Sets each `given` option from its text. `game` is the game's name, for error messages.
    pub(crate) fn with(
        mut self,
        game: &str,
        options: &[RuleOption],
        given: &[(&str, &str)],
    ) -> Result<Self> {
        for &(name, text) in given {
            let Some(option) = options.iter().find(|option| option.name == name) else {
                return Err(unknown_option(game, options, name));
            };
            let key = option.key();
            let Some(field) = Arc::make_mut(&mut self.0).get_mut(&key) else {
                return Err(Error::Rules(format!(
                    "{game} has the option ‹{name}›, but its rules have no field {key}; add one"
                )));
            };
            *field = option.parse(text)?;
        }
        if let Some(name) = given.iter().map(|(name, _)| name).duplicates().next() {
            return Err(Error::bad_option(name, "is given twice; give it once".into()));
        }
        Ok(self)
    }
}

fn unknown_option(game: &str, options: &[RuleOption], name: &str) -> Error {
    let names = || options.iter().map(|option| option.name);
    let known = if options.is_empty() {
        "none".into()
    } else {
        format!("‹{}›", names().join("›, ‹"))
    };
    let hint = suggestion(name, names());
    Error::Rules(format!("{game} has no option {}{hint}; it has {known}", quoted(name)))
}

/// The name and the text of each flag, which is written `--name text` or `--name=text`.
pub fn split_flags(flags: &str) -> Vec<(&str, &str)> {
    let mut words = flags.split_whitespace();
    let mut pairs = Vec::new();
    while let Some(word) = words.next() {
        let flag = word.trim_start_matches('-');
        pairs.push(flag.split_once('=').unwrap_or_else(|| (flag, words.next().unwrap_or(""))));
    }
    pairs
}

/// Checks that the value of an option lies in a range. A value below the range describes no game,
/// and a value above the range passes a limit of this program.
///
/// # Errors
/// [`Error::RuleOption`].
pub fn check_range(option: &str, value: u32, range: RangeInclusive<u32>) -> Result<()> {
    check_part(option, value, range, format_args!("is {value}; it"))
}

/// Like [`check_range`], but for a number that is only part of an option, such as one item of a
/// list. The message has `says` after the option's name: with "has the norm 1; a norm", it reads
/// "piles has the norm 1; a norm must be from 2 to …".
///
/// # Errors
/// [`Error::RuleOption`].
pub fn check_part(
    option: &str,
    value: u32,
    range: RangeInclusive<u32>,
    says: impl Display,
) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    let flaw = format!("{says} must be from {least} to {most}");
    Err(if value > most {
        Error::past_limit(option, flaw)
    } else {
        Error::bad_option(option, flaw)
    })
}
