//! Settles the open layouts, whose values depend on others in the same tier.
//!
//! Most moves lead to a layout that is not open, and so have their values at once. The moves to
//! open layouts are kept as edges, and swept until no entry changes. An edge starts at 0, the value
//! of endless play, and only moves away from 0, so threads may update entries in any order.

use std::hint::select_unpredictable;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::{Pod, Zeroable};
use stonepurse_engine::solve::vectors::Cell;

use super::entry::{Entry, NONE, Tally, Terms};
use super::numbering::{Marks, Numbering};
use super::scan::Move;

/// The entry of an open layout, by its number, after a sweep has changed it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Change {
    pub number: u32,
    pub entry: Entry,
}

/// The numbers of the entries that the last sweep changed, as a bit set. Numbers may share a bit,
/// so a few unchanged entries seem changed too. In return, a set of few changes fits the fastest
/// cache.
pub(super) struct Changed(Vec<u64>);

impl Changed {
    /// The bits to spend on each change, unless one bit for every number takes less.
    const SPARSENESS: usize = 512;

    pub(super) fn new(changes: &[Change], numbers: usize) -> Self {
        let bits = numbers.min(Self::SPARSENESS * changes.len());
        let mut words = vec![0; bits.div_ceil(64).next_power_of_two()];
        let last = words.len() - 1;
        for change in changes {
            words[(change.number as usize / 64) & last] |= 1 << (change.number % 64);
        }
        Self(words)
    }

    /// The index of the first of `numbers` whose entry may have changed.
    #[inline(always)]
    fn first_in(&self, numbers: &[u32]) -> Option<usize> {
        let last = self.0.len() - 1;
        let words = &self.0[..=last];
        let may_have = |number: u32| words[(number as usize / 64) & last] >> (number % 64) & 1 == 1;
        let mut skipped = 0;
        for numbers in numbers.as_chunks::<8>().0 {
            for (at, &number) in numbers.iter().enumerate() {
                if may_have(number) {
                    return Some(skipped + at);
                }
            }
            skipped += numbers.len();
        }
        Some(skipped + numbers[skipped..].iter().position(|&number| may_have(number))?)
    }
}

/// An open layout that has edges.
#[derive(Clone, Copy, Default)]
struct CycleNode {
    number: u32,
    /// The [`Entry`] of the layout's way out and of its moves to layouts that are not open.
    settled: u32,
    edges_end: u32,
}

/// The nodes of one task, in order, and their edges.
pub(super) struct Cycles {
    nodes: Vec<CycleNode>,
    /// By edge, the number of the open layout that the edge leads to.
    targets: Vec<u32>,
    /// By edge, the index in `nodes` of the node that the edge starts from.
    owners: Vec<u32>,
    terms: Vec<Terms>,
}

