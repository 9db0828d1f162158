//! `--record`: the file that keeps one game.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::runtime::Control;
use stonepurse_engine::runtime::lock::Claim;
use stonepurse_engine::runtime::replace::Replacement;
use stonepurse_engine::text::unmarked;

use crate::cli::source::check_output_apart;

pub(super) struct RecordFile {
    path: PathBuf,
    _claim: Claim,
}

impl RecordFile {
    /// Fails if the file holds anything, or if another game is being recorded there.
    pub(super) fn new(path: &Path, table: Option<&Path>, control: &Control) -> Result<Self> {
        let target = check_output_apart("--record", path, table, control)?;
        let _claim = Claim::take(&target, control)?;
        match target.metadata() {
            Ok(found) if found.len() > 0 => Err(Error::Request(format!(
                "{}: --record would replace what this file holds; name a new one, or remove it",
                unmarked(path.display())
            ))),
            Err(error) if error.kind() != ErrorKind::NotFound => Err(Error::at(path)(error)),
            _ => Ok(Self { path: path.into(), _claim }),
        }
    }

    /// Replaces the file's contents in one step, so the file is whole however the program ends.
    pub(super) fn write(&self, game: &str, control: &Control) -> Result<()> {
        Replacement::new(&self.path, control)?.fill(game)
    }
}
