//! From positions to their places and their values, and from places back to positions.

use std::ops::Range;

use itertools::Itertools;

use super::Plan;
use crate::error::{Error, Result, Uncovered};
use crate::model::{Place, Prospect, Space};
use crate::solve::Solvable;
use crate::solve::listing::Identity;

impl<G: Solvable> Plan<G> {
    /// A position's tier, if the plan covers that tier. A listed tier may still lack the position.
    #[inline]
    pub(crate) fn tier_of(&self, position: &G::Position) -> Option<usize> {
        self.space.tier_of(position).filter(|&tier| self.covers(tier))
    }

    /// A position's place, if its tier is covered.
    #[inline]
    pub(crate) fn place_of(&self, position: &G::Position) -> Option<Place> {
        self.space.rank(position).filter(|place| self.covers(place.tier))
    }

    /// The rank of a position whose tier is `tier`, or `None` if the tier lacks the position.
    #[inline]
    pub(crate) fn rank_in(&self, tier: usize, position: &G::Position) -> Result<Option<u64>> {
        let place = match &self.listing {
            Some(listing) => Identity::of(&self.game, position)
                .map_or(Ok(None), |identity| listing.find(identity))?,
            None => self.space.rank(position),
        };
        Ok(place.filter(|place| place.tier == tier).map(|place| place.rank))
    }

    /// Whether the positions are listed, and this position is not among them although its layer is
    /// within the plan's limit. Play does not reach such a position from the listing's roots.
    pub(crate) fn is_unreached(&self, position: &G::Position) -> bool {
        let is_lacking = |tier| matches!(self.rank_in(tier, position), Ok(None));
        self.listing.is_some()
            && self.up_to.is_none_or(|up_to| self.game.layer(position) <= up_to)
            && self.tier_of(position).is_none_or(is_lacking)
    }

    /// The error for a position that the plan does not cover. The error names the plan's endgame
    /// limit if the position lies beyond that limit.
    #[cold]
    pub(crate) fn outside(&self, position: &G::Position) -> Error {
        if self.is_unreached(position) {
            return Error::outside(position);
        }
        let up_to = self.highest_limit();
        let layer = || self.listing.as_ref().map(|_| self.game.layer(position));
        let needs = self.game.needs(position).or_else(layer);
        let up_to = needs.is_none_or(|needs| needs > up_to).then_some(up_to);
        Error::Outside(Uncovered { position: position.to_string(), up_to, needs })
    }

    /// The positions of a range of ranks in a tier, in order.
    pub fn positions_at(&self, tier: usize, ranks: Range<u64>) -> Result<Vec<G::Position>> {
        if self.listing.is_some() {
            return self.positions_of(tier, &ranks.collect_vec());
        }
        let mut positions = Vec::with_capacity((ranks.end - ranks.start) as usize);
        self.space.unrank(tier, ranks, |position| positions.push(position));
        Ok(positions)
    }

    /// The position that has a place.
    pub fn position_at(&self, Place { tier, rank }: Place) -> Result<G::Position> {
        Ok(self.positions_at(tier, rank..rank + 1)?.swap_remove(0))
    }

    /// The positions of `ranks` in a tier. The ranks must rise.
    pub fn positions_of(&self, tier: usize, ranks: &[u64]) -> Result<Vec<G::Position>> {
        if let Some((listing, keying)) = self.listing.as_ref().zip(self.game.keying()) {
            return listing.positions(&self.game, keying.position_of, tier, ranks);
        }
        let mut positions = Vec::with_capacity(ranks.len());
        self.for_each_at(tier, ranks, |_, position| positions.push(position.clone()));
        Ok(positions)
    }

    /// Calls `visit` with each of `ranks`, which must rise, and its position, in a game that has a
    /// space of its own. The unranking code is compiled again for each caller, so outside hot loops
    /// use [`positions_of`](Self::positions_of).
    #[inline]
    pub fn for_each_at(
        &self,
        tier: usize,
        ranks: &[u64],
        mut visit: impl FnMut(u64, &G::Position),
    ) {
        // Stepping over a few ranks costs less than unranking anew.
        for run in ranks.chunk_by(|rank, next| next - rank <= 4) {
            let mut wanted = run.iter().peekable();
            let mut rank = run[0];
            self.space.unrank(tier, run[0]..run[run.len() - 1] + 1, |position| {
                if wanted.next_if_eq(&&rank).is_some() {
                    visit(rank, &position);
                }
                rank += 1;
            });
        }
    }

    /// As [`for_each_at`](Self::for_each_at), but for any game, and it stops at the first failure.
    #[inline]
    pub(crate) fn try_for_each_at(
        &self,
        tier: usize,
        ranks: &[u64],
        mut visit: impl FnMut(u64, &G::Position) -> Result<()>,
    ) -> Result<()> {
        if self.listing.is_some() {
            let mut pairs = ranks.iter().zip(self.positions_of(tier, ranks)?);
            return pairs.try_for_each(|(&rank, position)| visit(rank, &position));
        }
        let mut failure = None;
        self.for_each_at(tier, ranks, |rank, position| {
            if failure.is_none()
                && let Err(error) = visit(rank, position)
            {
                failure = Some(error);
            }
        });
        failure.map_or(Ok(()), Err)
    }

    /// A position's prospect, or `None` if the plan does not cover it. `solved` is the plan whose
    /// values exist: this plan itself, or the plan that it is a view of. `to_come` looks up a
    /// position of `solved`, given the position's tier there.
    #[inline]
    pub(in crate::solve) fn prospect(
        &self,
        solved: &Self,
        position: &G::Position,
        to_come: &impl Fn(&G::Position, usize) -> Result<Option<Prospect>>,
    ) -> Result<Option<Prospect>> {
        let Some(tier) = self.tier_of(position) else { return Ok(None) };
        let to_come = if self.space.stage(tier).is_restricted() {
            return self.best_of_moves(position, &|next| self.prospect(solved, next, to_come));
        } else if std::ptr::eq(self, solved) {
            to_come(position, tier)?
        } else {
            let is_setup = self.space.stage(tier).is_setup();
            let shared = if is_setup { self.game.canonical(position) } else { position.clone() };
            let Some(tier) = solved.tier_of(&shared) else { return Ok(None) };
            to_come(&shared, tier)?
        };
        Ok(to_come.map(|to_come| to_come.plus(self.game.standing(position))))
    }

    #[cold]
    fn best_of_moves(
        &self,
        position: &G::Position,
        prospect: &dyn Fn(&G::Position) -> Result<Option<Prospect>>,
    ) -> Result<Option<Prospect>> {
        let mover = self.game.to_move(position);
        let mut prospects = Vec::new();
        for (_, next) in self.game.moves(position) {
            let Some(prospect) = prospect(&next)? else { return Ok(None) };
            prospects.push(prospect.before(mover, self.game.to_move(&next)));
        }
        Ok(prospects.into_iter().max_by_key(|prospect| prospect.merit()))
    }
}
