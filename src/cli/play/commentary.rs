//! What `play` prints. With `--json`, standard output has only the moves and the end.

use std::fmt::Display;
use std::sync::Arc;

use serde::Serialize;
use stonepurse_engine::app::{AnyGame, Ending, Match, Ply, Review, Transcript};
use stonepurse_engine::error::Result;

use super::record::RecordFile;
use crate::cli::progress::tell;
use crate::cli::terminal::Terminal;

pub(super) struct Commentary<'a> {
    pub game: &'a Arc<dyn AnyGame>,
    pub terminal: &'a Terminal,
    pub record: Option<RecordFile>,
}

#[derive(Serialize)]
struct Last<'a, T> {
    over: bool,
    #[serde(flatten)]
    details: &'a T,
}

#[derive(Serialize)]
struct Unfinished {
    winner: (),
    reason: &'static str,
}

impl Commentary<'_> {
    /// Prints text for the player, on standard error with `--json`. The text has its own line ends.
    pub(super) fn say(&self, text: impl Display) -> Result<()> {
        if !self.terminal.json {
            return self.terminal.print(text);
        }
        tell(text.to_string().trim_end());
        Ok(())
    }

    pub(super) fn board(&self, position: &str) -> Result<()> {
        let board = format!("\n{}  {position}\n\n", self.game.board(position)?);
        if self.terminal.json {
            self.terminal.note(board.trim_end());
            return Ok(());
        }
        self.terminal.print(board)
    }

    /// Announces a ply. The text output does not repeat a move that the player has typed.
    pub(super) fn ply(&self, ply: &Ply, is_own: bool) -> Result<()> {
        let Ply { side, step, forced, .. } = ply;
        self.terminal.show(ply, || {
            Ok(match (forced, is_own) {
                (true, _) => format!("{side} has no other move, and passes.\n"),
                (false, true) => String::new(),
                (false, false) => format!("{side} plays {step}.\n"),
            })
        })
    }

    /// Writes the game so far to the file of `--record`, if that flag was given.
    pub(super) fn record(&self, play: &Match) -> Result<()> {
        let Some(file) = &self.record else { return Ok(()) };
        if play.plies().is_empty() {
            // Leave the file empty, so that a later `--record` can still use it.
            return file.write("", &self.terminal.control);
        }
        let mut text = Transcript::of(self.game.clone(), play).to_string();
        text.extend(play.ending().map(|ending| format!("# Play is over: {ending}\n")));
        file.write(&text, &self.terminal.control)
    }

    /// With `--json`, reports that an undo has left only the first `plies` plies.
    pub(super) fn undone(&self, plies: usize) -> Result<()> {
        self.terminal.show(&serde_json::json!({ "undone_to": plies }), || Ok(String::new()))
    }

    /// Announces the end of the game. `ending` is `None` if the player has left before the end.
    pub(super) fn end(&self, ending: Option<&Ending>) -> Result<()> {
        let Some(ending) = ending else {
            let details = &Unfinished { winner: (), reason: "The player left." };
            return self.terminal.show(&Last { over: false, details }, || Ok(String::new()));
        };
        let text = || Ok(format!("Play is over: {ending}\n"));
        self.terminal.show(&Last { over: true, details: ending }, text)
    }

    pub(super) fn review(&self, review: &Review) -> Result<()> {
        let scope = if review.is_complete { "" } else { ", as far back as search can prove" };
        if review.slips.is_empty() {
            return self.say(format_args!("You threw no value away{scope}.\n"));
        }
        self.say(format_args!("Where you threw value away{scope}:\n"))?;
        review.slips.iter().try_for_each(|slip| self.say(format_args!("  {slip}\n")))
    }
}
