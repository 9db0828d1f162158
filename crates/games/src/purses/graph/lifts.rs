//! The carries and sowings of stage two, as changes to the key of a layout.
//!
//! What a move does depends only on its purse and on the coins there. So the plain rules list each
//! *lift* once, on a board whose other purses are empty, and that lift is then added to any layout.
//!
//! A *slot* numbers a carry or a sowing, in the order of the moves' text: `c1l`, `c1r`, `c2l`, and
//! so on. A set of slots is a word with a bit for each slot.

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
/// Stands in place of a carry's code where there is no carry.
pub(super) const NO_CARRY: i16 = -1;

/// The slots in `set`, in rising order.
#[inline(always)]
pub(super) fn slots(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let slot = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(slot)
    })
}

/// A carry or a sowing by Red. `added` and `ban` are mirrored, as Green sees them, who moves next.
#[derive(Clone, Copy, Default)]
pub(super) struct Lift {
    /// What the lift adds to the key of the mirrored layout.
    pub added: Key,
    /// The coins that the lift puts into the mover's purse, less those put into the opponent's.
    pub gain: i16,
    /// The lift's code if it is a carry into a common purse, and otherwise [`NO_CARRY`].
    pub carry: i16,
    /// The code of the carry that the lift bans if the purse `onto` was empty, or [`NO_CARRY`].
    pub ban: i16,
    /// The common purse in which a carry ends, or 0 for any other lift.
    pub onto: u8,
    /// The coins that the lift takes out of play, into either player's purse.
    pub banked: u16,
}

impl Lift {
    /// The code of the carry that is banned after this lift from `position`, or [`NO_CARRY`].
    #[inline(always)]
    pub(super) fn ban_after(&self, position: &Position) -> i16 {
        select_unpredictable(position.row[usize::from(self.onto)] == 0, self.ban, NO_CARRY)
    }
}

/// One purse with a given number of coins, or the [sum](Lifts::sum) of a layout's purses.
#[derive(Clone, Default)]
pub(super) struct Purse {
    /// What the purse contributes to the key of the layout as Green sees it.
    pub mirrored: Key,
    /// The slots of the purse's lifts that bank a coin.
    pub banking: u64,
    /// The slots of the purse's lifts that bank nothing, and so stay in the tier.
    pub staying: u64,
}

/// Every purse and every lift, for one number of coins in the purse.
#[derive(Clone)]
pub(super) struct WithCoins {
    /// Index 0 is purse 1.
    pub purses: [Purse; MAX_PURSES],
    /// By slot.
    pub lifts: [Lift; SLOTS],
}

pub(super) struct Lifts {
    pub by_coins: Vec<WithCoins>,
    /// By slot, the purse that is lifted.
    pub from: [u8; SLOTS],
    /// By slot, the move's action number, or 0 if the lifts were made without [`Actions`].
    pub actions: [u32; SLOTS],
}

impl Lifts {
    /// About the bytes that the lifts and their [`KeyRanking`] take.
    pub(super) fn memory(space: &PurseSpace, limit: usize) -> f64 {
        ((limit + 1) * size_of::<WithCoins>()) as f64 + KeyRanking::memory(&space.halves, limit)
    }

    /// Lists the lifts of up to `limit` coins from each purse.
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

    /// Adds up a layout's common purses, which gives its mirrored key and the slots of all its
    /// lifts.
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
