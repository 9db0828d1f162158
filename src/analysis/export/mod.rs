//! Positions and values as CSV, JSON Lines or Parquet.

mod filter;
#[cfg(feature = "parquet")]
mod parquet;
mod text;

use std::collections::BTreeSet;
use std::path::Path;

pub use self::filter::Filter;
use self::filter::Sieve;
use super::probe::Prober;
use super::walk::{Extent, for_each_tier, sample};
use crate::error::{Error, Result};
use crate::model::{Value, Values, Variant};
use crate::runtime::disk::afford_disk;
use crate::runtime::replace::{Replacement, target_of};
use crate::runtime::{Control, Event};
use crate::solve::{Indexed, Plan, Solvable};

/// The rows that are formatted and written at a time.
const BATCH: usize = 1 << 16;

#[derive(Clone)]
struct Row {
    position: String,
    value: Value,
    /// `None` when the game is over.
    best: Option<String>,
    parts: Vec<i32>,
    to_come: Value,
}

/// The columns after `position`, `value`, `outcome` and `best`.
struct Columns {
    parts: Vec<String>,
    to_come: bool,
}

impl Columns {
    fn of<G: Variant>(game: &G) -> Self {
        Self { parts: game.part_names(), to_come: G::HAS_BANK }
    }
}

trait RowWriter {
    fn write(&mut self, rows: &[Row]) -> std::io::Result<()>;

    fn finish(self: Box<Self>) -> std::io::Result<Replacement>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Csv,
    JsonLines,
    #[cfg(feature = "parquet")]
    Parquet,
}

impl Format {
    pub(crate) fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("csv") => Ok(Self::Csv),
            Some("jsonl") => Ok(Self::JsonLines),
            #[cfg(feature = "parquet")]
            Some("parquet") => Ok(Self::Parquet),
            _ => Err(Error::Request(format!(
                "{}: the name must end in .csv, .jsonl or, with the parquet feature, .parquet",
                path.display()
            ))),
        }
    }

    /// About the bytes of a row, given the text of a typical position.
    fn row_bytes(self, position: &str, columns: &Columns) -> f64 {
        let csv = 2 * position.len() + 16;
        match self {
            Self::Csv => csv as f64,
            Self::JsonLines => {
                (csv + 44 + columns.parts.iter().map(|name| name.len() + 3).sum::<usize>()) as f64
            }
            #[cfg(feature = "parquet")]
            Self::Parquet => csv as f64 / 24.0,
        }
    }

    fn writer<G: Variant>(
        self,
        file: Replacement,
        game: &G,
    ) -> std::io::Result<Box<dyn RowWriter>> {
        let columns = Columns::of(game);
        Ok(match self {
            #[cfg(feature = "parquet")]
            Self::Parquet => Box::new(parquet::ParquetWriter::new(
                file,
                columns,
                &super::record::Heading::of(game),
            )?),
            _ => Box::new(text::TextWriter::new(file, columns, self)?),
        })
    }
}

/// Writes a row for each position with Red to move and no flag, and returns how many.
///
/// The format follows the name: `.csv`, `.jsonl` or `.parquet`. The columns are `position`,
/// `value`, `outcome`, `best` and the position's parts. Games with a bank add `to_come`.
///
/// # Errors
/// [`Error::Request`] for another name or a filter that does not fit, [`Error::NoRoom`],
/// [`Error::Io`], and as [`probe`](crate::probe). An existing file is then left as it was.
pub fn export<V: Indexed>(
    values: &V,
    filter: &Filter,
    path: impl AsRef<Path>,
    control: &Control,
) -> Result<u64> {
    export_rows(values, filter, path.as_ref(), control)
}

