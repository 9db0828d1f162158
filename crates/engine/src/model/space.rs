//! Numbering a game's positions.

use std::ops::Range;

use crate::error::{Error, Result};

/// Where a position stands in its [`Space`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The position's tier, counted from 0.
    pub tier: usize,
    /// The position's number within its tier, counted from 0.
    pub rank: u64,
}

/// A numbering of a game's positions, without gaps, in *tiers*.
///
/// A move stays in its tier, or goes to a tier with a lower number. A move stays exactly when it
/// keeps the [`layer`](crate::model::Game::layer). Positions may share a place if they have the
/// same [`canonical`](crate::model::Game::canonical) form or the same
/// [`key`](crate::model::Game::key), as the two colourings of one board do.
/// [`check_space`](crate::solve::check_space) checks all this.
pub trait Space: Send + Sync {
    /// The game's position.
    type Position;

    /// How many tiers there are.
    fn tiers(&self) -> usize;

    /// How many ranks a tier has.
    fn size(&self, tier: usize) -> u64;

    /// A position's place, or `None` if this space does not number the position.
    fn rank(&self, position: &Self::Position) -> Option<Place>;

    /// Calls `visit` with a position for each of `ranks`, in order. All of `ranks` lie within the
    /// tier.
    fn unrank(&self, tier: usize, ranks: Range<u64>, visit: impl FnMut(Self::Position));

    /// The lower tiers that one move can lead to from `tier`. The default is every lower tier. With
    /// a shorter list, a question about a position needs less solving.
    fn dependencies(&self, tier: usize) -> Vec<usize> {
        (0..tier).collect()
    }

    /// The tier of a position. Override this if finding the tier is cheaper than the whole
    /// [`rank`](Self::rank).
    #[inline]
    fn tier_of(&self, position: &Self::Position) -> Option<usize> {
        self.rank(position).map(|place| place.tier)
    }

    /// What `export --layer` calls a tier.
    fn name(&self, tier: usize) -> String {
        tier.to_string()
    }

    /// Roughly the bytes that the space's own look-up tables take, if they are large enough to
    /// count against `--memory`.
    fn bytes(&self) -> u64 {
        0
    }

    /// Whether `export --layer name` means this tier. Override it if a tier has several names.
    fn is_named(&self, tier: usize, name: &str) -> bool {
        self.name(tier) == name
    }

    /// The least `--up-to` that covers a tier, or `None` if only the whole variant has the tier.
    fn limit(&self, tier: usize) -> Option<u32> {
        tier.try_into().ok()
    }

    /// How many positions of a tier have no [flag](super::Encoding::flag). These *listed* positions
    /// take the first ranks, and the flagged positions take the later ranks. Only listed positions
    /// are counted and exported.
    fn listed(&self, tier: usize) -> u64 {
        self.size(tier)
    }

    /// The unfinished positions that differ from a [listed](Self::listed) position only by a flag.
    /// When a listed position is sampled for a check, these positions are checked too.
    fn with_flags(&self, _position: &Self::Position) -> Vec<Self::Position> {
        Vec::new()
    }

    /// The length of a tier's first half, if its second half has the same boards with the other
    /// side to move. For such a tier with 1,000 listed ranks the length is 500, so that a report
    /// compares the two turns of each board only once. For any other tier, return the number of
    /// [listed](Self::listed) ranks.
    fn first_half(&self, tier: usize) -> u64 {
        self.listed(tier)
    }

    /// The stage of the game that a tier belongs to.
    #[inline]
    fn stage(&self, _tier: usize) -> Stage {
        Stage::Play
    }

    /// The tier that moves from `tier` lead to if they keep the layer. It is `tier` itself, except
    /// for an [opening](Stage::Opening). There is no need to override this method.
    #[inline]
    fn home(&self, tier: usize) -> usize {
        if let Stage::Opening { home, .. } = self.stage(tier) { home } else { tier }
    }
}

/// The stage of the game that a tier belongs to.
///
/// In some games the players first set the board up, as they do when they place the coins of the
/// purse game. Those tiers have the highest numbers. They are not counted, and they are shared with
/// no other variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The game proper.
    Play,
    /// The board is still being set up.
    Setup,
    /// The board has just been set up, and the next move is the first of the game proper.
    Opening {
        /// The tier of the game proper that has these boards. Moves that keep the layer lead there.
        home: usize,
        /// Whether a rule forbids some first moves. If so, no table holds this tier, and each
        /// position is worth the best of its moves. If not, each position has its
        /// [canonical](super::Game::canonical) form in `home`.
        is_restricted: bool,
    },
}

impl Stage {
    /// Whether the tier comes before the game proper.
    #[inline]
    pub fn is_setup(self) -> bool {
        self != Self::Play
    }

    /// Whether the tier is an [opening](Self::Opening) that lacks some first moves.
    #[inline]
    pub fn is_restricted(self) -> bool {
        matches!(self, Self::Opening { is_restricted: true, .. })
    }
}

/// Refuses more than 2⁴⁸ positions, which no machine could hold. All counts of positions are
/// therefore exact in an `f64`.
pub fn check_size(positions: f64) -> Result<()> {
    if positions > (1u64 << 48) as f64 {
        return Err(Error::past_numbering(positions, positions));
    }
    Ok(())
}
