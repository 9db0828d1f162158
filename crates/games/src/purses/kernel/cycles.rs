//! Settles the open layouts, whose values depend on others in the same tier.
//!
//! Every entry starts at 0, the value of endless play, and only moves away from 0. Each change is
//! passed back along the edges that lead to its layout, round after round, until none is left. The
//! order makes no difference to the result.
//!
//! The open layouts are cut into *regions*. A region has the edges from its own layouts, sorted by
//! where they lead, and only its thread writes its entries.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::{Pod, Zeroable};
use fearless_simd::Level;
use stonepurse_engine::error::Result;
use stonepurse_engine::runtime::buffer::{Buffer, prefetch};
use stonepurse_engine::runtime::workers::Workers;
use stonepurse_engine::solve::vectors::with_simd;

use super::edges::{Edge, Sorter, TaskEdges};
use super::entry::Entry;
use super::numbering::Numbering;

/// Each region looks at every change, so there are only about this many.
const REGIONS: usize = 16;
/// The fewest edges that are worth a region, and the most that one is given.
const REGION_EDGES: [usize; 2] = [1 << 16, 1 << 30];

/// Memory is asked for this many layouts at a time, so that the waits overlap.
const BATCH: usize = 64;

/// A change to the entry of the open layout with this number.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Change {
    number: u32,
    old: Entry,
    new: Entry,
}

struct Region<'a> {
    tasks: &'a [TaskEdges],
    entries: &'a [AtomicU32],
    /// For each number from the region's first on, how many of its edges are not known to lose.
    unlost: Vec<u8>,
    /// The layouts that the region's edges lead to. For each of them, `starts` says where its edges
    /// begin in `sources`.
    targets: Numbering,
    starts: Vec<u32>,
    sources: Buffer<Edge>,
}

/// Fills the `entries` of all open layouts, which must be 0, from the edges of this rank's `tasks`.
pub(super) fn settle(
    tasks: &[TaskEdges],
    entries: &[AtomicU32],
    level: Level,
    workers: &Workers,
) -> Result<()> {
    let mut regions = workers
        .try_map(regions(tasks), |tasks| with_simd!(level, _simd => Region::new(tasks, entries)))?;
    let mut changes = workers.map(&mut regions, Region::begin)?;
    loop {
        let mut others = Vec::new();
        workers.all_gather(&[0], &|_| changes.concat(), &mut |_, theirs| others.extend(theirs))?;
        for Change { number, new, .. } in &others {
            entries[*number as usize].store(new.0, Relaxed);
        }
        changes.push(others);
        if changes.iter().all(Vec::is_empty) {
            return Ok(());
        }
        changes = workers
            .map(&mut regions, |region| with_simd!(level, _simd => region.follow(&changes)))?;
    }
}

fn edges(tasks: &[TaskEdges]) -> usize {
    tasks.iter().map(|task| task.all().len()).sum()
}

fn regions(tasks: &[TaskEdges]) -> impl Iterator<Item = &[TaskEdges]> {
    let [least, most] = REGION_EDGES;
    let share = (edges(tasks) / REGIONS).clamp(least, most);
    let mut edges = 0;
    tasks.split_inclusive(move |task| {
        edges = if edges >= share { 0 } else { edges } + task.all().len();
        edges >= share
    })
}

impl<'a> Region<'a> {
    #[inline(always)]
    fn new(tasks: &'a [TaskEdges], entries: &'a [AtomicU32]) -> Result<Self> {
        let mut targets = Numbering::new(entries.len());
        for task in tasks {
            task.all().iter().for_each(|edge| targets.mark(edge.number as usize));
        }
        let targets = targets.counted();
        let mut starts = vec![0; targets.number(entries.len()) as usize + 1];
        let first = tasks[0].numbers.start;
        let mut unlost = vec![0; tasks[tasks.len() - 1].numbers.end - first];
        for task in tasks {
            for edge in task.all() {
                starts[targets.number(edge.number as usize) as usize] += 1;
            }
        }
        let mut sources = Buffer::zeroed(edges(tasks))?;
        let mut sorter = Sorter::new(&mut sources, &mut starts);
        for task in tasks {
            for number in task.numbers.clone() {
                unlost[number - first] = task.of(number).len() as u8;
                for &edge in task.of(number) {
                    let back = Edge { number: number as u32, ..edge };
                    sorter.put(targets.number(edge.number as usize), back);
                }
            }
        }
        Ok(Self { tasks, entries, unlost, targets, starts, sources })
    }

