//! What moves do to the purses, whatever the other purses hold.

use std::num::NonZeroU8;

use crate::purses::{DIRECTIONS, MAX_PURSES, Purses};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Carry {
    pub from: NonZeroU8,
    pub to: NonZeroU8,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Effect {
    /// What the move adds to each purse, from Red's to Green's.
    pub added: [i16; MAX_PURSES + 2],
    /// Set for a carry that leaves a ban if its target is empty.
    pub carry: Option<Carry>,
}

/// The distinct moves with `coins` from a purse.
pub(super) fn effects(game: &Purses, from: usize, coins: u16) -> Vec<Effect> {
    let mut lifted = Effect::default();
    lifted.added[from] = -(coins as i16);
    let mut effects = Vec::new();
    let mut add = |effect| {
        if !effects.contains(&effect) {
            effects.push(effect);
        }
    };
    for direction in DIRECTIONS {
        let to = game.landing(from, direction, coins);
        if to != from {
            let mut carried = lifted;
            // Red's purse has the number 0, so a carry into it gets no `Carry`. None is needed,
            // since no ban concerns a carry that banks its coins.
            if let [Some(from), Some(to)] = [from, to].map(|purse| NonZeroU8::new(purse as u8)) {
                carried.carry = game.rules.bans(coins).then_some(Carry { from, to });
            }
            carried.added[to] += coins as i16;
            add(carried);
        }
        if coins > 1 {
            let mut sown = lifted;
            game.path(from, direction, coins).for_each(|purse| sown.added[purse] += 1);
            add(sown);
        }
    }
    effects
}
