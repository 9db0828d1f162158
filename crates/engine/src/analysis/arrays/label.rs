//! The values of many rows, and of their moves.
//!
//! Values that hold only some tiers at a time are asked tier by tier, and each result then goes to
//! its own row.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;

use super::moves::ActionIndex;
use super::parts::Parts;
use super::zeros;
use crate::analysis::choices::check_value;
use crate::analysis::walk::{Member, Tiers};
use crate::error::Result;
use crate::model::{Place, Value};
use crate::runtime::{Control, threads};
use crate::solve::{Indexed, Solvable};

/// About the cells that a thread fills at a time.
const PART_CELLS: usize = 1 << 12;

/// The values of some rows, in points.
pub struct Labels {
    /// For the side to move.
    pub values: Vec<f32>,
    /// Row by row, the value of each action, or NaN where it is illegal.
    pub move_values: Vec<f32>,
}

/// Exact for any value that a table holds.
#[inline]
fn points(value: Value) -> f32 {
    value.to_f64() as f32
}

pub(crate) fn values_of<G: Solvable>(
    values: &dyn Indexed<Game = G>,
    parts: &Parts<G>,
    control: &Control,
) -> Result<Vec<f32>> {
    Ok(Labeller { values, parts, index: None, control }.run()?.values)
}

pub(crate) fn label<G: Solvable>(
    values: &dyn Indexed<Game = G>,
    parts: &Parts<G>,
    control: &Control,
) -> Result<Labels> {
    Labeller { values, parts, index: Some(ActionIndex::new(parts.game)?), control }.run()
}

/// The bytes that labelling takes for a row with so many parts and actions.
pub(super) fn row_bytes(parts: usize, actions: usize) -> usize {
    // A list that has grown may have room for twice its members.
    parts * size_of::<i32>() + (1 + actions) * size_of::<f32>() + 2 * size_of::<Member>()
}

struct Labeller<'a, G: Solvable> {
    values: &'a dyn Indexed<Game = G>,
    parts: &'a Parts<'a, G>,
    /// Without it, moves get no values.
    index: Option<ActionIndex<'a, G>>,
    control: &'a Control,
}

