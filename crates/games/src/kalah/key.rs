//! A position's key: the rank of its pits among all layouts, those with fewer seeds first.
//!
//! The pits are read in sowing order, from the mover's first pit. The sums of the first 1, 2, 3, …
//! pits never fall, so each sum adds a binomial coefficient, as in the combinatorial number system.
//! With one pit a side, the pits 2 and 1 have the sums 2 and 3, and the rank C(2, 1) + C(4, 2) = 8.

use super::rules::MAX_PITS;
use super::sowing::EACH_PIT;
use super::{Kalah, Position};

const SUMS: usize = 1 << u8::BITS;

/// `FEWER[pit][sum]`: the ways in which the pits `0..=pit` can hold fewer than `sum` seeds in all.
/// An entry overflows only where a rank would not fit a word either.
static FEWER: [[u64; SUMS]; 2 * MAX_PITS] = {
    let mut fewer = [[0u64; SUMS]; 2 * MAX_PITS];
    let mut at = 0;
    while at < SUMS * 2 * MAX_PITS {
        let pit = at / SUMS;
        let sum = at % SUMS;
        if sum > 0 {
            let exactly = if pit == 0 { 1 } else { fewer[pit - 1][sum] };
            fewer[pit][sum] = fewer[pit][sum - 1].wrapping_add(exactly);
        }
        at += 1;
    }
    fewer
};

/// `MOST_SEEDS[pits - 1]`: the most seeds in play for which the ranks fit 63 bits. With more seeds,
/// the key is made of the pits themselves.
const MOST_SEEDS: [u32; MAX_PITS] = {
    let mut most = [0; MAX_PITS];
    let mut pits = 0;
    while pits < MAX_PITS {
        while most[pits] + 1 < SUMS as u32 && ranks(pits as u32 + 1, most[pits] + 1) < 1 << 63 {
            most[pits] += 1;
        }
        pits += 1;
    }
    most
};

/// The number of layouts with `pits` pits a side and at most `seeds` seeds in them.
const fn ranks(pits: u32, seeds: u32) -> u128 {
    let mut ranks = 1;
    let mut pit = 1;
    while pit <= 2 * pits as u128 {
        ranks = ranks * (seeds as u128 + pit) / pit;
        pit += 1;
    }
    ranks
}

pub(super) fn bits(game: &Kalah, seeds: u32) -> u32 {
    let is_rank = seeds <= MOST_SEEDS[game.len() - 1];
    if is_rank { ranks(game.rules.pits, seeds).ilog2() + 1 } else { u128::BITS }
}

#[inline(always)]
pub(super) fn key(game: &Kalah, position: &Position) -> u128 {
    let own = position.word(position.turn);
    let other = position.word(!position.turn);
    let own_sums = own.wrapping_mul(EACH_PIT);
    let other_sums = (other + (own_sums >> 56)).wrapping_mul(EACH_PIT);
    if (other_sums >> 56) as u32 > MOST_SEEDS[game.len() - 1] {
        return u128::from(own + 1) << u64::BITS | u128::from(other);
    }
    let (own_rows, other_rows) = FEWER[..2 * game.len()].split_at(game.len());
    let mut rank = 0;
    for (pit, (own_row, other_row)) in own_rows.iter().zip(other_rows).enumerate() {
        let sum = |sums: u64| usize::from((sums >> (8 * pit)) as u8);
        rank += own_row[sum(own_sums)] + other_row[sum(other_sums)];
    }
    rank.into()
}
