//! The general engine's work on one tier.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI16, AtomicU64};

use itertools::{Itertools, izip};

use super::expansion::{Edge, Expand, Expansion};
use super::frontier::{self, Listed};
use super::lower::LowerTiers;
use super::open::{Open, Sweep};
use super::worth::{DECIDED, NOTHING, Worths};
use crate::error::{Error, Result};
use crate::runtime::buffer::Buffer;
use crate::runtime::threads::{PART, fine_part};
use crate::solve::Job;
use crate::solve::vectors::Cell;
use crate::store::Cells;

/// The bytes that each position of the tier at hand takes, not counting its final value.
pub(super) const PER_POSITION: usize = size_of::<AtomicI16>();
/// The further bytes of an open position, not counting its edges.
pub(super) const PER_OPEN: usize = size_of::<Open>();

/// The positions that are expanded at a time. Their moves stay in the processor's cache.
const BATCH: usize = 1 << 10;
/// The cells that a thread takes at a time, where it only reads or copies them.
const LARGE_PART: usize = 1 << 16;
/// A sweep is *quiet* if it changes at most one in this many open positions. The frontier costs
/// about as much as this many sweeps, so it takes over after as many quiet ones.
const QUIET: u64 = 64;

const _: () = assert!(PART < 1 << u16::BITS, "an offset in a part fits `Open`");

/// The open positions in one range of ranks.
struct OpenPart {
    number: usize,
    first: u64,
    open: Vec<Open>,
    /// The edges of the open positions, or `None` if the edges did not fit in memory.
    edges: Option<Vec<Edge>>,
}

impl OpenPart {
    fn edge_bytes(&self) -> u64 {
        self.edges.as_ref().map_or(0, |edges| (edges.capacity() * size_of::<Edge>()) as u64)
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.open[..]) + self.edge_bytes() as usize
    }

    fn listed(&self) -> impl Iterator<Item = Listed<'_>> + Clone {
        self.open.iter().scan(self.edges.as_deref().unwrap_or_default(), |edges, open| {
            let rank = self.first as u32 + u32::from(open.offset);
            Some(Listed { rank, floor: open.floor, edges: edges.split_off(..open.edges as usize)? })
        })
    }
}

/// A tier's size, and the most bytes that it took while it was at hand.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Taken {
    pub positions: usize,
    pub bytes: usize,
}

/// One batch of lower tiers, and its place among the batches.
struct Batch<'a> {
    lower: LowerTiers<'a>,
    is_first: bool,
    is_last: bool,
}

pub(super) struct GeneralTier<'a> {
    moves: &'a dyn Expand,
    worths: Worths,
    job: &'a Job<'a>,
    cells: Buffer<AtomicI16>,
    /// How many ranks a part has.
    part_len: u64,
    /// The bytes that are left for edges.
    spare: AtomicU64,
}

impl<'a> GeneralTier<'a> {
    /// A tier of `size` ranks, which holds at most `edge_bytes` of edges at once.
    pub(super) fn new(
        moves: &'a dyn Expand,
        worths: Worths,
        size: u64,
        edge_bytes: u64,
        job: &'a Job<'a>,
    ) -> Result<Self> {
        let cells = Buffer::zeroed(size as usize)?;
        Ok(Self { moves, worths, job, cells, part_len: fine_part(size), spare: edge_bytes.into() })
    }

    pub(super) fn solve(&self) -> Result<(Cells, Taken)> {
        let all = 0..(self.cells.len() as u64).div_ceil(self.part_len);
        let own = self.job.workers.own(all).map(|(number, _)| number).collect_vec();
        let (parts, reach) = self.open(&own)?;
        let bytes = size_of_val(&self.cells[..]) + parts.iter().map(OpenPart::bytes).sum::<usize>();
        self.all_gather(&own)?;
        self.settle(parts, self.largest_of_all_ranks(reach)?)?;
        Ok((self.stored()?, Taken { positions: self.cells.len(), bytes }))
    }

    fn ranks_of(&self, part: usize) -> Range<u64> {
        let first = part as u64 * self.part_len;
        first..(self.cells.len() as u64).min(first + self.part_len)
    }

    fn cells_of(&self, part: usize) -> &[AtomicI16] {
        let Range { start, end } = self.ranks_of(part);
        &self.cells[start as usize..end as usize]
    }

    /// Sends the cells of `parts` to the cluster's other ranks, and receives the parts that they
    /// send. Returns whether any rank had a part to send.
    fn all_gather(&self, parts: &[usize]) -> Result<bool> {
        let pack = |part| self.cells_of(part).iter().map(|cell| cell.load(Relaxed)).collect();
        self.job.workers.all_gather(parts, &pack, &mut |part, values: &[i16]| {
            let pairs = self.cells_of(part).iter().zip(values);
            pairs.for_each(|(cell, &value)| cell.store(value, Relaxed));
        })
    }

