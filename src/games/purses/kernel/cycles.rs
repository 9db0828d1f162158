//! Settles the layouts whose value depends on others in the same layer.
//!
//! A ban takes away one carry, so a layout's [`Entry`] answers for all its flags: the value, the
//! carry that earns it, and the value without that carry. Entries start at the value of endless
//! play and only move away from it, so threads may update them in any order.

use std::hint::select_unpredictable;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32};

use super::scan::Edge;
use super::tiles::Tile;
use crate::error::Result;
use crate::runtime::buffer::Buffer;
use crate::solve::cell::Cell;

/// Below every value.
const NONE: i32 = -2047;

/// One word, so that no thread sees half of it: `| best: 12 | second: 12 | carry: 8 |`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Entry(u32);

impl Entry {
    #[inline(always)]
    fn new(best: i32, second: i32, carry: u8) -> Self {
        let (second, carry) =
            select_unpredictable((carry == 0) | (best == second), (best, 0), (second, carry));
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

/// The entries of a layer, and the sweep in which each last changed.
pub(super) struct Entries {
    entries: Buffer<AtomicU32>,
    changed: Buffer<AtomicU8>,
    /// It wraps round, which at worst adds needless updates.
    sweep: u8,
}

impl Entries {
    pub(super) fn new(layouts: usize) -> Result<Self> {
        Ok(Self { entries: Buffer::zeroed(layouts)?, changed: Buffer::zeroed(layouts)?, sweep: 0 })
    }

    pub(super) fn begin_sweep(&mut self) {
        self.sweep = self.sweep.wrapping_add(1);
    }
}

#[derive(Clone, Copy, Default)]
struct Node {
    layout: u32,
    mirror: u32,
    first_edge: u32,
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
    /// Adds a tile, and gives all its layouts their first entries. `places` is scratch space.
    pub(super) fn add<T: Cell>(
        &mut self,
        (tile, ways_out): (&Tile, &[T]),
        found: &[Edge],
        (entries, may_pass): (&Entries, bool),
        places: &mut Vec<[u32; 2]>,
    ) {
        places.clear();
        places.resize(tile.len(), [0, 0]);
        found.iter().for_each(|edge| places[edge.from as usize][0] += 1);
        let (entries, ways_out) = (&entries.entries[tile.start..], &ways_out[tile.start..]);
        let (mut first_edge, mut count) = (self.edges.len() as u32, self.nodes.len());
        // Every layout is written as a node, and only an open one is kept: that needs no branch.
        self.nodes.resize(count + tile.len(), Node::default());
        let (nodes, places) = (&mut self.nodes[..], &mut places[..]);
        tile.for_each_cell(|at, row, column| {
            let (way_out, edges) = (i32::from(Into::<i16>::into(ways_out[at])), places[at][0]);
            let open = (edges > 0) | (may_pass & (way_out < 0));
            let first = select_unpredictable(open, way_out.max(0), way_out);
            entries[at].store(Entry::new(first, first, 0).0, Relaxed);
            let (layout, mirror) = ((tile.start + at) as u32, tile.mirror(row, column) as u32);
            nodes[count] = Node {
                layout,
                mirror,
                first_edge,
                way_out: way_out.max(NONE) as i16,
                edges: edges as u16,
            };
            places[at] = [first_edge, count as u32];
            (first_edge, count) = (first_edge + edges, count + usize::from(open));
        });
        self.nodes.truncate(count);
        self.edges.resize(first_edge as usize, Edge::default());
        for edge in found {
            let [place, node] = &mut places[edge.from as usize];
            self.edges[*place as usize] = Edge { from: *node, ..*edge };
            *place += 1;
        }
    }

    pub(super) fn shrunk(mut self) -> Self {
        self.nodes.shrink_to_fit();
        self.edges.shrink_to_fit();
        self
    }

    /// Updates the nodes that read an entry which changed in this sweep or the last, or else
    /// `all`. Says whether any changed.
    pub(super) fn sweep(&self, entries: &Entries, may_pass: bool, all: bool) -> bool {
        let (sweep, changed, entries, mut any) =
            (entries.sweep, &*entries.changed, &*entries.entries, false);
        let mut update = |node: &Node| {
            let (new, own) = (self.entry(node, entries, may_pass), &entries[node.layout as usize]);
            if new.0 != own.load(Relaxed) {
                own.store(new.0, Relaxed);
                changed[node.layout as usize].store(sweep, Relaxed);
                any = true;
            }
        };
        if all {
            self.nodes.iter().for_each(&mut update);
            return any;
        }
        let is_fresh =
            |layout: u32| sweep.wrapping_sub(changed[layout as usize].load(Relaxed)) <= 1;
        let mut last = u32::MAX;
        for edge in self.edges.iter().filter(|edge| is_fresh(edge.to)) {
            if std::mem::replace(&mut last, edge.from) != edge.from {
                update(&self.nodes[edge.from as usize]);
            }
        }
        if may_pass {
            self.nodes
                .iter()
                .filter(|node| (node.way_out < 0) & is_fresh(node.mirror))
                .for_each(update);
        }
        any
    }

    #[inline(always)]
    fn entry(&self, node: &Node, entries: &[AtomicU32], may_pass: bool) -> Entry {
        // The opponent answers a pass with his best move, or with a pass that ends the game.
        let pass = if may_pass { -Entry::at(entries, node.mirror).best().max(0) } else { NONE };
        let mut best = pass.max(node.way_out.into());
        let (mut second, mut carry) = (best, 0);
        for edge in &self.edges[node.first_edge as usize..][..node.edges.into()] {
            let value = -Entry::at(entries, edge.to).under(edge.ban);
            carry = select_unpredictable(value > best, edge.carry, carry);
            (best, second) = (best.max(value), second.max(best.min(value)));
        }
        Entry::new(best, second, carry)
    }

    /// Writes the settled values into the task's cells, which begin at layout `first`.
    pub(super) fn conclude<T: Cell>(
        self,
        entries: &Entries,
        first: usize,
        cells: &mut [T],
    ) -> Vec<CostlyBan> {
        let mut bans = Vec::new();
        for Node { layout, .. } in self.nodes {
            let entry = Entry::at(&entries.entries, layout);
            cells[layout as usize - first] = T::of(entry.best());
            if entry.carry() != 0 {
                let loss = (entry.best() - entry.under(entry.carry())) as i16;
                bans.push(CostlyBan { layout, carry: entry.carry(), loss });
            }
        }
        bans
    }
}
