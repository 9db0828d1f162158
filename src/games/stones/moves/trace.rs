//! What play can reach in the stone game.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::lays::{LayList, Lays, Sizes};
use crate::error::Result;
use crate::games::stones::Stones;
use crate::games::stones::piles::Counts;
use crate::model::Place;
use crate::runtime::Control;
use crate::runtime::buffer::Buffer;
use crate::solve::Plan;
use crate::solve::reach::{Expand, Marks};

/// What a tier takes while it is at hand.
fn tier_bytes(sizes: &Sizes) -> f64 {
    2.0 * (sizes.window + 2.0 * sizes.contents * size_of::<u32>() as f64)
}

pub(in crate::games::stones) fn trace_bytes(plan: &Plan<Stones>) -> f64 {
    let sizes = Sizes::of(plan.space());
    sizes.bytes() + tier_bytes(&sizes)
}

pub(in crate::games::stones) fn trace(
    plan: &Plan<Stones>,
    marks: &Marks,
    control: &Control,
) -> Result<()> {
    let control = control.beside(trace_bytes(plan) as u64);
    let lays = Lays::new(plan.space(), None, control.budget() / 4 * 3, &control)?;
    let further =
        (control.budget() - lays.list_bytes()) as f64 / tier_bytes(&Sizes::of(plan.space()));
    let expander = |tier| -> Result<Expand> {
        let half = |living| Half::new(&lays, living);
        let halves = lays.space.halves(tier).map(half).collect::<Result<Vec<_>>>()?;
        Ok(Box::new(move |ranks| halves.iter().for_each(|half| half.expand(ranks, marks))))
    };
    marks.spread(plan, 1 + further as usize, &expander, &control)
}

struct Half<'a> {
    lays: &'a Lays<'a>,
    living: Counts,
    /// By rank, from the half's first.
    contents: Vec<u32>,
    /// The first place of the other half.
    other: Place,
    /// By target in the other half, its rank from that half's first.
    ranks: Vec<u32>,
    /// By target, whether it has been marked from here.
    seen: Buffer<AtomicBool>,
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

    /// Marks the successors of those `ranks` that are in this half.
    fn expand(&self, ranks: &[u64], marks: &Marks) {
        let Self { lays, living, .. } = *self;
        let own = lays.space.half(living);
        let mut spare = LayList::default();
        for rank in ranks.iter().filter(|rank| own.contains(rank)) {
            let content = self.contents[(rank - own.start) as usize];
            let reserves = living - lays.entries[content as usize].held.map(usize::from);
            for &target in lays.moves(content, reserves, &mut spare).targets {
                let seen = &self.seen[target as usize];
                if !seen.load(Relaxed) {
                    seen.store(true, Relaxed);
                    marks.mark(self.place(target));
                }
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
