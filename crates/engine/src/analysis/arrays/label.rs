//! Labelling: finding the values of many rows of positions, and the values of their moves.
//!
//! If the values hold only some tiers in memory at a time, the rows are looked up tier by tier, and
//! each result is then copied back to its row.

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

/// About how many cells of the result a thread fills at a time.
const PART_CELLS: usize = 1 << 12;

/// The values of some rows, in points.
pub struct Labels {
    /// The value of each row, for the side to move.
    pub values: Vec<f32>,
    /// The value of each action, or NaN where the action is illegal. With `n` actions, action `a`
    /// of row `r` is at `r * n + a`.
    pub move_values: Vec<f32>,
}

/// A value in points. An `f32` is exact for any value that a table holds.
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

/// The bytes that labelling takes for one row, given the numbers of parts and of actions.
pub(super) fn row_bytes(parts: usize, actions: usize) -> usize {
    // A `Member` counts twice, since a `Vec` that has grown may have twice the capacity it needs.
    parts * size_of::<i32>() + (1 + actions) * size_of::<f32>() + 2 * size_of::<Member>()
}

struct Labeller<'a, G: Solvable> {
    values: &'a dyn Indexed<Game = G>,
    parts: &'a Parts<'a, G>,
    /// `None` if only the positions are to be valued, and not their moves.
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
                // If some row is impossible or not covered, report the first such row instead.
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

    /// The place of each row. Fails at the first row that is impossible, or that the values do not
    /// cover.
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
        // The rows lie far apart in memory. Copying them in a loop of its own lets the processor
        // wait for many cache misses at once.
        let mut cells = Vec::with_capacity(members.len() * self.parts.width);
        for member in members {
            cells.extend_from_slice(self.parts.cells(member.number));
        }
        let positions = self.parts.with_cells(&cells).positions(0..members.len())?;
        let mut labels = self.blank(members.len())?;
        self.label(&positions, &mut labels.values, &mut labels.move_values)?;
        Ok(labels)
    }

    /// Fills in a row of `values` and of `move_values` for each position. Fails if a position is
    /// not covered, or if its value disagrees with its moves.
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
