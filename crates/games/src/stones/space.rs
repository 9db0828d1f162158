//! The stone game's space: its tiers, and the ranks of the positions in them.
//!
//! Colours are exchanged so that Red is to move. A tier holds the positions in which the two sides
//! have a given pair of numbers of living stones, and is named with the larger number first. Tiers
//! are ordered by the sum of the two numbers, and then by the larger number. Unless the numbers are
//! equal, a tier has two *halves*, each ordered by the contents of the piles:
//!
//! ```text
//! tier 30:28   | Red has 30 and Green 28 | Red has 28 and Green 30 |
//! ```

use std::ops::Range;

use itertools::Itertools;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{BySide, Game, Place, Side, Space, Value, check_size};

use super::census::Census;
use super::piles::{Content, Counts, Piles, Ranking};
use super::{LOW_BYTES, Position, Stones};

/// Numbers the tiers of one variant of the stone game, and ranks the positions in them.
pub struct StoneSpace {
    pub(super) game: Stones,
    /// The most living stones of a side.
    pub(super) cap: usize,
    pub(super) census: Census,
    pub(super) ranking: Ranking,
    /// For each sum of both sides' living stones, the first tier with that sum. The last entry is
    /// the number of tiers.
    diagonals: Vec<usize>,
    norm_word: NormWord,
}

/// A position with Red to move.
pub(super) struct RedToMove {
    pub piles: Piles,
    pub living: Counts,
}

/// For each pile, 2¹⁵ minus its norm, in 16 bits. Adding the pile's height sets the top bit exactly
/// if the pile has reached its norm, so one addition checks all piles.
struct NormWord(u128);

impl NormWord {
    const TOP: u32 = 1 << 15;

    fn of(norms: &[u32]) -> Self {
        Self(norms.iter().rfold(0, |word, &norm| word << 16 | u128::from(Self::TOP - norm)))
    }

    /// Whether no pile has reached its norm.
    #[inline(always)]
    fn is_above(&self, position: &Position) -> bool {
        let heights = (position.word() & LOW_BYTES) + (position.word() >> 8 & LOW_BYTES);
        (heights + self.0) & (u128::MAX / 0xffff * u128::from(Self::TOP)) == 0
    }
}

impl StoneSpace {
    pub(super) fn new(game: &Stones, cap: usize) -> Result<Self> {
        let norms = &game.rules.piles;
        let census = Census::new(norms, cap);
        let halves = itertools::iproduct!(0..=cap, 0..=cap);
        check_size(halves.map(|(red, green)| census.at_most(Counts { red, green })).sum())?;
        let mut diagonals = vec![0];
        for sum in 0..=2 * cap {
            diagonals.push(diagonals[sum] + sum.min(cap) + 1 - sum.div_ceil(2));
        }
        let ranking = Ranking::new(norms, Counts::both(cap), |_| 1);
        Ok(Self {
            game: game.clone(),
            cap,
            census,
            ranking,
            diagonals,
            norm_word: NormWord::of(norms),
        })
    }

    pub(super) fn norms(&self) -> &[u32] {
        &self.game.rules.piles
    }

    /// The tier of these living stones, in either order.
    #[inline]
    pub(super) fn tier(&self, living: Counts) -> usize {
        self.diagonals[living.total()] + living.red.abs_diff(living.green) / 2
    }

    /// The living stones in a tier's first half.
    pub(super) fn living(&self, tier: usize) -> Counts {
        let sum = self.diagonals.partition_point(|&first| first <= tier) - 1;
        let red = sum.div_ceil(2) + tier - self.diagonals[sum];
        Counts { red, green: sum - red }
    }

    /// The living stones in each half of a tier.
    pub(super) fn halves(&self, tier: usize) -> impl Iterator<Item = Counts> + use<> {
        let living = self.living(tier);
        [living, living.swapped()].into_iter().dedup()
    }

    /// The ranks of the half with these living stones.
    #[inline]
    pub(super) fn half(&self, living: Counts) -> Range<u64> {
        let len = self.census.at_most(living) as u64;
        if living.red >= living.green { 0..len } else { len..2 * len }
    }

