//! The open positions of a part of a tier, and their sweep.
//!
//! A cell starts at 0, or at a way out above that, and from then on only moves away from 0. So
//! threads may read each other's cells at any time, and a loss that has shown stays a loss.

use std::sync::atomic::AtomicI16;
use std::sync::atomic::Ordering::Relaxed;

/// The largest tier whose ranks fit an edge.
pub(super) const MOST_RANKS: u64 = 1 << 31;

/// A move inside the tier: `| rank: 31 | whether the same side moves again: 1 |`.
#[derive(Clone, Copy)]
pub(super) struct Edge(u32);

impl Edge {
    #[inline]
    pub(super) fn new(rank: u64, moves_again: bool) -> Self {
        debug_assert!(rank < MOST_RANKS);
        Self((rank as u32) << 1 | u32::from(moves_again))
    }

    #[inline]
    fn worth(self, cells: &[AtomicI16]) -> i16 {
        let value = cells[(self.0 >> 1) as usize].load(Relaxed);
        if self.0 & 1 == 1 { value } else { -value }
    }
}

pub(super) struct Open {
    /// The position's rank, counted from the part's first rank.
    pub offset: u16,
    /// The least that the position's value can be.
    pub floor: i16,
    /// How many of the part's edges belong to this position. They come right after the edges of the
    /// previous open position.
    pub edges: u32,
}

/// Gives each open position the best of its moves, and drops the positions and edges that are
/// settled. `own` are the part's cells, and `cells` the whole tier's. No gain or loss is larger
/// than `reach`. Returns whether any cell changed.
pub(super) fn sweep(
    open: &mut Vec<Open>,
    edges: &mut Vec<Edge>,
    own: &[AtomicI16],
    cells: &[AtomicI16],
    reach: i16,
) -> bool {
    let mut changed = false;
    let mut read = 0;
    let mut kept = 0;
    open.retain_mut(|position| {
        let first_kept = kept;
        let mut best = position.floor;
        for at in read..read + position.edges as usize {
            let edge = edges[at];
            let worth = edge.worth(cells);
            best = best.max(worth);
            // Drop a losing move that is no better than the floor, since it can only get worse.
            edges[kept] = edge;
            kept += usize::from(worth > position.floor.min(-1));
        }
        read += position.edges as usize;

        let cell = &own[usize::from(position.offset)];
        if best != cell.load(Relaxed) {
            cell.store(best, Relaxed);
            changed = true;
        }
        if best == reach {
            kept = first_kept;
        }
        position.edges = (kept - first_kept) as u32;
        position.edges > 0
    });
    edges.truncate(kept);
    changed
}
