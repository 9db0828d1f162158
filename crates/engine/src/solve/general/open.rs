//! The open positions of a part of a tier, and their sweep.
//!
//! A cell starts at 0, and from then on only moves away from 0. So threads may read each other's
//! cells at any time, a win that has shown can only get better, and a loss only worse.

use std::cell::Cell;
use std::hint::select_unpredictable;
use std::sync::atomic::AtomicI16;
use std::sync::atomic::Ordering::Relaxed;

use super::expansion::Edge;
use super::frontier::Listed;
use super::worth::Worths;

thread_local! {
    /// Room for the worths of a part's edges. It is kept from sweep to sweep.
    static WORTHS: Cell<Vec<i16>> = const { Cell::new(Vec::new()) };
}

/// A position whose worth may still change.
pub(super) struct Open {
    /// The position's rank, counted from the part's first rank.
    pub offset: u16,
    /// The least that the position is worth.
    pub floor: i16,
    /// How many of the part's edges belong to this position. They come right after the edges of the
    /// previous open position.
    pub edges: u32,
}

/// One sweep over a tier.
#[derive(Clone, Copy)]
pub(super) struct Sweep<'a> {
    /// The worths of the whole tier.
    pub cells: &'a [AtomicI16],
    pub worths: Worths,
    /// A worth of this size or more is final.
    pub certain: i32,
}

impl Sweep<'_> {
    #[inline(always)]
    pub(super) fn worth(&self, edge: Edge) -> i32 {
        self.worths.before(self.cells[edge.rank()].load(Relaxed).into(), edge.moves_again())
    }

    /// Gives the `open` positions their final worths, one after another. Each edge must lead to a
    /// position that is final, or that comes earlier.
    pub(super) fn settle_in_order<'a>(self, open: impl Iterator<Item = Listed<'a>>) {
        for Listed { rank, floor, edges } in open {
            let best = edges.iter().map(|&edge| self.worth(edge)).fold(floor.into(), i32::max);
            self.cells[rank as usize].store(best as i16, Relaxed);
        }
    }

    /// Gives each open position the best of its moves, and drops the positions and edges that are
    /// settled. The part begins at the rank `first`. Returns how many cells have changed.
    pub(super) fn run(self, first: u64, open: &mut Vec<Open>, edges: &mut Vec<Edge>) -> u64 {
        let own = &self.cells[first as usize..];
        let list = &mut edges[..];
        // In a loop of their own, many reads of cells wait for the memory at once.
        let mut all = WORTHS.take();
        all.clear();
        all.extend(list.iter().map(|edge| self.cells[edge.rank()].load(Relaxed)));
        for (worth, edge) in all.iter_mut().zip(&*list) {
            *worth = self.worths.before((*worth).into(), edge.moves_again()) as i16;
        }
        let mut changed = 0;
        let mut read = 0;
        let mut kept = 0;
        open.retain_mut(|position| {
            let first_kept = kept;
            let own_edges = read..read + position.edges as usize;
            read = own_edges.end;
            let worths = all[own_edges.clone()].iter().map(|&worth| i32::from(worth));
            let mut floor = i32::from(position.floor);
            let best = worths.clone().fold(floor, i32::max);
            if best < self.certain {
                // A win can only get better, and so is a floor too.
                floor = if best > 0 { best } else { floor };
                for (at, worth) in own_edges.zip(worths) {
                    let is_final = worth <= -self.certain;
                    floor = floor.max(select_unpredictable(is_final, worth, floor));
                    // A losing move that is no better than the floor can only get worse.
                    list[kept] = list[at];
                    kept += usize::from(worth > floor.min(-1));
                }
            }

            let cell = &own[usize::from(position.offset)];
            if best != i32::from(cell.load(Relaxed)) {
                cell.store(best as i16, Relaxed);
                changed += 1;
            }
            position.floor = floor as i16;
            position.edges = (kept - first_kept) as u32;
            position.edges > 0
        });
        edges.truncate(kept);
        WORTHS.set(all);
        changed
    }
}
