//! The command line: parse, call the library, print.

mod annotate;
#[cfg(feature = "games")]
mod bench;
mod check;
mod cluster;
mod estimate;
mod export;
mod fallback;
mod help;
mod inspect;
mod list;
mod parsers;
mod play;
mod plot;
mod positions;
mod probe;
mod progress;
mod puzzles;
mod rates;
mod reading;
mod report;
mod rules;
mod search;
mod serve;
mod signals;
mod simulate;
mod solve;
mod source;
mod sweep;
mod terminal;
mod text;
mod tips;

use std::ffi::OsString;
use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use stonepurse_engine::error::{Error, Flags, Result};

use self::help::{Advice, Program};
use self::rules::Games;
use self::signals::INTERRUPTED;
use self::terminal::{Common, Terminal, WRONG_REQUEST};
use crate::app::{GameKind, Registry};

/// Solves the stone game "All or Nothing" and the coin game "Whose Purse Is Better" exactly.
#[derive(Parser)]
#[command(name = "stonepurse", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Command {
    /// Solve every position of a variant, and report the start
    Solve(solve::Arguments),
    /// Give the value and the moves of positions, from a fresh solve or a table
    Probe(probe::Arguments),
    /// Prove the value of positions by alpha-beta, without solving the variant
    Search(search::Arguments),
    /// Measure the first-move advantage, and more, in one variant
    Report(report::Arguments),
    /// Solve many variants, a row for each
    ///
    /// Each rule option takes a range (2..6, with both ends) or a list (2,4). An option that is itself a list can be repeated.
    /// With --games or --error, a row has the columns of simulate too.
    /// With --output, an interrupted sweep goes on where it stopped.
    Sweep(sweep::Arguments),
    /// Show what each rule does: solve and simulate a variant, and each one that has a single option changed
    ///
    /// A choice is changed to each of its other words, and a number to the next below and above it.
    Compare(sweep::Compare),
    /// Play many games between players who err, and say who wins them
    Simulate(simulate::Arguments),
    /// Write positions and values as CSV, JSON Lines or Parquet
    Export(export::Arguments),
    /// Say what a table holds
    Info(inspect::Info),
    /// Check that a table is whole and that its values are right
    Verify(inspect::Verify),
    /// Check that a game's code keeps its promises, such as those about keys, symmetry and bounds
    Check(check::Arguments),
    /// Play against the engine in the terminal
    Play(play::Arguments),
    /// Judge each move of a recorded game
    Annotate(annotate::Arguments),
    /// Find positions in which just one of many moves wins
    Puzzles(puzzles::Arguments),
    /// Explore and play the games in a browser
    Serve(serve::Arguments),
    /// Measure every engine on this machine, in under a minute
    #[cfg(feature = "games")]
    Bench(bench::Arguments),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

impl Command {
    /// Whether adding `--up-to` lets this command do with less memory.
    fn up_to_helps(&self) -> bool {
        match self {
            Self::Solve(_) => true,
            Self::Export(arguments) => arguments.up_to_helps(),
            _ => false,
        }
    }

    fn run(self, program: &Program, games: &Games, terminal: &Terminal) -> Result<()> {
        match self {
            Self::Solve(arguments) => arguments.run(games, terminal),
            Self::Probe(arguments) => arguments.run(games, terminal),
            Self::Search(arguments) => arguments.run(games, terminal),
            Self::Report(arguments) => arguments.run(games, terminal),
            Self::Sweep(arguments) => arguments.run(games, terminal),
            Self::Compare(arguments) => arguments.run(games, terminal),
            Self::Simulate(arguments) => arguments.run(games, terminal),
            Self::Export(arguments) => arguments.run(games, terminal),
            Self::Info(arguments) => arguments.run(games, terminal),
            Self::Verify(arguments) => arguments.run(games, terminal),
            Self::Check(arguments) => arguments.run(games, terminal),
            Self::Play(arguments) => arguments.run(games, terminal),
            Self::Annotate(arguments) => arguments.run(games, terminal),
            Self::Puzzles(arguments) => arguments.run(games, terminal),
            Self::Serve(arguments) => arguments.run(games, terminal),
            #[cfg(feature = "games")]
            Self::Bench(arguments) => arguments.run(terminal),
            Self::Completions { shell } => {
                let mut grammar = grammar(program, games.registry, None)?;
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut grammar, &program.name, &mut script);
                terminal.print(String::from_utf8_lossy(&script))
            }
        }
    }
}

/// The commands and flags. If the command line has `named` a game, the help has only its flags.
fn grammar(program: &Program, registry: &Registry, named: Option<&str>) -> Result<clap::Command> {
    rules::with_games(program.with_help(Arguments::command()), registry, named)
}

/// Runs the `stonepurse` command on the arguments of this process, with the games of `registry`.
///
/// This function is meant to be the whole of `main`. It prints, it takes over Ctrl-C, SIGTERM,
/// SIGHUP and the global thread pool, and it exits the process at once after `--help` or
/// `--version`.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     stonepurse::command_line(&stonepurse::app::Registry::standard())
/// }
/// ```
pub fn command_line(registry: &Registry) -> ExitCode {
    command_line_with(registry, std::env::args_os().collect()).into()
}

/// Like [`command_line`], but runs on `arguments` and returns the exit code as a number. The first
/// argument is the name of the program.
pub fn command_line_with(registry: &Registry, arguments: Vec<OsString>) -> u8 {
    let words: Vec<String> =
        arguments.iter().skip(1).map(|word| word.to_string_lossy().into()).collect();
    let named = words.iter().find_map(|word| registry.kind(word).ok());
    let program = Program::new(registry, arguments.first());
    let grammar = match grammar(&program, registry, named.map(GameKind::name)) {
        Ok(grammar) => grammar,
        Err(error) => {
            eprintln!("error: {}", error.worded(&Flags));
            return WRONG_REQUEST;
        }
    };
    let matches = match parsers::ignoring_case(grammar).try_get_matches_from(arguments) {
        Ok(matches) => matches,
        Err(help) if !help.use_stderr() => help.exit(),
        Err(error) => {
            // If standard error is closed, there is nobody to tell.
            let _ = error.print();
            tips::on_characters(&words, &error.to_string());
            tips::on_commas(&words, registry);
            return WRONG_REQUEST;
        }
    };
    let Arguments { command, common } =
        Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let terminal = Terminal::new(&common, Advice::about(named, command.up_to_helps()));
    let outcome = terminal
        .start(&common)
        .and_then(|()| command.run(&program, &Games::new(registry, &matches), &terminal));
    terminal.clear();
    let code = match outcome {
        Ok(()) if terminal.has_complained() => WRONG_REQUEST,
        Ok(()) => 0,
        Err(error) if exit_code(&error) == 0 => 0,
        Err(error) => {
            terminal.complain(error.worded(&terminal.advice));
            exit_code(&error)
        }
    };
    if code == WRONG_REQUEST {
        tips::on_commas(&words, registry);
    }
    signals::end_by_signal();
    code
}

/// The exit code for an error. A broken pipe gives 0, and the caller then prints no message.
fn exit_code(error: &Error) -> u8 {
    match error {
        Error::Io { source, .. } if source.kind() == ErrorKind::BrokenPipe => 0,
        Error::Cancelled => INTERRUPTED,
        _ if error.is_wrong_request() => WRONG_REQUEST,
        _ => 1,
    }
}
