//! The positions that a command is asked about, from its arguments and from `--positions`.

use std::collections::VecDeque;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::list::{List, Patience, Row};
use super::terminal::Terminal;
use crate::app::AnyGame;
use crate::error::{Error, Result};
use crate::runtime::Control;
use crate::text::bytes;

#[derive(clap::Args)]
pub(super) struct ListFlags {
    /// Read positions from a file: one a line, or CSV or Parquet with a position column; - is standard input
    #[arg(long = "positions", value_name = "FILE")]
    list: Option<PathBuf>,
    /// Answer every line of --positions, a bad or empty one with its error
    #[arg(long, requires = "list")]
    keep_open: bool,
}

pub(super) struct Question {
    /// In the list, unless it is an argument.
    line: Option<u64>,
    /// As the game writes it, or an error that is reported and has yet to be answered.
    pub position: Result<String, String>,
}

impl Question {
    /// About the memory that it takes, with its place in a batch.
    fn bytes(&self) -> u64 {
        let (Ok(text) | Err(text)) = &self.position;
        (text.capacity() + 3 * size_of::<Self>()) as u64
    }
}

/// The arguments, and then the list as it arrives. Without either, the start.
pub(super) struct Questions<'a> {
    game: &'a dyn AnyGame,
    terminal: &'a Terminal,
    /// For the answers, with the memory that reading the list leaves.
    pub control: Control,
    words: VecDeque<String>,
    list: Option<List<'a>>,
    list_name: String,
    keep_open: bool,
    has_had_rows: bool,
}

impl<'a> Questions<'a> {
    pub(super) fn new(
        flags: &ListFlags,
        words: &[String],
        game: &'a dyn AnyGame,
        terminal: &'a Terminal,
    ) -> Result<Self> {
        let mut questions = Self {
            game,
            terminal,
            control: terminal.control.clone(),
            words: words.iter().cloned().collect(),
            list: None,
            list_name: "standard input".into(),
            keep_open: flags.keep_open,
            has_had_rows: false,
        };
        if let Some(path) = &flags.list {
            if path != Path::new("-") {
                questions.list_name = path.display().to_string();
            }
            let list = List::open(path, game, flags.keep_open, &terminal.control);
            let list = list.map_err(|error| questions.wrong_list(error))?;
            if list.bytes() > terminal.control.budget() / 2 {
                return Err(questions.wrong_list(format_args!(
                    "too large: reading it may take {} of memory, which is over half of what is {}; \
                     allow more, or save it with smaller row groups",
bytes(list.bytes() as f64), terminal.control.limit()
                )));
            }
            questions.control = terminal.control.beside(list.bytes());
            questions.list = Some(list);
        } else if words.is_empty() {
            questions.words.push_back(game.start());
        }
        Ok(questions)
    }

    /// Lets a pipe take this much memory for reading ahead.
    pub(super) fn allow(&self, bytes: u64) {
        self.list.iter().for_each(|list| list.allow(bytes));
    }

    /// Waits for a question, and takes all that have arrived, up to about `bytes` of them.
    /// Bad ones are reported at once. It is empty at the end.
    pub(super) fn batch(&mut self, bytes: u64) -> Result<Vec<Question>> {
        let mut batch = Vec::new();
        let mut taken = 0;
        while batch.is_empty() || taken < bytes {
            let patience = if batch.is_empty() { Patience::Endless } else { Patience::None };
            let Some(question) = self.next(patience)? else { break };
            if let Err(error) = &question.position {
                self.complain(&question, error);
            }
            if question.position.is_ok() || self.keep_open {
                taken += question.bytes();
                batch.push(question);
            }
        }
        self.terminal.control.check()?;
        if batch.is_empty() && self.list.is_some() && !self.has_had_rows && !self.keep_open {
            return Err(self.wrong_list("there is no position in it; write one on each line"));
        }
        Ok(batch)
    }

    fn next(&mut self, patience: Patience) -> Result<Option<Question>> {
        let read = |text: &str| match self.game.position(text) {
            Ok(position) => Ok(position.text),
            Err(error) => Err(error.to_string()),
        };
        if let Some(word) = self.words.pop_front() {
            return Ok(Some(Question { line: None, position: read(&word) }));
        }
        let Some(list) = &mut self.list else { return Ok(None) };
        let row = list.next(patience).map_err(|error| self.wrong_list(error))?;
        let Some(Row { line, text }) = row else { return Ok(None) };
        let position = text.map_err(String::from).and_then(|text| read(&text));
        self.has_had_rows = true;
        Ok(Some(Question { line: Some(line), position }))
    }

    /// Reports that a good position cannot be answered, in the place of its answer.
    pub(super) fn refuse(&self, question: &Question, error: &Error) -> Result<()> {
        self.complain(question, error);
        self.answer_with_error(question, &error.to_string())
    }

    /// With `--keep-open`, prints an error in the place of an answer.
    pub(super) fn answer_with_error(&self, question: &Question, error: &str) -> Result<()> {
        #[derive(Serialize)]
        struct Failure<'a> {
            line: u64,
            error: &'a str,
        }
        let Some(line) = question.line.filter(|_| self.keep_open) else { return Ok(()) };
        self.terminal.show(&Failure { line, error }, || Ok(format!("Line {line}: {error}.\n\n")))
    }

    fn complain(&self, question: &Question, error: impl Display) {
        match question.line {
            Some(line) => {
                self.terminal.complain(format_args!("{}, line {line}: {error}", self.list_name));
            }
            None => self.terminal.complain(error),
        }
    }

    fn wrong_list(&self, why: impl Display) -> Error {
        Error::Request(format!("{}: {why}", self.list_name))
    }
}