    /// The rank of `piles` in the tier. They must fit the half with these living stones.
    #[inline]
    pub(super) fn rank_in(&self, piles: &Piles, living: Counts) -> u64 {
        self.half(living).start + self.ranking.rank_within(piles, living)
    }

    /// The first rank in the half with these living stones whose content does not come before
    /// `piles`. `piles` may hold more of Green's stones than the half has.
    pub(super) fn rank_from(&self, piles: &Piles, living: Counts) -> u64 {
        self.half(living).start + self.ranking.count_before(piles, living)
    }

    /// Red's and Green's living stones, or `None` for a position that is not in this space.
    #[inline(always)]
    fn living_in(&self, position: &Position) -> Option<Counts> {
        let living = Counts::from_fn(|side| position.living(side).into());
        let fits = position.piles().len() == self.norms().len()
            && self.norm_word.is_above(position)
            && living.red.max(living.green) <= self.cap;
        fits.then_some(living)
    }

    /// The position with colours exchanged if Green is to move, or `None` if it is not in this
    /// space.
    #[inline(always)]
    pub(super) fn red_to_move(&self, position: &Position) -> Option<RedToMove> {
        let position = self.game.canonical(position);
        let living = self.living_in(&position)?;
        Some(RedToMove { piles: position.piles.map(BySide::from), living })
    }

    #[inline]
    pub(super) fn position(&self, Content { piles, left }: Content) -> Position {
        Position {
            piles: piles.map(|pile| [pile.red, pile.green]),
            reserves: left.map(|stones| stones as u16),
            len: self.norms().len() as u8,
            turn: Side::Red,
        }
    }
}

impl Space for StoneSpace {
    type Position = Position;

    fn tiers(&self) -> usize {
        self.diagonals[2 * self.cap + 1]
    }

    fn size(&self, tier: usize) -> u64 {
        self.half(self.living(tier).swapped()).end
    }

    #[inline]
    fn rank(&self, position: &Position) -> Option<Place> {
        let RedToMove { piles, living } = self.red_to_move(position)?;
        Some(Place { tier: self.tier(living), rank: self.rank_in(&piles, living) })
    }

    fn unrank(&self, tier: usize, ranks: Range<u64>, mut visit: impl FnMut(Position)) {
        for living in self.halves(tier) {
            let half = self.half(living);
            let wanted = ranks.start.max(half.start)..ranks.end.min(half.end);
            if !wanted.is_empty() {
                let (first, _) = self.ranking.locate(wanted.start - half.start, living);
                for (_, content) in wanted.zip(first.onwards(self.norms())) {
                    visit(self.position(content));
                }
            }
        }
    }

    /// A turn captures stones of one side only, though perhaps from several piles. So only one of
    /// the tier's two numbers falls.
    fn dependencies(&self, tier: usize) -> Vec<usize> {
        let most = self.game.rules.most_captured() as usize;
        let losses = |living: Counts| {
            (1..=most.min(living.red)).map(move |lost| Counts { red: living.red - lost, ..living })
        };
        self.halves(tier).flat_map(losses).map(|living| self.tier(living)).collect()
    }

    #[inline]
    fn tier_of(&self, position: &Position) -> Option<usize> {
        Some(self.tier(self.living_in(position)?))
    }

    fn first_half(&self, tier: usize) -> u64 {
        self.half(self.living(tier)).end
    }

    fn bytes(&self) -> u64 {
        Ranking::bytes(self.norms(), Counts::both(self.cap))
    }

    fn name(&self, tier: usize) -> String {
        name(self.living(tier))
    }

    fn is_named(&self, tier: usize, text: &str) -> bool {
        self.halves(tier).any(|living| name(living) == text)
    }

    fn limit(&self, tier: usize) -> Option<u32> {
        Some(self.living(tier).red as u32)
    }
}

/// Red's captures minus Green's.
#[inline]
pub(super) fn lead(living: Counts) -> Value {
    Value::points(living.red as i16 - living.green as i16)
}

fn name(living: Counts) -> String {
    format!("{}:{}", living.red, living.green)
}