impl<G: Solvable> Labeller<'_, G> {
    fn actions(&self) -> usize {
        self.index.as_ref().map_or(0, ActionIndex::len)
    }

    fn part_rows(&self) -> usize {
        PART_CELLS.div_ceil(1 + self.actions())
    }

    fn blank(&self, rows: usize) -> Result<Labels> {
        Ok(Labels {
            values: zeros(rows, 1, self.control)?,
            move_values: zeros(rows, self.actions(), self.control)?,
        })
    }

    fn run(&self) -> Result<Labels> {
        let rows = self.parts.rows();
        let bytes = row_bytes(self.parts.width, self.actions());
        self.control.afford(rows as u64, rows as f64 * bytes as f64)?;
        let mut all = self.blank(rows)?;
        if self.values.is_in_memory() {
            self.row_by_row(&mut all)?;
        } else {
            let _extra_cache = self
                .values
                .extra_cache(self.control.budget().saturating_sub((rows * bytes) as u64));
            self.tier_by_tier(&mut all)?;
        }
        Ok(all)
    }

    fn row_by_row(&self, all: &mut Labels) -> Result<()> {
        let mut rest = &mut all.move_values[..];
        let len = self.part_rows();
        let parts = (0..).step_by(len).zip(all.values.chunks_mut(len)).map(|(first, values)| {
            let move_values = rest.split_off_mut(..values.len() * self.actions());
            (first, values, move_values.expect("each row has its moves"))
        });
        let done = AtomicU64::new(0);
        threads::try_map(parts, |(first, values, move_values)| {
            let rows = first..first + values.len();
            self.parts
                .positions(rows.clone())
                .and_then(|positions| self.label(&positions, values, move_values))
                // If a row is at fault, the error names the first.
                .or_else(|error| self.places(rows).and(Err(error)))?;
            let rows = values.len() as u64;
            self.progress(done.fetch_add(rows, Relaxed) + rows)
        })
        .map(drop)
    }

    fn tier_by_tier(&self, all: &mut Labels) -> Result<()> {
        let actions = self.actions();
        let mut done = 0;
        for (_, members) in self.by_tiers()?.in_order(self.values.plan()) {
            let len = self.part_rows().min(threads::fine_part(members.len() as u64) as usize);
            let parts = members.chunks(len).collect_vec();
            let work = |part: usize| Ok((parts[part], self.label_members(parts[part])?));
            threads::stream(parts.len(), &work, &mut |(members, labels)| {
                for (at, &Member { number: row, .. }) in members.iter().enumerate() {
                    all.values[row] = labels.values[at];
                    all.move_values[row * actions..][..actions]
                        .copy_from_slice(&labels.move_values[at * actions..][..actions]);
                }
                done += members.len() as u64;
                self.progress(done)
            })?;
        }
        Ok(())
    }

    fn progress(&self, done: u64) -> Result<()> {
        self.control.progress("labelling", done, self.parts.rows() as u64)
    }

    /// Fails at the first row that is impossible or not covered.
    fn places(&self, rows: Range<usize>) -> Result<Vec<Place>> {
        let plan = self.values.plan();
        let mut places = Vec::with_capacity(rows.len());
        for row in rows {
            let position = self.parts.position(row)?;
            places
                .push(plan.place_of(&position).ok_or_else(|| plan.outside(&position).in_row(row))?);
        }
        Ok(places)
    }

    fn by_tiers(&self) -> Result<Tiers> {
        let rows = |part: Range<u64>| part.start as usize..part.end as usize;
        let parts = threads::parts(self.parts.rows() as u64).map(rows).collect_vec();
        let mut tiers = Tiers::default();
        let mut rows = 0..;
        threads::stream(parts.len(), &|part| self.places(parts[part].clone()), &mut |places| {
            places.into_iter().zip(&mut rows).for_each(|(place, row)| tiers.add(place, row));
            self.control.check()
        })?;
        Ok(tiers)
    }

    fn label_members(&self, members: &[Member]) -> Result<Labels> {
        // The rows lie far apart, and a loop that only copies waits for many of them at once.
        let mut cells = Vec::with_capacity(members.len() * self.parts.width);
        for member in members {
            cells.extend_from_slice(self.parts.cells(member.number));
        }
        let positions = self.parts.with_cells(&cells).positions(0..members.len())?;
        let mut labels = self.blank(members.len())?;
        self.label(&positions, &mut labels.values, &mut labels.move_values)?;
        Ok(labels)
    }

    /// Fills in a row for each of some positions. It fails if one is not covered.
    fn label(
        &self,
        positions: &[G::Position],
        values: &mut [f32],
        move_values: &mut [f32],
    ) -> Result<()> {
        let found = self.values.values(positions, self.control)?;
        values.iter_mut().set_from(found.iter().copied().map(points));
        let Some(index) = &self.index else { return Ok(()) };

        let game = self.parts.game;
        let mut moves = Vec::with_capacity(move_values.len());
        let mut successors = Vec::with_capacity(move_values.len());
        for (row, position) in positions.iter().enumerate() {
            game.for_each_move(position, |step, next| {
                moves.push((row, index.of(&step)));
                successors.push(next);
            });
        }
        let later = self.values.values(&successors, self.control)?;
        let mut best = vec![None; positions.len()];
        move_values.fill(f32::NAN);
        for ((row, action), next, value) in itertools::izip!(moves, &successors, later) {
            let value = value.seen_by(game.to_move(&positions[row]), game.to_move(next));
            move_values[row * index.len() + action] = points(value);
            best[row] = best[row].max(Some(value));
        }
        itertools::izip!(positions, found, best)
            .try_for_each(|(position, value, best)| check_value(game, position, value, best))
    }
}
