//! Settles the open positions of a tier backwards along their edges, each edge once.
//!
//! A sweep reads every open edge, however few cells change, so a tier with very long distances
//! would take as many sweeps. Here positions are settled one by one, the largest gain or loss
//! first. A position is settled as a gain once one edge gains, and as a loss once all edges lose.

use std::collections::BinaryHeap;
use std::sync::atomic::Ordering::Relaxed;

use super::expansion::Edge;
use super::open::Sweep;
use crate::error::Result;
use crate::runtime::Control;

/// The bytes that an open position takes here, with its place in the queue.
const PER_POSITION: usize = size_of::<Waiting>() + 2 * size_of::<u32>() + 2 * size_of::<u64>();
/// The bytes that an edge takes here.
const PER_EDGE: usize = size_of::<Edge>();

/// An open position, as a part lists it.
pub(super) struct Listed<'a> {
    pub rank: u32,
    pub floor: i16,
    pub edges: &'a [Edge],
}

struct Waiting {
    floor: i16,
    is_settled: bool,
    /// The edges whose positions are not settled yet.
    unknown: u32,
}

/// The bytes needed for so many open positions and edges.
pub(super) fn bytes(positions: usize, edges: usize) -> u64 {
    (positions * PER_POSITION + edges * PER_EDGE) as u64
}

/// Gives the `open` positions, whose ranks must rise, their final worths. All other cells must be
/// final already.
pub(super) fn settle<'a>(
    sweep: Sweep,
    open: impl Iterator<Item = Listed<'a>> + Clone,
    control: &Control,
) -> Result<()> {
    let ranks: Vec<u32> = open.clone().map(|position| position.rank).collect();
    let index_of = |edge: &Edge| ranks.binary_search(&(edge.rank() as u32)).ok();

    // `reversed[starts[i]..starts[i + 1]]` are the edges that lead to the open position `i`. Each
    // holds the index of the position that it comes from in place of a rank.
    let mut starts = vec![0u32; ranks.len() + 1];
    for position in open.clone() {
        control.check()?;
        position.edges.iter().filter_map(index_of).for_each(|to| starts[to] += 1);
    }
    for at in 1..starts.len() {
        starts[at] += starts[at - 1];
    }
    let mut reversed = vec![Edge::new(0, false); starts[ranks.len()] as usize];
    let mut waiting = Vec::with_capacity(ranks.len());
    for (from, Listed { mut floor, edges, .. }) in (0..).zip(open) {
        control.check()?;
        let mut unknown = 0;
        for edge in edges {
            let Some(to) = index_of(edge) else {
                floor = floor.max(sweep.worth(*edge) as i16);
                continue;
            };
            starts[to] -= 1;
            reversed[starts[to] as usize] = Edge::new(from, edge.moves_again());
            unknown += 1;
        }
        waiting.push(Waiting { floor, is_settled: false, unknown });
    }

    let entry = |at: usize, Waiting { floor, unknown, .. }: &Waiting| {
        (*floor > 0 || *unknown == 0).then_some((floor.unsigned_abs(), at as u32))
    };
    let mut queue: BinaryHeap<_> =
        waiting.iter().enumerate().filter_map(|(at, position)| entry(at, position)).collect();
    while let Some((_, at)) = queue.pop() {
        control.check()?;
        let at = at as usize;
        if std::mem::replace(&mut waiting[at].is_settled, true) {
            continue;
        }
        let worth = waiting[at].floor.into();
        for edge in &reversed[starts[at] as usize..starts[at + 1] as usize] {
            let from = &mut waiting[edge.rank()];
            let worth = sweep.worths.before(worth, edge.moves_again()) as i16;
            let is_better = worth > from.floor;
            from.unknown -= 1;
            if !from.is_settled && (is_better || from.unknown == 0) {
                from.floor = from.floor.max(worth);
                queue.extend(entry(edge.rank(), from));
            }
        }
    }
    // From a position that was never settled, neither side can force a gain.
    for (&rank, position) in ranks.iter().zip(waiting) {
        sweep.cells[rank as usize]
            .store(if position.is_settled { position.floor } else { 0 }, Relaxed);
    }
    Ok(())
}
