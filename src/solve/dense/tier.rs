//! The dense engine's passes over one tier.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI16, AtomicU64};

use super::open::{self, Edge, Open};
use crate::error::{Error, Result};
use crate::model::{Place, Space, Value};
use crate::runtime::Control;
use crate::runtime::buffer::Buffer;
use crate::runtime::threads::{self, PART, parts};
use crate::solve::Solvable;
use crate::solve::check::Checker;
use crate::solve::vectors::Cell;
use crate::store::{Cells, MemoryStore, Slice};

/// What the tier at hand takes beside its values and its edges, if all of it is open.
pub(super) const BYTES_PER_POSITION: usize = size_of::<AtomicI16>() + size_of::<Open>();
/// In place of the way out, where every move stays in the tier.
const NO_WAY_OUT: i16 = i16::MIN;

const _: () = assert!(PART <= 1 << u16::BITS, "an offset in a part fits `Open`");

/// The open positions among some ranks.
struct Part {
    ranks: Range<u64>,
    open: Vec<Open>,
    /// `None` if they did not fit in memory.
    edges: Option<Vec<Edge>>,
}

/// A method returns `None` where the space or the game breaks a promise. The checker can say how.
pub(super) struct TierPass<'a, G: Solvable> {
    game: &'a G,
    space: &'a G::Space,
    tier: usize,
    /// By tier, the values of the dependencies.
    lower: Vec<Option<&'a Cells>>,
    cells: Buffer<AtomicI16>,
    control: &'a Control,
}

impl<'a, G: Solvable> TierPass<'a, G> {
    pub(super) fn new(
        game: &'a G,
        space: &'a G::Space,
        tier: usize,
        store: &'a MemoryStore,
        control: &'a Control,
    ) -> Result<Self> {
        let mut lower = vec![None; tier];
        for dependency in space.dependencies(tier) {
            lower[dependency] = Some(store.slice(dependency, Slice::Values));
        }
        let cells = Buffer::zeroed(space.size(tier) as usize)?;
        Ok(Self { game, space, tier, lower, cells, control })
    }

    /// The tier's values, with at most `edge_bytes` of edges held at once.
    pub(super) fn solve(&self, edge_bytes: u64) -> Result<Option<Cells>> {
        let checker = Checker::new(self.game, self.space, self.tier)?;
        let reaches = self.map_parts(|ranks| {
            checker.check(ranks.start..ranks.start + 1).ok()?;
            self.value_ways_out(ranks)
        })?;
        let Some(reaches) = reaches else { return Ok(None) };
        let reach = self.check_reach(reaches.into_iter().max().unwrap_or(0))?;

        let spare = AtomicU64::new(edge_bytes);
        let Some(mut parts) = self.map_parts(|ranks| self.open_part(ranks, reach, &spare))? else {
            return Ok(None);
        };
        threads::for_each(&parts, |part| self.start(part, reach));
        loop {
            parts.retain(|part| !part.open.is_empty());
            let sweep = |part: &mut Part| self.control.check().map(|()| self.sweep(part, reach));
            let changes: Option<Vec<bool>> =
                threads::try_map(&mut parts, sweep)?.into_iter().collect();
            match changes {
                None => return Ok(None),
                Some(changes) if changes.contains(&true) => {}
                Some(_) => break,
            }
        }
        drop(parts);
        if i8::holds(reach as usize) { self.values::<i8>() } else { self.values::<i16>() }.map(Some)
    }

    fn map_parts<T: Send>(
        &self,
        work: impl Fn(Range<u64>) -> Option<T> + Sync,
    ) -> Result<Option<Vec<T>>> {
        let work = |ranks| self.control.check().map(|()| work(ranks));
        Ok(threads::try_map(parts(self.cells.len() as u64), work)?.into_iter().collect())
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

    /// The first pass. Returns the largest gain or loss among these ways out.
    fn value_ways_out(&self, ranks: Range<u64>) -> Option<u32> {
        let cells = self.cells_of(&ranks);
        let mut reach = 0;
        self.for_each(&ranks, |offset, position| {
            let place = Place { tier: self.tier, rank: ranks.start + offset as u64 };
            if self.space.rank(position) != Some(place) {
                return None;
            }
            let way_out = self.way_out(position)?.map(Value::halves);
            reach = reach.max(way_out.map_or(0, i32::unsigned_abs));
            // One that does not fit is refused by `check_reach`, before any cell is read.
            cells[offset].store(way_out.map_or(NO_WAY_OUT, |halves| halves as i16), Relaxed);
            Some(())
        })?;
        Some(reach)
    }

    /// What is still to come if the game ends here or the tier is left at once, where it can be.
    #[inline]
    fn way_out(&self, position: &G::Position) -> Option<Option<Value>> {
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
            } else if let Some(to_come) = self.lower_value(&next) {
                best = best.max(Some(gain + to_come.seen_by(mover, owner)));
            } else {
                is_sound = false;
            }
        });
        (is_sound && has_moves).then_some(best)
    }

    #[inline]
    fn lower_value(&self, position: &G::Position) -> Option<Value> {
        let Place { tier, rank } = self.space.rank(position)?;
        let values = self.lower.get(tier).copied()??;
        (rank < values.len() as u64).then(|| Value::from_halves(values.get(rank as usize).into()))
    }

    /// Every value is a way out, its negation or 0, so the largest way out bounds them all.
    fn check_reach(&self, reach: u32) -> Result<i16> {
        i16::try_from(reach).map_err(|_| {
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
    fn open_part(&self, ranks: Range<u64>, reach: i16, spare: &AtomicU64) -> Option<Part> {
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
        Some(Part { ranks, open, edges: fits.then_some(edges) })
    }

    /// Gives the settled positions their values, and the open ones their first.
    fn start(&self, part: &Part, reach: i16) {
        let cells = self.cells_of(&part.ranks);
        for cell in cells {
            cell.store(cell.load(Relaxed).max(-reach), Relaxed);
        }
        for position in &part.open {
            cells[usize::from(position.offset)].store(position.floor.max(0), Relaxed);
        }
    }

    /// The third pass, once. Returns whether any cell changed.
    fn sweep(&self, part: &mut Part, reach: i16) -> Option<bool> {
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
        let pairs = values.chunks_mut(PART as usize).zip(self.cells.chunks(PART as usize));
        threads::for_each(pairs, |(values, cells)| {
            for (value, cell) in values.iter_mut().zip(cells) {
                *value = T::of(cell.load(Relaxed).into());
            }
        });
        Ok(T::into_cells(values))
    }
}