    #[inline(always)]
    fn entry(&self, number: usize) -> Entry {
        Entry(self.entries[number].load(Relaxed))
    }

    #[inline(always)]
    fn set(&self, number: usize, new: Entry, changes: &mut Vec<Change>) {
        let old = self.entry(number);
        if new != old {
            self.entries[number].store(new.0, Relaxed);
            changes.push(Change { number: number as u32, old, new });
        }
    }

    /// Gives each layout the entry that it has while all edges are worth 0.
    fn begin(&mut self) -> Vec<Change> {
        let mut changes = Vec::new();
        for task in self.tasks {
            for number in task.numbers.clone() {
                self.set(number, task.first_entry(number), &mut changes);
            }
        }
        changes
    }

    /// Passes some `changes` back along the region's edges, and returns the changes that follow.
    #[inline(always)]
    fn follow(&mut self, changes: &[Vec<Change>]) -> Vec<Change> {
        let mut following = Vec::new();
        let mut falling = Vec::new();
        for changes in changes.iter().flat_map(|changes| changes.chunks(BATCH)) {
            let mut found = [(0, 0); BATCH];
            let mut len = 0;
            for (at, change) in changes.iter().enumerate() {
                let target = self.targets.number(change.number as usize) as usize;
                prefetch(&self.starts[target]);
                found[len] = (at, target);
                len += usize::from(self.targets.is_marked(change.number as usize));
            }
            for &(_, target) in &found[..len] {
                prefetch(&self.sources[self.starts[target] as usize]);
            }
            for &(at, target) in &found[..len] {
                self.pass_back(changes[at], target, &mut following, &mut falling);
            }
        }
        self.work_out(falling, &mut following);
        following
    }

    /// Passes a change back along the edges to its layout, which is this `target` of the region. A
    /// rise takes effect at once. What a fall does depends on the other edges, so the layouts that
    /// it may change are only noted as `falling`.
    #[inline(always)]
    fn pass_back(
        &mut self,
        Change { old, new, .. }: Change,
        target: usize,
        following: &mut Vec<Change>,
        falling: &mut Vec<u32>,
    ) {
        let first = self.tasks[0].numbers.start;
        let sources = self.starts[target] as usize..self.starts[target + 1] as usize;
        for &Edge { number, terms } in &self.sources[sources] {
            let entry = self.entry(number as usize);
            let (was, value) = (terms.value_of(old), terms.value_of(new));
            let unlost = &mut self.unlost[number as usize - first];
            *unlost -= u8::from((was == 0) & (value < 0));
            // With two edges that do not lose, one is left under any ban.
            if (value < was) & (*unlost < 2) & (entry.second() <= was) {
                falling.push(number);
            } else if value > entry.second().max(0) {
                self.set(number as usize, entry.raised(value, terms.carry), following);
            }
        }
    }

    /// Works out the entries of the layouts with these `numbers` from all their edges.
    #[inline(always)]
    fn work_out(&self, mut numbers: Vec<u32>, changes: &mut Vec<Change>) {
        numbers.sort_unstable();
        numbers.dedup();
        let mut tasks = self.tasks;
        for numbers in numbers.chunks(BATCH) {
            let mut found = [&tasks[0]; BATCH];
            for (task, &number) in found.iter_mut().zip(numbers) {
                while tasks[0].numbers.end <= number as usize {
                    tasks = &tasks[1..];
                }
                *task = &tasks[0];
                task.prefetch(number as usize);
            }
            for (task, &number) in found.iter().zip(numbers) {
                self.set(number as usize, task.entry(number as usize, self.entries), changes);
            }
        }
    }
}
