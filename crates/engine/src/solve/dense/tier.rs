//! The dense engine's passes over one tier.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI16, AtomicU64};

use super::open::{self, Edge, Open};
use crate::error::{Error, Result};
use crate::model::{Place, Space, Value};
use crate::runtime::buffer::Buffer;
use crate::runtime::threads::{PART, fine_part};
use crate::solve::check::Checker;
use crate::solve::vectors::Cell;
use crate::solve::{Job, Solvable};
use crate::store::{Cells, Slice};

/// The bytes that a position of the tier at hand takes if it is open, not counting its edges and
/// its final value.
pub(super) const BYTES_PER_POSITION: usize = size_of::<AtomicI16>() + size_of::<Open>();
/// Stands in a cell in place of the way out, if every move of the position stays in the tier.
const NO_WAY_OUT: i16 = i16::MIN;

/// The cells that a thread takes at a time, where it only reads or copies them.
const LARGE_PART: usize = 1 << 16;

const _: () = assert!(PART <= 1 << u16::BITS, "an offset in a part fits `Open`");

/// The open positions in one range of ranks.
struct DensePart {
    number: usize,
    ranks: Range<u64>,
    open: Vec<Open>,
    /// The edges of the open positions, or `None` if the edges did not fit in memory.
    edges: Option<Vec<Edge>>,
}

impl DensePart {
    fn bytes(&self) -> usize {
        size_of_val(&self.open[..]) + self.edges.as_deref().map_or(0, size_of_val)
    }
}

/// A tier's size, and the most bytes that it took while it was at hand.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Taken {
    pub positions: usize,
    pub bytes: usize,
}

/// Whether the first pass can read a lower tier in the current batch.
#[derive(Clone, Copy)]
enum Lower<'a> {
    /// The lower tier is not a dependency of the tier at hand.
    Unread,
    InOtherBatch,
    Pinned(&'a Cells),
}

/// The tier at hand. Its methods return `None` if the space or the game breaks a promise, and a
/// [`Checker`] can then say which.
pub(super) struct DenseTier<'a, G: Solvable> {
    game: &'a G,
    space: &'a G::Space,
    tier: usize,
    job: &'a Job<'a>,
    cells: Buffer<AtomicI16>,
    /// How many ranks a part has.
    part_len: u64,
}

impl<'a, G: Solvable> DenseTier<'a, G> {
    pub(super) fn new(game: &'a G, space: &'a G::Space, job: &'a Job<'a>) -> Result<Self> {
        Ok(Self {
            game,
            space,
            tier: job.tier,
            job,
            cells: Buffer::zeroed(space.size(job.tier) as usize)?,
            part_len: fine_part(space.size(job.tier)),
        })
    }

    /// The tier's values, with at most `edge_bytes` of edges held at once.
    pub(super) fn solve(&self, edge_bytes: u64) -> Result<Option<(Cells, Taken)>> {
        let workers = self.job.workers;
        let own: Vec<_> = workers
            .own(0..(self.cells.len() as u64).div_ceil(self.part_len))
            .map(|(number, _)| number)
            .collect();
        if !self.value_ways_out(&own)? {
            return Ok(None);
        }
        self.all_gather(&own)?;
        let reach = self.reach()?;

        let spare = AtomicU64::new(edge_bytes);
        let parts = workers.map(&own, |&number| self.open_part(number, reach, &spare))?;
        let Some(mut parts) = parts.into_iter().collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let bytes =
            size_of_val(&self.cells[..]) + parts.iter().map(DensePart::bytes).sum::<usize>();
        workers.for_each(&parts, |part| self.start(part, reach))?;
        self.all_gather(&own)?;
        loop {
            parts.retain(|part| !part.open.is_empty());
            let changes = workers
                .map(&mut parts, |part| Some(self.sweep(part, reach)?.then_some(part.number)))?;
            let Some(changes) = changes.into_iter().collect::<Option<Vec<_>>>() else {
                return Ok(None);
            };
            if !self.all_gather(&changes.into_iter().flatten().collect::<Vec<_>>())? {
                break;
            }
        }
        drop(parts);
        let values =
            if i8::holds(reach as usize) { self.values::<i8>() } else { self.values::<i16>() }?;
        Ok(Some((values, Taken { positions: self.cells.len(), bytes })))
    }

    fn ranks_of(&self, part: usize) -> Range<u64> {
        let first = part as u64 * self.part_len;
        first..(self.cells.len() as u64).min(first + self.part_len)
    }

    /// Sends the cells of `parts` to the cluster's other ranks, and receives the parts that they
    /// send. Returns whether any rank had a part to send.
    fn all_gather(&self, parts: &[usize]) -> Result<bool> {
        let cells = |part| self.cells_of(&self.ranks_of(part));
        let pack = |part| cells(part).iter().map(|cell| cell.load(Relaxed)).collect();
        self.job.workers.all_gather(parts, &pack, &mut |part, values: &[i16]| {
            cells(part).iter().zip(values).for_each(|(cell, &value)| cell.store(value, Relaxed));
        })
    }

