//! What is known of a layout while its tier is solved.
//!
//! A ban takes away only one carry, so one entry gives a layout's value under every ban. The entry
//! holds the best value, the carry that earns it, and the value without that carry.

use std::hint::select_unpredictable;

use bytemuck::{Pod, Zeroable};

use crate::purses::flags::carry_code;

/// Below every value.
pub(super) const NONE: i16 = -2047;

/// A [`Tally`] packed into one word, so that no thread sees half of an update:
/// `| best: 12 | second: 12 | carry: 8 |`. If no ban lowers the value, `carry` is 0 and `second`
/// equals `best`.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Entry(pub u32);

/// The two best values among the moves of a layout that have been seen so far.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    best: i16,
    second: i16,
    /// The code of the best move if a ban can forbid that move, and otherwise 0.
    carry: u8,
}

impl Tally {
    /// The tally of a single move, worth `value`, that no ban can forbid.
    #[inline(always)]
    pub(super) fn of(value: i16) -> Self {
        Self { best: value.max(NONE), second: value.max(NONE), carry: 0 }
    }

    /// The value that the layout keeps whichever carry is banned.
    #[inline(always)]
    pub(super) fn second(self) -> i16 {
        select_unpredictable(self.carry == 0, self.best, self.second)
    }

    /// Adds a move worth `value`. `carry` is the move's code if a ban can forbid it, and otherwise
    /// 0.
    #[inline(always)]
    pub(super) fn with(self, value: i16, carry: u8) -> Self {
        Self {
            best: self.best.max(value),
            second: self.second.max(self.best.min(value)),
            carry: select_unpredictable(value > self.best, carry, self.carry),
        }
    }

    #[inline(always)]
    pub(super) fn entry(self) -> Entry {
        let ban_costs = (self.carry != 0) & (self.best != self.second);
        let second = select_unpredictable(ban_costs, self.second, self.best);
        let carry = select_unpredictable(ban_costs, self.carry, 0);
        Entry((self.best as u32) << 20 | ((second as u32 & 0xfff) << 8) | u32::from(carry))
    }
}

impl Entry {
    #[inline(always)]
    pub(super) fn tally(self) -> Tally {
        Tally { best: self.best(), second: self.second(), carry: self.carry() }
    }

    #[inline(always)]
    pub(super) fn best(self) -> i16 {
        (self.0 as i32 >> 20) as i16
    }

    /// The value that the layout keeps whichever carry is banned.
    #[inline(always)]
    pub(super) fn second(self) -> i16 {
        ((self.0 << 12) as i32 >> 20) as i16
    }

    #[inline(always)]
    pub(super) fn carry(self) -> u8 {
        self.0 as u8
    }

    /// The entry once one of its moves has risen to `value`. `carry` is as in [`Tally::with`].
    #[inline(always)]
    pub(super) fn raised(self, value: i16, carry: u8) -> Self {
        let tally = self.tally();
        let is_best = (carry != 0) & (carry == tally.carry);
        let same = Tally { best: tally.best.max(value), ..tally };
        select_unpredictable(is_best, same, tally.with(value, carry)).entry()
    }

    /// The layout's value when the carry with the code `ban` is banned.
    #[inline(always)]
    fn under(self, ban: u8) -> i16 {
        ((self.0 << (12 * u32::from(ban == self.carry()))) as i32 >> 20) as i16
    }
}

/// What the rules attach to a move that stays in the tier.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Terms {
    /// For a carry that may not be undone, its own code. Otherwise 0.
    pub carry: u8,
    /// The code of the carry that the opponent may not answer with, or 0.
    pub ban: u8,
}

impl Terms {
    /// The terms of a pass, which are recognised by a `ban` that is no carry's code.
    pub(super) const PASS: Self = Self { carry: 0, ban: u8::MAX };

    /// The terms of Red's carry into an empty purse, in a row of `purses` common purses.
    #[inline(always)]
    pub(super) fn of_carry(from: usize, to: usize, purses: usize) -> Self {
        let mirrored = |purse| purses + 1 - purse;
        Self { carry: carry_code(from, to), ban: carry_code(mirrored(to), mirrored(from)) }
    }

    /// The move's value, if the layout that it leads to is worth `after` to the opponent. A pass is
    /// worth at most 0, since the opponent can end the game by passing too.
    #[inline(always)]
    pub(super) fn value(self, after: i16) -> i16 {
        -after.max(select_unpredictable(self.ban == Self::PASS.ban, 0, NONE))
    }

    /// The move's value, if the layout that it leads to has the entry `after`.
    #[inline(always)]
    pub(super) fn value_of(self, after: Entry) -> i16 {
        self.value(after.under(self.ban))
    }
}
