//! The arguments that name a game and set its rule options. They are built from the registry.
//!
//! The parser keeps a rule flag as just a name and some text. The game interprets that text later,
//! once it is known which game is meant. So two games may have flags of the same name, and flags
//! may come before the name of the game.

use std::path::Path;
use std::sync::Arc;

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command};
use indexmap::IndexMap;
use itertools::Itertools;
use stonepurse_engine::app::{AnyGame, GameKind};
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::model::{OptionKind, RuleOption};

use super::reading::Reader;
use crate::app::Registry;

const TAKING_RULES: &[&str] = &[
    "solve", "probe", "search", "report", "sweep", "compare", "simulate", "export", "play",
    "annotate", "puzzles", "check",
];

/// The clap id of a rule flag. The prefix keeps it distinct from the ids of a command's own
/// arguments.
fn id_of(option: &str) -> String {
    format!("rule {option}")
}

/// Adds the games' names and rule flags to the commands. If the command line has `named` a game,
/// the help shows only that game's flags.
pub(super) fn with_games(
    mut grammar: Command,
    registry: &Registry,
    named: Option<&str>,
) -> Result<Command> {
    check_names(&grammar, registry)?;
    let flags = flags(registry, named);
    let names = PossibleValuesParser::new(registry.names());
    for name in TAKING_RULES {
        let command = grammar.find_subcommand_mut(name).expect("the command exists");
        let choose_game =
            |arg: Arg| if arg.get_id() == "game" { arg.value_parser(names.clone()) } else { arg };
        *command = std::mem::take(command).mut_args(choose_game).args(&flags);
    }
    Ok(grammar)
}

/// Refuses a rule option that has the name of a command's flag.
fn check_names(grammar: &Command, registry: &Registry) -> Result<()> {
    let commands =
        grammar.get_subcommands().filter(|command| TAKING_RULES.contains(&command.get_name()));
    let arguments = commands.chain([grammar]).flat_map(Command::get_arguments);
    let taken = arguments.filter_map(Arg::get_long).chain(["help"]).collect_vec();
    for kind in registry.kinds() {
        if let Some(RuleOption { name, .. }) =
            kind.options().iter().find(|option| taken.contains(&option.name))
        {
            let game = kind.name();
            return Err(Error::Rules(format!(
                "{game} has the option --{name}, which is a flag of the command line; rename it"
            )));
        }
    }
    Ok(())
}

fn flags(registry: &Registry, named: Option<&str>) -> Vec<Arg> {
    let is_hidden = |kind: &dyn GameKind| named.is_some_and(|named| named != kind.name());
    let mut flags: IndexMap<&str, Arg> = IndexMap::new();
    for kind in registry.kinds().sorted_by_key(|&kind| is_hidden(kind)) {
        for (option, (_, default)) in kind.options().iter().zip(kind.defaults()) {
            let default =
                if default.is_empty() { default } else { format!(" [default: {default}]") };
            let help = format!("{}{default}", option.help);
            match flags.get_mut(option.name) {
                None => {
                    let heading = format!("Rules of {}", kind.name());
                    flags.insert(
                        option.name,
                        flag(option).help(help).help_heading(heading).hide(is_hidden(kind)),
                    );
                }
                Some(shared) if named.is_none() => {
                    let earlier = shared.get_help().cloned().unwrap_or_default();
                    *shared = shared.clone().help(format!("{earlier}. In {}: {help}", kind.name()));
                }
                Some(_) => {}
            }
        }
    }
    flags.into_values().collect()
}

fn flag(option: &RuleOption) -> Arg {
    let shape = match option.kind {
        OptionKind::List => "N,N,…".into(),
        OptionKind::Choice(words) => words.join("|"),
        _ => "N".into(),
    };
    Arg::new(id_of(option.name))
        .long(option.name)
        .value_name(shape)
        .action(ArgAction::Append)
        .allow_negative_numbers(true)
}

/// The games that there are, and the rule flags that were given.
pub(super) struct Games<'a> {
    pub registry: &'a Registry,
    pub flags: Vec<(&'a str, &'a str)>,
}

impl<'a> Games<'a> {
    pub(super) fn new(registry: &'a Registry, matches: &'a ArgMatches) -> Self {
        let mut flags = Vec::new();
        if let Some((_, matches)) =
            matches.subcommand().filter(|(name, _)| TAKING_RULES.contains(name))
        {
            for name in
                registry.kinds().flat_map(GameKind::options).map(|option| option.name).unique()
            {
                let texts = matches.get_many::<String>(&id_of(name)).into_iter().flatten();
                flags.extend(texts.map(|text| (name, text.as_str())));
            }
        }
        Self { registry, flags }
    }

    /// The game of this name, under the rule flags that were given.
    pub(super) fn named(&self, name: &str) -> Result<Arc<dyn AnyGame>> {
        self.registry.kind(name)?.game(&self.flags)
    }

    /// With a table, the table's variant, in which the rule flags override the table's rules.
    /// Without a table, the game that `name` names.
    pub(super) fn of_table_or_named(
        &self,
        table: Option<&Path>,
        name: Option<&str>,
    ) -> Result<Arc<dyn AnyGame>> {
        match (table, name) {
            (Some(path), Some(name)) => {
                self.registry.kind(name)?.game_of_table(path)?.with_options(&self.flags)
            }
            (Some(path), None) => self.registry.game_of_table(path)?.with_options(&self.flags),
            (None, Some(name)) => self.named(name),
            (None, None) => {
                let names = self.registry.names().join(", ");
                Err(Error::Request(format!("name a game ({names}), or give --table")))
            }
        }
    }

    /// Takes the name of the game from the front of `words`, and returns a reader for that game's
    /// positions together with the remaining words. With a table, the name may be left out.
    pub(super) fn leading<'w>(
        &self,
        table: Option<&Path>,
        words: &'w [String],
    ) -> Result<(Reader, &'w [String])> {
        let is_name = |word: &&str| table.is_none() || self.registry.kind(word).is_ok();
        let name = words.first().map(String::as_str).filter(is_name);
        let game = self.of_table_or_named(table, name)?;
        Ok((self.reader(&*game, table), &words[usize::from(name.is_some())..]))
    }

    /// A reader for positions of `game`. A position may imply only the options that are not fixed:
    /// a table fixes all options, and a rule flag fixes its own.
    pub(super) fn reader(&self, game: &dyn AnyGame, table: Option<&Path>) -> Reader {
        let is_fixed =
            |name: &&str| table.is_some() || self.flags.iter().any(|(flag, _)| flag == name);
        let names = game.options().into_iter().map(|(name, _)| name);
        Reader::new(game, names.filter(is_fixed).map(String::from).collect())
    }

    /// Like `of_table_or_named`, but refuses rule flags beside a table. This is for commands that
    /// use the whole table as it is.
    pub(super) fn of_whole_table_or_named(
        &self,
        table: Option<&Path>,
        name: Option<&str>,
    ) -> Result<Arc<dyn AnyGame>> {
        if table.is_some() && !self.flags.is_empty() {
            let cause = "a table knows its rules; give either --table or rule options";
            return Err(Error::Request(cause.into()));
        }
        self.of_table_or_named(table, name)
    }
}
