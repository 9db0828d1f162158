//! The positions that play can reach from the start, in either colour and with any bank.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::walk::{Extent, afford_distances, for_each_tier, largest, listed, whole};
use crate::error::Result;
use crate::model::Space;
use crate::runtime::Control;
use crate::runtime::buffer::Buffer;
use crate::runtime::threads;
use crate::solve::{Plan, Solvable};

/// A bit for each rank of the whole variant.
pub(crate) struct Reachable<G: Solvable> {
    plan: Plan<G>,
    /// Each tier's first bit.
    starts: Vec<u64>,
    words: Buffer<AtomicU64>,
}

impl<G: Solvable> Reachable<G> {
    pub(crate) fn new(game: &G, control: &Control) -> Result<Self> {
        let plan = Plan::new(game, None)?;
        afford_distances(largest(&listed(&plan)), control)?;
        let mut extents = whole(&plan);
        let mut starts = Vec::new();
        let mut bits = 0;
        for extent in &extents {
            starts.push(bits);
            bits += extent.len;
        }
        control.afford(plan.positions(), bits as f64 / 8.0)?;
        let reached = Self { plan, starts, words: Buffer::zeroed(bits.div_ceil(64) as usize)? };
        reached.mark(&game.start());
        extents.reverse();
        for_each_tier("tracing", &extents, control, |extent| reached.spread(extent, control))?;
        Ok(reached)
    }

    /// Marks all that the marked positions of a tier lead to.
    fn spread(&self, extent: Extent, control: &Control) -> Result<()> {
        let game = self.plan.game();
        let space = self.plan.space();
        let marked = |mut positions: Vec<G::Position>| {
            positions.retain(|position| self.contains(position));
            Ok(positions)
        };
        let mut frontier = extent.map_parts(&self.plan, control, marked)?.concat();
        if space.is_setup(extent.tier) {
            for position in &frontier {
                self.mark(&game.canonical(position));
            }
        }
        while !frontier.is_empty() {
            control.check()?;
            let expand = |positions: &[G::Position]| {
                let mut found = Vec::new();
                for position in positions {
                    game.for_each_move(position, |_, next| {
                        if self.mark(&next) && space.tier_of(&next) == Some(extent.tier) {
                            found.push(next);
                        }
                    });
                }
                found
            };
            frontier = threads::map(frontier.chunks(1 << 10), expand).concat();
        }
        Ok(())
    }

    fn bit(&self, position: &G::Position) -> Option<(&AtomicU64, u64)> {
        let place = self.plan.space().rank(position)?;
        let bit = self.starts.get(place.tier)? + place.rank;
        Some((self.words.get((bit / 64) as usize)?, 1 << (bit % 64)))
    }

    /// Says whether the mark is new.
    fn mark(&self, position: &G::Position) -> bool {
        self.bit(position).is_some_and(|(word, bit)| {
            word.load(Relaxed) & bit == 0 && word.fetch_or(bit, Relaxed) & bit == 0
        })
    }

    pub(crate) fn contains(&self, position: &G::Position) -> bool {
        self.bit(position).is_some_and(|(word, bit)| word.load(Relaxed) & bit != 0)
    }
}