    /// Calls `visit` with each position and its offset in `ranks`.
    #[inline]
    fn for_each(
        &self,
        ranks: &Range<u64>,
        mut visit: impl FnMut(usize, &G::Position) -> Option<()>,
    ) -> Option<()> {
        let len = (ranks.end - ranks.start) as usize;
        let mut offset = 0;
        let mut is_sound = true;
        self.space.unrank(self.tier, ranks.clone(), |position| {
            is_sound = is_sound && offset < len && visit(offset, &position).is_some();
            offset += 1;
        });
        (is_sound && offset == len).then_some(())
    }

    fn cells_of(&self, ranks: &Range<u64>) -> &[AtomicI16] {
        &self.cells[ranks.start as usize..ranks.end as usize]
    }

    /// The first pass, over these parts. Returns whether the space and the game are sound.
    fn value_ways_out(&self, parts: &[usize]) -> Result<bool> {
        let checker = Checker::new(self.game, self.space, self.tier)?;
        let mut is_first = true;
        let mut is_sound = true;
        self.job.pin_in_batches(&mut |pinned| {
            let mut lower = vec![Lower::Unread; self.tier];
            let by_tier = pinned.by_tier(self.tier, |tier| pinned.slice(Slice::Values.of(tier)));
            for id in self.job.reads {
                lower[id.tier] = by_tier[id.tier].map_or(Lower::InOtherBatch, Lower::Pinned);
            }
            let reaches = self.job.workers.map(parts, |&part| {
                let ranks = self.ranks_of(part);
                checker.check(ranks.start..ranks.start + 1).ok()?;
                self.raise_ways_out(ranks, &lower, is_first)
            })?;
            is_first = false;
            is_sound &= !reaches.contains(&None);
            self.check_reach(reaches.into_iter().flatten().max().unwrap_or(0))
        })?;
        Ok(is_sound)
    }

    /// Raises the ways out of `ranks` by the moves that lead into the current batch of lower tiers.
    /// Returns the size of the largest gain or loss among the positions' best such moves.
    fn raise_ways_out(&self, ranks: Range<u64>, lower: &[Lower], is_first: bool) -> Option<u32> {
        let cells = self.cells_of(&ranks);
        let mut reach = 0;
        self.for_each(&ranks, |offset, position| {
            let place = Place { tier: self.tier, rank: ranks.start + offset as u64 };
            if self.space.rank(position) != Some(place) {
                return None;
            }
            let way_out = self.way_out(position, lower)?.map(Value::halves);
            reach = reach.max(way_out.map_or(0, i32::unsigned_abs));
            let before = if is_first { NO_WAY_OUT } else { cells[offset].load(Relaxed) };
            // A way out that does not fit a cell is refused by `check_reach`, before any cell is
            // read.
            cells[offset]
                .store(way_out.map_or(before, |halves| before.max(halves as i16)), Relaxed);
            Some(())
        })?;
        Some(reach)
    }

    /// The size of the largest gain or loss in the tier. Every value is a way out, the negation of
    /// a way out, or 0, so the largest way out bounds all values.
    fn reach(&self) -> Result<i16> {
        let largest = |cells: &[AtomicI16]| {
            let ways_out = cells.iter().map(|cell| cell.load(Relaxed));
            // The absolute value of `NO_WAY_OUT` wraps round to `i16::MIN`, so it never counts.
            ways_out.map(i16::wrapping_abs).fold(0, i16::max)
        };
        Ok(self
            .job
            .workers
            .map(self.cells.chunks(LARGE_PART), largest)?
            .into_iter()
            .fold(0, i16::max))
    }

    /// What is still to come by the result, if the game is over, and otherwise by the best move
    /// into a lower tier of the current batch. `Some(None)` means that there is no such move, and
    /// `None` that the space or the game breaks a promise.
    #[inline]
    fn way_out(&self, position: &G::Position, lower: &[Lower]) -> Option<Option<Value>> {
        let game = self.game;
        let standing = game.standing(position);
        if let Some(result) = game.result(position) {
            return Some(Some(result - standing));
        }
        let mover = game.to_move(position);
        let mut best = None;
        let mut has_moves = false;
        let mut is_sound = true;
        game.for_each_move(position, |_, next| {
            has_moves = true;
            let owner = game.to_move(&next);
            let gain = game.standing(&next).seen_by(mover, owner) - standing;
            if self.space.tier_of(&next) == Some(self.tier) {
                is_sound &= gain == Value::ZERO;
                return;
            }
            let place = self.space.rank(&next);
            match place.and_then(|Place { tier, rank }| Some((lower.get(tier)?, rank as usize))) {
                Some((Lower::Pinned(values), rank)) if rank < values.len() => {
                    let to_come = Value::from_halves(values.get(rank).into());
                    best = best.max(Some(gain + to_come.seen_by(mover, owner)));
                }
                Some((Lower::InOtherBatch, _)) => {}
                _ => is_sound = false,
            }
        });
        (is_sound && has_moves).then_some(best)
    }

