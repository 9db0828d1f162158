//! `annotate`: judges each move of a recorded game.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use stonepurse_engine::app::{Annotation, AnyGame, AnyValues, Ending, Scope, Transcript, Verdict};
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::model::{BySide, Side, Value};
use stonepurse_engine::text::{counted, quoted};

use super::list::{Input, Lines, Patience, name_of};
use super::rules::Games;
use super::source::Source;
use super::terminal::Terminal;
use super::text;

/// The text output names at most this many best moves on a line.
const MOST_BEST: usize = 4;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The game, unless a table is given, and then the file with the moves; - is standard input
    #[arg(value_name = "GAME|FILE")]
    words: Vec<PathBuf>,
    /// Read the values from a saved table
    #[arg(long, value_name = "TABLE")]
    table: Option<PathBuf>,
}

/// One side's mistakes, and the total value that they lost.
#[derive(Clone, Copy, Default)]
struct Slips {
    blunders: u64,
    inaccuracies: u64,
    loss: Value,
}

impl Arguments {
    pub(super) fn run(&self, games: &Games, terminal: &Terminal) -> Result<()> {
        let control = &terminal.control;
        let (name, file) = match &self.words[..] {
            [file] if self.table.is_some() => (None, file),
            [name, file] => (Some(name.to_string_lossy().into()), file),
            _ => {
                let cure =
                    "name the game, or give --table, and then one file, or - for standard input";
                return Err(Error::Request(cure.into()));
            }
        };
        let source = Source { game: name, table: self.table.clone() };
        let game = source.game(games)?.lenient();
        let transcript = read(file, &game, terminal)?;
        let values = source.values(
            &*game,
            Scope::For(&[game.parse(&transcript.positions()[0])?]),
            control,
        )?;
        let mut slips = BySide::both(Slips::default());
        transcript.annotate(&*values, control, &mut |annotation| {
            let own = &mut slips[annotation.side];
            own.blunders += u64::from(annotation.verdict == Verdict::Blunder);
            own.inaccuracies += u64::from(annotation.verdict == Verdict::Inaccuracy);
            own.loss = own.loss + annotation.loss;
            terminal.show(&annotation, || describe(&*game, &annotation))
        })?;
        if terminal.json {
            return Ok(());
        }
        let last = &transcript.positions()[transcript.moves().len()];
        terminal.print(conclude(&*game, &*values, last, slips)?)
    }
}

fn read(path: &Path, game: &Arc<dyn AnyGame>, terminal: &Terminal) -> Result<Transcript> {
    let name = name_of(path);
    let unreadable = |error| Error::Request(format!("{name}: {error}"));
    let mut lines = Lines::new(Input::open(path).map_err(unreadable)?, &terminal.control);
    let mut transcript = Transcript::new(game.clone());
    let mut has_warned = false;
    while lines.peek(0, Patience::Endless).map_err(unreadable)?.is_some() {
        let line = lines.pop();
        if line.is_cut {
            let number = line.number;
            return Err(Error::Request(format!(
                "{name}: line {number}: it is too long; break it up"
            )));
        }
        transcript.read_line(line.number, &line.text).map_err(|error| error.within(&name))?;
        if let Some(variant) = transcript.other_variant().filter(|_| !has_warned) {
            let cure = "give those rules, unless you mean to judge it by others";
            terminal.warn(format_args!("{name} is a game of {}; {cure}", quoted(variant)));
            has_warned = true;
        }
    }
    terminal.control.check()?;
    if transcript.moves().is_empty() {
        return Err(Error::Request(format!("{name}: there is no move in it")));
    }
    Ok(transcript)
}

/// One line of text for a move. If the move loses value, the board before the move follows.
fn describe(game: &dyn AnyGame, annotation: &Annotation) -> Result<String> {
    let Annotation { ply, side, step, value, loss, best, verdict, position, .. } = annotation;
    let header = if *ply == 1 { "ply  side  move       value before it\n" } else { "" };
    let line = format!("{header}{ply:>3}. {side:<5} {step:<10} {value:>5}");
    if *verdict == Verdict::Best {
        return Ok(line + "\n");
    }
    let more = if best.len() > MOST_BEST { " …" } else { "" };
    Ok(format!(
        "{line}  {verdict}: it leaves {after}; best: {best}{more}\n\n{board}  {position}\n\n",
        after = *value - *loss,
        best = best[..best.len().min(MOST_BEST)].join(" "),
        board = game.board(position)?,
    ))
}

fn conclude(
    game: &dyn AnyGame,
    values: &dyn AnyValues,
    last: &str,
    slips: BySide<Slips>,
) -> Result<String> {
    let to_move = game.position(last)?.to_move;
    let state = match Ending::at(game, last)? {
        Some(ending) => text::over(&ending),
        None => {
            let value = values.value(last)?.expect("a move that leads there has its value");
            format!("{to_move} moves, and {}.", text::prospect(game, value, to_move))
        }
    };
    let mut text = format!("\n{}\nIn {last}, {state}\n", game.board(last)?);
    for side in Side::BOTH {
        let Slips { blunders, inaccuracies, loss } = slips[side];
        let ending = if inaccuracies == 1 { "y" } else { "ies" };
        text += &format!(
            "{side} made {} and {inaccuracies} inaccurac{ending}, and lost {} in value.\n",
            counted(blunders, "blunder"),
            loss.to_f64()
        );
    }
    Ok(text)
}
