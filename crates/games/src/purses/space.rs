//! The purse game's space: how its positions are divided into tiers and ranked.
//!
//! A *layout* is the contents of the common purses. In stage two the row is mirrored if need be, so
//! that Red is to move. A layout's left half is read from Red's end, and includes the middle purse
//! if there is one. Its right half is read from Green's end. Mirroring thus exchanges the halves,
//! which transposes a matrix of layouts.
//!
//! ```text
//! the tiers, in order
//!   stage two, by the coins in play   | 0 | 1 | … | all |
//!   stage one, by the coins placed    | all | all but one | … | 0 |
//!
//! the ranks of a tier of stage two
//!   | layouts without a flag | layouts after a pass | layouts after two | layouts with a ban |
//! ```

use std::ops::Range;
use std::sync::OnceLock;

use stonepurse_engine::error::Result;
use stonepurse_engine::model::{BySide, Game, Place, Side, Space, Stage};

use super::bans::{Ban, Bans};
use super::{FirstMove, MAX_PURSES, Passing, Phase, Position, Purses};
use crate::ranking::halves::Halves;

/// A tier of the purse game, named by its stage and its coins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tier {
    /// Stage two, with this number of coins in the common purses.
    InPlay(usize),
    /// The last coin has just been placed.
    Placed,
    /// Stage one, with this number of coins placed.
    Placing(usize),
}

/// The purse game's [`Space`], which numbers the [`Tier`]s and ranks their positions.
pub struct PurseSpace {
    pub(super) game: Purses,
    pub(super) halves: Halves,
    tiers: usize,
    /// The ranking of the positions with a ban. Neither the kernel nor a table needs it, so it is
    /// made on first use.
    bans: OnceLock<Bans>,
}

impl PurseSpace {
    /// The space of the whole game, or with a `limit` that of stage two with at most `limit` coins
    /// in play. A limit that covers all the coins also brings in [`Tier::Placed`].
    pub(super) fn new(game: &Purses, limit: Option<u32>) -> Result<Self> {
        let coins = game.rules.coins as usize;
        let tiers = match limit {
            Some(limit) if (limit as usize) < coins => limit as usize + 1,
            Some(_) => coins + 2,
            None => 2 * coins + 2,
        };
        let halves = Halves::new(game.len(), coins.min(tiers - 1))?;
        Ok(Self { game: game.clone(), halves, tiers, bans: OnceLock::new() })
    }

    #[inline]
    fn all_coins(&self) -> usize {
        self.game.rules.coins as usize
    }

    /// The number by which [`Space`] knows `tier`. With 12 coins, `InPlay(5)` is 5, `Placed` is 13,
    /// `Placing(11)` is 14 and `Placing(0)` is 25.
    #[inline]
    pub fn number(&self, tier: Tier) -> usize {
        match tier {
            Tier::InPlay(coins) => coins,
            Tier::Placed => self.all_coins() + 1,
            Tier::Placing(coins) => 2 * self.all_coins() + 1 - coins,
        }
    }

    #[inline]
    pub(super) fn tier(&self, number: usize) -> Tier {
        match number.checked_sub(self.all_coins() + 1) {
            None => Tier::InPlay(number),
            Some(0) => Tier::Placed,
            Some(missing) => Tier::Placing(self.all_coins() - missing),
        }
    }

    /// The coins in the common purses of a tier.
    #[inline]
    pub(super) fn coins(&self, tier: usize) -> usize {
        match self.tier(tier) {
            Tier::InPlay(coins) | Tier::Placing(coins) => coins,
            Tier::Placed => self.all_coins(),
        }
    }

    /// The rank of a position's layout. The row is not mirrored, whoever is to move.
    #[inline]
    pub(super) fn layout(&self, position: &Position) -> u64 {
        let (left, right) = position.commons().split_at(self.halves.left);
        self.halves.offset(left.iter().copied(), right.iter().rev().copied()) as u64
    }

