//! Kalah's space: a tier for each number of seeds in play, with the mover's pits as the left half
//! of a layout and the opponent's as the right.

use std::ops::Range;

use stonepurse_engine::error::Result;
use stonepurse_engine::model::{BySide, Game, Place, Side, Space};

use super::{Kalah, Position};
use crate::ranking::halves::Halves;

/// Kalah's [`Space`]. Tier `n` holds the positions with `n` seeds in the pits.
pub struct KalahSpace {
    pub(super) game: Kalah,
    pub(super) halves: Halves,
}

impl KalahSpace {
    pub(super) fn new(game: &Kalah, limit: usize) -> Result<Self> {
        Ok(Self { game: game.clone(), halves: Halves::new(2 * game.len(), limit)? })
    }
}

impl Space for KalahSpace {
    type Position = Position;

    fn tiers(&self) -> usize {
        self.halves.limit + 1
    }

    fn size(&self, tier: usize) -> u64 {
        self.halves.tier_len(tier) as u64
    }

    #[inline]
    fn rank(&self, position: &Position) -> Option<Place> {
        let tier = self.tier_of(position)?;
        let half = |side| position.pits(side).iter().map(|&seeds| u16::from(seeds));
        let rank = self.halves.offset(half(position.turn), half(!position.turn)) as u64;
        Some(Place { tier, rank })
    }

    /// Red is to move, and the banked seeds are split evenly, with an odd one for Green.
    fn unrank(&self, tier: usize, ranks: Range<u64>, mut visit: impl FnMut(Position)) {
        let banked = (self.game.seeds() as usize).saturating_sub(tier) as u8;
        self.halves.for_each(tier, ranks.start as usize..ranks.end as usize, |red, green| {
            visit(Position {
                pits: BySide { red, green }.map(|half| half.map(|seeds| seeds as u8)),
                stores: BySide { red: banked / 2, green: banked.div_ceil(2) },
                len: self.game.len() as u8,
                turn: Side::Red,
            });
        });
    }

    #[inline]
    fn tier_of(&self, position: &Position) -> Option<usize> {
        let seeds = self.game.layer(position) as usize;
        (seeds <= self.halves.limit && usize::from(position.len) == self.game.len())
            .then_some(seeds)
    }
}
