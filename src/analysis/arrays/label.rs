//! The values of many rows, and of their moves.
//!
//! The rows are worked through by tiers, since values may hold only one at a time, and each result
//! then goes to its own row.

use std::ops::Range;

use itertools::Itertools;

use super::moves::ActionIndex;
use super::parts::Parts;
use super::zeros;
use crate::analysis::choices::Evaluation;
use crate::analysis::walk::{Member, Tiers};
use crate::error::Result;
use crate::model::{Space, Value};
use crate::runtime::{Control, threads};
use crate::solve::{Indexed, Solvable};

/// About the cells that a thread fills at a time.
const PART_CELLS: usize = 1 << 15;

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
    let look_up = |position: &_, _: &mut _| values.value(position);
    Ok(Labeller { values, parts, actions: 0, look_up }.run(control)?.values)
}

pub(crate) fn label<G: Solvable>(
    values: &dyn Indexed<Game = G>,
    parts: &Parts<G>,
    control: &Control,
) -> Result<Labels> {
    let index = ActionIndex::new(parts.game)?;
    let look_up = |position: &_, move_values: &mut [f32]| {
        let Evaluation { value, choices } = Evaluation::of(values, position)?;
        for choice in choices {
            move_values[index.of(&choice.step)] = points(choice.value);
        }
        Ok(value)
    };
    Labeller { values, parts, actions: index.len(), look_up }.run(control)
}

/// The bytes that labelling takes for a row with so many parts and actions.
pub(super) fn row_bytes(parts: usize, actions: usize) -> usize {
    // A list that has grown may have room for twice its members.
    parts * size_of::<i32>() + (1 + actions) * size_of::<f32>() + 2 * size_of::<Member>()
}

struct Labeller<'a, G: Solvable, F> {
    values: &'a dyn Indexed<Game = G>,
    parts: &'a Parts<'a, G>,
    actions: usize,
    /// Gives a position's value, and fills in those of its legal moves.
    look_up: F,
}

impl<G: Solvable, F> Labeller<'_, G, F>
where
    F: Fn(&G::Position, &mut [f32]) -> Result<Value> + Sync,
{
    fn run(&self, control: &Control) -> Result<Labels> {
        let rows = self.parts.rows();
        let actions = self.actions;
        control.afford(rows as u64, rows as f64 * row_bytes(self.parts.width, actions) as f64)?;
        let mut all = Labels {
            values: zeros(rows, 1, control)?,
            move_values: zeros(rows, actions, control)?,
        };
        let mut done = 0;
        for (_, members) in self.by_tiers(control)?.in_order(self.values.plan()) {
            let len = threads::fine_part(members.len() as u64) as usize;
            let parts = members.chunks(len.min(PART_CELLS.div_ceil(1 + actions))).collect_vec();
            let work = |part: usize| Ok((parts[part], self.label(parts[part])?));
            threads::stream(parts.len(), &work, &mut |(members, labels)| {
                for (at, &Member { number: row, .. }) in members.iter().enumerate() {
                    all.values[row] = labels.values[at];
                    all.move_values[row * actions..][..actions]
                        .copy_from_slice(&labels.move_values[at * actions..][..actions]);
                }
                done += members.len() as u64;
                control.progress("labelling", done, rows as u64)
            })?;
        }
        Ok(all)
    }

    /// Fails at the first row that is impossible or not covered.
    fn by_tiers(&self, control: &Control) -> Result<Tiers> {
        let plan = self.values.plan();
        let place = |row: usize| {
            let position = self.parts.position(row)?;
            let place = plan.space().rank(&position).filter(|place| plan.covers(place.tier));
            place.ok_or_else(|| plan.outside(&position).in_row(row))
        };
        let places = |rows: Range<u64>| {
            let mut places = Vec::with_capacity(threads::PART as usize);
            for row in rows {
                places.push(place(row as usize)?);
            }
            Ok(places)
        };
        let parts = threads::parts(self.parts.rows() as u64).collect_vec();
        let mut tiers = Tiers::default();
        let mut rows = 0..;
        threads::stream(parts.len(), &|part| places(parts[part].clone()), &mut |places| {
            places.into_iter().zip(&mut rows).for_each(|(place, row)| tiers.add(place, row));
            control.check()
        })?;
        Ok(tiers)
    }

    fn label(&self, members: &[Member]) -> Result<Labels> {
        // The rows lie far apart, and a loop that only copies waits for many of them at once.
        let mut cells = Vec::with_capacity(members.len() * self.parts.width);
        for member in members {
            cells.extend_from_slice(self.parts.cells(member.number));
        }
        let parts = self.parts.with_cells(&cells);
        let mut values = Vec::with_capacity(members.len());
        let mut move_values = vec![f32::NAN; members.len() * self.actions];
        for row in 0..members.len() {
            let own = &mut move_values[row * self.actions..][..self.actions];
            values.push(points((self.look_up)(&parts.position(row)?, own)?));
        }
        Ok(Labels { values, move_values })
    }
}
