//! A step as a stream of cells: for each content of the piles, by rank, what is still to come in
//! each of the step's layers that has stones enough, by the mover's living stones.

use std::ops::Range;

use itertools::Itertools;

use super::graph::Graph;
use super::store::{Packed, Solved};
use crate::error::Result;
use crate::games::stones::piles::{self, Piles};
use crate::games::stones::space::StonesIndex;
use crate::model::Value;
use crate::model::{Index, Sink, Source};
use crate::solve::cell::Cell;

/// The mover's living stones in the layers of a sum that have room for the stones held.
pub(super) fn livings(index: &StonesIndex, sum: usize, [own, other]: [usize; 2]) -> Range<usize> {
    let end = (sum + 1).saturating_sub(other).min(index.cap + 1);
    own.max(sum.saturating_sub(index.cap)).min(end)..end
}

/// The value of endless play, which the engine's cells include and records do not.
pub(super) fn standing(index: &StonesIndex, [own, other]: [usize; 2]) -> i16 {
    index.game().endless_value(Value::points(own as i16 - other as i16)).halves() as i16
}

/// Calls `visit` with all contents and the stones that they hold, until it fails.
fn for_each(
    index: &StonesIndex,
    mut visit: impl FnMut(&Piles, [usize; 2]) -> Result<()>,
) -> Result<()> {
    let mut outcome = Ok(());
    piles::for_each(index.norms(), [index.cap; 2], &mut |piles, left| {
        if outcome.is_ok() {
            outcome = visit(piles, left.map(|left| index.cap - left));
        }
    });
    outcome
}

/// `layers` are whole, and in the order of the mover's living stones.
pub(super) fn write<T: Cell>(
    (index, graph): (&StonesIndex, &Graph),
    sum: usize,
    layers: &[Solved<T>],
    sink: &mut dyn Sink,
) -> Result<()> {
    let (fewest, mut cells) = (layers[0].living[0], Vec::new());
    let standings = layers.iter().map(|layer| standing(index, layer.living)).collect_vec();
    for_each(index, |piles, held| {
        let (slot, stones) = graph.locate(piles);
        let to_come =
            |at: usize| Into::<i16>::into(layers[at].packed.get(slot, stones)) - standings[at];
        cells.extend(livings(index, sum, held).map(|own| to_come(own - fewest)));
        if cells.len() > 1 << 12 {
            sink.write(sum, &cells)?;
            cells.clear();
        }
        Ok(())
    })?;
    sink.write(sum, &cells)
}

pub(super) fn read<T: Cell>(
    (index, graph): (&StonesIndex, &Graph),
    sum: usize,
    source: &mut dyn Source,
) -> Result<Vec<Solved<T>>> {
    let all = livings(index, sum, [0, 0]);
    let mut layers: Vec<Packed<T>> =
        all.clone().map(|_| Packed::new(graph, graph.slots.len())).try_collect()?;
    let mut cells = vec![0; all.len()];
    for_each(index, |piles, held| {
        let ((slot, stones), livings) = (graph.locate(piles), livings(index, sum, held));
        source.read(sum, &mut cells[..livings.len()])?;
        for (own, &to_come) in livings.zip(&cells) {
            let (layer, value) =
                (&mut layers[own - all.start], to_come + standing(index, [own, sum - own]));
            let place = layer.place(slot, stones);
            layer.cells[place] = T::of(value.into());
        }
        Ok(())
    })?;
    let solved = |(own, packed): (usize, Packed<T>)| {
        let places = itertools::iproduct!(0..graph.slots.len(), 0..graph.shape.emptied_states());
        let emptied = places.map(|(slot, followed)| packed.get(slot, [0, followed])).collect();
        Solved { living: [own, sum - own], packed, emptied }
    };
    Ok(all.zip(layers).map(solved).collect())
}

/// Reads all records side by side, a content at a time, and deals their cells out to the sections.
pub(super) fn arrange(
    index: &StonesIndex,
    records: &mut dyn Source,
    sections: &mut dyn Sink,
) -> Result<()> {
    let side = index.cap + 1;
    let (mut by_living, mut cells) = (vec![0; side * side], vec![0; side]);
    for_each(index, |_, held @ [own, other]| {
        for sum in own + other..=2 * index.cap {
            let livings = livings(index, sum, held);
            records.read(sum, &mut cells[..livings.len()])?;
            livings
                .zip(&cells)
                .for_each(|(living, &cell)| by_living[living * side + sum - living] = cell);
        }
        (own..side)
            .try_for_each(|living| sections.write(living, &by_living[living * side..][other..side]))
    })
}
