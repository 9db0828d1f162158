//! What is known of a layout while its tier is solved.
//!
//! A ban takes away one carry, so an entry answers for all flags: it has the value, the carry that
//! earns it, and the value without that carry.

use std::hint::select_unpredictable;

use bytemuck::{Pod, Zeroable};

/// Below every value.
pub(super) const NONE: i16 = -2047;

/// One word, so that no thread sees half of it: `| best: 12 | second: 12 | carry: 8 |`.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Entry(pub u32);

/// The moves of a layout so far.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    best: i16,
    second: i16,
    carry: u8,
}

impl Tally {
    /// That of one move which no ban forbids.
    #[inline(always)]
    pub(super) fn of(value: i16) -> Self {
        Self { best: value.max(NONE), second: value.max(NONE), carry: 0 }
    }

    /// The value under any ban.
    #[inline(always)]
    pub(super) fn second(self) -> i16 {
        select_unpredictable(self.carry == 0, self.best, self.second)
    }

    /// Takes in a move, and its code if a ban can forbid it.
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

    /// The value under any ban.
    #[inline(always)]
    pub(super) fn second(self) -> i16 {
        ((self.0 << 12) as i32 >> 20) as i16
    }

    #[inline(always)]
    pub(super) fn carry(self) -> u8 {
        self.0 as u8
    }

    /// Whether it may change now that one of its moves has this value. That only moves away from 0: so
    /// a gain has risen, and a loss has fallen from no more than 0.
    #[inline(always)]
    pub(super) fn may_change_by(self, value: i16) -> bool {
        select_unpredictable(value < 0, self.second() <= 0, value > self.second().max(0))
    }

    /// The value when the carry of this code is banned.
    #[inline(always)]
    pub(super) fn under(self, ban: u8) -> i16 {
        ((self.0 << (12 * u32::from(ban == self.carry()))) as i32 >> 20) as i16
    }
}

/// What the rules attach to a move that stays in the tier.
#[derive(Clone, Copy, Default)]
pub(super) struct Terms {
    /// If the move may not be undone: its code, and that of the carry that it bans. Otherwise 0.
    pub carry: u8,
    pub ban: u8,
}

impl Terms {
    /// No carry has this code.
    pub(super) const PASS: Self = Self { carry: 0, ban: u8::MAX };

    /// The move's value, if it leaves the opponent so much. He may answer a pass with a pass, which
    /// ends the game.
    #[inline(always)]
    pub(super) fn value(self, after: i16) -> i16 {
        -after.max(select_unpredictable(self.ban == Self::PASS.ban, 0, NONE))
    }
}
