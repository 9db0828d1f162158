//! The player's lines, typed or piped.

use std::io::{self, IsTerminal};
use std::path::Path;

use rustyline::error::ReadlineError;
use rustyline::{Behavior, Config, DefaultEditor};
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::runtime::Control;

use crate::cli::list::{Input, Lines, Patience};
use crate::cli::terminal::Terminal;

const NAME: &str = "standard input";

pub(super) struct Keyboard {
    source: Source,
    control: Control,
}

enum Source {
    Person(Box<DefaultEditor>),
    Script(Box<Lines>),
}

fn unreadable(error: ReadlineError) -> Error {
    match error {
        ReadlineError::Interrupted => Error::Cancelled,
        other => Error::at(NAME)(io::Error::other(other)),
    }
}

impl Keyboard {
    pub(super) fn new(terminal: &Terminal) -> Result<Self> {
        let control = terminal.control.clone();
        let source = if io::stdin().is_terminal() {
            // With `--json`, the editor must echo to the terminal and not among the records on
            // standard output.
            let behavior = if terminal.json { Behavior::PreferTerm } else { Behavior::Stdio };
            let editor = DefaultEditor::with_config(Config::builder().behavior(behavior).build());
            Source::Person(editor.map_err(unreadable)?.into())
        } else {
            let input = Input::open(Path::new("-")).map_err(Error::at(NAME))?;
            Source::Script(Lines::new(input, &control).into())
        };
        Ok(Self { source, control })
    }

    /// Whether a person types, and not a script.
    pub(super) fn is_attended(&self) -> bool {
        matches!(self.source, Source::Person(_))
    }

    /// The next line in lower case, or `None` at the end of the input.
    pub(super) fn line(&mut self, prompt: &str) -> Result<Option<String>> {
        let line = match &mut self.source {
            Source::Person(editor) => typed(editor, prompt)?,
            Source::Script(lines) => {
                let has_more = lines.peek(0, Patience::Endless).map_err(Error::at(NAME))?.is_some();
                has_more.then(|| lines.pop().text)
            }
        };
        self.control.check()?;
        Ok(line.map(|line| line.trim().to_lowercase()))
    }

    /// Asks a yes-or-no question. If the input is a script, nothing is asked and the answer is no.
    pub(super) fn agrees(&mut self, question: &str) -> Result<bool> {
        let prompt = format!("{question} [y/N] ");
        Ok(self.is_attended()
            && self.line(&prompt)?.is_some_and(|answer| ["y", "yes"].contains(&&*answer)))
    }
}

fn typed(editor: &mut DefaultEditor, prompt: &str) -> Result<Option<String>> {
    let line = match editor.readline(prompt) {
        Err(ReadlineError::Eof) => return Ok(None),
        line => line.map_err(unreadable)?,
    };
    editor.add_history_entry(&line).map_err(unreadable)?;
    Ok(Some(line))
}
