//! The command line: parse, call the library, print.

mod annotate;
#[cfg(feature = "games")]
mod bench;
mod check;
mod cluster;
mod estimate;
mod export;
mod inspect;
mod list;
mod parsers;
mod play;
mod plot;
mod positions;
mod probe;
mod progress;
mod puzzles;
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

use self::rules::Games;
use self::signals::INTERRUPTED;
use self::terminal::{Common, Terminal, WRONG_REQUEST};
use crate::app::Registry;

/// Solves the stone game "All or Nothing" and the coin game "Whose Purse Is Better" exactly.
#[derive(Parser)]
#[command(name = "stonepurse", version, after_help = examples(&["solve stones", "solve purses --purses 5 --coins 20", "play stones", "serve"]))]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Command {
    /// Solve every position of a variant, and report the start
    #[command(after_help = examples(&["solve stones", "solve purses --purses 4 --coins 16 --json", "solve stones --save standard.spt", "solve kalah --up-to 14 --save endgames.spt", "solve stones --piles 6,12,18,24 --memory 8G --spill tiers --estimate"]))]
    Solve(solve::Arguments),
    /// Give the value and the moves of positions, from a fresh solve or a table
    #[command(after_help = examples(&["probe stones 2:0,0:3,1:1/27:26/r", "probe purses 1/4,0,5/2/g", "probe --table standard.spt --positions list.txt"]))]
    Probe(probe::Arguments),
    /// Prove the value of positions by alpha-beta, without solving the variant
    #[command(after_help = examples(&["search kalah --seeds 4", "search kalah --seeds 6 --time 60 --checkpoint six.proofs", "search kalah --moves --table endgames.spt"]))]
    Search(search::Arguments),
    /// Measure the first-move advantage, and more, in one variant
    #[command(after_help = examples(&["report stones --piles 3,6,9", "report purses --purses 5 --coins 20 --plot rule.svg"]))]
    Report(report::Arguments),
    /// Solve many variants, a row for each
    ///
    /// Each rule option takes a range (2..6, with both ends) or a list (2,4), and --piles can be repeated.
    /// With --games or --error, a row has the columns of simulate too.
    /// With --output, an interrupted sweep goes on where it stopped.
    #[command(after_help = examples(&["sweep purses --purses 2..6 --coins 2..20 --plot grid.svg", "sweep stones --piles 3,6,9 --piles 4,8,12 --must 2,4 --output rows.csv", "sweep stones --piles 2..6,2..6,2..6"]))]
    Sweep(sweep::Arguments),
    /// Play many games between players who err, and say who wins them
    #[command(after_help = examples(&["simulate stones --error 0.1", "simulate purses --games 100000 --error 0,0.2 --seed 7"]))]
    Simulate(simulate::Arguments),
    /// Write positions and values as CSV, JSON Lines or Parquet
    #[command(after_help = examples(&["export purses --output purses.csv", "export --table standard.spt --sample 100000 --output sample.parquet"]))]
    Export(export::Arguments),
    /// Say what a table holds
    #[command(after_help = examples(&["info standard.spt"]))]
    Info(inspect::Info),
    /// Check that a table is whole and that its values are right
    #[command(after_help = examples(&["verify standard.spt", "verify standard.spt --quick"]))]
    Verify(inspect::Verify),
    /// Check that a game's code keeps its promises, such as those about keys, symmetry and bounds
    #[command(after_help = examples(&["check kalah --pits 3"]))]
    Check(check::Arguments),
    /// Play against the engine in the terminal
    #[command(after_help = examples(&["play stones", "play purses --side green --level easy", "play --table standard.spt --side both"]))]
    Play(play::Arguments),
    /// Judge each move of a recorded game
    #[command(after_help = examples(&["play stones --record game.txt", "annotate stones game.txt"]))]
    Annotate(annotate::Arguments),
    /// Find positions in which just one of many moves wins
    #[command(after_help = examples(&["puzzles stones", "puzzles purses --purses 5 --coins 20 --count 30 --seed 2"]))]
    Puzzles(puzzles::Arguments),
    /// Explore and play the games in a browser
    #[command(after_help = examples(&["serve", "serve --port 9000 --table standard.spt"]))]
    Serve(serve::Arguments),
    /// Measure every engine on this machine, in under a minute
    #[command(after_help = examples(&["bench", "bench --json"]))]
    #[cfg(feature = "games")]
    Bench(bench::Arguments),
    /// Print a completion script for a shell
    #[command(after_help = examples(&["completions bash > ~/.local/share/bash-completion/completions/stonepurse"]))]
    Completions { shell: clap_complete::Shell },
}

fn examples(commands: &[&str]) -> String {
    commands
        .iter()
        .fold("Examples:".into(), |text, command| format!("{text}\n  stonepurse {command}"))
}

impl Command {
    fn run(self, games: &Games, terminal: &Terminal) -> Result<()> {
        match self {
            Self::Solve(arguments) => arguments.run(games, terminal),
            Self::Probe(arguments) => arguments.run(games, terminal),
            Self::Search(arguments) => arguments.run(games, terminal),
            Self::Report(arguments) => arguments.run(games, terminal),
            Self::Sweep(arguments) => arguments.run(games, terminal),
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
                let mut grammar = rules::with_games(Arguments::command(), games.registry, None)?;
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut grammar, "stonepurse", &mut script);
                terminal.print(String::from_utf8_lossy(&script))
            }
        }
    }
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
    let named = words.iter().find_map(|word| Some(registry.kind(word).ok()?.name()));
    let grammar = match rules::with_games(Arguments::command(), registry, named) {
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
    let terminal = Terminal::new(&common);
    let outcome = terminal
        .start(&common)
        .and_then(|()| command.run(&Games::new(registry, &matches), &terminal));
    terminal.clear();
    let code = match outcome {
        Ok(()) if terminal.has_complained() => WRONG_REQUEST,
        Ok(()) => 0,
        Err(error) if exit_code(&error) == 0 => 0,
        Err(error) => {
            terminal.complain(error.worded(&Flags));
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