    /// The phases of stage two in which every layout can stand, in the order of their ranks.
    #[inline]
    fn free_phases(&self) -> &'static [Phase] {
        match self.game.rules.passing {
            Passing::Free => &[Phase::Moving, Phase::Passed, Phase::Over],
            Passing::Never => &[Phase::Moving],
        }
    }

    fn bans(&self) -> &Bans {
        self.bans.get_or_init(|| Bans::new(&self.game, self.halves.limit))
    }

    #[inline]
    fn first_ban(&self, tier: usize) -> u64 {
        self.free_phases().len() as u64 * self.listed(tier)
    }

    /// The rank of a layout in a phase without a ban, if the rules have that phase.
    #[inline]
    pub(super) fn free_rank(&self, tier: usize, phase: Phase, layout: u64) -> Option<u64> {
        let phase = self.free_phases().iter().position(|&free| free == phase)?;
        Some(phase as u64 * self.listed(tier) + layout)
    }

    /// The rank of a layout with a ban, or `None` if that ban cannot have arisen.
    #[inline]
    pub(super) fn banned_rank(
        &self,
        tier: usize,
        commons: &[u16],
        from: u8,
        to: u8,
    ) -> Option<u64> {
        Some(self.first_ban(tier) + self.bans().rank(commons, from, to)?)
    }

    /// Calls `visit` with a copy of `position` for each of `layouts`, its common purses replaced by
    /// that layout. The layouts are ranks among those with `coins` in play.
    #[inline]
    fn for_each_layout(
        &self,
        position: Position,
        coins: usize,
        layouts: Range<u64>,
        mut visit: impl FnMut(Position),
    ) {
        const AT_A_TIME: usize = 8;
        let Halves { left: left_len, right: right_len, .. } = self.halves;
        let len = self.game.len();
        let green = position.banked(Side::Green);
        // Copying a position just after writing its purses makes the processor wait for those
        // writes. So several positions are written before any is visited.
        let mut ready = [position; AT_A_TIME];
        let mut count = 0;
        self.halves.for_each(coins, layouts.start as usize..layouts.end as usize, |left, right| {
            let row = &mut ready[count % AT_A_TIME].row;
            // Copying the whole array of a half is faster than copying only its purses. The padding
            // zeros spill into the right half and Green's purse, which are written next.
            row[1..=left.len()].copy_from_slice(left);
            for (purse, &coins) in row[left_len + 1..=len].iter_mut().rev().zip(&right[..right_len])
            {
                *purse = coins;
            }
            row[len + 1] = green;
            count += 1;
            if count % AT_A_TIME == 0 {
                ready.iter().copied().for_each(&mut visit);
            }
        });
        ready[..count % AT_A_TIME].iter().copied().for_each(visit);
    }
}

impl Space for PurseSpace {
    type Position = Position;

    fn tiers(&self) -> usize {
        self.tiers
    }

    fn size(&self, tier: usize) -> u64 {
        match self.tier(tier) {
            Tier::InPlay(coins) => self.first_ban(tier) + self.bans().count(coins),
            Tier::Placed | Tier::Placing(_) => self.listed(tier),
        }
    }

    #[inline]
    fn rank(&self, position: &Position) -> Option<Place> {
        let tier = self.tier_of(position)?;
        if self.stage(tier).is_setup() {
            return Some(Place { tier, rank: self.layout(position) });
        }
        let position = self.game.canonical(position);
        let rank = match position.phase {
            Phase::Banned { from, to } => self.banned_rank(tier, position.commons(), from, to)?,
            phase => self.free_rank(tier, phase, self.layout(&position))?,
        };
        Some(Place { tier, rank })
    }

