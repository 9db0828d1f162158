//! The built-in games as users name them: rule options and notation.

use std::fmt::Debug;

use itertools::Itertools;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};

use super::Game;
use super::notation::{number, numbers, tidy};
use crate::error::{Error, Result};
use crate::text::{quoted, suggestion};

/// What a rule option takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum OptionKind {
    Number,
    /// A number that must be even, so that a range skips the others.
    Even,
    /// Numbers with commas between them.
    List,
    Choice(&'static [&'static str]),
}

/// One rule option. Flags, the explorer's form and sweeps are all made from these.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct RuleOption {
    /// The flag, without its dashes.
    pub name: &'static str,
    pub kind: OptionKind,
    pub help: &'static str,
    /// Whether what is still to come in an endgame is the same for all its values.
    #[serde(skip)]
    pub shares_endgames: bool,
}

impl RuleOption {
    pub(crate) const fn new(name: &'static str, kind: OptionKind, help: &'static str) -> Self {
        Self { name, kind, help, shares_endgames: false }
    }

    pub(crate) const fn sharing_endgames(self) -> Self {
        Self { shares_endgames: true, ..self }
    }

    /// The option's key in JSON.
    pub(crate) fn key(&self) -> String {
        self.name.replace('-', "_")
    }

    fn parse(&self, text: &str) -> Result<Json> {
        let tidied = tidy(text);
        let (parsed, wanted) = match self.kind {
            OptionKind::Number | OptionKind::Even => {
                (number(&tidied).map(Json::from), "a whole number".into())
            }
            OptionKind::List => {
                (numbers(&tidied, ',').map(Json::from), "a list like 5,10,15".into())
            }
            OptionKind::Choice(words) => (
                words.contains(&&*tidied).then(|| Json::from(&*tidied)),
                words.join(" or ") + &suggestion(&tidied, words.iter().copied()),
            ),
        };
        parsed.ok_or_else(|| {
            Error::Rules(format!("--{} cannot be {}; it takes {wanted}", self.name, quoted(text)))
        })
    }
}

/// The crate's own view of a built-in game. It cannot be named outside, which seals [`Variant`].
pub trait Described: Game {
    #[doc(hidden)]
    const OPTIONS: &'static [RuleOption];

    /// The rule that `text` breaks as a move, given that it is no legal one. `text` is tidy.
    #[doc(hidden)]
    fn objection(&self, position: &Self::Position, text: &str) -> Error;

    /// The parts of a position as named numbers. The names depend on the rules alone.
    #[doc(hidden)]
    fn part_names(&self) -> Vec<String>;

    /// The numbers that go with `part_names`.
    #[doc(hidden)]
    fn parts(&self, position: &Self::Position) -> Vec<u16>;
}

/// A built-in game under one set of rules. This trait is sealed.
pub trait Variant: Described + Clone + Debug + 'static {
    /// The game's name on the command line.
    const NAME: &'static str;

    /// Its rule options.
    type Rules: Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned + Send + Sync;

    /// Checks the rules, and makes the game.
    ///
    /// # Errors
    /// [`Error::Rules`] if they are impossible or pass a limit.
    fn new(rules: Self::Rules) -> Result<Self>;

    /// The rules, with every default filled in.
    fn rules(&self) -> &Self::Rules;

    /// Reads a position, in any case and with any spaces. `Display` writes it back.
    ///
    /// # Errors
    /// [`Error::Notation`] if it is misspelt, [`Error::ImpossiblePosition`] if it cannot exist.
    fn parse_position(&self, text: &str) -> Result<Self::Position>;

    /// Reads a move and plays it.
    ///
    /// # Errors
    /// [`Error::Notation`] if it is misspelt, or [`Error::IllegalMove`] with the rule it breaks.
    fn play(&self, position: &Self::Position, text: &str) -> Result<Self::Position> {
        if self.result(position).is_some() {
            return Err(Error::IllegalMove("the game is over".into()));
        }
        let text = tidy(text);
        let found = self.moves(position).into_iter().find(|(step, _)| step.to_string() == text);
        found.map(|(_, next)| next).ok_or_else(|| self.objection(position, &text))
    }

    /// Makes the game from flags as the command line takes them.
    ///
    /// ```
    /// use stonepurse::{Stones, Variant};
    ///
    /// let game = Stones::from_flags("--piles 2,3,4 --capture immediate")?;
    /// assert_eq!(game.rules().stones, Some(9));
    /// # Ok::<(), stonepurse::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Rules`] for an unknown flag, a bad value or impossible rules.
    fn from_flags(flags: &str) -> Result<Self> {
        let words = flags.split_whitespace().collect_vec();
        let options = words.chunks(2).map(|pair| (pair[0], pair.get(1).copied().unwrap_or("")));
        Self::from_options(options.map(|(flag, text)| (flag.trim_start_matches('-'), text)))
    }

    /// Makes the game from pairs of a flag's name and its text, such as `("must", "4")`.
    ///
    /// # Errors
    /// As [`from_flags`](Self::from_flags).
    fn from_options<'a>(options: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self> {
        let mut fields = Map::new();
        for (name, text) in options {
            let Some(option) = Self::OPTIONS.iter().find(|option| option.name == name) else {
                let names = || Self::OPTIONS.iter().map(|option| option.name);
                return Err(Error::Rules(format!(
                    "{} has no option {}{}; it has --{}",
                    Self::NAME,
                    quoted(name),
                    suggestion(name, names()),
                    names().join(", --"),
                )));
            };
            if fields.insert(option.key(), option.parse(text)?).is_some() {
                return Err(Error::Rules(format!("--{name} is given twice; give it once")));
            }
        }
        let rules = serde_json::from_value(fields.into());
        Self::new(rules.map_err(|error| Error::Rules(error.to_string()))?)
    }

    /// Every option's name and text, as [`from_options`](Self::from_options) takes them.
    fn options(&self) -> Vec<(&'static str, String)> {
        options_of(Self::OPTIONS, self.rules())
    }

    /// The flags that name this variant: its size, and whatever else is not the default.
    fn flags(&self) -> String {
        let options = self.options();
        let needed = |&at: &usize| {
            let others = options.iter().enumerate().filter(|other| other.0 != at);
            let without = Self::from_options(others.map(|(_, (name, text))| (*name, &**text)));
            at == 0 || !without.is_ok_and(|game| game.rules() == self.rules())
        };
        let shown = (0..options.len()).filter(needed);
        shown.map(|at| format!("--{} {}", options[at].0, options[at].1)).join(" ")
    }
}

/// Checks that an option lies in `least..=most`.
pub(crate) fn check_range(name: &str, value: u32, least: u32, most: u32) -> Result<()> {
    if (least..=most).contains(&value) {
        return Ok(());
    }
    Err(Error::Rules(format!("{name} is {value}; it must be from {least} to {most}")))
}

/// Every option's name and text. One that is left to follow from the others is empty.
pub(crate) fn options_of(
    options: &[RuleOption],
    rules: &impl Serialize,
) -> Vec<(&'static str, String)> {
    let rules = serde_json::json!(rules);
    let text = |field: &Json| match field {
        Json::Null => String::new(),
        Json::Array(items) => items.iter().join(","),
        Json::String(word) => word.clone(),
        other => other.to_string(),
    };
    options.iter().map(|option| (option.name, text(&rules[option.key()]))).collect()
}
