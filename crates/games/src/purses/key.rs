//! A position's key: its common purses as the mover sees them, and then its phase.
//!
//! If the whole key fits 63 bits, the purses are written in unary: a 1 for each purse, followed by
//! a 0 for each of its coins. So the purses `2,0,1` become `100 1 10`. Otherwise each purse is a
//! binary number as wide as the fullest purse needs, and that width follows the purses.

use stonepurse_engine::model::Side;

use super::{Phase, Position, Purses};

const PHASE_BITS: u32 = 9;
const WIDTH_BITS: u32 = 4;

pub(super) fn bits(game: &Purses) -> u32 {
    let bits = game.rules.purses + game.rules.coins + PHASE_BITS;
    if bits < u64::BITS { bits } else { u128::BITS }
}

#[inline(always)]
pub(super) fn key(game: &Purses, position: &Position) -> Option<u128> {
    // Stage one is not mirrored, since the start rule may favour a colour.
    let is_setup = position.phase == Phase::Placing || game.must_carry(position);
    let is_mirrored = position.turn == Side::Green && !is_setup;
    let seen = |purse: u8| u64::from(if is_mirrored { position.len + 1 - purse } else { purse });
    let phase = match position.phase {
        _ if is_setup => 0,
        Phase::Passed => 2,
        Phase::Over => 3,
        Phase::Banned { from, to } => seen(from) << 4 | (seen(to) - 1),
        _ => 1,
    };
    let commons = position.commons();
    let purses =
        (0..commons.len()).map(|at| commons[if is_mirrored { commons.len() - 1 - at } else { at }]);
    if bits(game) < u64::BITS {
        let unary = purses.fold(0u64, |unary, coins| (unary << 1 | 1).wrapping_shl(coins.into()));
        let key = u128::from(unary << PHASE_BITS | phase);
        return (u32::from(position.in_play()) <= game.rules.coins).then_some(key);
    }
    let width = u16::BITS - commons.iter().fold(0, |all, coins| all | coins).leading_zeros();
    let counts = purses.fold(0, |key: u128, coins| key << width | u128::from(coins));
    let key = (counts << WIDTH_BITS | u128::from(width)) << PHASE_BITS | u128::from(phase);
    (width * game.rules.purses + WIDTH_BITS + PHASE_BITS <= u128::BITS).then_some(key)
}
