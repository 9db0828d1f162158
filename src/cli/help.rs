//! The help and the advice of a program, which speak only of the games that the program has.

use std::ffi::OsString;
use std::path::Path;

use clap::Command;
use itertools::Itertools;
use stonepurse_engine::error::{Cure, Flags, Wording};

use crate::app::{GameKind, Registry};

/// The ways to call a command whose first argument is a game, unless a table is given.
const USAGES: [(&str, [&str; 2]); 3] = [
    ("probe", ["GAME [RULES] [POSITION]...", "--table FILE [POSITION]..."]),
    ("play", ["GAME [RULES] [POSITION]", "--table FILE [POSITION]"]),
    ("annotate", ["GAME [RULES] FILE", "--table TABLE FILE"]),
];

/// The command, the flag and its help, for each flag whose usual help names the built-in games.
const GENERAL_HELP: [(&str, &str, &str); 4] = [
    ("solve", "up_to", "Keep only the layers up to N: an endgame table"),
    ("export", "up_to", "Only the layers up to N"),
    ("export", "layer", "Only one layer"),
    ("export", "reachable", "The positions that play reaches, each with its own turn and score"),
];

/// `stonepurse` itself, or a program that a user has built with it.
pub(super) struct Program {
    pub name: String,
    /// The name of the user's first game, if the program has such a game.
    own_game: Option<&'static str>,
    has_built_in_games: bool,
}

impl Program {
    /// `path` is the program's first argument.
    pub(super) fn new(registry: &Registry, path: Option<&OsString>) -> Self {
        let own_game = registry.kinds().find(|kind| !kind.is_built_in()).map(GameKind::name);
        let file = own_game.and(path).and_then(|path| Path::new(path).file_stem());
        Self {
            name: file.map_or("stonepurse".into(), |file| file.to_string_lossy().into()),
            own_game,
            has_built_in_games: registry.kinds().any(GameKind::is_built_in),
        }
    }

    /// Gives the commands their usage and examples, and hides what this program cannot do.
    pub(super) fn with_help(&self, grammar: Command) -> Command {
        let mut grammar = self.with_examples(grammar).name(&self.name);
        if let Some(game) = self.own_game {
            grammar = grammar.about(format!("Solves {game} exactly."));
        }
        for command in grammar.get_subcommands_mut() {
            *command = self.with_command_help(std::mem::take(command));
        }
        grammar
    }

    fn with_command_help(&self, mut command: Command) -> Command {
        let name = command.get_name().to_owned();
        if let Some((_, usages)) = USAGES.iter().find(|(own, _)| *own == name) {
            let usages = usages.map(|usage| format!("{} {name} {usage}", self.name));
            command = command.override_usage(usages.join("\n       "));
        }
        if !self.has_built_in_games {
            for &(_, flag, help) in GENERAL_HELP.iter().filter(|(own, ..)| *own == name) {
                command = command.mut_arg(flag, |flag| flag.help(help));
            }
            command = match &*name {
                "export" => command.mut_arg("stage", |flag| flag.hide(true)),
                "serve" | "bench" => command.hide(true),
                _ => command,
            };
        }
        self.with_examples(command)
    }

    fn with_examples(&self, command: Command) -> Command {
        let examples = match self.own_game {
            Some(_) => own_examples(command.get_name()),
            None => built_in_examples(command.get_name()),
        };
        if examples.is_empty() {
            return command;
        }
        let game = self.own_game.unwrap_or_default();
        let line = |example: &&str| format!("\n  {} {}", self.name, example.replace("GAME", game));
        command.after_help(format!("Examples:{}", examples.iter().map(line).format("")))
    }
}

