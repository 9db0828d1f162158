//! A listing as the [`Space`] of its game.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::{Identity, KeyAdapter, KeyRules, Lister, Listing};
use crate::error::Result;
use crate::model::{Keyed, Place, Space};
use crate::runtime::Control;
use crate::solve::Solvable;

/// What the engine needs to solve a game from its rules alone.
pub struct Keying<G: Solvable> {
    pub(crate) rules: fn(&G) -> Arc<dyn KeyRules>,
    pub(crate) position_of: fn(&G, u128) -> G::Position,
    pub(crate) space: fn(&G, Arc<Listing>) -> G::Space,
}

/// The space of a [`Keyed`] game: the positions that play reaches, in the order of their keys.
pub struct Listed<G> {
    game: G,
    listing: Arc<Listing>,
}

impl<G: Keyed> Solvable for G {
    type Space = Listed<G>;

    /// Lists all that play reaches, in the memory that is free.
    fn space(&self) -> Result<Listed<G>> {
        let rules = Arc::new(KeyAdapter(self.clone()));
        let start = Identity::needed(self, &self.start())?;
        let listing = Lister::new(rules, None, None, &Control::new()).list(&[start])?;
        Ok(Listed { game: self.clone(), listing: Arc::new(listing) })
    }

    fn keying(&self) -> Option<Keying<Self>> {
        Some(Keying {
            rules: |game| Arc::new(KeyAdapter(game.clone())),
            position_of: G::position_of,
            space: |game, listing| Listed { game: game.clone(), listing },
        })
    }
}

/// A listing may keep its keys in a file, and reading that can fail. The methods of a space cannot
/// say so, and the engine therefore ranks and unranks through the [`Plan`](crate::solve::Plan).
impl<G: Keyed> Space for Listed<G> {
    type Position = G::Position;

    fn tiers(&self) -> usize {
        self.listing.tiers()
    }

    fn size(&self, tier: usize) -> u64 {
        self.listing.size(tier)
    }

    fn rank(&self, position: &G::Position) -> Option<Place> {
        self.listing.find(Identity::of(&self.game, position)?).ok()?
    }

    fn unrank(&self, tier: usize, ranks: Range<u64>, visit: impl FnMut(G::Position)) {
        let keys = self.listing.keys(tier, &ranks.collect_vec()).expect("the keys can be read");
        keys.into_iter().map(|key| self.game.position_of(key)).for_each(visit);
    }

    fn dependencies(&self, tier: usize) -> Vec<usize> {
        self.listing.dependencies(tier)
    }

    /// The tier of the position's layer, whether or not play reaches the position.
    fn tier_of(&self, position: &G::Position) -> Option<usize> {
        self.listing.tier_of(self.game.layer(position))
    }

    fn name(&self, tier: usize) -> String {
        self.listing.layer(tier).to_string()
    }

    fn bytes(&self) -> u64 {
        self.listing.bytes()
    }

    fn limit(&self, tier: usize) -> Option<u32> {
        Some(self.listing.layer(tier))
    }
}