    fn check_reach(&self, reach: u32) -> Result<()> {
        i16::try_from(reach).map(drop).map_err(|_| {
            Error::Rules(format!(
                "in tier {}, {} points are still to come, and a table holds at most {}; count in \
                 larger units",
                self.tier,
                reach / 2,
                i16::MAX / 2
            ))
        })
    }

    /// Adds the moves of a position that stay in the tier and that `is_useful` accepts.
    #[inline]
    fn list_edges(
        &self,
        position: &G::Position,
        edges: &mut Vec<Edge>,
        is_useful: impl Fn(usize, bool) -> bool,
    ) -> Option<u32> {
        let first = edges.len();
        let mover = self.game.to_move(position);
        let mut is_sound = true;
        self.game.for_each_move(position, |_, next| {
            if self.space.tier_of(&next) != Some(self.tier) {
                return;
            }
            let moves_again = self.game.to_move(&next) == mover;
            match self.space.rank(&next).filter(|place| place.rank < self.cells.len() as u64) {
                Some(Place { rank, .. }) if is_useful(rank as usize, moves_again) => {
                    edges.push(Edge::new(rank, moves_again));
                }
                Some(_) => {}
                None => is_sound = false,
            }
        });
        is_sound.then_some((edges.len() - first) as u32)
    }

    /// The second pass. It only reads the cells, which still hold the ways out.
    fn open_part(&self, number: usize, reach: i16, spare: &AtomicU64) -> Option<DensePart> {
        let ranks = self.ranks_of(number);
        let floor_at = |rank: usize| self.cells[rank].load(Relaxed).max(-reach);
        let mut open = Vec::new();
        let mut edges = Vec::new();
        self.for_each(&ranks, |offset, position| {
            let floor = floor_at(ranks.start as usize + offset);
            if floor < reach && self.game.result(position).is_none() {
                // The opponent gets at least his own floor.
                let is_useful = |rank, moves_again| moves_again || -floor_at(rank) > floor;
                let count = self.list_edges(position, &mut edges, is_useful)?;
                if count > 0 {
                    open.push(Open { offset: offset as u16, floor, edges: count });
                }
            }
            Some(())
        })?;
        open.shrink_to_fit();
        edges.shrink_to_fit();
        let bytes = size_of_val(&edges[..]) as u64;
        let fits = spare.fetch_update(Relaxed, Relaxed, |spare| spare.checked_sub(bytes)).is_ok();
        Some(DensePart { number, ranks, open, edges: fits.then_some(edges) })
    }

    /// Gives the settled positions their final values, and the open positions their starting
    /// values.
    fn start(&self, part: &DensePart, reach: i16) {
        let cells = self.cells_of(&part.ranks);
        for cell in cells {
            cell.store(cell.load(Relaxed).max(-reach), Relaxed);
        }
        for position in &part.open {
            cells[usize::from(position.offset)].store(position.floor.max(0), Relaxed);
        }
    }

    /// One sweep of the third pass over a part. Returns whether any cell changed.
    fn sweep(&self, part: &mut DensePart, reach: i16) -> Option<bool> {
        let edges = match &mut part.edges {
            Some(edges) => edges,
            None => &mut self.list_again(&part.ranks, &mut part.open)?,
        };
        Some(open::sweep(&mut part.open, edges, self.cells_of(&part.ranks), &self.cells, reach))
    }

    fn list_again(&self, ranks: &Range<u64>, open: &mut [Open]) -> Option<Vec<Edge>> {
        let mut edges = Vec::new();
        let mut open = open.iter_mut().peekable();
        self.for_each(ranks, |offset, position| {
            if let Some(open) = open.next_if(|open| usize::from(open.offset) == offset) {
                open.edges = self.list_edges(position, &mut edges, |_, _| true)?;
            }
            Some(())
        })?;
        Some(edges)
    }

    fn values<T: Cell>(&self) -> Result<Cells> {
        let mut values = Buffer::<T>::zeroed(self.cells.len())?;
        let pairs = values.chunks_mut(LARGE_PART).zip(self.cells.chunks(LARGE_PART));
        self.job.workers.for_each(pairs, |(values, cells)| {
            for (value, cell) in values.iter_mut().zip(cells) {
                *value = T::of(cell.load(Relaxed).into());
            }
        })?;
        Ok(T::into_cells(values))
    }
}
