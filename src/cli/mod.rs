//! The command line: parse, call the library, print.

mod bench;
mod export;
mod findings;
mod inspect;
mod list;
mod opponent;
mod play;
mod positions;
mod probe;
mod report;
mod rules;
mod search;
mod serve;
mod solve;
mod sweep;
mod terminal;
mod text;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{CommandFactory, Parser, Subcommand};

use self::terminal::Terminal;
use crate::error::{Error, Result};
use crate::runtime::Kernel;

const WRONG_REQUEST: u8 = 2;
const INTERRUPTED: u8 = 130;

/// Solves the stone game "All or Nothing" and the coin game "Whose Purse Is Better" exactly.
#[derive(Parser)]
#[command(name = "stonepurse", version, after_help = examples(&["solve stones", "solve purses --purses 5 --coins 20", "play stones", "serve"]))]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
struct Common {
    /// Print JSON, one record a line
    #[arg(long, global = true)]
    json: bool,
    /// Threads to use [default: all]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Refuse work that needs more memory, such as 512M or 8G [default: what is free]
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    memory: Option<u64>,
    /// The vector instructions to use
    #[arg(long, global = true, default_value = "auto",
        value_parser = PossibleValuesParser::new(<Kernel as strum::VariantArray>::VARIANTS.iter().map(|kernel| kernel.name())).try_map(|name| name.parse::<Kernel>()))]
    kernel: Kernel,
    /// Print no estimates and no progress
    #[arg(long, short, global = true)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Solve every position of a variant, and report the start
    #[command(after_help = examples(&["solve stones", "solve purses --purses 4 --coins 16 --json", "solve stones --save standard.spt", "solve kalah --up-to 14 --save endgames.spt"]))]
    Solve(solve::Arguments),
    /// Give the value and the moves of positions, from a fresh solve or a table
    #[command(after_help = examples(&["probe stones 2:0,0:3,1:1/27:26/r", "probe purses 1/4,0,5/2/g", "probe --table standard.spt --positions list.txt"]))]
    Probe(probe::Arguments),
    /// Prove the value of positions by alpha-beta, without solving the variant
    #[command(after_help = examples(&["search kalah --seeds 4", "search stones --piles 5,10,15,20,25 --time 10", "search kalah --moves --table endgames.spt"]))]
    Search(search::Arguments),
    /// Measure the first-move advantage, and more, in one variant
    #[command(after_help = examples(&["report stones --piles 3,6,9", "report purses --purses 5 --coins 20 --plot rule.svg"]))]
    Report(report::Arguments),
    /// Solve many variants, a row for each
    ///
    /// Each rule option takes a range (2..6, with both ends) or a list (2,4), and --piles can be repeated.
    /// With --output, an interrupted sweep goes on where it stopped.
    #[command(after_help = examples(&["sweep purses --purses 2..6 --coins 2..20 --plot grid.svg", "sweep stones --piles 3,6,9 --piles 4,8,12 --must 2,4 --output rows.csv", "sweep stones --piles 2..6,2..6,2..6"]))]
    Sweep(sweep::Arguments),
    /// Write positions and values as CSV, JSON Lines or Parquet
    #[command(after_help = examples(&["export purses --output purses.csv", "export --table standard.spt --sample 100000 --output sample.parquet"]))]
    Export(export::Arguments),
    /// Say what a table holds
    #[command(after_help = examples(&["info standard.spt"]))]
    Info(inspect::Info),
    /// Check that a table is whole and that its values are right
    #[command(after_help = examples(&["verify standard.spt", "verify standard.spt --quick"]))]
    Verify(inspect::Verify),
    /// Play against the engine in the terminal
    #[command(after_help = examples(&["play stones", "play purses --side green --level easy"]))]
    Play(play::Arguments),
    /// Explore and play the games in a browser
    #[command(after_help = examples(&["serve", "serve --port 9000 --table standard.spt"]))]
    Serve(serve::Arguments),
    /// Measure every engine on this machine, in under a minute
    #[command(after_help = examples(&["bench", "bench --json"]))]
    Bench(bench::Arguments),
    /// Make the published findings again: data, plots and page
    #[command(after_help = examples(&["findings results", "findings results --only purse-claims --only page"]))]
    Findings(findings::Arguments),
    /// Print a completion script for a shell
    #[command(after_help = examples(&["completions bash > ~/.local/share/bash-completion/completions/stonepurse"]))]
    Completions { shell: clap_complete::Shell },
}

fn examples(commands: &[&str]) -> String {
    commands
        .iter()
        .fold("Examples:".into(), |text, command| format!("{text}\n  stonepurse {command}"))
}

fn size(text: &str) -> Result<u64, String> {
    let parsed =
        parse_size::Config::new().with_binary().parse_size(text).ok().filter(|&bytes| bytes > 0);
    parsed.ok_or_else(|| "write a size above 0, such as 512M or 8G".into())
}

impl Command {
    fn run(self, terminal: &Terminal) -> Result<()> {
        match self {
            Self::Solve(arguments) => arguments.run(terminal),
            Self::Probe(arguments) => arguments.run(terminal),
            Self::Search(arguments) => arguments.run(terminal),
            Self::Report(arguments) => arguments.run(terminal),
            Self::Sweep(arguments) => arguments.run(terminal),
            Self::Export(arguments) => arguments.run(terminal),
            Self::Info(arguments) => arguments.run(terminal),
            Self::Verify(arguments) => arguments.run(terminal),
            Self::Play(arguments) => arguments.run(terminal),
            Self::Serve(arguments) => arguments.run(terminal),
            Self::Bench(arguments) => arguments.run(terminal),
            Self::Findings(arguments) => arguments.run(terminal),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(
                    shell,
                    &mut Arguments::command(),
                    "stonepurse",
                    &mut script,
                );
                terminal.print(String::from_utf8_lossy(&script))
            }
        }
    }
}

/// The `stonepurse` command. It is no part of the library's interface.
pub fn run_command_line() -> ExitCode {
    let Arguments { command, common } = Arguments::parse();
    let terminal = Terminal::new(&common);
    let outcome = terminal.start(&common).and_then(|()| command.run(&terminal));
    terminal.clear();
    ExitCode::from(match outcome {
        Ok(()) if terminal.has_complained() => WRONG_REQUEST,
        Ok(()) => 0,
        Err(Error::Io { source, .. }) if source.kind() == ErrorKind::BrokenPipe => 0,
        Err(error) => {
            terminal.complain(&error);
            match error {
                Error::Cancelled => INTERRUPTED,
                _ if error.is_wrong_request() => WRONG_REQUEST,
                _ => 1,
            }
        }
    })
}
