//! A sweep that is written to a file, and can be resumed after a stop.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::checkpoint::SweepCheckpoint;
use super::entry::Entry;
use super::row::Row;
use super::{Sweep, Timing, run};
use crate::analysis::export::Format;
use crate::analysis::record::{Heading, json_line};
use crate::analysis::simulation::SimulationSettings;
use crate::error::{Error, Result};
use crate::runtime::Control;
use crate::runtime::disk::anchored;
use crate::runtime::replace::{Replacement, check_output};
use crate::text::unmarked;

/// A sweep on its way to a `.csv` or `.jsonl` file. Until the file is written, the finished rows
/// are kept in a checkpoint beside it, such as `out.csv.partial`.
pub struct SweepFile<'a> {
    sweep: &'a Sweep,
    output: PathBuf,
    format: Format,
    checkpoint: SweepCheckpoint,
    /// Whether the checkpoint also has rows of another sweep, and so must not be removed.
    is_shared: bool,
    rows: Vec<Option<Row>>,
}

impl<'a> SweepFile<'a> {
    /// Locks the checkpoint, and takes up the rows that an earlier run has left in it.
    ///
    /// # Errors
    /// [`Error::Request`] if the name of `output` ends in neither `.csv` nor `.jsonl`, and
    /// [`Error::Io`].
    pub fn open(sweep: &'a Sweep, output: &Path, control: &Control) -> Result<Self> {
        let Ok(format @ (Format::Csv | Format::JsonLines)) = Format::of(output) else {
            return Err(Error::Request(format!(
                "{}: the name must end in .csv or .jsonl",
                unmarked(output.display())
            )));
        };
        let output = anchored(output)?;
        let beside = check_output(&output, control)?.with_added_extension("partial");
        let (checkpoint, earlier) = SweepCheckpoint::open(beside, control)?;
        let key = |heading: &Heading, simulation: Option<SimulationSettings>| {
            (heading.game.clone(), heading.rules.texts(sweep.options), json_line(&simulation))
        };
        let keyed =
            |row: Row| (key(&row.heading, row.simulation.map(|played| played.settings)), row);
        let mut earlier: HashMap<_, _> = earlier.into_iter().map(keyed).collect();
        let take = |entry: &Entry| earlier.remove(&key(&entry.heading, entry.simulation));
        let rows = sweep.entries.iter().map(take).collect();
        Ok(Self { sweep, output, format, checkpoint, is_shared: !earlier.is_empty(), rows })
    }

    /// How many variants are done already.
    pub fn done(&self) -> usize {
        self.rows.iter().flatten().count()
    }

    /// Solves the remaining variants, writes the file, and returns all rows.
    ///
    /// # Errors
    /// As [`Sweep::run`], and [`Error::Io`].
    pub fn finish(self, control: &Control) -> Result<Vec<Row>> {
        let keep = |row: &Row| self.checkpoint.add(row);
        let rows = run::run(self.sweep, self.rows, &keep, control)?;
        let contents = match self.format {
            Format::Csv => self.sweep.csv(&rows, Timing::Timed)?,
            _ => rows.iter().map(json_line).collect::<String>().into(),
        };
        Replacement::new(&self.output, control)?.fill(contents)?;
        if self.is_shared {
            control.warn("the .partial file stays, since it has rows of another, unfinished sweep");
        } else {
            self.checkpoint.remove()?;
        }
        Ok(rows)
    }
}
