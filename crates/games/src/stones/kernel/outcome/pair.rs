//! A *pair* is the two tiles of one content of the outer piles, with Red and with Green to move.
//! They read each other by passes, and by lays into the tile's pile alone.

use fearless_simd::Simd;
use stonepurse_engine::model::{BySide, Side};

use super::OutcomeKernel;
use super::bits::Bits;
use super::layout::Rows;
use super::masks::Hand;
use super::setting::Setting;
use crate::stones::kernel::nodes::TileNode;

pub(super) struct Pair<'a, S: Simd, const N: usize> {
    simd: S,
    kernel: &'a OutcomeKernel<N>,
    setting: &'a Setting<'a, N>,
    hands: BySide<&'a Hand<'a, N>>,
    existing: Bits<S, N>,
}

impl<'a, S: Simd, const N: usize> Pair<'a, S, N> {
    /// The pair that has Red's tile of `node`, unless the tier has too few stones for it.
    #[inline(always)]
    pub(super) fn new(
        simd: S,
        kernel: &'a OutcomeKernel<N>,
        setting: &'a Setting<'a, N>,
        node: &TileNode,
    ) -> Option<Self> {
        let red = setting.hands.red.get(usize::from(node.held.red))?;
        let green =
            setting.hands.green[..=setting.living.green].get(usize::from(node.held.green))?;
        let existing = Bits::load(simd, red.existing) & Bits::load(simd, green.existing);
        Some(Self { simd, kernel, setting, hands: BySide { red, green }, existing })
    }

    #[inline(always)]
    fn load(&self, rows: &Rows<N>) -> Bits<S, N> {
        Bits::load(self.simd, rows)
    }

    /// `side`'s tile, if these cells are `good` for `side`. `old` has the tile's losses.
    #[inline(always)]
    fn tile(&self, side: Side, good: Bits<S, N>, old: &Rows<N>) -> Bits<S, N> {
        let mut tile = self.without_returns(side, good, old);
        let returns = self.hands[!side].returns;
        if !returns.is_empty() {
            let rows = tile.rows();
            for (emptied, cell) in returns {
                let all = u32::from(emptied.is_set(rows.as_flattened())).wrapping_neg();
                tile = tile | Bits::splat(self.simd, all) & self.load(cell);
            }
        }
        tile
    }

    #[inline(always)]
    fn without_returns(&self, side: Side, good: Bits<S, N>, old: &Rows<N>) -> Bits<S, N> {
        self.existing.without(good) | self.load(old) & self.load(&self.kernel.masks.losses[side])
    }

    /// `side`'s tile, if all play were endless.
    #[inline(always)]
    pub(super) fn endless(&self, side: Side, old: &Rows<N>) -> Bits<S, N> {
        self.tile(side, self.load(&self.setting.endless[side]), old)
    }

    /// The cells in which `side` has a good move to the pair's `other` tile: a lay, or a pass in
    /// the cells `passing`.
    #[inline(always)]
    fn good_within(&self, side: Side, mut other: Bits<S, N>, passing: Bits<S, N>) -> Bits<S, N> {
        let mut good = other & passing;
        for laying in self.hands[side].alone {
            other = other.after_stone(side, &self.kernel.masks.triangles);
            good = good | other & self.load(laying);
        }
        good
    }

    /// Whether one move within the pair can follow another, or can end the game.
    ///
    /// Mostly none can. Such a move is then a short hand or a pass, which leaves the reserve empty,
    /// and the opponent must answer it with a lay into the outer piles.
    #[inline(always)]
    fn is_coupled(&self, room: usize) -> bool {
        let split = &self.kernel.graph.split;
        let left = self.hands.map(|hand| hand.left);
        split.can_be_short(left.total())
            | (left.red.wrapping_sub(split.norm) <= split.leftover)
            | (split.cramped_from(room) < split.norm)
            | (split.must == 1)
    }

    /// Both tiles, given the cells in which each side has a `good` lay into the outer piles, which
    /// can take `room` stones. The `old` tiles have the losses.
    #[inline(always)]
    pub(super) fn solve(
        &self,
        mut good: BySide<Bits<S, N>>,
        room: usize,
        old: BySide<&Rows<N>>,
    ) -> BySide<Bits<S, N>> {
        let Self { setting, hands, .. } = *self;
        let stuck = |hand: &'a Hand<N>| &hand.stuck[room.min(hand.stuck.len() - 1)];
        let mut passing =
            BySide { red: self.load(stuck(hands.red)), green: self.load(stuck(hands.green)) };
        if !self.is_coupled(room) {
            let green = self.without_returns(Side::Green, good.green, old.green);
            let within = self.good_within(Side::Red, green, passing.red);
            let red = self.tile(Side::Red, good.red | within, old.red);
            let within = self.good_within(Side::Green, red, passing.green);
            return BySide { red, green: self.tile(Side::Green, good.green | within, old.green) };
        }
        let over = passing.red & passing.green;
        for side in Side::BOTH {
            good[side] = good[side] | over & self.load(&setting.ended[side]);
            passing[side] = passing[side].without(over);
        }
        let mut green = self.endless(Side::Green, old.green);
        loop {
            let within = self.good_within(Side::Red, green, passing.red);
            let red = self.tile(Side::Red, good.red | within, old.red);
            let within = self.good_within(Side::Green, red, passing.green);
            let before = green;
            green = self.tile(Side::Green, good.green | within, old.green);
            if !green.differs_from(before) {
                return BySide { red, green };
            }
        }
    }
}
