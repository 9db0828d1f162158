//! What a flag does to the value of a layout.
//!
//! A ban takes away one carry, so it can lower the value only if that is the one best move. Each
//! layout therefore has at most one *costly* ban, and no position with a flag needs a cell.

use std::cmp::Ordering;

use bytemuck::{Pod, Zeroable};
use stonepurse_engine::error::Result;
use stonepurse_engine::model::Value;
use stonepurse_engine::store::SliceView;

use super::{MAX_PURSES, Phase};

/// The ban that lowers a layout's value. A tier's flags are these, in the order of their layouts.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct CostlyBan {
    pub layout: u32,
    /// The [`carry_code`] of the carry that it forbids.
    pub carry: i16,
    /// The coins that it costs.
    pub loss: i16,
}

impl CostlyBan {
    /// The cells that one takes in a tier's flags.
    pub(super) const CELLS: usize = size_of::<Self>() / size_of::<i16>();

    /// That of a layout, if it has one.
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

/// A carry between two common purses. They differ, so it is never 0.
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

/// What is still to come in a phase, if `coins` are with its ban and without any pass.
#[inline]
pub(super) fn after_passes(phase: Phase, coins: i16) -> Value {
    Value::points(match phase {
        Phase::Over => 0,
        // A pass is never worth more than 0, and now it is worth exactly that.
        Phase::Passed => coins.max(0),
        _ => coins,
    })
}
