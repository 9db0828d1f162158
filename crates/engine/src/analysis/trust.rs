//! Whether a table may be believed. The rules of a user's own game can change without a trace in
//! the table's header, so a table is held against the rules whenever it is opened.

use std::path::Path;

use super::choices::Evaluation;
use super::verify::{check_sample, prove};
use crate::error::{Error, Result, Uncovered, Work};
use crate::model::{Blueprint, says_only_who_wins};
use crate::runtime::Control;
use crate::runtime::program::{self, ProofNote};
use crate::solve::check::check_game;
use crate::solve::{Indexed, Solvable, Table, Values};
use crate::store::bad_table;
use crate::store::table::DEFAULT_CACHE;

/// How many random positions are checked, and how many along games from the start.
const SAMPLE: u64 = 32;
const PLAYED: usize = 256;

impl<G: Solvable> Table<G> {
    /// Opens a table, and checks its header and directory.
    ///
    /// For a game of your own, a sample of the values is checked too. If another program wrote the
    /// table, even an earlier build of this one, then all its values are proved first. That is done
    /// only once, and noted in the user's cache folder.
    ///
    /// # Errors
    /// [`Error::Io`], [`Error::BadTable`], or [`Error::Request`] if the table is of another game.
    /// [`Error::TooLarge`] if a proof does not fit in memory.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let mut table = Self::open_unchecked(path.as_ref(), &Blueprint::default())?;
        if !table.game().is_trusted() {
            let control = Control::new();
            table = table.with_cache(control.budget() / 4);
            table.check_against_rules(&control)?;
        }
        Ok(table.with_cache(DEFAULT_CACHE))
    }

    /// Fails unless the table's values may be believed. The table must not be a view.
    pub(crate) fn check_against_rules(&self, control: &Control) -> Result<()> {
        if self.game().is_trusted() {
            return Ok(());
        }
        let control = &control.beside(self.bytes());
        check_game(self.game(), &[], control)?;
        let sampled =
            self.check_play().and_then(|()| check_sample(self, SAMPLE, &control.silent()));
        sampled.map_err(|error| self.stale(error))?;
        let writer = self.info().general.as_ref().map(|general| general.program);
        if writer != Some(program::checksum()?) && !self.proof_note()?.exists() {
            control
                .warn("another program wrote this table, so all its values are proved first, once");
            prove(self, control).map_err(|error| self.stale(error).during(Work::Verify))?;
            self.note_proof(control)?;
        }
        if writer.is_none() && says_only_who_wins(self.game()) {
            control.warn("this table is too old to have the plies to the end; save it again");
        }
        Ok(())
    }

    /// Notes that this program has proved all values of the table.
    pub(crate) fn note_proof(&self, control: &Control) -> Result<()> {
        if !self.game().is_trusted() && self.proof_note()?.write().is_err() {
            control.warn("the proof cannot be noted in the cache folder, and so may be made again");
        }
        Ok(())
    }

    fn proof_note(&self) -> Result<ProofNote> {
        ProofNote::about(&self.file().fingerprint())
    }

    /// Checks the positions along some seeded games, if the table has the start.
    fn check_play(&self) -> Result<()> {
        let start = self.game().start();
        if self.info().up_to.is_some() && self.get(&start)?.is_none() {
            return Ok(());
        }
        let mut rng = fastrand::Rng::with_seed(0);
        let mut position = start.clone();
        for _ in 0..PLAYED {
            let choices = Evaluation::of(self, &position)?.choices;
            position = rng.choice(choices).map_or_else(|| start.clone(), |choice| choice.to);
        }
        Ok(())
    }

    /// Turns an error that shows the table to be of other rules into an error about the table.
    pub(crate) fn stale(&self, error: Error) -> Error {
        let cause = match error {
            Error::WrongValue(cause) => cause,
            Error::Outside(Uncovered { position, .. }) => {
                format!("the rules lead to {position}, which the table lacks; solve it again")
            }
            other => return other,
        };
        bad_table(&self.file().path, cause)
    }
}
