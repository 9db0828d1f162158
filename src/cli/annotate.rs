//! `annotate`: judges each move of recorded games.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use stonepurse_engine::app::{
    Annotation, AnyGame, AnyPosition, AnyValues, Judge, Match, Proved, Scope, Transcript,
    TranscriptReader, Verdict,
};
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::model::{BySide, Side, Value};
use stonepurse_engine::search::Bounds;
use stonepurse_engine::text::{counted, quoted};

use super::list::{Input, Lines, Patience, name_of};
use super::parsers::duration;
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
    /// Where the solve does not fit, search each position for up to this long (in seconds, or like 5m); 0 is no search
    #[arg(long, value_name = "TIME", value_parser = duration, default_value = "10")]
    time: Duration,
}

impl Arguments {
    pub(super) fn run(&self, games: &Games, terminal: &Terminal) -> Result<()> {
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
        let name = name_of(file);
        let mut annotator =
            Annotator { game, source, time: self.time, name, terminal, judge: None };
        annotator.run(file)
    }
}

struct Annotator<'a> {
    game: Arc<dyn AnyGame>,
    source: Source,
    time: Duration,
    /// The file's name.
    name: String,
    terminal: &'a Terminal,
    /// The judge of the last game, and that game's first position.
    judge: Option<(Judge, String)>,
}

/// One side's mistakes, and the total value that they lost.
#[derive(Clone, Copy, Default)]
struct Slips {
    blunders: u64,
    inaccuracies: u64,
    /// The moves whose loss is not proved.
    unproved: u64,
    loss: Value,
}

impl Annotator<'_> {
    fn run(&mut self, path: &Path) -> Result<()> {
        let name = self.name.clone();
        let control = &self.terminal.control;
        let unreadable = |error| Error::Request(format!("{name}: {error}"));
        let mut lines = Lines::new(Input::open(path).map_err(unreadable)?, control);
        let mut reader = TranscriptReader::new(self.game.clone(), None)?;
        while lines.peek(0, Patience::Endless).map_err(unreadable)?.is_some() {
            let line = lines.pop();
            if line.is_cut {
                let number = line.number;
                return Err(Error::Request(format!(
                    "{name}: line {number}: it is too long; break it up"
                )));
            }
            let ended = reader.read_line(line.number, &line.text);
            ended
                .map_err(|error| error.within(&name))?
                .iter()
                .try_for_each(|game| self.judge(game))?;
        }
        control.check()?;
        reader.finish().iter().try_for_each(|game| self.judge(game))?;
        match self.judge {
            Some(_) => Ok(()),
            None => Err(Error::Request(format!("{name}: there is no move in it"))),
        }
    }

    fn judge(&mut self, transcript: &Transcript) -> Result<()> {
        let Self { terminal, .. } = *self;
        let place = match transcript.number() {
            1 => self.name.clone(),
            number => format!("game {number} of {}", self.name),
        };
        if let Some(variant) = transcript.other_variant() {
            let cure = "give those rules, unless you mean to judge it by others";
            terminal.warn(format_args!("{place} is a game of {}; {cure}", quoted(variant)));
        }
        let first = &transcript.positions()[0];
        let start = self.game.parse(first)?;
        let serves = |(judge, from): &(Judge, String)| {
            judge.values().map_or(from == first, |values| values.covers(&start))
        };
        let mut judge = match self.judge.take().filter(serves) {
            Some((judge, _)) => judge,
            None => self.judge_from(start)?,
        };
        let game = &*self.game;
        let mut slips = BySide::both(Slips::default());
        let mut searched = None;
        let annotated = transcript.annotate(&mut judge, &mut |annotation| {
            searched = annotation.searched.map(|proved| (annotation.side, proved.after));
            slips[annotation.side].add(&annotation);
            terminal.show(&annotation, || describe(game, &annotation))
        });
        let play = annotated.map_err(|error| match error {
            Error::IllegalMove(_) => error.within(&place),
            other => other,
        })?;
        if !terminal.json {
            // A second search might prove more than the verdicts have counted.
            let bounds = match searched {
                Some((side, after)) => after.seen_by(play.position().to_move, side),
                None => judge.bounds_now(&play)?,
            };
            terminal.print(conclude(game, &play, bounds, slips)?)?;
        }
        self.judge = Some((judge, first.clone()));
        Ok(())
    }

    /// A judge with the table or a solve if that covers `start`, and otherwise one that searches.
    fn judge_from(&self, start: AnyPosition) -> Result<Judge> {
        let Self { game, source, time, terminal, .. } = self;
        let control = &terminal.control;
        let scope = Scope::For(std::slice::from_ref(&start));
        let may_search = !time.is_zero();
        // Listing a game shows that it is too large only once the memory is full.
        let is_worth_a_try = || game.is_size_known() || game.is_quick(scope, control);
        if !may_search || source.table.is_some() || is_worth_a_try() {
            match source.values(&**game, scope, control).map(Arc::<dyn AnyValues>::from) {
                Ok(values) if !may_search || values.covers(&start) => {
                    return Ok(Judge::solved(game.clone(), values, control));
                }
                Err(error) if !may_search || !matches!(error, Error::TooLarge { .. }) => {
                    return Err(error);
                }
                _ => {}
            }
        }
        terminal.note(format_args!(
            "No solved values are at hand for {start}, so the game is searched, with --time {}.",
            humantime::format_duration(*time)
        ));
        Judge::searching(game.clone(), *time, source.table.as_deref(), control)
    }
}