pub(crate) fn export_rows<G: Solvable>(
    values: &dyn Indexed<Game = G>,
    filter: &Filter,
    path: &Path,
    control: &Control,
) -> Result<u64> {
    let game = values.game();
    let format = Format::of(path)?;
    let extents = plan_export(values.plan(), filter, path, control)?;
    let file = Replacement::new(path)?;
    let sieve = Sieve::new(values, filter, control)?;
    let counts = if filter.sifts() {
        count_rows(&sieve, &extents, control)?
    } else {
        extents.iter().map(|extent| extent.len).collect()
    };
    let mut choice = Sample::new(filter, counts.iter().sum(), control)?;

    let bytes = afford_rows(game, choice.rows, path)?;
    control.tell(Event::Export { rows: choice.rows, bytes });
    let mut writer = format.writer(file, game).map_err(Error::at(path))?;
    let mut counts = counts.into_iter();
    for_each_tier("exporting", &extents, control, |extent| {
        let mut positions = Vec::new();
        if !choice.skips(counts.next().unwrap_or(0)) {
            sieve.for_each(extent, control, |position| {
                positions.extend(choice.takes().then_some(position))
            })?;
        }
        for rows in rows(values, &positions, control)?.chunks(BATCH) {
            control.check()?;
            writer.write(rows).map_err(Error::at(path))?;
        }
        Ok(())
    })?;
    writer.finish().map_err(Error::at(path))?.commit()?;
    Ok(choice.rows)
}

/// The tiers of an export. It refuses all that can be known to fail without the values.
pub(crate) fn plan_export<G: Solvable>(
    plan: &Plan<G>,
    filter: &Filter,
    path: &Path,
    control: &Control,
) -> Result<Vec<Extent>> {
    let extents = filter.tiers(plan, control)?;
    if !filter.sifts() {
        let rows: u64 = extents.iter().map(|extent| extent.len).sum();
        afford_rows(plan.game(), rows.min(filter.sample.unwrap_or(rows)), path)?;
    }
    Ok(extents)
}

/// About the bytes of a file with so many rows, if the disk has room for it.
fn afford_rows<G: Variant>(game: &G, rows: u64, path: &Path) -> Result<u64> {
    let row = Format::of(path)?.row_bytes(&game.start().to_string(), &Columns::of(game));
    let bytes = rows as f64 * row;
    afford_disk(&target_of(path)?, bytes)?;
    Ok(bytes as u64)
}

/// For each extent, the positions that pass.
fn count_rows<G: Solvable>(
    sieve: &Sieve<G>,
    extents: &[Extent],
    control: &Control,
) -> Result<Vec<u64>> {
    let mut counts = Vec::new();
    for_each_tier("counting", extents, control, |extent| {
        let mut count = 0;
        sieve.for_each(extent, control, |_| count += 1)?;
        counts.push(count);
        Ok(())
    })?;
    Ok(counts)
}

/// Goes along the rows that pass the sieve, and says which are written.
struct Sample {
    rows: u64,
    /// Their numbers, unless all are.
    chosen: Option<BTreeSet<u64>>,
    next: u64,
}

impl Sample {
    fn new(filter: &Filter, passing: u64, control: &Control) -> Result<Self> {
        let Some(rows) = filter.sample.filter(|&rows| rows < passing) else {
            return Ok(Self { rows: passing, chosen: None, next: 0 });
        };
        control.afford(rows, 32.0 * rows as f64)?;
        let chosen = sample(rows, passing, &mut fastrand::Rng::with_seed(filter.seed));
        Ok(Self { rows, chosen: Some(chosen), next: 0 })
    }

    /// Steps over the next so many rows, if none of them is written.
    fn skips(&mut self, rows: u64) -> bool {
        let range = self.next..self.next + rows;
        let skips = self.chosen.as_ref().is_some_and(|chosen| chosen.range(range).next().is_none());
        if skips {
            self.next += rows;
        }
        skips
    }

    /// Steps over the next row, and says whether it is written.
    fn takes(&mut self) -> bool {
        self.next += 1;
        self.chosen.as_ref().is_none_or(|chosen| chosen.contains(&(self.next - 1)))
    }
}

fn rows<G: Variant>(
    values: &dyn Values<Game = G>,
    positions: &[G::Position],
    control: &Control,
) -> Result<Vec<Row>> {
    let names = values.game().part_names().len();
    Prober::map(values, positions, control, |prober, position| {
        let game = values.game();
        let value = values.value(position)?;
        let parts = game.parts(position);
        if parts.len() != names {
            let cause =
                format!("{position} has {} parts, but there are {names} part_names", parts.len());
            return Err(Error::Rules(cause));
        }
        Ok(Row {
            position: position.to_string(),
            value,
            best: prober.first_best(position)?.map(|choice| choice.step.to_string()),
            parts,
            to_come: value - game.standing(position),
        })
    })
}
