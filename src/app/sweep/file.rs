//! A sweep that goes to a file, and goes on after a stop.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use super::row::Row;
use super::{Sweep, Timing, run};
use crate::analysis::export::Format;
use crate::analysis::record::json_line;
use crate::error::{Error, Result};
use crate::runtime::Control;
use crate::runtime::replace::{Replacement, open_locked, target_of};

/// A sweep on its way to a `.csv` or `.jsonl` file. Until that is written, the rows that are done
/// lie in a checkpoint beside it.
pub struct SweepFile<'a> {
    sweep: &'a Sweep,
    output: PathBuf,
    format: Format,
    checkpoint_path: PathBuf,
    checkpoint: File,
    rows: Vec<Option<Row>>,
}

impl<'a> SweepFile<'a> {
    /// Locks the checkpoint, and takes up the rows that an earlier run has left in it.
    ///
    /// # Errors
    /// [`Error::Request`] for another kind of name, and [`Error::Io`].
    pub fn open(sweep: &'a Sweep, output: &Path) -> Result<Self> {
        let Ok(format @ (Format::Csv | Format::JsonLines)) = Format::of(output) else {
            return Err(Error::Request(format!(
                "{}: the name must end in .csv or .jsonl",
                output.display()
            )));
        };
        let checkpoint_path = target_of(output)?.with_added_extension("partial");
        let mut checkpoint = open_locked(&checkpoint_path)?;
        let mut bytes = Vec::new();
        checkpoint.read_to_end(&mut bytes).map_err(Error::at(&checkpoint_path))?;
        // The last line may be torn. It is left out, and must not spoil the next.
        writeln!(checkpoint).map_err(Error::at(&checkpoint_path))?;
        let mut done: HashMap<_, _> = bytes
            .split(|&byte| byte == b'\n')
            .filter_map(|line| serde_json::from_slice::<Row>(line).ok())
            .filter(|row| row.heading.game == sweep.name)
            .map(|row| (row.heading.rules.texts(sweep.options), row))
            .collect();
        let rows = sweep.games.iter().map(|game| done.remove(&game.options())).collect();
        Ok(Self { sweep, output: output.into(), format, checkpoint_path, checkpoint, rows })
    }

    /// How many variants are done already.
    pub fn done(&self) -> usize {
        self.rows.iter().flatten().count()
    }

    /// Solves the others, writes the file, and returns its rows.
    ///
    /// # Errors
    /// As [`Sweep::run`], and [`Error::Io`].
    pub fn finish(self, control: &Control) -> Result<Vec<Row>> {
        let failed = Error::at(&self.checkpoint_path);
        let keep =
            |row: &Row| (&self.checkpoint).write_all(json_line(row).as_bytes()).map_err(&failed);
        let rows = run::run(&self.sweep.games, self.sweep.options, self.rows, &keep, control)?;
        let contents = match self.format {
            Format::Csv => self.sweep.csv(&rows, Timing::Timed)?,
            _ => rows.iter().map(json_line).collect::<String>().into(),
        };
        Replacement::new(&self.output)?.fill(contents)?;
        std::fs::remove_file(&self.checkpoint_path).map_err(&failed)?;
        Ok(rows)
    }
}
