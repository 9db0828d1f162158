//! `probe`: the values and moves of positions, from a solve, a table or a search.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use stonepurse_engine::app::{AnyGame, AnyPosition, AnyValues, Detail, Scope};
use stonepurse_engine::error::{Error, Result};

use super::fallback::Fallback;
use super::parsers::duration;
use super::positions::{ListFlags, Question, Questions};
use super::rules::Games;
use super::terminal::Terminal;
use super::text;

/// A batch of questions may take this many bytes, however little memory is to spare.
const LEAST_BATCH: u64 = 2 << 20;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The game, unless a table is given, and then positions, or moves from the start in quotes [default: the start]
    #[arg(value_name = "GAME|POSITION")]
    words: Vec<String>,
    /// Read the values from a saved table
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
    /// Add the best line from each position
    #[arg(long)]
    line: bool,
    /// Where the solve does not fit, search each position for this long (in seconds, or like 5m); 0 is no search
    #[arg(long, value_name = "TIME", value_parser = duration, default_value = "10", conflicts_with = "table")]
    time: Duration,
    #[command(flatten)]
    list: ListFlags,
}

impl Arguments {
    pub(super) fn run(&self, games: &Games, terminal: &Terminal) -> Result<()> {
        let (reader, words) = games.leading(self.table.as_deref(), &self.words)?;
        let game = reader.game().clone();
        let questions = Questions::new(&self.list, words, &reader, terminal)?;
        let table =
            self.table.as_deref().map(|path| game.open(path, &questions.control)).transpose()?;
        let detail = if self.line { Detail::Line } else { Detail::Moves };
        let mut answerer = Answerer {
            game,
            terminal,
            questions,
            detail,
            may_solve: table.is_none(),
            may_fit_whole: true,
            values: table.map(|table| table as _),
            fallback: Fallback::new(self.time, detail),
        };
        answerer.run()
    }
}

struct Answerer<'a> {
    /// The variant of the current batch.
    game: Arc<dyn AnyGame>,
    terminal: &'a Terminal,
    questions: Questions<'a>,
    detail: Detail,
    may_solve: bool,
    /// `false` once a solve of the whole variant has been refused.
    may_fit_whole: bool,
    /// The table, or what was last solved.
    values: Option<Box<dyn AnyValues>>,
    fallback: Fallback,
}

impl Answerer<'_> {
    fn run(&mut self) -> Result<()> {
        loop {
            let batch = self.questions.batch(self.batch_bytes())?;
            if batch.is_empty() {
                return Ok(());
            }
            self.answer(&batch)?;
        }
    }

    /// The memory of the table or the solution.
    fn taken(&self) -> u64 {
        self.values.as_ref().map_or(0, |values| values.bytes())
    }

    fn spare(&self) -> u64 {
        self.questions.control.budget().saturating_sub(self.taken())
    }

    fn batch_bytes(&self) -> u64 {
        // While another solve may be needed, batches stay small, since that solve may need all the
        // spare memory.
        if self.may_solve && !self.is_whole() {
            LEAST_BATCH
        } else {
            LEAST_BATCH.max(self.spare() / 16)
        }
    }

    fn answer(&mut self, batch: &[Question]) -> Result<()> {
        let mut readings =
            batch.iter().filter_map(|question| question.reading.as_ref().ok()).peekable();
        if let Some(first) = readings.peek().filter(|first| !Arc::ptr_eq(&first.game, &self.game)) {
            self.game = first.game.clone();
            self.values = None;
            self.may_fit_whole = true;
            self.fallback.forget();
        }
        let positions = readings.map(|reading| reading.position.clone()).collect_vec();
        match (self.cover(&positions), batch) {
            (Ok(()), _) => {
                // Probes may take all the spare memory, as searches do.
                self.fallback.forget();
                self.print(batch, &positions)
            }
            (Err(error @ Error::TooLarge { .. }), [question]) => self.search(question, error),
            (Err(Error::TooLarge { .. }), _) => {
                batch.chunks(batch.len().div_ceil(2)).try_for_each(|half| self.answer(half))
            }
            (Err(error), _) => Err(error),
        }
    }

    /// Answers by search a question whose solve was refused.
    fn search(&mut self, question: &Question, refusal: Error) -> Result<()> {
        let Ok(reading) = &question.reading else { return Ok(()) };
        let control = &self.questions.control.beside(self.taken());
        let Self { game, terminal, questions, .. } = self;
        let position = &reading.position.to_string();
        let refusal = self.fallback.answer(&**game, position, refusal, control, terminal)?;
        refusal.map_or(Ok(()), |refusal| questions.refuse(question, &refusal))
    }

    /// Solves what these positions need, unless the current values cover them or come from a table.
    fn cover(&mut self, positions: &[AnyPosition]) -> Result<()> {
        let game = &self.game;
        let control = &self.questions.control;
        let is_covered =
            |position| self.values.as_ref().is_some_and(|values| values.covers(position));
        if !self.may_solve || self.is_whole() || positions.iter().all(is_covered) {
            return Ok(());
        }
        let scope = Scope::For(positions);
        if game.is_size_known() {
            // Refuse a solve that is too large now, before the current values are dropped.
            game.estimate(scope, control)?;
        }
        self.fallback.forget();
        // The list has outgrown one solve already. Solve the whole endgame that covers both the
        // earlier limit and these positions, if it fits, so that few more solves follow.
        let cover = |limit: u32, position: &AnyPosition| Some(limit.max(position.needs()?));
        let wider = self.values.take().map(|earlier| {
            earlier.up_to().and_then(|limit| positions.iter().try_fold(limit, cover))
        });
        if let Some(wider) = wider.filter(|&wider| wider.is_some() || self.may_fit_whole) {
            match game.solve(wider.into(), control) {
                Err(Error::TooLarge { .. }) => self.may_fit_whole &= wider.is_some(),
                solved => {
                    self.values = Some(solved?);
                    return Ok(());
                }
            }
        }
        self.values = Some(game.solve(scope, control)?);
        Ok(())
    }

    fn is_whole(&self) -> bool {
        self.values.as_ref().is_some_and(|values| values.up_to().is_none())
    }

    /// Prints the answers to a batch in order. `positions` are the batch's valid positions.
    fn print(&self, batch: &[Question], positions: &[AnyPosition]) -> Result<()> {
        let Self { game, terminal, questions, .. } = self;
        questions.allow(self.spare() / 16);
        let mut batch = batch.iter();
        let mut next_good = || {
            for question in batch.by_ref() {
                match &question.reading {
                    Ok(_) => return Ok(Some(question)),
                    Err(error) => questions.answer_with_error(question, error)?,
                }
            }
            Ok(None)
        };
        if let Some(values) = &self.values {
            // Set memory aside for one batch, and as much again for the input that is read ahead.
            let control =
                questions.control.beside(2 * (self.spare() / 16).saturating_sub(LEAST_BATCH));
            values.probe_each(positions, self.detail, &control, &mut |record| {
                let question = next_good()?.expect("each record has its question");
                match record {
                    Ok(record) => terminal.show(&record, || text::record(&**game, &record)),
                    Err(error) => questions.refuse(question, &error),
                }
            })?;
        }
        next_good().map(drop)
    }
}
