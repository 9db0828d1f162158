//! The moves of a listed tier, as ranks.

use std::sync::Arc;

use fearless_simd::Level;
use itertools::Itertools;

use super::Listing;
use super::rules::Targets;
use super::sorted::{MISSING, SortedKeys};
use crate::error::Result;
use crate::solve::check::broken;
use crate::solve::general::{Edge, Expand, Expansion, LowerTiers, RankedMoves, Worths};

impl RankedMoves for Listing {
    fn of_tier(&self, tier: usize, worths: Worths, level: Level) -> Result<Box<dyn Expand + '_>> {
        let lower = self.dependencies(tier).into_iter().map(|lower| {
            Ok(Lower { layer: self.layer(lower), tier: lower, keys: self.whole(lower)? })
        });
        let lower = lower.collect::<Result<_>>()?;
        Ok(Box::new(ListedMoves {
            listing: self,
            layer: self.layer(tier),
            own: self.whole(tier)?,
            lower,
            worths,
            level,
        }))
    }
}

struct Lower {
    layer: u32,
    tier: usize,
    keys: Arc<SortedKeys>,
}

struct ListedMoves<'a> {
    listing: &'a Listing,
    layer: u32,
    own: Arc<SortedKeys>,
    /// The tiers that moves lead to, from the lowest.
    lower: Vec<Lower>,
    worths: Worths,
    level: Level,
}

impl ListedMoves<'_> {
    /// The ranks of `keys` in `tier`. Fails unless the listing has found them all.
    fn ranks(&self, tier: Option<&SortedKeys>, keys: &[u128]) -> Result<Vec<u32>> {
        let mut ranks = Vec::with_capacity(keys.len());
        tier.into_iter().for_each(|tier| tier.find_all(keys, &mut ranks));
        ranks.resize(keys.len(), MISSING);
        match ranks.iter().position(|&rank| rank == MISSING) {
            None => Ok(ranks),
            Some(at) => {
                let why = "a move leads here, but did not when the positions were listed";
                Err(broken(&self.listing.rules.text(keys[at]), why))
            }
        }
    }
}

impl Expand for ListedMoves<'_> {
    fn expand(&self, ranks: &[u64], lower: &LowerTiers, out: &mut Expansion) -> Result<()> {
        let keys = self.own.keys(ranks.iter().map(|&rank| rank as usize));
        let mut targets = Targets::for_batch(keys.len());
        self.listing.rules.expand(self.layer, &keys, self.worths, self.level, out, &mut targets)?;
        for (edge, rank) in
            out.edges.iter_mut().zip(self.ranks(Some(&self.own), &targets.of_edges)?)
        {
            *edge = Edge::new(rank, edge.moves_again());
        }

        let Targets { mut exits, mut of_exits, .. } = targets;
        if !exits.is_sorted_by_key(|exit| exit.layer) {
            let pairs = exits.into_iter().zip(of_exits);
            (exits, of_exits) = pairs.sorted_unstable_by_key(|(exit, _)| exit.layer).unzip();
        }
        let mut keys = &of_exits[..];
        for exits in exits.chunk_by(|a, b| a.layer == b.layer) {
            let keys = keys.split_off(..exits.len()).expect("each exit has its key");
            let target = self.lower.binary_search_by_key(&exits[0].layer, |lower| lower.layer);
            let target = target.ok().map(|at| &self.lower[at]);
            if target.is_some_and(|target| !lower.has(target.tier)) {
                continue;
            }
            let ranks = self.ranks(target.map(|target| &*target.keys), keys)?;
            let tier = target.expect("it has had the keys").tier;
            for (exit, rank) in exits.iter().zip(ranks) {
                let worth = lower.worth(tier, rank as usize, exit.gain, exit.moves_again);
                let floor = &mut out.floors[exit.from as usize];
                *floor = worth.expect("the tier has this rank").max(*floor);
            }
        }
        Ok(())
    }
}
