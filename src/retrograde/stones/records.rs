//! A band as a stream of cells: contents by rank, and for each the lanes that hold a position.

use super::band::Band;
use super::graph::Graph;
use super::sweep::Row;
use crate::error::Result;
use crate::retrograde::cell::{Cell, LANES};
use crate::values::{Sink, Source, StonesIndex, piles};

/// Calls `visit` with the rank and the stones held of all contents, until it fails.
fn for_each_held(
    index: &StonesIndex,
    mut visit: impl FnMut(usize, [usize; 2]) -> Result<()>,
) -> Result<()> {
    let (mut rank, mut outcome) = (0, Ok(()));
    piles::for_each(index.norms(), [index.cap; 2], &mut |_, left| {
        if outcome.is_ok() {
            outcome = visit(rank, left.map(|left| index.cap - left));
        }
        rank += 1;
    });
    outcome
}

pub(super) fn write<T: Cell>(
    (index, graph): (&StonesIndex, &Graph),
    (step, band): (usize, Band),
    rows: &[Row<T>],
    sink: &mut dyn Sink,
) -> Result<()> {
    let mut cells = Vec::new();
    for_each_held(index, |rank, held| {
        for lanes in band.lanes(held) {
            cells.extend(
                rows[graph.nodes[rank].row as usize][lanes]
                    .iter()
                    .map(|&cell| Into::<i16>::into(cell)),
            );
        }
        if cells.len() > 1 << 12 {
            sink.write(step, &cells)?;
            cells.clear();
        }
        Ok(())
    })?;
    sink.write(step, &cells)
}

pub(super) fn read<T: Cell>(
    (index, graph): (&StonesIndex, &Graph),
    (step, band): (usize, Band),
    rows: &mut [Row<T>],
    source: &mut dyn Source,
) -> Result<()> {
    for_each_held(index, |rank, held| {
        let mut cells = [0; LANES];
        band.lanes(held).into_iter().try_for_each(|lanes| source.read(step, &mut cells[lanes]))?;
        rows[graph.nodes[rank].row as usize] = cells.map(|cell| T::of(cell.into()));
        Ok(())
    })
}

/// Reads all records side by side, a content at a time, and deals their cells out to the sections.
pub(super) fn arrange(
    index: &StonesIndex,
    bands: &[Band],
    records: &mut dyn Source,
    sections: &mut dyn Sink,
) -> Result<()> {
    let side = index.cap + 1;
    let (mut by_living, mut cells) = (vec![0; side * side], [0; LANES]);
    for_each_held(index, |_, held @ [own, other]| {
        for (step, band) in bands.iter().enumerate().filter(|(_, band)| band.sum >= own + other) {
            let halves = band.lanes(held);
            let cells = &mut cells[..halves[0].len() + halves[1].len()];
            records.read(step, cells)?;
            for (lane, &cell) in halves.into_iter().flatten().zip(&*cells) {
                let living = band.living(lane) as usize;
                by_living[living * side + band.sum - living] = cell;
            }
        }
        (own..side)
            .try_for_each(|living| sections.write(living, &by_living[living * side..][other..side]))
    })
}
