//! The moves between open layouts.
//!
//! Most moves lead to a layout that is not open, and so have their values at once. Only the moves
//! to open layouts are kept, as *edges*.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::{Pod, Zeroable};
use stonepurse_engine::runtime::buffer::{prefetch, prefetch_all};
use stonepurse_engine::solve::vectors::Cell;

use super::entry::{Entry, NONE, Tally, Terms};
use super::numbering::{Marks, Numbering};
use super::scan::Move;

/// An edge, with the number of the open layout at its far end.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, packed(2))]
pub(super) struct Edge {
    pub number: u32,
    pub terms: Terms,
}

/// The edges from the open layouts of one task.
pub(super) struct TaskEdges {
    /// The numbers of those layouts.
    pub numbers: Range<usize>,
    /// For each layout, the entry of its way out and of its moves to layouts that are not open.
    settled: Vec<Entry>,
    /// Where each layout's edges begin in `edges`, and where the last ones end.
    starts: Vec<u32>,
    edges: Vec<Edge>,
}

impl TaskEdges {
    /// `open` marks the layouts that have these `numbers`, and `moves` are their useful moves.
    #[inline(always)]
    pub(super) fn new<T: Cell>(
        open: &Marks,
        numbers: Range<usize>,
        mut moves: Vec<Move>,
        ways_out: &[T],
        numbering: &Numbering,
    ) -> Self {
        let mut settled = Vec::with_capacity(numbers.len());
        open.for_each(
            #[inline(always)]
            |layout| settled.push(Tally::of(ways_out[layout].into())),
        );
        retain(
            &mut moves,
            #[inline(always)]
            |step| {
                let is_open = numbering.is_marked(step.to as usize);
                step.from = numbering.number(step.from as usize) - numbers.start as u32;
                step.to = numbering.number(step.to as usize);
                let value = select_unpredictable(is_open, NONE, step.terms.value(step.way_out));
                let tally = &mut settled[step.from as usize];
                *tally = tally.with(value, step.terms.carry);
                is_open
            },
        );
        let mut starts = vec![0; numbers.len() + 1];
        retain(
            &mut moves,
            #[inline(always)]
            |step| {
                let is_useful =
                    step.terms.value(step.way_out) > settled[step.from as usize].second();
                starts[step.from as usize] += u32::from(is_useful);
                is_useful
            },
        );
        let mut edges = vec![Edge::default(); moves.len()];
        let mut sorter = Sorter::new(&mut edges, &mut starts);
        for Move { from, to, terms, .. } in moves {
            sorter.put(from, Edge { number: to, terms });
        }
        Self { numbers, settled: settled.into_iter().map(Tally::entry).collect(), starts, edges }
    }

    pub(super) fn all(&self) -> &[Edge] {
        &self.edges
    }

    /// The edges from the layout with this number.
    #[inline(always)]
    pub(super) fn of(&self, number: usize) -> &[Edge] {
        let at = number - self.numbers.start;
        &self.edges[self.starts[at] as usize..self.starts[at + 1] as usize]
    }

    /// A layout's entry while all its edges are worth 0.
    #[inline(always)]
    pub(super) fn first_entry(&self, number: usize) -> Entry {
        let settled = self.settled[number - self.numbers.start].tally();
        // Further edges of the same value change nothing.
        let edges = self.of(number).iter().take(2);
        edges.fold(settled, |tally, edge| tally.with(0, edge.terms.carry)).entry()
    }

    /// Asks the processor for what [`entry`](Self::entry) reads of this task.
    #[inline(always)]
    pub(super) fn prefetch(&self, number: usize) {
        prefetch(&self.settled[number - self.numbers.start]);
        prefetch_all(self.of(number));
    }

    /// A layout's entry, by the present `entries` of the layouts that its edges lead to.
    #[inline(always)]
    pub(super) fn entry(&self, number: usize, entries: &[AtomicU32]) -> Entry {
        let mut tally = self.settled[number - self.numbers.start].tally();
        for &Edge { number, terms } in self.of(number) {
            let after = Entry(entries[number as usize].load(Relaxed));
            tally = tally.with(terms.value_of(after), terms.carry);
        }
        tally.entry()
    }
}

/// Like [`Vec::retain_mut`], but without a branch: every move is written, and the length grows only
/// past a move that is kept.
#[inline(always)]
fn retain(moves: &mut Vec<Move>, mut keep: impl FnMut(&mut Move) -> bool) {
    let mut len = 0;
    for at in 0..moves.len() {
        let mut step = moves[at];
        let is_kept = keep(&mut step);
        moves[len] = step;
        len += usize::from(is_kept);
    }
    moves.truncate(len);
}

/// Sorts edges by keys that have been counted.
pub(super) struct Sorter<'a> {
    sorted: &'a mut [Edge],
    next: &'a mut [u32],
}

impl<'a> Sorter<'a> {
    /// `counts` has the number of edges for each key, and then a 0. Once all edges are put, it has
    /// the index in `sorted` at which each key's edges begin.
    #[inline(always)]
    pub(super) fn new(sorted: &'a mut [Edge], counts: &'a mut [u32]) -> Self {
        assert!(u32::try_from(sorted.len()).is_ok(), "a task or a region has fewer edges");
        let mut end = 0;
        for count in counts.iter_mut() {
            end += *count;
            *count = end;
        }
        Self { sorted, next: counts }
    }

    #[inline(always)]
    pub(super) fn put(&mut self, key: u32, edge: Edge) {
        let next = &mut self.next[key as usize];
        *next -= 1;
        self.sorted[*next as usize] = edge;
    }
}
