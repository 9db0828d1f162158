//! What a move does depends only on its purse and on the coins there. So the plain rules list each
//! *lift* once, on a board whose other purses are empty, and it is then added to any layout.
//!
//! A *slot* numbers a carry or a sowing, in the order of their text. A set of slots is a word.

use std::hint::select_unpredictable;

use itertools::{Itertools, iproduct};
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{BySide, Game, Side, Variant};
use stonepurse_engine::solve::graph::Actions;

use crate::purses::flags::{banned_carry, carry_code};
use crate::purses::space::PurseSpace;
use crate::purses::{MAX_PURSES, Move, Position};
use crate::ranking::keys::{Key, KeyRanking};

/// Each purse has a carry and a sowing in each direction.
pub(super) const SLOTS: usize = 4 * MAX_PURSES;
const _: () = assert!(SLOTS <= u64::BITS as usize);
/// In place of the code of a carry.
pub(super) const NO_CARRY: i16 = -1;

/// Those of a set, in order.
#[inline(always)]
pub(super) fn slots(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let slot = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(slot)
    })
}

/// A move of all coins in one purse. Its results are as Green sees them, who moves next.
#[derive(Clone, Copy, Default)]
pub(super) struct Lift {
    pub added: Key,
    /// The coins that the mover banks, less those that he gives away.
    pub gain: i16,
    /// The code by which a ban forbids it.
    pub carry: i16,
    /// The code of the ban that it leaves, if the purse `onto` was empty.
    pub ban: i16,
    pub onto: u8,
    /// The coins that it takes out of play.
    pub banked: u16,
}

impl Lift {
    /// The ban that it leaves in a position.
    #[inline(always)]
    pub(super) fn ban_after(&self, position: &Position) -> i16 {
        select_unpredictable(position.row[usize::from(self.onto)] == 0, self.ban, NO_CARRY)
    }
}

/// One purse with so many coins.
#[derive(Clone, Default)]
pub(super) struct Purse {
    /// Its part of the key of the layout, as Green sees that.
    pub mirrored: Key,
    /// The slots of its lifts that bank a coin, and of the others.
    pub banking: u64,
    pub staying: u64,
}

/// All that purses with so many coins have.
#[derive(Clone)]
pub(super) struct WithCoins {
    /// From purse 1 on.
    pub purses: [Purse; MAX_PURSES],
    /// By slot.
    pub lifts: [Lift; SLOTS],
}

pub(super) struct Lifts {
    pub by_coins: Vec<WithCoins>,
    /// By slot, its purse and its action.
    pub from: [u8; SLOTS],
    pub actions: [u32; SLOTS],
}

impl Lifts {
    /// About their bytes, with those of their ranking.
    pub(super) fn memory(space: &PurseSpace, limit: usize) -> f64 {
        ((limit + 1) * size_of::<WithCoins>()) as f64 + KeyRanking::memory(&space.halves, limit)
    }

    /// For up to `limit` coins in a purse.
    pub(super) fn new(
        space: &PurseSpace,
        ranking: &KeyRanking,
        limit: usize,
        actions: Option<&Actions>,
    ) -> Result<Self> {
        let game = &space.game;
        let key = |position: &Position| {
            let (left, right) = position.commons().split_at(space.halves.left);
            ranking.key(left, &right.iter().rev().copied().collect_vec())
        };
        let mut steps = game.actions().unwrap_or_default();
        steps.retain(|step| matches!(step, Move::Carry(..) | Move::Sow(..)));
        steps.sort_by_cached_key(Move::to_string);
        let empty = WithCoins { purses: Default::default(), lifts: [Lift::default(); _] };
        let mut lifts = Self { by_coins: vec![empty; limit + 1], from: [0; _], actions: [0; _] };
        for (coins, from) in iproduct!(1..=limit, 1..=game.len()) {
            let mut commons = vec![0; game.len()];
            commons[from - 1] = coins as u16;
            let lone = game.moving(&commons, BySide::both(0), Side::Red);
            let with_coins = &mut lifts.by_coins[coins];
            let purse = &mut with_coins.purses[from - 1];
            purse.mirrored = key(&game.canonical(&Position { turn: Side::Green, ..lone }));
            for (step, next) in game.moves(&lone) {
                let Some(slot) = steps.iter().position(|&other| other == step) else { continue };
                let seen = game.canonical(&next);
                let onto = (1..=game.len())
                    .find(|&onto| matches!(step, Move::Carry(..)) && next.row[onto] > 0);
                with_coins.lifts[slot] = Lift {
                    added: key(&seen) - purse.mirrored,
                    gain: next.banked(Side::Red) as i16 - next.banked(Side::Green) as i16,
                    carry: onto.map_or(NO_CARRY, |onto| carry_code(from, onto).into()),
                    ban: banned_carry(seen.phase).unwrap_or(NO_CARRY),
                    onto: onto.unwrap_or(0) as u8,
                    banked: lone.in_play() - next.in_play(),
                };
                let kind = if next.in_play() < lone.in_play() {
                    &mut purse.banking
                } else {
                    &mut purse.staying
                };
                *kind |= 1 << slot;
                lifts.from[slot] = from as u8;
                lifts.actions[slot] = actions.map_or(Ok(0), |actions| actions.number(&step))?;
            }
        }
        Ok(lifts)
    }

    /// The lift that a slot stands for in a position.
    #[inline(always)]
    pub(super) fn of(&self, position: &Position, slot: usize) -> &Lift {
        let coins = position.row[usize::from(self.from[slot])];
        &self.by_coins[usize::from(coins)].lifts[slot]
    }

    /// All common purses of a layout together.
    #[inline(always)]
    pub(super) fn sum(&self, commons: &[u16]) -> Purse {
        let mut sum = Purse::default();
        for (at, &coins) in commons.iter().enumerate().take(MAX_PURSES) {
            let purse = &self.by_coins[usize::from(coins)].purses[at];
            sum.mirrored = sum.mirrored + purse.mirrored;
            sum.banking |= purse.banking;
            sum.staying |= purse.staying;
        }
        sum
    }
}
