//! `play`: the dialogue. The engine's side is in `opponent`.

use std::time::Duration;

use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use super::opponent::{Level, Opponent};
use super::rules::{RuleFlags, game_names};
use super::search::duration;
use super::terminal::Terminal;
use crate::app::presented::{Presented, with_game};
use crate::error::{Error, Result};
use crate::model::Side;

/// A game counts as endless when a position stands for this many times.
const REPETITIONS: usize = 3;
const HELP: &str = "Type a move, or one of: hint, moves, undo, help, quit.\n";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The game
    #[arg(value_parser = game_names())]
    game: String,
    /// The position to play from [default: the start]
    position: Option<String>,
    /// Your side
    #[arg(long, value_parser = ["red", "green"], default_value = "red")]
    side: String,
    /// How well the engine plays
    #[arg(long, value_enum, default_value_t = Level::Perfect)]
    level: Level,
    /// Seeds the weaker levels [default: at random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The time for a move, where the variant is too large to solve
    #[arg(long, value_name = "SECONDS", value_parser = duration, default_value = "3")]
    time: Duration,
    #[command(flatten)]
    rules: RuleFlags,
}

struct Match<'a, G: Presented> {
    game: &'a G,
    opponent: Opponent<'a, G>,
    terminal: &'a Terminal,
    player: Side,
    position: G::Position,
    /// Each earlier position, with the move made in it.
    history: Vec<(G::Position, String)>,
}

impl Arguments {
    pub(super) fn run(&self, terminal: &Terminal) -> Result<()> {
        with_game!(&self.game, G => self.play::<G>(terminal))
    }

    fn play<G: Presented>(&self, terminal: &Terminal) -> Result<()> {
        let game = &self.rules.game::<G>()?;
        let position =
            self.position.as_ref().map_or(Ok(game.start()), |text| game.parse_position(text))?;
        let rng = self.seed.map_or_else(fastrand::Rng::new, fastrand::Rng::with_seed);
        let opponent = Opponent::new(game, &position, (self.level, rng, self.time), terminal)?;
        let player = if self.side == "red" { Side::Red } else { Side::Green };
        terminal.print(format_args!("You are {player}. {HELP}"))?;
        let mut play = Match { game, opponent, terminal, player, position, history: Vec::new() };
        play.run().and_then(|()| play.review())
    }
}

fn unreadable(error: ReadlineError) -> Error {
    match error {
        ReadlineError::Interrupted => Error::Cancelled,
        other => Error::at("standard input")(std::io::Error::other(other)),
    }
}

impl<G: Presented> Match<'_, G> {
    fn say(&self, text: impl std::fmt::Display) -> Result<()> {
        self.terminal.print(text)
    }

    fn advance(&mut self, step: String, next: G::Position) {
        self.history.push((std::mem::replace(&mut self.position, next), step));
    }

    fn run(&mut self) -> Result<()> {
        let mut editor = DefaultEditor::new().map_err(unreadable)?;
        loop {
            self.terminal.control.check()?;
            let (game, position) = (self.game, &self.position);
            let (mover, rule) = (game.to_move(position), self.opponent.start_rule(position)?);
            self.say(format_args!("\n{}  {position}\n\n{rule}", game.board(position)))?;
            if let Some(value) = game.result(position) {
                return self
                    .say(format_args!("Play is over: {}.\n", game.result_in_words(value, mover)));
            } else if self.history.iter().filter(|(earlier, _)| earlier == position).count() + 1
                >= REPETITIONS
            {
                let result = game.result_in_words(game.standing(position), mover);
                return self.say(format_args!(
                    "This position keeps coming back, so play counts as endless: {result}.\n"
                ));
            } else if mover != self.player {
                let step = self.opponent.choose(position)?;
                self.say(format_args!("{mover} plays {step}.\n"))?;
                self.advance(step.clone(), game.play(position, &step)?);
            } else if !self.take_turn(&mut editor)? {
                return Ok(());
            }
        }
    }

    /// Reads lines until the position changes. `false` means that the player has left.
    fn take_turn(&mut self, editor: &mut DefaultEditor) -> Result<bool> {
        loop {
            let line = match editor.readline(&format!("{}> ", self.player)) {
                Err(ReadlineError::Eof) => return Ok(false),
                line => line.map_err(unreadable)?.trim().to_lowercase(),
            };
            self.terminal.control.check()?;
            editor.add_history_entry(&line).map_err(unreadable)?;
            match &*line {
                "" => {}
                "quit" | "exit" => return Ok(false),
                "help" | "?" => self.say(HELP)?,
                "hint" => self.say(self.opponent.hint(&self.position)?)?,
                "moves" => self.say(self.opponent.moves(&self.position)?)?,
                "undo" => match self
                    .history
                    .iter()
                    .rposition(|(at, _)| self.game.to_move(at) == self.player)
                {
                    None => self.say("You have made no move to take back.\n")?,
                    Some(last) => {
                        self.position = self.history.split_off(last).swap_remove(0).0;
                        return Ok(true);
                    }
                },
                step => match self.game.play(&self.position, step) {
                    Err(error) => self.say(format_args!("Not played: {error}.\n"))?,
                    Ok(next) => {
                        self.advance(step.into(), next);
                        return Ok(true);
                    }
                },
            }
        }
    }

    /// Shows where the player threw value away. It goes backwards, as far as values are proved.
    fn review(&self) -> Result<()> {
        let (mut slips, mut after, mut proved) = (Vec::new(), &self.position, true);
        for (ply, (before, step)) in self.history.iter().enumerate().rev() {
            if self.game.to_move(before) == self.player {
                let (Some(had), Some(left)) =
                    (self.opponent.value(before)?, self.opponent.value(after)?)
                else {
                    proved = false;
                    break;
                };
                let left = left.seen_by(self.player, self.game.to_move(after));
                if left < had {
                    let best = self.opponent.best(before)?.0;
                    slips.push(format!("  ply {}, in {before}: {step} took your value from {had} to {left}; {best} keeps it.\n", ply + 1));
                }
            }
            after = before;
        }
        slips.reverse();
        let scope = if proved { "" } else { ", as far back as search can prove" };
        match slips.is_empty() {
            true => self.say(format_args!("You threw no value away{scope}.\n")),
            false => {
                self.say(format_args!("Where you threw value away{scope}:\n{}", slips.concat()))
            }
        }
    }
}
