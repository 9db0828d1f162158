//! `play`: the dialogue.

use std::time::Duration;

use clap::builder::PossibleValue;
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;
use strum::{EnumMessage, VariantArray};

use super::parsers::{duration, lower_case, one_of};
use super::rules::Games;
use super::terminal::Terminal;
use super::text;
use crate::app::{AnyGame, Ending, Hint, Level, Match, Opponent, OpponentSettings, Review, Slip};
use crate::error::{Error, Result};
use crate::model::Side;
use crate::text::wrapped;

const HELP: &str = "Type a move, or one of: hint, moves, undo, help, quit.\n";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The game
    game: String,
    /// The position to play from [default: the start]
    position: Option<String>,
    /// Your side
    #[arg(long, value_parser = one_of(&Side::BOTH, lower_case), default_value = "red")]
    side: Side,
    /// How well the engine plays
    #[arg(long, value_parser = one_of(Level::VARIANTS, level), default_value = "perfect")]
    level: Level,
    /// Seeds the weaker levels [default: at random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The time for a move, where the variant is too large to solve
    #[arg(long, value_name = "SECONDS", value_parser = duration, default_value = "3")]
    time: Duration,
}

fn level(level: Level) -> PossibleValue {
    PossibleValue::new(<&str>::from(level)).help(level.get_documentation().unwrap_or_default())
}

impl Arguments {
    pub(super) fn run(&self, games: &Games, terminal: &Terminal) -> Result<()> {
        let game = games.named(&self.game)?;
        let from = self.position.clone().unwrap_or_else(|| game.start());
        let play = Match::new(game.clone(), &from)?;
        let settings = OpponentSettings { level: self.level, seed: self.seed, time: self.time };
        let opponent = Opponent::new(game.clone(), &from, settings, &terminal.control)?;
        if opponent.solution().is_none() {
            terminal.print(
                "This variant is too large to solve now, so the engine searches, and may err.\n",
            )?;
        }
        terminal.print(format_args!("You are {}. {HELP}", self.side))?;
        let editor = DefaultEditor::new().map_err(unreadable)?;
        let mut dialogue =
            Dialogue { game: &*game, play, opponent, player: self.side, editor, terminal };
        dialogue.run()?;
        terminal.print(describe(&dialogue.play.review(self.side, &mut dialogue.opponent)?))
    }
}

fn unreadable(error: ReadlineError) -> Error {
    match error {
        ReadlineError::Interrupted => Error::Cancelled,
        other => Error::at("standard input")(std::io::Error::other(other)),
    }
}

struct Dialogue<'a> {
    game: &'a dyn AnyGame,
    play: Match,
    opponent: Opponent,
    player: Side,
    editor: DefaultEditor,
    terminal: &'a Terminal,
}

#[derive(PartialEq, Eq)]
enum Turn {
    Taken,
    Quit,
}

impl Dialogue<'_> {
    fn run(&mut self) -> Result<()> {
        loop {
            self.terminal.control.check()?;
            let position = &self.play.position().text;
            let mover = self.play.position().to_move;
            let rule = self
                .opponent
                .start_rule(position)?
                .map(|rule| rule.to_string())
                .unwrap_or_default();
            self.terminal
                .print(format_args!("\n{}  {position}\n\n{rule}", self.game.board(position)?))?;
            if let Some(ending) = self.play.ending() {
                let (reason, value) = match ending {
                    Ending::Finished(value) => ("Play is over", value),
                    Ending::Repeated(value) => {
                        ("This position keeps coming back, so play counts as endless", value)
                    }
                };
                let result = self.game.result_in_words(value, mover);
                return self.terminal.print(format_args!("{reason}: {result}.\n"));
            } else if mover != self.player {
                let step = self.opponent.choose(position)?;
                self.terminal.print(format_args!("{mover} plays {step}.\n"))?;
                self.play.play(&step)?;
            } else if self.take_turn()? == Turn::Quit {
                return Ok(());
            }
        }
    }

    /// Reads lines until the position changes, or the player leaves.
    fn take_turn(&mut self) -> Result<Turn> {
        loop {
            let line = match self.editor.readline(&format!("{}> ", self.player)) {
                Err(ReadlineError::Eof) => return Ok(Turn::Quit),
                line => line.map_err(unreadable)?.trim().to_lowercase(),
            };
            self.terminal.control.check()?;
            self.editor.add_history_entry(&line).map_err(unreadable)?;
            let reply = match &*line {
                "" => continue,
                "quit" | "exit" => return Ok(Turn::Quit),
                "help" | "?" => HELP.into(),
                "hint" => self.hint()?,
                "moves" => self.moves()?,
                "undo" if self.play.undo(self.player) => return Ok(Turn::Taken),
                "undo" => "You have made no move to take back.\n".into(),
                step => match self.play.play(step) {
                    Ok(()) => return Ok(Turn::Taken),
                    Err(error) => format!("Not played: {error}.\n"),
                },
            };
            self.terminal.print(reply)?;
        }
    }

    fn hint(&mut self) -> Result<String> {
        let Hint { step, bounds, is_proved } = self.opponent.hint(&self.play.position().text)?;
        Ok(format!("Try {step} (value {bounds}{}).\n", if is_proved { "" } else { ", unproved" }))
    }

    fn moves(&self) -> Result<String> {
        let position = &self.play.position().text;
        Ok(match self.opponent.solution() {
            Some(solution) => text::moves(&solution.probe(position, &self.terminal.control)?),
            None => wrapped(self.game.moves(position)?.into_iter().map(|legal| legal.step)),
        })
    }
}

fn describe(review: &Review) -> String {
    let scope = if review.is_complete { "" } else { ", as far back as search can prove" };
    if review.slips.is_empty() {
        return format!("You threw no value away{scope}.\n");
    }
    let mut text = format!("Where you threw value away{scope}:\n");
    for Slip { ply, position, step, before, after, best } in &review.slips {
        text += &format!(
            "  ply {ply}, in {position}: {step} took your value from {before} to {after}; {best} keeps it.\n"
        );
    }
    text
}
