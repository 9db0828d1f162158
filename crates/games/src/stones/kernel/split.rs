//! The split of the piles into the tile's pile, which is the largest, and the *outer* piles.

use crate::stones::Capture;
use crate::stones::piles::{self, Counts, Piles};
use crate::stones::space::StoneSpace;

#[derive(Clone)]
pub(super) struct Split {
    /// The index of the tile's pile (`pile`), and the norms of the other piles (`outer`).
    pub pile: usize,
    pub outer: Vec<u32>,
    pub norm: usize,
    pub must: usize,
    /// The most stones that one turn can lay in all piles (`hand`), and in the tile's pile
    /// (`deepest`).
    pub hand: usize,
    pub deepest: usize,
    /// The most stones that can follow into a pile in the turn that has emptied it. It is 0 unless
    /// captures are immediate.
    pub leftover: usize,
}

impl Split {
    pub(super) fn new(space: &StoneSpace) -> Self {
        let rules = &space.game.rules;
        let mut outer = rules.piles.clone();
        let pile = (0..outer.len()).max_by_key(|&pile| outer[pile]).unwrap_or(0);
        let hand = space.cap.clamp(1, rules.full_hand() as usize);
        // If the pile has room for a full hand even with all living stones in it, a higher norm
        // changes nothing. So the norm is capped there, which keeps the tile small.
        let norm =
            (outer.remove(pile) as usize).min(2 * space.cap + rules.full_hand() as usize + 1);
        let into_one_pile = hand - usize::from(space.game.hand(hand as u32).spread);
        let deepest = into_one_pile.min(rules.fit(norm as u32) as usize);
        let leftover =
            if rules.capture == Capture::Immediate { deepest.saturating_sub(1) } else { 0 };
        Self { pile, outer, norm, must: rules.must as usize, hand, deepest, leftover }
    }

    /// Every state of the tile's pile.
    pub(super) fn states(&self) -> impl Iterator<Item = Counts> {
        piles::states(self.norm, Counts::both(self.norm))
    }

    /// How many states the pile can have just after a capture.
    #[inline(always)]
    pub(super) fn emptied_states(&self) -> usize {
        (self.leftover + 1).min(self.norm)
    }

    /// The ways in which Green can take the pile while it holds `red` of Red's stones. Each is a
    /// pair: what the pile would hold if it were not emptied, and Green's stones in the pile after
    /// the turn.
    pub(super) fn captures(&self, red: usize) -> impl Iterator<Item = (Counts, usize)> + use<> {
        let norm = self.norm;
        (0..=self.leftover).map(move |more| (Counts { red, green: norm - red + more }, more % norm))
    }

    /// Whether a side has a short hand in any cell of a tile, given that it has `left` stones for
    /// its reserve and the tile's pile together.
    #[inline(always)]
    pub(super) fn can_be_short(&self, left: usize) -> bool {
        left + 1 < self.norm + self.must
    }

    /// The lowest height of the tile's pile at which `must` stones may not fit, if the outer piles
    /// can take `room` stones.
    #[inline(always)]
    pub(super) fn cramped_from(&self, room: usize) -> usize {
        (self.norm + 1 + room).saturating_sub(self.must)
    }

    /// Splits a content into the outer piles and the state of the tile's pile.
    #[inline]
    pub(super) fn apply(&self, piles: &Piles) -> (Piles, Counts) {
        let other =
            |at: usize| piles.get(at + usize::from(at >= self.pile)).copied().unwrap_or_default();
        (std::array::from_fn(other), piles[self.pile].map(usize::from))
    }
}
