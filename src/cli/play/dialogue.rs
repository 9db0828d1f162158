//! One game between the player and the engine.

use itertools::Itertools;
use stonepurse_engine::app::{Cause, Closing, Hint, Match, Opponent};
use stonepurse_engine::error::{Flags, Result};
use stonepurse_engine::model::{PASS, Side};
use stonepurse_engine::text::wrapped;

use super::commentary::Commentary;
use super::keyboard::Keyboard;
use crate::cli::text;

pub(super) const HELP: &str = "Type a move, or one of: hint, moves, rules, undo, help, quit.\n";

pub(super) struct Dialogue<'a> {
    play: Match,
    opponent: &'a mut Opponent,
    /// The player's side, or `None` if the player moves for both sides.
    player: Option<Side>,
    keyboard: &'a mut Keyboard,
    commentary: &'a Commentary<'a>,
    /// How many plies have been announced.
    announced: usize,
    /// How many forced passes were made for the player since the player's last move. A script may
    /// still contain those passes, so that many `pass` lines are skipped without an error.
    passes_made: usize,
}

#[derive(PartialEq, Eq)]
enum Turn {
    Taken,
    Quit,
}

fn warning(closing: &Closing) -> String {
    format!("{} {closing}.\n", closing.step)
}

impl<'a> Dialogue<'a> {
    pub(super) fn new(
        opponent: &'a mut Opponent,
        from: &str,
        player: Option<Side>,
        keyboard: &'a mut Keyboard,
        commentary: &'a Commentary,
    ) -> Result<Self> {
        let play = opponent.begin(from)?;
        Ok(Self { play, opponent, player, keyboard, commentary, announced: 0, passes_made: 0 })
    }

    /// Plays until the match ends or the player leaves.
    pub(super) fn run(mut self) -> Result<Match> {
        loop {
            self.commentary.record(&self.play)?;
            self.commentary.terminal.control.check()?;
            self.announce()?;
            let position = self.play.position();
            let rule = self.opponent.start_rule(&position.text)?;
            let is_over = self.play.ending().is_some();
            let is_own_turn = self.plays(position.to_move);
            if is_over || is_own_turn || rule.is_some() {
                self.commentary.board(&position.text)?;
            }
            rule.map_or(Ok(()), |rule| self.commentary.say(rule))?;
            if !is_over && !is_own_turn {
                self.opponent.play(&mut self.play)?;
            } else if is_over || self.take_turn()? == Turn::Quit {
                self.commentary.end(self.play.ending())?;
                return Ok(self.play);
            }
        }
    }

    fn plays(&self, side: Side) -> bool {
        self.player.is_none_or(|player| player == side)
    }

    fn announce(&mut self) -> Result<()> {
        for ply in &self.play.plies()[self.announced..] {
            let is_own = self.plays(ply.side);
            self.commentary.ply(ply, is_own)?;
            if is_own {
                self.passes_made = if ply.forced { self.passes_made + 1 } else { 0 };
            }
        }
        self.announced = self.play.plies().len();
        Ok(())
    }

    /// Reads lines until the position changes, or the player leaves.
    fn take_turn(&mut self) -> Result<Turn> {
        let closings = self.play.closings()?;
        let mut endless = closings.iter().filter(|closing| closing.ending.cause != Cause::Finished);
        endless.try_for_each(|closing| self.commentary.say(warning(closing)))?;
        // No prompt with `--json`: on an unsupported terminal the line editor would print the
        // prompt to standard output, among the records.
        let has_prompt = !self.commentary.terminal.json;
        let prompt =
            if has_prompt { format!("{}> ", self.play.position().to_move) } else { String::new() };
        while let Some(line) = self.keyboard.line(&prompt)? {
            let reply = match &*line {
                "" => continue,
                "quit" | "exit" => break,
                "help" | "?" => HELP.into(),
                "rules" => self.play.guide().iter().map(|text| wrapped([text])).join("\n"),
                "hint" => self.hint()?,
                "moves" => self.moves()?,
                "undo" if self.play.undo(self.player) => {
                    self.announced = self.play.plies().len();
                    return self.commentary.undone(self.announced).map(|()| Turn::Taken);
                }
                "undo" => "You have made no move to take back.\n".into(),
                step => match self.play.play(step) {
                    Ok(()) => return Ok(Turn::Taken),
                    Err(error) if !error.is_wrong_request() => return Err(error),
                    Err(_)
                        if step == PASS && self.passes_made > 0 && !self.keyboard.is_attended() =>
                    {
                        self.passes_made -= 1;
                        continue;
                    }
                    Err(error) => format!("Not played: {}.\n", error.worded(&Flags)),
                },
            };
            self.commentary.say(reply)?;
        }
        Ok(Turn::Quit)
    }

    fn hint(&mut self) -> Result<String> {
        let Hint { step, bounds, is_proved, .. } = self.opponent.advise(&self.play)?;
        Ok(format!("Try {step} (value {bounds}{}).\n", if is_proved { "" } else { ", unproved" }))
    }

    fn moves(&self) -> Result<String> {
        let game = self.commentary.game;
        let position = &self.play.position().text;
        let mut text = match self.opponent.probe(&self.play)? {
            Some(record) => text::moves(&record),
            None => wrapped(game.moves(position)?.into_iter().map(|legal| legal.step)),
        };
        text.extend(self.play.closings()?.iter().map(warning));
        for barred in game.barred(position)? {
            text += &format!("Not {}: {}.\n", barred.step, barred.reason);
        }
        Ok(text)
    }
}