impl Slips {
    fn add(&mut self, annotation: &Annotation) {
        self.blunders += u64::from(annotation.verdict == Verdict::Blunder);
        self.inaccuracies += u64::from(annotation.verdict == Verdict::Inaccuracy);
        self.unproved += u64::from(annotation.loss.is_none());
        self.loss = self.loss + annotation.loss.unwrap_or_default();
    }
}

/// One line of text for a move. If the move loses value, the board before the move follows.
fn describe(game: &dyn AnyGame, annotation: &Annotation) -> Result<String> {
    let Annotation { ply, side, ref step, ref best, verdict, ref position, .. } = *annotation;
    let (before, after) = match (annotation.searched, annotation.value.zip(annotation.loss)) {
        (Some(Proved { before, after, .. }), _) => (before.to_string(), after.to_string()),
        (None, Some((value, loss))) => (value.to_string(), (value - loss).to_string()),
        (None, None) => unreachable!("solved values are exact"),
    };
    let columns = "ply  side  move       value before it\n";
    let header = match (ply, annotation.game) {
        (1, 1) => columns.into(),
        (1, number) => format!("\nGame {number}\n\n{columns}"),
        _ => String::new(),
    };
    let line = format!("{header}{ply:>3}. {side:<5} {step:<10} {before:>5}");
    let more = if best.len() > MOST_BEST { " …" } else { "" };
    let best = match &best[..best.len().min(MOST_BEST)] {
        [] => String::new(),
        best => format!("; best: {}{more}", best.join(" ")),
    };
    Ok(match verdict {
        Verdict::Best => line + "\n",
        Verdict::Unproved => format!("{line}  unproved: it leaves {after}\n"),
        _ => {
            let board = game.board(position)?;
            format!("{line}  {verdict}: it leaves {after}{best}\n\n{board}  {position}\n\n")
        }
    })
}

/// `bounds` are those of the last position, for the side to move.
fn conclude(
    game: &dyn AnyGame,
    play: &Match,
    bounds: Bounds,
    slips: BySide<Slips>,
) -> Result<String> {
    let (last, to_move) = (&play.position().text, play.position().to_move);
    let state = match play.ending() {
        Some(ending) => text::over(ending),
        None if bounds.lower == bounds.upper => {
            format!("{to_move} moves, and {}.", text::prospect(game, bounds.lower, to_move))
        }
        None => format!("{to_move} moves, and the value for {to_move} lies {bounds}."),
    };
    let mut text = format!("\n{}\nIn {last}, {state}\n", game.board(last)?);
    for side in Side::BOTH {
        let Slips { blunders, inaccuracies, unproved, loss } = slips[side];
        let ending = if inaccuracies == 1 { "y" } else { "ies" };
        let (at_least, rest) = match unproved {
            0 => ("", String::new()),
            _ => (
                "at least ",
                format!(" For {}, the loss needs a longer --time.", counted(unproved, "move")),
            ),
        };
        text += &format!(
            "{side} made {at_least}{} and {inaccuracies} inaccurac{ending}, and lost {at_least}{} \
             in value.{rest}\n",
            counted(blunders, "blunder"),
            loss.to_f64()
        );
    }
    Ok(text)
}
