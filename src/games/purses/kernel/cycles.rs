//! Settles the layouts whose value depends on others in the same tier.
//!
//! A ban takes away one carry, so a layout's [`Entry`] answers for all its flags: the value, the
//! carry that earns it, and the value without that carry. Entries start at the value of endless
//! play and only move away from it, so threads may update them in any order.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32};

use super::scan::Edge;
use super::tiles::Tile;
use crate::error::Result;
use crate::games::purses::Passing;
use crate::games::purses::flags::CostlyBan;
use crate::runtime::buffer::Buffer;
use crate::solve::vectors::Cell;

/// Below every value.
const NONE: i32 = -2047;

/// One word, so that no thread sees half of it: `| best: 12 | second: 12 | carry: 8 |`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Entry(u32);

impl Entry {
    #[inline(always)]
    fn new(best: i32, second: i32, carry: u8) -> Self {
        let ban_costs = (carry != 0) & (best != second);
        let second = select_unpredictable(ban_costs, second, best);
        let carry = select_unpredictable(ban_costs, carry, 0);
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

    /// The value when the carry of this code is banned.
    #[inline(always)]
    fn under(self, ban: u8) -> i32 {
        (self.0 << (12 * u32::from(ban == self.carry()))) as i32 >> 20
    }
}

/// The entries of a tier, and the sweep in which each last changed.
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

    /// Some entries, for another rank.
    pub(super) fn pack(&self, layouts: Range<usize>) -> Vec<u32> {
        self.entries[layouts].iter().map(|entry| entry.load(Relaxed)).collect()
    }

    pub(super) fn unpack(&self, first: usize, packed: &[u32]) {
        self.entries[first..]
            .iter()
            .zip(packed)
            .for_each(|(entry, &word)| entry.store(word, Relaxed));
    }

    /// Takes in what another rank's sweep has [changed](Open::changes).
    pub(super) fn apply(&self, changes: &[[u32; 2]]) {
        for &[layout, word] in changes {
            self.entries[layout as usize].store(word, Relaxed);
            self.changed[layout as usize].store(self.sweep, Relaxed);
        }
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

/// For a layout of the tile at hand: first the number of its edges, and then where the next goes.
#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    edge: u32,
    node: u32,
}

/// The open layouts of one task, in order, with their edges.
pub(super) struct Open {
    may_pass: bool,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

impl Open {
    pub(super) fn new(passing: Passing) -> Self {
        Self { may_pass: passing == Passing::Free, nodes: Vec::new(), edges: Vec::new() }
    }

    /// Adds a tile, and gives all its layouts their first entries. `slots` is scratch space.
    pub(super) fn add<T: Cell>(
        &mut self,
        tile: &Tile,
        ways_out: &[T],
        found: &[Edge],
        entries: &Entries,
        slots: &mut Vec<Slot>,
    ) {
        slots.clear();
        slots.resize(tile.len(), Slot::default());
        let slots = &mut slots[..];
        for edge in found {
            slots[edge.from as usize].edge += 1;
        }

        let may_pass = self.may_pass;
        let entries = &entries.entries[tile.start..];
        let ways_out = &ways_out[tile.start..];
        let mut first_edge = self.edges.len() as u32;
        let mut count = self.nodes.len();
        // Every layout is written as a node, and only an open one is kept: that needs no branch.
        self.nodes.resize(count + tile.len(), Node::default());
        let nodes = &mut self.nodes[..];
        tile.for_each_cell(|at, row, column| {
            let way_out = ways_out[at].widened();
            let edges = slots[at].edge;
            let is_open = (edges > 0) | (may_pass & (way_out < 0));
            let first = select_unpredictable(is_open, way_out.max(0), way_out);
            entries[at].store(Entry::new(first, first, 0).0, Relaxed);
            nodes[count] = Node {
                layout: (tile.start + at) as u32,
                mirror: tile.mirror(row, column) as u32,
                first_edge,
                way_out: way_out.max(NONE) as i16,
                edges: edges as u16,
            };
            slots[at] = Slot { edge: first_edge, node: count as u32 };
            first_edge += edges;
            count += usize::from(is_open);
        });
        self.nodes.truncate(count);

        self.edges.resize(first_edge as usize, Edge::default());
        for edge in found {
            let slot = &mut slots[edge.from as usize];
            self.edges[slot.edge as usize] = Edge { from: slot.node, ..*edge };
            slot.edge += 1;
        }
    }

    pub(super) fn shrunk(mut self) -> Self {
        self.nodes.shrink_to_fit();
        self.edges.shrink_to_fit();
        self
    }

    /// Updates every node, and says whether any changed.
    pub(super) fn sweep_all(&self, entries: &Entries) -> bool {
        let mut any = false;
        for node in &self.nodes {
            any |= self.update(node, entries);
        }
        any
    }

    /// The same for the nodes that read an entry which changed in this sweep or the last.
    pub(super) fn sweep_stale(&self, entries: &Entries) -> bool {
        let sweep = entries.sweep;
        let changed = &*entries.changed;
        let is_fresh =
            |layout: u32| sweep.wrapping_sub(changed[layout as usize].load(Relaxed)) <= 1;
        let mut any = false;
        let mut last_updated = u32::MAX;
        for edge in &self.edges {
            if is_fresh(edge.to) && edge.from != last_updated {
                any |= self.update(&self.nodes[edge.from as usize], entries);
                last_updated = edge.from;
            }
        }
        if self.may_pass {
            for node in self.nodes.iter().filter(|node| (node.way_out < 0) & is_fresh(node.mirror))
            {
                any |= self.update(node, entries);
            }
        }
        any
    }

    /// The layouts and the entries that this sweep has changed.
    pub(super) fn changes(&self, entries: &Entries) -> Vec<[u32; 2]> {
        let layouts = self.nodes.iter().map(|node| node.layout);
        let changed = layouts
            .filter(|&layout| entries.changed[layout as usize].load(Relaxed) == entries.sweep);
        changed.map(|layout| [layout, Entry::at(&entries.entries, layout).0]).collect()
    }

    /// Says whether the node's entry changed.
    #[inline(always)]
    fn update(&self, node: &Node, entries: &Entries) -> bool {
        let new = self.entry(node, &entries.entries);
        let own = &entries.entries[node.layout as usize];
        let differs = new.0 != own.load(Relaxed);
        if differs {
            own.store(new.0, Relaxed);
            entries.changed[node.layout as usize].store(entries.sweep, Relaxed);
        }
        differs
    }

    #[inline(always)]
    fn entry(&self, node: &Node, entries: &[AtomicU32]) -> Entry {
        // The opponent answers a pass with his best move, or with a pass that ends the game.
        let pass =
            if self.may_pass { -Entry::at(entries, node.mirror).best().max(0) } else { NONE };
        let mut best = pass.max(node.way_out.into());
        let mut second = best;
        let mut carry = 0;
        for edge in &self.edges[node.first_edge as usize..][..node.edges.into()] {
            let value = -Entry::at(entries, edge.to).under(edge.ban);
            carry = select_unpredictable(value > best, edge.carry, carry);
            second = second.max(best.min(value));
            best = best.max(value);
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
                bans.push(CostlyBan { layout, carry: entry.carry().into(), loss });
            }
        }
        bans
    }
}
