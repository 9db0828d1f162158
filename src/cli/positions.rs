//! The positions that a command is asked about, from its arguments and from `--positions`.

use std::collections::VecDeque;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;
use stonepurse_engine::error::{Error, Flags, Result};
use stonepurse_engine::runtime::Control;
use stonepurse_engine::text::{bytes, quoted};

use super::list::{List, Patience, Row, name_of};
use super::reading::{Reader, Reading};
use super::terminal::Terminal;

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
    /// The line of the list that the question is on, or `None` for an argument of the command.
    line: Option<u64>,
    /// The position, or why the text is not a position. `Questions::batch` has reported such an
    /// error on standard error, and the caller still has to pass it to `answer_with_error`.
    pub reading: Result<Reading, String>,
}

impl Question {
    /// Roughly the memory that the question takes, including its entry in a batch.
    fn bytes(&self) -> u64 {
        let on_heap =
            self.reading.as_ref().map_or_else(String::capacity, |read| read.position.bytes());
        (on_heap + 2 * size_of::<Self>()) as u64
    }
}

/// The positions to answer: first the arguments, and then the list as it arrives. If there is
/// neither, the only question is the start of the game.
pub(super) struct Questions<'a> {
    reader: &'a Reader,
    terminal: &'a Terminal,
    /// The control to answer with. Its budget excludes the memory that reading the list takes.
    pub control: Control,
    words: VecDeque<String>,
    list: Option<List<'a>>,
    list_name: String,
    keep_open: bool,
    has_had_rows: bool,
    has_had_title: bool,
    /// A question that ended a batch by being of another variant. It begins the next batch.
    held_over: Option<Question>,
}

impl<'a> Questions<'a> {
    pub(super) fn new(
        flags: &ListFlags,
        words: &[String],
        reader: &'a Reader,
        terminal: &'a Terminal,
    ) -> Result<Self> {
        let mut questions = Self {
            reader,
            terminal,
            control: terminal.control.clone(),
            words: words.iter().cloned().collect(),
            list: None,
            list_name: flags.list.as_deref().map(name_of).unwrap_or_default(),
            keep_open: flags.keep_open,
            has_had_rows: false,
            has_had_title: false,
            held_over: None,
        };
        if let Some(path) = &flags.list {
            let list = List::open(path, reader, flags.keep_open, &terminal.control);
            let list = list.map_err(|error| questions.wrong_list(error))?;
            if list.bytes() > terminal.control.budget() / 2 {
                let needed = bytes(list.bytes() as f64);
                let limit = terminal.control.limit();
                return Err(questions.wrong_list(format_args!(
                    "too large: reading it may take {needed} of memory, which is over half of what \
                     is {limit}; allow more, or save it with smaller row groups"
                )));
            }
            questions.control = terminal.control.beside(list.bytes());
            questions.list = Some(list);
        } else if words.is_empty() {
            questions.words.push_back(reader.game().start());
        }
        Ok(questions)
    }

    /// Lets a pipe take this much memory for reading ahead.
    pub(super) fn allow(&self, bytes: u64) {
        self.list.iter().for_each(|list| list.allow(bytes));
    }

    /// Waits for a question, and then takes those that have arrived with it, until they fill about
    /// `bytes` or the variant changes. Bad positions are reported at once, and stay in the batch
    /// only with `--keep-open`. An empty batch means that no questions are left.
    pub(super) fn batch(&mut self, bytes: u64) -> Result<Vec<Question>> {
        let mut batch = Vec::new();
        let mut taken = 0;
        let mut variant = None;
        while batch.is_empty() || taken < bytes {
            let patience = if batch.is_empty() { Patience::Endless } else { Patience::None };
            let Some(question) = self.next(patience)? else { break };
            match &question.reading {
                Ok(Reading { game, .. })
                    if !Arc::ptr_eq(variant.get_or_insert_with(|| game.clone()), game) =>
                {
                    self.held_over = Some(question);
                    break;
                }
                Ok(_) => {}
                Err(error) => self.complain(&question, error),
            }
            if question.reading.is_ok() || self.keep_open {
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
        let reader = self.reader;
        let read = |text: &str| reader.read(text).map_err(|error| error.worded(&Flags));
        if let Some(question) = self.held_over.take() {
            return Ok(Some(question));
        } else if let Some(word) = self.words.pop_front() {
            return Ok(Some(Question { line: None, reading: read(&word) }));
        }
        let Some(list) = &mut self.list else { return Ok(None) };
        let row = list.next(patience);
        let may_be_title =
            list.is_plain() && !(self.has_had_rows || self.has_had_title || self.keep_open);
        let Some(Row { line, text }) = row.map_err(|error| self.wrong_list(error))? else {
            return Ok(None);
        };
        let reading = text.as_deref().map_err(|&why| why.into()).and_then(read);
        if may_be_title
            && reading.is_err()
            && let Ok(text) = text
            && reader.is_title(&text)
        {
            let name = &self.list_name;
            self.terminal
                .warn(format_args!("{name}, line {line}: {} is taken as a title", quoted(&text)));
            self.has_had_title = true;
            return self.next(patience);
        }
        self.has_had_rows = true;
        Ok(Some(Question { line: Some(line), reading }))
    }

    /// Reports that a valid position cannot be answered. With `--keep-open`, the error is also
    /// printed in the place of the answer.
    pub(super) fn refuse(&self, question: &Question, error: &Error) -> Result<()> {
        let error = &error.worded(&self.terminal.advice);
        self.complain(question, error);
        self.answer_with_error(question, error)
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