fn built_in_examples(command: &str) -> &'static [&'static str] {
    match command {
        "stonepurse" => {
            &["solve stones", "solve purses --purses 5 --coins 20", "play stones", "serve"]
        }
        "solve" => &[
            "solve stones",
            "solve purses --purses 4 --coins 16 --json",
            "solve stones --save standard.spt",
            "solve kalah --up-to 14 --save endgames.spt",
            "solve stones --piles 6,12,18,24 --memory 8G --spill tiers --estimate",
        ],
        "probe" => &[
            "probe stones 2:0,0:3,1:1/27:26/r",
            "probe purses 1/4,0,5/2/g",
            "probe --table standard.spt --positions list.txt",
        ],
        "search" => &[
            "search kalah --seeds 4",
            "search kalah --seeds 6 --time 60 --checkpoint six.proofs",
            "search kalah --moves --table endgames.spt",
        ],
        "report" => &[
            "report stones --piles 3,6,9 --output report.html",
            "report purses --purses 5 --coins 20 --plot rule.svg",
        ],
        "sweep" => &[
            "sweep purses --purses 2..6 --coins 2..20 --plot grid.svg",
            "sweep stones --piles 3,6,9 --piles 4,8,12 --must 2,4 --output rows.csv",
            "sweep stones --piles 2..6,2..6,2..6 --games 2000 --sort imbalance",
            "sweep stones --error 0..0.3:0.05 --plot errors.svg",
        ],
        "compare" => &["compare stones --piles 4,5,6", "compare purses --plot rules.svg"],
        "simulate" => &[
            "simulate stones --error 0.1",
            "simulate purses --games 100000 --error 0,0.2 --seed 7",
        ],
        "export" => &[
            "export purses --output purses.csv",
            "export --table standard.spt --sample 100000 --output sample.parquet",
        ],
        "info" => &["info standard.spt"],
        "verify" => &["verify standard.spt", "verify standard.spt --quick"],
        "check" => &["check kalah --pits 3"],
        "play" => &[
            "play stones",
            "play purses --side green --level easy",
            "play --table standard.spt --side both",
        ],
        "annotate" => &["play stones --record game.txt", "annotate stones game.txt"],
        "puzzles" => {
            &["puzzles stones", "puzzles purses --purses 5 --coins 20 --count 30 --seed 2"]
        }
        "serve" => &["serve", "serve --port 9000 --table standard.spt"],
        "bench" => &["bench", "bench --json"],
        "completions" => {
            &["completions bash > ~/.local/share/bash-completion/completions/stonepurse"]
        }
        _ => &[],
    }
}

/// `GAME` stands for the name of the user's game.
fn own_examples(command: &str) -> &'static [&'static str] {
    match command {
        "stonepurse" => &["check GAME", "solve GAME", "play GAME"],
        "solve" => {
            &["solve GAME", "solve GAME --save GAME.spt", "solve GAME --memory 8G --spill tiers"]
        }
        "probe" => &["probe GAME --line", "probe --table GAME.spt --positions list.txt"],
        "search" => &["search GAME", "search GAME --time 60 --checkpoint GAME.proofs"],
        "report" => &["report GAME --output GAME.html", "report --table GAME.spt --by-ply"],
        "sweep" => &["sweep GAME --error 0..0.3:0.05 --plot errors.svg"],
        "compare" => &["compare GAME"],
        "simulate" => &["simulate GAME --error 0.1"],
        "export" => &[
            "export GAME --output GAME.csv",
            "export --table GAME.spt --sample 1000 --output sample.parquet",
        ],
        "info" => &["info GAME.spt"],
        "verify" => &["verify GAME.spt"],
        "check" => &["check GAME"],
        "play" => &["play GAME", "play --table GAME.spt --side green --level easy"],
        "annotate" => &["play GAME --record game.txt", "annotate GAME game.txt"],
        "puzzles" => &["puzzles GAME"],
        _ => &[],
    }
}

/// The wording of a command's error, without the cures that the command or its game lacks.
pub(super) struct Advice {
    has_variants: bool,
    up_to_helps: bool,
}

impl Advice {
    /// `game` is the game that the command names, if it names one.
    pub(super) fn about(game: Option<&dyn GameKind>, up_to_helps: bool) -> Self {
        Self { has_variants: game.is_none_or(|game| !game.options().is_empty()), up_to_helps }
    }
}

impl Wording for Advice {
    fn setting(&self, name: &str, value: Option<&str>) -> String {
        Flags.setting(name, value)
    }

    fn offers(&self, cure: Cure) -> bool {
        match cure {
            Cure::SmallerVariant => self.has_variants,
            Cure::Endgame => self.up_to_helps,
            _ => true,
        }
    }
}
