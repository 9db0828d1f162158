//! How good a move looks, for the order in which search tries moves.
//!
//! A move is rated by what it banks. If it earns another turn, it gets a fixed bonus. Otherwise it
//! is also rated by the largest capture that it prepares, and by what each pit's seeds would do
//! when they are sown. The weights are fitted so that proofs of random positions with five and six
//! pits take few nodes.

use stonepurse_engine::model::ByRole;

use super::rules::MAX_PITS;
use super::sowing::{EACH_PIT, Sowing, occupied};
use super::{EmptyCapture, Kalah, Position};

const MOVES_AGAIN: i32 = 90;
const BANKED_SEED: i32 = 28;
const THREATENED_SEED: i32 = 6;

/// What a pit that has seeds is worth to its owner.
struct Weights {
    /// For having seeds at all, which gives the owner a move.
    occupied: i16,
    /// For each seed that would land in the owner's pits.
    kept_seed: i16,
    /// For each step by which the last seed would fall short of the store.
    short_step: i16,
    /// For a last seed that would land in the store.
    in_store: i16,
    /// For each step from the pit to the store, if the last seed would land there.
    step_to_store: i16,
    /// For a sowing that would go past the store.
    passes: i16,
    /// Added to `passes` if the sowing would also come back to the owner's side.
    comes_back: i16,
}

/// The weights for the side that has just moved (`mover`), and for the side that moves next.
const WEIGHTS: ByRole<Weights> = ByRole {
    mover: Weights {
        occupied: -4,
        kept_seed: 11,
        short_step: 4,
        in_store: 18,
        step_to_store: -1,
        passes: -45,
        comes_back: 18,
    },
    opponent: Weights {
        occupied: 22,
        kept_seed: 8,
        short_step: 3,
        in_store: -2,
        step_to_store: 5,
        passes: -6,
        comes_back: 22,
    },
};

/// What a pit with some number of seeds adds to a promise.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Prospect {
    worth: ByRole<i16>,
    /// The owner's pit in which this pit's last seed could capture, or [`MAX_PITS`] if there is
    /// none.
    aim: u8,
}

impl Prospect {
    pub(super) fn new(pits: usize, from: usize, seeds: u8) -> Self {
        if seeds == 0 {
            return Self { worth: ByRole::default(), aim: MAX_PITS as u8 };
        }
        let sowing = Sowing::new(pits, from, seeds);
        let to_store = (pits - from) as i16;
        let short = to_store - i16::from(seeds);
        let kept = sowing.own.iter().map(|&seeds| i16::from(seeds)).sum::<i16>();
        let worth = |weights: Weights| {
            let ending = match -short {
                ..0 => weights.short_step * short,
                0 => weights.in_store + weights.step_to_store * to_store,
                beyond if beyond as usize <= pits => weights.passes,
                _ => weights.passes + weights.comes_back,
            };
            weights.occupied + weights.kept_seed * kept + ending
        };
        let worth = ByRole { mover: worth(WEIGHTS.mover), opponent: worth(WEIGHTS.opponent) };
        let can_capture = sowing.last < pits && usize::from(seeds) <= 2 * pits;
        Self { worth, aim: if can_capture { sowing.last } else { MAX_PITS } as u8 }
    }
}

#[inline(always)]
pub(super) fn promise(game: &Kalah, from: &Position, to: &Position) -> i32 {
    let banked = BANKED_SEED * i32::from(to.store(from.turn));
    if to.turn == from.turn {
        return MOVES_AGAIN + banked;
    }
    let own = to.word(from.turn);
    let other = to.word(to.turn);
    let opposite = other.swap_bytes() >> (8 * (MAX_PITS - game.len()));
    let last_seed = if game.rules.empty_capture == EmptyCapture::Yes { EACH_PIT } else { 0 };
    let captures = opposite.wrapping_add(last_seed) & !(occupied(own) * 0xff);
    let captures = u128::from(captures).to_le_bytes();
    let mut worth = 0;
    let mut threat = 0;
    for pit in 0..game.len().min(MAX_PITS) {
        let prospect =
            |pits: u64| game.by_pit.prospects[usize::from((pits >> (8 * pit)) as u8)][pit];
        worth += i32::from(prospect(own).worth.mover - prospect(other).worth.opponent);
        threat = threat.max(captures[usize::from(prospect(own).aim) % captures.len()]);
    }
    banked + worth + THREATENED_SEED * i32::from(threat)
}
