//! What play can reach in the stone game.

use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use stonepurse_engine::error::Result;
use stonepurse_engine::model::{BySide, Place, Side};
use stonepurse_engine::runtime::Control;
use stonepurse_engine::runtime::buffer::Buffer;
use stonepurse_engine::solve::Plan;
use stonepurse_engine::solve::reach::{Expand, Fresh, Marks, Tracing, Twin, TwinSet};

use super::lays::{LayList, Lays, Sizes};
use crate::stones::Stones;
use crate::stones::piles::Counts;

/// Nothing is banked, so a rank has two twins: one for each side to move.
pub(in crate::stones) const TRACING: Tracing<Stones> = Tracing {
    banked: |_| BySide::both(0),
    with_banked: |position, _| position,
    twins_share_moves: true,
    trace,
    bytes: trace_bytes,
};

/// The bytes that one tier takes while it is being expanded.
fn tier_bytes(sizes: &Sizes) -> f64 {
    2.0 * (sizes.window + 2.0 * sizes.contents * size_of::<u32>() as f64)
}

fn trace_bytes(plan: &Plan<Stones>) -> f64 {
    let sizes = Sizes::of(plan.space());
    sizes.bytes() + tier_bytes(&sizes)
}

fn trace(plan: &Plan<Stones>, marks: &Marks, control: &Control) -> Result<()> {
    let control = control.beside(trace_bytes(plan) as u64);
    let lays = Lays::new(plan.space(), None, control.budget() / 4 * 3, &control)?;
    let further =
        (control.budget() - lays.list_bytes()) as f64 / tier_bytes(&Sizes::of(plan.space()));
    let expander = |tier| -> Result<Option<Box<dyn Expand>>> {
        if !marks.has_any(tier) {
            return Ok(None);
        }
        let half = |living| Half::new(&lays, living);
        let halves = lays.space.halves(tier).map(half).collect::<Result<Vec<_>>>()?;
        Ok(Some(Box::new(move |fresh: Fresh| {
            halves.iter().for_each(|half| half.expand(fresh, marks))
        })))
    };
    marks.spread(plan, 1 + further as usize, &expander, &control)
}

struct Half<'a> {
    lays: &'a Lays<'a>,
    living: Counts,
    /// The number of each position's content, indexed by rank from the start of this half.
    contents: Vec<u32>,
    /// The first place of the other half.
    other: Place,
    /// For each target in the other half, its rank from the start of that half.
    ranks: Vec<u32>,
    /// For each target, a bit for each side: whether this half has already marked the target with
    /// that side to move.
    seen: Buffer<AtomicU8>,
}

impl<'a> Half<'a> {
    fn new(lays: &'a Lays, living: Counts) -> Result<Self> {
        let mut ranks = vec![0; lays.entries.len()];
        for (rank, content) in (0..).zip(lays.within(living.swapped())) {
            ranks[content as usize] = rank;
        }
        let seen = Buffer::zeroed(lays.window_len())?;
        let other =
            Place { tier: lays.space.tier(living), rank: lays.space.half(living.swapped()).start };
        Ok(Self { lays, living, other, contents: lays.within(living), ranks, seen })
    }

    /// Marks the successors of the positions in `fresh` that belong to this half.
    fn expand(&self, fresh: Fresh, marks: &Marks) {
        const RANKS_IN_A_WORD: usize = u64::BITS as usize / 2;
        let own = self.lays.space.half(self.living);
        let mut spare = LayList::default();
        for (first, &word) in (fresh.first / 2..).step_by(RANKS_IN_A_WORD).zip(fresh.words) {
            let mut word = if first < own.end && own.start < first + RANKS_IN_A_WORD as u64 {
                word
            } else {
                0
            };
            while word != 0 {
                let place = word.trailing_zeros() / 2;
                let movers = (word >> (2 * place) & 0b11) as u8;
                word &= !(0b11 << (2 * place));
                let rank = first + u64::from(place);
                if own.contains(&rank) {
                    let repliers = movers >> 1 | (movers & 1) << 1;
                    self.mark_successors(
                        self.contents[(rank - own.start) as usize],
                        repliers,
                        &mut spare,
                        marks,
                    );
                }
            }
        }
    }

    /// Marks the successors of a content. `repliers` has a bit for each side that can be to move in
    /// those successors.
    #[inline(always)]
    fn mark_successors(&self, content: u32, repliers: u8, spare: &mut LayList, marks: &Marks) {
        let Self { lays, living, .. } = *self;
        let reserves = living - lays.entries[content as usize].held.map(usize::from);
        for &target in lays.moves(content, reserves, spare).targets {
            let seen = &self.seen[target as usize];
            let known = seen.load(Relaxed);
            if repliers & !known != 0 {
                // Another thread's store may overwrite these bits. That is harmless: the target is
                // only marked a second time.
                seen.store(known | repliers, Relaxed);
                let Place { tier, rank } = self.place(target);
                let first = Twin { rank, turn: Side::Red, red_bank: 0 };
                marks.mark(tier, TwinSet { first, mask: repliers.into() });
            }
        }
    }

    #[inline]
    fn place(&self, target: u32) -> Place {
        let Lays { space, entries, exits, .. } = self.lays;
        let Some(beyond) = target.checked_sub(entries.len() as u32) else {
            return Place {
                rank: self.other.rank + u64::from(self.ranks[target as usize]),
                ..self.other
            };
        };
        let captured = 1 + (beyond / exits.len() as u32) as usize;
        let exit = &exits[(beyond % exits.len() as u32) as usize];
        let living = Counts { red: self.living.green - captured, green: self.living.red };
        Place { tier: space.tier(living), rank: space.rank_in(&exit.piles, living) }
    }
}
