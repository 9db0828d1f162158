//! The player's lines, typed or piped.

use std::io::{self, IsTerminal};

use rustyline::error::ReadlineError;
use rustyline::{Behavior, Config, DefaultEditor};

use crate::cli::terminal::Terminal;
use crate::error::{Error, Result};

pub(super) struct Keyboard<'a> {
    editor: DefaultEditor,
    terminal: &'a Terminal,
    is_attended: bool,
}

fn unreadable(error: ReadlineError) -> Error {
    match error {
        ReadlineError::Interrupted => Error::Cancelled,
        other => Error::at("standard input")(io::Error::other(other)),
    }
}

impl<'a> Keyboard<'a> {
    pub(super) fn new(terminal: &'a Terminal) -> Result<Self> {
        let is_attended = io::stdin().is_terminal();
        // Prompts must stay out of the records.
        let behavior =
            if terminal.json && is_attended { Behavior::PreferTerm } else { Behavior::Stdio };
        let editor = DefaultEditor::with_config(Config::builder().behavior(behavior).build());
        Ok(Self { editor: editor.map_err(unreadable)?, terminal, is_attended })
    }

    /// Whether a person types, and not a script.
    pub(super) fn is_attended(&self) -> bool {
        self.is_attended
    }

    /// The next line in lower case, or `None` at the end of the input.
    pub(super) fn line(&mut self, prompt: &str) -> Result<Option<String>> {
        // On a terminal that it does not know, the editor prints prompts to standard output.
        let prompt = if self.terminal.json { "" } else { prompt };
        let line = match self.editor.readline(prompt) {
            Err(ReadlineError::Eof) => return Ok(None),
            line => line.map_err(unreadable)?.trim().to_lowercase(),
        };
        self.terminal.control.check()?;
        self.editor.add_history_entry(&line).map_err(unreadable)?;
        Ok(Some(line))
    }

    /// A script is not asked, and never agrees.
    pub(super) fn agrees(&mut self, question: &str) -> Result<bool> {
        let prompt = format!("{question} [y/N] ");
        Ok(self.is_attended
            && self.line(&prompt)?.is_some_and(|answer| ["y", "yes"].contains(&&*answer)))
    }
}
