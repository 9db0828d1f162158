//! What a flag does to the value of a layout.
//!
//! A ban takes away one carry, so it can lower the value only if that carry is the only best move.
//! Each layout therefore has at most one *costly* ban. The value after a pass follows from the
//! layout's value too, so no position with a flag needs a cell of its own.

use std::cmp::Ordering;

use bytemuck::{Pod, Zeroable};
use stonepurse_engine::error::Result;
use stonepurse_engine::model::Value;
use stonepurse_engine::store::SliceView;

use super::{MAX_PURSES, Phase};

/// The ban that lowers a layout's value. A tier's flags slice lists its costly bans, in the order
/// of their layouts.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct CostlyBan {
    pub layout: u32,
    /// The [`carry_code`] of the forbidden carry.
    pub carry: i16,
    /// The coins by which the ban lowers the value.
    pub loss: i16,
}

impl CostlyBan {
    /// The cells that one costly ban takes in a tier's flags slice.
    pub(super) const CELLS: usize = size_of::<Self>() / size_of::<i16>();

    /// Searches a tier's `flags` for the costly ban of `layout`.
    #[inline]
    pub(super) fn find(flags: SliceView, layout: u64) -> Result<Option<Self>> {
        let mut unknown = 0..flags.len() / Self::CELLS;
        while !unknown.is_empty() {
            let middle = unknown.start.midpoint(unknown.end);
            let mut cells = [0; Self::CELLS];
            for (at, cell) in (middle * Self::CELLS..).zip(&mut cells) {
                *cell = flags.get(at)?;
            }
            let ban: Self = bytemuck::cast(cells);
            match u64::from(ban.layout).cmp(&layout) {
                Ordering::Less => unknown.start = middle + 1,
                Ordering::Equal => return Ok(Some(ban)),
                Ordering::Greater => unknown.end = middle,
            }
        }
        Ok(None)
    }
}

/// Encodes a carry between two common purses in a byte. The two purses differ, so the code is never
/// 0, which would be a carry from purse 1 to purse 1.
#[inline(always)]
pub(super) fn carry_code(from: usize, to: usize) -> u8 {
    debug_assert_ne!(from, to);
    ((from - 1) * MAX_PURSES + to - 1) as u8
}

/// The code of the carry that a phase forbids.
#[inline]
pub(super) fn banned_carry(phase: Phase) -> Option<i16> {
    let Phase::Banned { from, to } = phase else { return None };
    Some(carry_code(from.into(), to.into()).into())
}

/// What is still to come for the mover in `phase`. `coins` is the layout's value if nobody has
/// passed, with the cost of the phase's ban already taken off.
#[inline]
pub(super) fn after_passes(phase: Phase, coins: i16) -> Value {
    Value::points(match phase {
        Phase::Over => 0,
        // A first pass is never worth more than 0. A second pass ends the game, so it is worth
        // exactly 0, and the other moves are worth what they were.
        Phase::Passed => coins.max(0),
        _ => coins,
    })
}