    fn largest_of_all_ranks(&self, own: i32) -> Result<i32> {
        let mut largest = own;
        let mut take = |_, other: &[i32]| largest = largest.max(other[0]);
        self.job.workers.all_gather(&[0], &|_| vec![own], &mut take)?;
        Ok(largest)
    }

    /// The sweep with this `number`, counted from 1. No worth is larger than `reach`.
    fn sweep(&self, number: i32, reach: i32) -> Sweep<'_> {
        // After `n` sweeps, every end that is at most `n` plies away has been found.
        let by_plies = (i32::from(DECIDED) - number).max(1);
        let certain = if self.worths.counts_plies() { by_plies } else { reach };
        Sweep { cells: &self.cells, worths: self.worths, certain }
    }

    /// Lists the moves of these parts. Returns their open positions, and the size of the largest
    /// way out. Every worth is at most that large, since it comes from some way out.
    fn open(&self, parts: &[usize]) -> Result<(Vec<OpenPart>, i32)> {
        let mut opened = Vec::new();
        let mut unread = self.job.reads.len();
        self.job.pin_in_batches(&mut |pinned| {
            let is_first = unread == self.job.reads.len();
            unread -= pinned.ids().len();
            let lower = LowerTiers::new(self.job, Some(pinned), self.worths);
            let batch = Batch { lower, is_first, is_last: unread == 0 };
            opened = self.job.workers.try_map(parts, |&part| self.open_part(part, &batch))?;
            Ok(())
        })?;
        let reach = opened.iter().map(|&(_, reach)| reach).max().unwrap_or(0);
        Ok((opened.into_iter().map(|(part, _)| part).collect(), reach))
    }

    /// Values a part's moves into one batch of lower tiers. Between batches, the cells hold the
    /// ways out so far. The last batch opens the positions, and counts as the first sweep.
    fn open_part(&self, number: usize, batch: &Batch) -> Result<(OpenPart, i32)> {
        let ranks = self.ranks_of(number).collect_vec();
        let cells = self.cells_of(number);
        let mut part = OpenPart { number, first: ranks[0], open: Vec::new(), edges: None };
        let mut edges = Vec::new();
        let mut reach = 0;
        let mut expansion = Expansion::default();
        let mut open = Vec::new();
        for (first, ranks) in (0u16..).step_by(BATCH).zip(ranks.chunks(BATCH)) {
            expansion.clear();
            self.moves.expand(ranks, &batch.lower, &mut expansion)?;
            reach = reach.max(self.reach(&expansion.floors)?);
            let mut start = 0;
            for (offset, cell, &floor, &end) in
                izip!(first.., &cells[usize::from(first)..], &expansion.floors, &expansion.ends)
            {
                let earlier = if batch.is_first { NOTHING } else { cell.load(Relaxed) };
                let floor = floor.max(earlier.into()) as i16;
                let edges = end - std::mem::replace(&mut start, end);
                let is_open = batch.is_last && edges > 0;
                cell.store(if is_open { floor.max(0) } else { floor }, Relaxed);
                if is_open {
                    open.push(Open { offset, floor, edges });
                }
            }
            // With several batches, some cells still hold ways out, and so none may be read.
            if batch.is_first && batch.is_last {
                self.sweep(1, i32::MAX).run(part.first, &mut open, &mut expansion.edges);
            }
            part.open.append(&mut open);
            edges.extend_from_slice(&expansion.edges);
        }
        part.open.shrink_to_fit();
        if batch.is_last {
            self.keep(&mut part, &edges);
        }
        Ok((part, reach))
    }

    /// Fails unless every floor fits a cell. Returns the size of the largest.
    fn reach(&self, floors: &[i32]) -> Result<i32> {
        // The size of `i32::MIN` wraps round to itself, and so never counts.
        let reach = floors.iter().map(|floor| floor.wrapping_abs()).fold(0, i32::max);
        if reach <= i16::MAX.into() {
            return Ok(reach);
        }
        Err(Error::Rules(format!(
            "in tier {}, {} points are still to come, and a table holds at most {}; count in \
             larger units",
            self.job.tier,
            reach / 2,
            i16::MAX / 2
        )))
    }

    /// Gives a part its `edges` to keep, if there is room for them.
    fn keep(&self, part: &mut OpenPart, edges: &[Edge]) {
        let bytes = size_of_val(edges) as u64;
        let taken = self.spare.fetch_update(Relaxed, Relaxed, |spare| spare.checked_sub(bytes));
        part.edges = taken.is_ok().then(|| edges.to_vec());
    }

    /// Sweeps the open positions until no cell changes.
    fn settle(&self, mut parts: Vec<OpenPart>, reach: i32) -> Result<()> {
        let workers = self.job.workers;
        if self.is_in_order(&parts) {
            return parts.iter().try_for_each(|part| {
                self.sweep(2, reach).settle_in_order(part.listed());
                workers.control.check()
            });
        }
        let mut quiet = 0;
        for number in 2.. {
            parts.retain(|part| !part.open.is_empty());
            let sweep = self.sweep(number, reach);
            if quiet >= QUIET && self.fits_frontier(&parts) {
                let open = parts.iter().flat_map(OpenPart::listed);
                return frontier::settle(sweep, open, workers.control);
            }
            let open: u64 = parts.iter().map(|part| part.open.len() as u64).sum();
            let is_tight = quiet >= QUIET || parts.iter().any(|part| part.edges.is_none());
            let changes =
                workers.try_map(&mut parts, |part| self.sweep_part(part, sweep, is_tight))?;
            quiet += u64::from(changes.iter().sum::<u64>() * QUIET <= open);
            let changed = parts.iter().zip(changes).filter(|&(_, changes)| changes > 0);
            if !self.all_gather(&changed.map(|(part, _)| part.number).collect_vec())? {
                break;
            }
        }
        Ok(())
    }

    /// Whether all edges are at hand, and each leads to a lower rank.
    fn is_in_order(&self, parts: &[OpenPart]) -> bool {
        let descends = |from: Listed| from.edges.iter().all(|to| to.rank() < from.rank as usize);
        !self.job.workers.has_other_ranks()
            && parts.iter().all(|part| part.edges.is_some() && part.listed().all(descends))
    }

    fn fits_frontier(&self, parts: &[OpenPart]) -> bool {
        let positions = parts.iter().map(|part| part.open.len()).sum();
        let edges: Option<usize> = parts.iter().map(|part| Some(part.edges.as_ref()?.len())).sum();
        let fits = |edges| frontier::bytes(positions, edges) <= self.spare.load(Relaxed);
        !self.job.workers.has_other_ranks()
            && edges.is_some_and(|edges| u32::try_from(edges).is_ok() && fits(edges))
    }

    /// Returns how many cells have changed. If memory `is_tight`, a part that has dropped half of
    /// its edges gives their room back.
    fn sweep_part(&self, part: &mut OpenPart, sweep: Sweep, is_tight: bool) -> Result<u64> {
        let held = part.edge_bytes();
        let mut edges = part.edges.take().map_or_else(|| self.list_again(part), Ok)?;
        let changes = sweep.run(part.first, &mut part.open, &mut edges);
        if held > 0 && (!is_tight || 2 * edges.len() > edges.capacity()) {
            part.edges = Some(edges);
        } else {
            self.spare.fetch_add(held, Relaxed);
            self.keep(part, &edges);
        }
        Ok(changes)
    }

    fn list_again(&self, part: &mut OpenPart) -> Result<Vec<Edge>> {
        let mut edges = Vec::new();
        let mut expansion = Expansion::default();
        let unread = LowerTiers::new(self.job, None, self.worths);
        for open in part.open.chunks_mut(BATCH) {
            let ranks = open.iter().map(|open| part.first + u64::from(open.offset)).collect_vec();
            expansion.clear();
            self.moves.expand(&ranks, &unread, &mut expansion)?;
            let mut start = 0;
            for (open, &end) in open.iter_mut().zip(&expansion.ends) {
                open.edges = end - std::mem::replace(&mut start, end);
            }
            edges.extend_from_slice(&expansion.edges);
        }
        Ok(edges)
    }

    /// The tier's cells as they are stored, in one byte each if they all fit.
    fn stored(&self) -> Result<Cells> {
        let worths = self.worths;
        let largest = |cells: &[AtomicI16]| {
            cells.iter().map(|cell| worths.convert(cell.load(Relaxed)).abs()).fold(0, i16::max)
        };
        let largest = self.job.workers.map(self.cells.chunks(LARGE_PART), largest)?;
        match largest.into_iter().fold(0, i16::max) {
            i16::MAX if worths.counts_plies() => Err(Error::Rules(format!(
                "in tier {}, a win takes over {} plies, which no table holds; give the game a \
                 `unit`, so that plies are not counted",
                self.job.tier,
                i16::MAX - 2
            ))),
            largest if i8::holds(largest as usize) => self.stored_as::<i8>(),
            _ => self.stored_as::<i16>(),
        }
    }

    fn stored_as<T: Cell>(&self) -> Result<Cells> {
        let worths = self.worths;
        let mut values = Buffer::<T>::zeroed(self.cells.len())?;
        let pairs = values.chunks_mut(LARGE_PART).zip(self.cells.chunks(LARGE_PART));
        self.job.workers.for_each(pairs, |(values, cells)| {
            for (value, cell) in values.iter_mut().zip(cells) {
                *value = T::of(worths.convert(cell.load(Relaxed)).into());
            }
        })?;
        Ok(T::into_cells(values))
    }
}
