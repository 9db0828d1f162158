//! Settles the layouts whose value depends on others in the same layer.
//!
//! A ban takes away one carry, so a layout's [`Entry`] answers for all its flags: the value, the
//! carry that earns it, and the value without that carry. Entries start at the value of endless
//! play and only move away from it, so threads may update them in any order.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::scan::Edge;
use super::tiles::Tile;
use crate::retrograde::cell::Cell;

/// Below every value.
const NONE: i32 = -2047;

/// One word, so that no thread sees half of it: `| best: 12 | second: 12 | carry: 8 |`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Entry(u32);

impl Entry {
    #[inline(always)]
    fn new(best: i32, second: i32, carry: u8) -> Self {
        let (second, carry) =
            if carry == 0 || best == second { (best, 0) } else { (second, carry) };
        Self((best << 20) as u32 | ((second as u32 & 0xfff) << 8) | u32::from(carry))
    }

    #[inline(always)]
    fn at(entries: &[AtomicU32], layout: u32) -> Self {
        Self(entries[layout as usize].load(Relaxed))
    }

    #[inline(always)]
    fn best(self) -> i32 {
        self.0 as i32 >> 20
    }

    #[inline(always)]
    fn carry(self) -> u8 {
        self.0 as u8
    }

    #[inline(always)]
    fn under(self, ban: u8) -> i32 {
        (self.0 << (12 * u32::from(ban == self.carry()))) as i32 >> 20
    }
}

/// A ban that lowers a layout's value.
#[derive(Clone, Copy)]
pub(super) struct CostlyBan {
    pub layout: u32,
    pub carry: u8,
    pub loss: i16,
}

struct Node {
    layout: u32,
    mirror: u32,
    way_out: i16,
    edges: u16,
}

/// The open layouts of one task, in order, with their edges.
#[derive(Default)]
pub(super) struct Open {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

impl Open {
    /// Adds a tile, and gives all its layouts their first entries. `starts` is scratch space.
    pub(super) fn add<T: Cell>(
        &mut self,
        (tile, ways_out): (&Tile, &[T]),
        found: &[(u32, Edge)],
        (entries, may_pass): (&[AtomicU32], bool),
        starts: &mut Vec<u32>,
    ) {
        starts.clear();
        starts.resize(tile.len(), 0);
        found.iter().for_each(|&(at, _)| starts[at as usize] += 1);
        let (entries, ways_out) = (&entries[tile.start..], &ways_out[tile.start..]);
        let mut end = self.edges.len() as u32;
        tile.for_each_cell(|at, row, column| {
            let (way_out, edges) = (i32::from(Into::<i16>::into(ways_out[at])), starts[at]);
            (starts[at], end) = (end, end + edges);
            let open = edges > 0 || may_pass && way_out < 0;
            let first = if open { way_out.max(0) } else { way_out };
            entries[at].store(Entry::new(first, first, 0).0, Relaxed);
            if open {
                let (layout, mirror) = ((tile.start + at) as u32, tile.mirror(row, column) as u32);
                self.nodes.push(Node {
                    layout,
                    mirror,
                    way_out: way_out.max(NONE) as i16,
                    edges: edges as u16,
                });
            }
        });
        self.edges.resize(end as usize, Edge::default());
        for &(at, edge) in found {
            self.edges[starts[at as usize] as usize] = edge;
            starts[at as usize] += 1;
        }
    }

    /// Updates every node once, and says whether any changed.
    pub(super) fn sweep(&self, entries: &[AtomicU32], may_pass: bool) -> bool {
        let (mut changed, mut rest) = (false, &self.edges[..]);
        for node in &self.nodes {
            let edges;
            (edges, rest) = rest.split_at(node.edges.into());
            // The opponent answers a pass with his best move, or with a pass that ends the game.
            let pass = if may_pass { -Entry::at(entries, node.mirror).best().max(0) } else { NONE };
            let mut best = pass.max(node.way_out.into());
            let (mut second, mut carry) = (best, 0);
            for edge in edges {
                let value = -Entry::at(entries, edge.to).under(edge.ban);
                carry = std::hint::select_unpredictable(value > best, edge.carry, carry);
                (best, second) = (best.max(value), second.max(best.min(value)));
            }
            let entry = Entry::new(best, second, carry);
            if entry != Entry::at(entries, node.layout) {
                entries[node.layout as usize].store(entry.0, Relaxed);
                changed = true;
            }
        }
        changed
    }

    /// Writes the settled values into the task's cells, which begin at layout `first`.
    pub(super) fn conclude<T: Cell>(
        self,
        entries: &[AtomicU32],
        first: usize,
        cells: &mut [T],
    ) -> Vec<CostlyBan> {
        let mut bans = Vec::new();
        for Node { layout, .. } in self.nodes {
            let entry = Entry::at(entries, layout);
            cells[layout as usize - first] = T::of(entry.best());
            if entry.carry() != 0 {
                let loss = (entry.best() - entry.under(entry.carry())) as i16;
                bans.push(CostlyBan { layout, carry: entry.carry(), loss });
            }
        }
        bans
    }
}