impl Cycles {
    /// Builds the nodes and edges of one task, and gives its open layouts their first entries.
    /// `entries` is the task's part of all entries, and begins at the number `first_number`.
    #[inline(always)]
    pub(super) fn new<T: Cell>(
        open: &Marks,
        mut moves: Vec<Move>,
        ways_out: &[T],
        numbering: &Numbering,
        first_number: usize,
        entries: &[AtomicU32],
    ) -> Self {
        let mut settled = Vec::with_capacity(entries.len());
        open.for_each(
            #[inline(always)]
            |layout| settled.push(Tally::of(ways_out[layout].into())),
        );
        // Only moves to open layouts are kept. To avoid a branch, every move is written at `len`,
        // and `len` advances only past a move that is kept.
        let mut len = 0;
        for at in 0..moves.len() {
            let Move { from, to, way_out, terms } = moves[at];
            let from = numbering.number(from as usize) - first_number as u32;
            let is_open = numbering.is_open(to as usize);
            let tally = &mut settled[from as usize];
            *tally =
                tally.with(select_unpredictable(is_open, NONE, terms.value(way_out)), terms.carry);
            moves[len] = Move { from, to: numbering.number(to as usize), way_out, terms };
            len += usize::from(is_open);
        }
        moves.truncate(len);
        let mut edges = vec![0; settled.len()];
        len = 0;
        for at in 0..moves.len() {
            let step = moves[at];
            let is_useful = step.terms.value(step.way_out) > settled[step.from as usize].second();
            edges[step.from as usize] += u32::from(is_useful);
            moves[len] = step;
            len += usize::from(is_useful);
        }
        moves.truncate(len);

        // Only a layout with edges becomes a node, again without a branch.
        let mut nodes = vec![CycleNode::default(); settled.len() + 1];
        len = 0;
        let mut edges_end = 0;
        for (at, (&settled, edges)) in settled.iter().zip(&mut edges).enumerate() {
            let has_edges = *edges > 0;
            let endless = select_unpredictable(has_edges, 0, NONE);
            entries[at].store(settled.with(endless, 0).entry().0, Relaxed);
            nodes[len] = CycleNode {
                number: (first_number + at) as u32,
                settled: settled.entry().0,
                edges_end,
            };
            edges_end += *edges;
            *edges = len as u32;
            len += usize::from(has_edges);
        }
        let mut cycles = Self {
            nodes: nodes[..len].to_vec(),
            targets: vec![0; moves.len()],
            owners: vec![0; moves.len()],
            terms: vec![Terms::default(); moves.len()],
        };
        for step in moves {
            cycles.add_edge(edges[step.from as usize], step);
        }
        cycles
    }

    #[inline(always)]
    fn add_edge(&mut self, owner: u32, step: Move) {
        let end = &mut self.nodes[owner as usize].edges_end;
        self.targets[*end as usize] = step.to;
        self.owners[*end as usize] = owner;
        self.terms[*end as usize] = step.terms;
        *end += 1;
    }

    /// Updates the nodes that have an edge to a changed entry, and returns the new changes. In the
    /// first sweep `changed` is `None`, and all nodes are updated.
    #[inline(always)]
    pub(super) fn sweep(&self, changed: Option<&Changed>, entries: &[AtomicU32]) -> Vec<Change> {
        let mut changes = Vec::new();
        let Some(changed) = changed else {
            for node in 0..self.nodes.len() {
                self.update(node, entries, &mut changes);
            }
            return changes;
        };
        let mut next = 0;
        while let Some(skipped) = changed.first_in(&self.targets[next..]) {
            let edge = next + skipped;
            let node = self.owners[edge] as usize;
            let own = Entry(entries[self.nodes[node].number as usize].load(Relaxed));
            if own.may_change_by(value(self.targets[edge], self.terms[edge], entries)) {
                self.update(node, entries, &mut changes);
                next = self.nodes[node].edges_end as usize;
            } else {
                next = edge + 1;
            }
        }
        changes
    }

    #[inline(always)]
    fn update(&self, node: usize, entries: &[AtomicU32], changes: &mut Vec<Change>) {
        let CycleNode { number, settled, edges_end } = self.nodes[node];
        let first = node.checked_sub(1).map_or(0, |earlier| self.nodes[earlier].edges_end);
        let edges = first as usize..edges_end as usize;
        let mut tally = Entry(settled).tally();
        for (&to, &terms) in self.targets[edges.clone()].iter().zip(&self.terms[edges]) {
            tally = tally.with(value(to, terms, entries), terms.carry);
        }
        let entry = tally.entry();
        if entry.0 != entries[number as usize].load(Relaxed) {
            entries[number as usize].store(entry.0, Relaxed);
            changes.push(Change { number, entry });
        }
    }
}

/// What an edge is worth now.
#[inline(always)]
fn value(to: u32, terms: Terms, entries: &[AtomicU32]) -> i16 {
    terms.value(Entry(entries[to as usize].load(Relaxed)).under(terms.ban))
}