    /// In stage two, the banked coins are split evenly, with an odd one for Green.
    fn unrank(&self, tier: usize, ranks: Range<u64>, mut visit: impl FnMut(Position)) {
        let coins = self.coins(tier);
        if self.stage(tier).is_setup() {
            let placing = |position: Position| visit(self.game.placing(position.commons()));
            return self.for_each_layout(self.game.start(), coins, ranks, placing);
        }
        let banked = (self.all_coins() - coins) as u16;
        let banked = BySide { red: banked / 2, green: banked.div_ceil(2) };
        let empty = self.game.moving(&[0; MAX_PURSES][..self.game.len()], banked, Side::Red);
        let from = |first: u64| ranks.start.saturating_sub(first)..ranks.end.saturating_sub(first);
        for (&phase, number) in self.free_phases().iter().zip(0..) {
            let layouts = from(number * self.listed(tier));
            if !layouts.is_empty() {
                self.for_each_layout(Position { phase, ..empty }, coins, layouts, &mut visit);
            }
        }
        let banned = from(self.first_ban(tier));
        if !banned.is_empty() {
            self.bans().unrank(coins, banned, |commons, Ban { from, to, .. }| {
                visit(Position {
                    phase: Phase::Banned { from, to },
                    ..self.game.moving(commons, banked, Side::Red)
                });
            });
        }
    }

    fn dependencies(&self, tier: usize) -> Vec<usize> {
        match self.tier(tier) {
            Tier::InPlay(_) | Tier::Placed => (0..tier).collect(),
            Tier::Placing(_) => vec![tier - 1],
        }
    }

    #[inline]
    fn tier_of(&self, position: &Position) -> Option<usize> {
        let coins = usize::from(position.in_play());
        if position.commons().len() != self.game.len() || coins > self.halves.limit {
            return None;
        }
        let (tier, can_exist) = match position.phase {
            Phase::Placing => (Tier::Placing(coins), coins < self.all_coins()),
            Phase::Placed => (Tier::Placed, coins == self.all_coins()),
            Phase::Moving => (Tier::InPlay(coins), true),
            Phase::Passed | Phase::Over => {
                (Tier::InPlay(coins), self.game.rules.passing == Passing::Free)
            }
            Phase::Banned { from, .. } => {
                (Tier::InPlay(coins), self.game.rules.bans(position.row[usize::from(from)]))
            }
        };
        Some(self.number(tier)).filter(|&tier| can_exist && tier < self.tiers)
    }

    fn bytes(&self) -> u64 {
        (Halves::bytes(self.halves.limit) + Bans::bytes(self.halves.limit)) as u64
    }

    fn name(&self, tier: usize) -> String {
        self.coins(tier).to_string()
    }

    fn limit(&self, tier: usize) -> Option<u32> {
        match self.tier(tier) {
            Tier::InPlay(_) | Tier::Placed => Some(self.coins(tier) as u32),
            Tier::Placing(_) => None,
        }
    }

    #[inline]
    fn listed(&self, tier: usize) -> u64 {
        self.halves.tier_len(self.coins(tier)) as u64
    }

    fn with_flags(&self, position: &Position) -> Vec<Position> {
        if position.phase != Phase::Moving {
            return Vec::new();
        }
        let carries = itertools::iproduct!(1..=position.len, 1..=position.len);
        let bans =
            carries.filter(|&(from, to)| self.game.ban_can_arise(position, from.into(), to.into()));
        let passed = (self.game.rules.passing == Passing::Free).then_some(Phase::Passed);
        let phases = bans.map(|(from, to)| Phase::Banned { from, to }).chain(passed);
        phases.map(|phase| Position { phase, ..*position }).collect()
    }

    #[inline]
    fn stage(&self, tier: usize) -> Stage {
        match self.tier(tier) {
            Tier::InPlay(_) => Stage::Play,
            Tier::Placing(_) => Stage::Setup,
            Tier::Placed => Stage::Opening {
                home: self.all_coins(),
                is_restricted: self.game.rules.first_move == FirstMove::Carry,
            },
        }
    }
}
