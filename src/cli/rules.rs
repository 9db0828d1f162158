//! The game and its rule options as arguments. The flags are made from the list of games.

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command};

use crate::app::presented::{GAMES, Presented, each_game};
use crate::error::{Error, Result};
use crate::model::{OptionKind, RuleOption, Variant};

/// The rule flags that were given, of whichever game.
pub(super) struct RuleFlags(pub Vec<(&'static str, String)>);

impl RuleFlags {
    pub(super) fn game<G: Variant>(&self) -> Result<G> {
        G::from_options(self.0.iter().map(|(name, text)| (*name, &**text)))
    }

    /// `game`, with the flags that were given in place of its own.
    pub(super) fn over<G: Variant>(&self, game: &G) -> Result<G> {
        let kept = game
            .options()
            .into_iter()
            .filter(|(name, _)| self.0.iter().all(|(given, _)| given != name));
        Self(kept.chain(self.0.clone()).collect()).game()
    }
}

pub(super) fn game_names() -> PossibleValuesParser {
    PossibleValuesParser::new(GAMES)
}

fn flags<G: Presented>() -> Vec<Arg> {
    let defaults = G::default_options();
    let flag = |(option, (_, default)): (&RuleOption, (_, String))| {
        let shape = match option.kind {
            OptionKind::Number | OptionKind::Even => "N".into(),
            OptionKind::List => "N,N,…".into(),
            OptionKind::Choice(words) => words.join("|"),
        };
        let flag =
            Arg::new(option.name).long(option.name).value_name(shape).action(ArgAction::Append);
        let help = if default.is_empty() {
            option.help.into()
        } else {
            format!("{} [default: {default}]", option.help)
        };
        flag.allow_negative_numbers(true).help(help).help_heading(format!("Rules of {}", G::NAME))
    };
    G::OPTIONS.iter().zip(defaults).map(flag).collect()
}

impl clap::Args for RuleFlags {
    fn augment_args(command: Command) -> Command {
        command.args(each_game!(G => flags::<G>()).concat())
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for RuleFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let options = each_game!(G => <G as Variant>::OPTIONS).into_iter().flatten();
        let texts = |name| {
            matches
                .get_many::<String>(name)
                .into_iter()
                .flatten()
                .map(move |text| (name, text.clone()))
        };
        Ok(Self(options.flat_map(|option| texts(option.name)).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

/// The name of the game, from the argument or else from the table.
pub(super) fn game_name(named: Option<&str>, table: Option<&std::path::Path>) -> Result<String> {
    match (named, table) {
        (Some(name), _) => Ok(name.into()),
        (None, Some(path)) => super::inspect::game_of(path),
        (None, None) => {
            Err(Error::Request(format!("name a game ({}), or give --table", GAMES.join(", "))))
        }
    }
}
