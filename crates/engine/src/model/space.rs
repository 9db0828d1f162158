//! Numbering a game's positions.

use std::ops::Range;

use crate::error::{Error, Result};

/// Where a position stands in its [`Space`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// Its tier, from 0.
    pub tier: usize,
    /// Its number in that tier, from 0.
    pub rank: u64,
}

/// A numbering of a game's positions, without gaps, in *tiers*.
///
/// A move stays in its tier, or goes to one with a lower number. It stays exactly when it keeps the
/// [`layer`](crate::Game::layer). Positions may share a place if they have the same
/// [`canonical`](crate::Game::canonical) form or the same [`key`](crate::Game::key), as the two
/// colourings of one board do. [`check_space`](crate::check_space) checks all this.
pub trait Space: Send + Sync {
    /// The game's position.
    type Position;

    /// How many tiers there are.
    fn tiers(&self) -> usize;

    /// How many ranks a tier has.
    fn size(&self, tier: usize) -> u64;

    /// A position's place, or `None` if it has none here.
    fn rank(&self, position: &Self::Position) -> Option<Place>;

    /// Calls `visit` with a position for each of `ranks`, in order. They lie within the tier.
    fn unrank(&self, tier: usize, ranks: Range<u64>, visit: impl FnMut(Self::Position));

    /// The lower tiers that one move can lead to. The default is all of them. With fewer, a
    /// question about a position needs less solving.
    fn dependencies(&self, tier: usize) -> Vec<usize> {
        (0..tier).collect()
    }

    /// The tier of [`rank`](Self::rank), for a space that can tell it more cheaply.
    #[inline]
    fn tier_of(&self, position: &Self::Position) -> Option<usize> {
        self.rank(position).map(|place| place.tier)
    }

    /// What `export --layer` calls a tier.
    fn name(&self, tier: usize) -> String {
        tier.to_string()
    }

    /// About the bytes of its tables, where those are large enough to count against `--memory`.
    fn bytes(&self) -> u64 {
        0
    }

    /// Whether `name` is one of a tier's names.
    #[doc(hidden)]
    fn is_named(&self, tier: usize, name: &str) -> bool {
        self.name(tier) == name
    }

    /// The least `--up-to` that covers a tier, or `None` if only the whole variant has it.
    #[doc(hidden)]
    fn limit(&self, tier: usize) -> Option<u32> {
        tier.try_into().ok()
    }

    /// How many of a tier's ranks, from 0, are counted and exported. The others have a flag.
    #[doc(hidden)]
    fn listed(&self, tier: usize) -> u64 {
        self.size(tier)
    }

    /// How many of those come before the same boards with the other side to move, in a tier that is
    /// ordered so. Otherwise it is all of them.
    #[doc(hidden)]
    fn first_half(&self, tier: usize) -> u64 {
        self.listed(tier)
    }

    /// The unfinished positions that differ from a listed one by a flag.
    #[doc(hidden)]
    fn with_flags(&self, _position: &Self::Position) -> Vec<Self::Position> {
        Vec::new()
    }

    /// Whether a tier belongs to a stage that sets the board up. Such tiers come last, are not
    /// counted, and are shared with no other variant. A position that ends the stage has its
    /// canonical form in its [`home`](Self::home), unless it [is derived](Self::is_derived).
    #[doc(hidden)]
    fn is_setup(&self, _tier: usize) -> bool {
        false
    }

    /// Where the moves that keep the layer lead. It is a lower tier for one that ends the setting up.
    #[doc(hidden)]
    fn home(&self, tier: usize) -> usize {
        tier
    }

    /// Whether a tier ends the setting up with fewer moves than its home has. No table holds it, so
    /// each of its positions is worth the best of its moves.
    #[doc(hidden)]
    fn is_derived(&self, _tier: usize) -> bool {
        false
    }
}

/// Refuses more positions than any machine holds, so that all counts are exact in an `f64`.
pub fn check_size(positions: f64) -> Result<()> {
    if positions > (1u64 << 48) as f64 {
        return Err(Error::past_numbering(positions, positions));
    }
    Ok(())
}
