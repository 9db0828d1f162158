//! Positions and values as CSV, JSON Lines or Parquet.

#[cfg(feature = "parquet")]
mod parquet;
mod text;

use std::path::Path;

use super::probe::Prober;
use super::reach::Reachable;
use super::walk::{afford_layer, for_each_layer, sample};
use crate::error::{Error, Result};
use crate::model::{Game, Outcome, Value, Variant};
use crate::model::{Index, Indexed, Layer, PositionOf};
use crate::runtime::replace::Replacement;
use crate::runtime::{Control, Event};

/// The rows that are formatted and written at a time.
const BATCH: usize = 1 << 16;

/// Which rows to export. The default is all of them, but for the purse game's stage one.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Filter {
    /// The purse game's placements, in place of stage two.
    pub stage_one: bool,
    /// One layer: the two sides' living stones, like `30:28`, or a number of coins or seeds.
    pub layer: Option<String>,
    /// One outcome, for the side to move.
    pub outcome: Option<Outcome>,
    /// Only what play can reach, in either colour, however the banked coins are split.
    pub reachable: bool,
    /// So many of the rows that pass the other filters, chosen by `seed`.
    pub sample: Option<u64>,
    /// The seed of the sample.
    pub seed: u64,
}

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
            Self::Parquet => csv as f64 / 7.0,
        }
    }

    fn writer(self, file: Replacement, columns: Columns) -> std::io::Result<Box<dyn RowWriter>> {
        Ok(match self {
            #[cfg(feature = "parquet")]
            Self::Parquet => Box::new(parquet::ParquetWriter::new(file, columns)?),
            _ => Box::new(text::TextWriter::new(file, columns, self)?),
        })
    }
}

impl Filter {
    /// The layers that it lets through, if their rows can be made within the memory.
    pub(crate) fn layers<G: Game>(
        &self,
        index: &impl Index<G>,
        control: &Control,
    ) -> Result<Vec<(Layer, u64)>> {
        let mut layers = index.layers();
        layers.retain(|(layer, _)| matches!(layer, Layer::Placed(_)) == self.stage_one);
        let (Some(&(first, _)), Some(&(last, _))) = (layers.first(), layers.last()) else {
            return Err(Error::Request(
                "only a whole variant of the purse game has a stage one".into(),
            ));
        };
        if let Some(name) = &self.layer {
            let reversed = name.rsplit(':').collect::<Vec<_>>().join(":");
            layers.retain(|(layer, _)| [name, &reversed].contains(&&layer.to_string()));
            if layers.is_empty() {
                return Err(Error::Request(format!(
                    "there is no layer {name:?}; they run from {first} to {last}"
                )));
            }
        }
        let largest = layers.iter().map(|layer| layer.1).max().unwrap_or(0);
        afford_layer(largest.min(self.sample.unwrap_or(largest)), control).map(|()| layers)
    }
}

/// Writes a row for each position with Red to move and no flag, and returns how many.
///
/// The format follows the name: `.csv`, `.jsonl` or `.parquet`. The columns are `position`,
/// `value`, `outcome`, `best` and the position's parts. Games with a bank add `to_come`.
///
/// # Errors
/// [`Error::Request`] for another name or a filter that does not fit, [`Error::Io`], and as
/// [`probe`](crate::probe). An existing file is then left as it was.
pub fn export<V: Indexed>(
    values: &V,
    filter: &Filter,
    path: impl AsRef<Path>,
    control: &Control,
) -> Result<u64> {
    let (path, index, game) = (path.as_ref(), values.index(), values.game());
    let (format, mut layers, file) =
        (Format::of(path)?, filter.layers(index, control)?, Replacement::new(path)?);
    // Every placement can be reached.
    let reachable = (filter.reachable && !filter.stage_one)
        .then(|| Reachable::new(game, control))
        .transpose()?;
    let for_each_passing = |layer, visit: &mut dyn FnMut(PositionOf<V>)| {
        index.try_for_each_in(layer, |position| {
            if reachable.as_ref().is_none_or(|set| set.contains(&position))
                && (filter.outcome.is_none()
                    || filter.outcome == Some(values.value(&position)?.outcome()))
            {
                visit(position);
            }
            control.check()
        })
    };
    if filter.outcome.is_some() || reachable.is_some() {
        let mut counted = Vec::new();
        for_each_layer("counting", &layers, control, |layer| {
            let mut count = 0;
            for_each_passing(layer, &mut |_| count += 1).map(|()| counted.push((layer, count)))
        })?;
        layers = counted;
    }

    let total: u64 = layers.iter().map(|layer| layer.1).sum();
    let rows = filter.sample.unwrap_or(total).min(total);
    control.afford(rows, if rows < total { 32.0 * rows as f64 } else { 0.0 })?;
    let chosen =
        (rows < total).then(|| sample(rows, total, &mut fastrand::Rng::with_seed(filter.seed)));
    let columns =
        Columns { parts: game.part_names(), to_come: !matches!(layers[0].0, Layer::Living(..)) };
    let bytes = rows as f64 * format.row_bytes(&game.start().to_string(), &columns);
    control.tell(Event::Export { rows, bytes: bytes as u64 });

    let mut writer = format.writer(file, columns).map_err(Error::at(path))?;
    let (mut number, mut lens) = (0, layers.iter().map(|layer| layer.1));
    for_each_layer("exporting", &layers, control, |layer| {
        let (end, mut positions) = (number + lens.next().unwrap_or(0), Vec::new());
        if chosen.as_ref().is_none_or(|chosen| chosen.range(number..end).next().is_some()) {
            let mut wanted = chosen.as_ref().map(|chosen| chosen.range(number..end).peekable());
            for_each_passing(layer, &mut |position| {
                if wanted.as_mut().is_none_or(|wanted| wanted.next_if_eq(&&number).is_some()) {
                    positions.push(position);
                }
                number += 1;
            })?;
        }
        number = end;
        write_layer(values, &positions, control, |rows| writer.write(rows).map_err(Error::at(path)))
    })?;
    writer.finish().map_err(Error::at(path))?.commit()?;
    Ok(rows)
}

fn write_layer<V: Indexed>(
    values: &V,
    positions: &[PositionOf<V>],
    control: &Control,
    mut write: impl FnMut(&[Row]) -> Result<()>,
) -> Result<()> {
    let game = values.game();
    let row = |prober: &mut Prober<V::Game>, position: &PositionOf<V>| {
        let value = values.value(position)?;
        Ok(Row {
            position: position.to_string(),
            value,
            best: prober.first_best(position)?.map(|choice| choice.step.to_string()),
            parts: game.parts(position),
            to_come: value - game.standing(position),
        })
    };
    Prober::map(values, positions, control, row)?.chunks(BATCH).try_for_each(&mut write)
}
