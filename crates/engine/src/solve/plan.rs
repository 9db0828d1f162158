//! The tiers that a request covers, and the memory that they take. Every solve and every table has
//! such a plan.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::check::check_game;
use super::listing::{Identity, Keying, Lister, Listing};
use super::memory_plan::{Footprint, MemoryPlan, Spread};
use super::{Scale, Solvable, SolveSettings, SolverKind, files};
use crate::error::{Error, Result, Uncovered, Work};
use crate::model::{Place, Prospect, Space, answer_bytes, check_size, says_only_who_wins};
use crate::runtime::Control;
use crate::solve::Backend;

/// About the bytes that compressing a table takes.
const WRITING: u64 = 24 << 20;

/// The work whose memory is being estimated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Solving the plan.
    Solve,
    /// Solving the plan and saving its table.
    Save,
    /// Keeping the solved tiers for look-ups.
    Hold,
}

/// Some tiers of a variant, with all the tiers that they depend on. Making a plan is quick, however
/// many positions it covers, unless those positions must first be listed.
pub struct Plan<G: Solvable> {
    game: G,
    space: Arc<G::Space>,
    covered: Vec<bool>,
    up_to: Option<u32>,
    positions: u64,
    solver: SolverKind<G>,
    scale: Scale,
    /// The keys behind the space of a game that is solved from its rules alone.
    listing: Option<Arc<Listing>>,
}

impl<G: Solvable> Clone for Plan<G> {
    fn clone(&self) -> Self {
        Self {
            game: self.game.clone(),
            space: self.space.clone(),
            covered: self.covered.clone(),
            listing: self.listing.clone(),
            ..*self
        }
    }
}

impl<G: Solvable> Plan<G> {
    /// Checks the game, and makes the plan for a solve with these `settings`.
    pub(crate) fn to_solve(game: &G, settings: &SolveSettings, control: &Control) -> Result<Self> {
        check_game(game, &[], control)?;
        let Some(keying) = game.keying() else { return Self::new(game, settings.up_to) };
        let start = Identity::needed(game, &game.start())?;
        let file = files::key_file(game, settings, control)?;
        let listing =
            Lister::new((keying.rules)(game), settings.up_to, file, control).list(&[start])?;
        Self::listed(game, &keying, listing, settings.up_to)
    }

    /// Checks the game, and makes a plan with just what these positions need.
    pub(crate) fn to_solve_for(
        game: &G,
        positions: &[G::Position],
        control: &Control,
    ) -> Result<Self> {
        check_game(game, positions, control)?;
        let Some(keying) = game.keying() else { return Self::for_positions(game, positions) };
        let roots: Vec<_> =
            positions.iter().map(|root| Identity::needed(game, root)).try_collect()?;
        let start = Identity::needed(game, &game.start())?;
        let is_whole = roots.iter().dedup().eq([&start]);
        let listing = Lister::new((keying.rules)(game), None, None, control).list(&roots)?;
        Self::listed(game, &keying, listing, (!is_whole).then_some(u32::MAX))
    }

    /// A plan that covers a whole listing.
    pub(super) fn listed(
        game: &G,
        keying: &Keying<G>,
        listing: Listing,
        up_to: Option<u32>,
    ) -> Result<Self> {
        let listing = Arc::new(listing);
        let space = Arc::new((keying.space)(game, listing.clone()));
        let plan = Self::covering(game, space, vec![true; listing.tiers()], up_to)?;
        Ok(Self { listing: Some(listing), ..plan })
    }

    /// The whole variant, or its endgame up to a limit.
    pub fn new(game: &G, up_to: Option<u32>) -> Result<Self> {
        let space = space_of(game, up_to)?;
        let is_within =
            |tier| up_to.is_none_or(|up_to| space.limit(tier).is_some_and(|limit| limit <= up_to));
        let covered = (0..space.tiers()).map(is_within).collect();
        Self::covering(game, space, covered, up_to)
    }

    /// A plan with just the tiers that these positions need.
    fn for_positions(game: &G, positions: &[G::Position]) -> Result<Self> {
        let up_to = positions.iter().try_fold(0, |most, at| Some(game.needs(at)?.max(most)));
        let space = space_of(game, up_to)?;
        let mut covered = vec![false; space.tiers()];
        for tier in positions.iter().filter_map(|position| space.tier_of(position)) {
            if let Some(is_covered) = covered.get_mut(tier) {
                *is_covered = true;
            }
        }
        Self::covering(game, space, covered, up_to)
    }

    /// A plan for the variant `game`, with the tiers that this plan's values can answer. `game`
    /// must share its endgames with this plan's variant.
    pub(super) fn view(&self, game: &G) -> Result<Self> {
        if self.listing.is_some() {
            let cause = "these values are of the positions that play reaches under other rules";
            return Err(Error::Request(format!("{cause}; solve the game with its own rules")));
        }
        let limit = self.highest_limit();
        let is_whole = game.needs(&game.start()).is_some_and(|needs| needs <= limit);
        let view = Self::new(game, (!is_whole).then_some(limit))?;
        let is_solved = |tier| {
            let home = view.space.home(tier);
            let mut is_solved = true;
            let first = 0..view.space.listed(home).min(1);
            view.space.unrank(home, first, |first| is_solved = self.tier_of(&first).is_some());
            is_solved
        };
        let covered = (0..view.covered.len()).map(|tier| view.covers(tier) && is_solved(tier));
        let covered = covered.collect();
        Ok(Self::covering(game, view.space, covered, view.up_to)?
            .with_solver(self.solver)
            .with_scale(self.scale))
    }

    fn covering(
        game: &G,
        space: Arc<G::Space>,
        mut covered: Vec<bool>,
        up_to: Option<u32>,
    ) -> Result<Self> {
        if covered.contains(&false) {
            for tier in (0..covered.len()).rev() {
                if covered[tier] {
                    dependencies(&*space, tier)?
                        .into_iter()
                        .for_each(|lower| covered[lower] = true);
                }
            }
        }
        let mut plan = Self {
            game: game.clone(),
            space,
            covered,
            up_to,
            positions: 0,
            solver: G::backend().solver(),
            scale: Scale::HALVES,
            listing: None,
        }
        .with_solver(G::backend().solver());
        let counted = || plan.tiers().filter(|&tier| !plan.space.stage(tier).is_setup());
        let positions = counted().map(|tier| plan.space.listed(tier) as f64).sum();
        check_size(positions)?;
        plan.positions = positions as u64;
        if up_to.is_some() || plan.covered.contains(&false) {
            plan.up_to = Some(plan.highest_limit());
        }
        Ok(plan)
    }

    pub(super) fn with_solver(self, solver: SolverKind<G>) -> Self {
        let counts_plies = solver.is_general && says_only_who_wins(&self.game);
        Self { solver, scale: if counts_plies { Scale::Plies } else { Scale::HALVES }, ..self }
    }

    pub(super) fn with_scale(self, scale: Scale) -> Self {
        Self { scale, ..self }
    }

    /// What the cells of the general engine mean.
    pub(crate) fn scale(&self) -> Scale {
        self.scale
    }

    /// Whether the values come with the plies to the end.
    pub(crate) fn has_plies_to_end(&self) -> bool {
        self.scale == Scale::Plies
    }

    pub(crate) fn listing(&self) -> Option<&Arc<Listing>> {
        self.listing.as_ref()
    }

    /// The game, with its rules.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The numbering of the positions. It may have more tiers than the plan covers.
    pub fn space(&self) -> &Arc<G::Space> {
        &self.space
    }

    pub(crate) fn solver(&self) -> SolverKind<G> {
        self.solver
    }

    /// Whether the plan's solver is the general engine, and not a game's kernel.
    pub fn is_general(&self) -> bool {
        self.solver.is_general
    }

    /// The limit of an endgame, or `None` for a whole variant.
    pub(crate) fn up_to(&self) -> Option<u32> {
        self.up_to
    }

    pub(crate) fn highest_limit(&self) -> u32 {
        self.tiers().filter_map(|tier| self.space.limit(tier)).max().unwrap_or(0)
    }

    /// The number of positions, as users see it. Positions that have a flag or that set the board
    /// up are not counted.
    pub fn positions(&self) -> u64 {
        self.positions
    }

    /// The tiers that the plan covers, from the lowest.
    pub fn tiers(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        (0..self.covered.len()).filter(|&tier| self.covered[tier])
    }

    #[inline]
    pub(crate) fn covers(&self, tier: usize) -> bool {
        self.covered.get(tier) == Some(&true)
    }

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

    /// Roughly how long one thread takes to solve the plan, on a typical machine.
    pub(crate) fn rough_seconds(&self) -> f64 {
        1e-9 * self.solver.pace * (self.solver.work)(self)
    }

    /// A position's prospect, or `None` if the plan does not cover it. `solved` is the plan whose
    /// values exist: this plan itself, or the plan that it is a view of. `to_come` looks up a
    /// position of `solved`, given the position's tier there.
    #[inline]
    pub(super) fn prospect(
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

    /// The tiers in groups, such that each tier depends only on tiers of earlier groups.
    pub(super) fn waves(&self) -> Result<Vec<Vec<usize>>> {
        let mut wave_of = vec![0; self.covered.len()];
        let mut waves: Vec<Vec<usize>> = Vec::new();
        for tier in self.tiers() {
            let lower = dependencies(&*self.space, tier)?;
            let wave = lower.into_iter().map(|lower| wave_of[lower] + 1).max().unwrap_or(0);
            wave_of[tier] = wave;
            waves.resize_with(waves.len().max(wave + 1), Vec::new);
            waves[wave].push(tier);
        }
        Ok(waves)
    }

    pub(super) fn footprint(&self, purpose: Purpose) -> Result<Footprint> {
        let writing = match purpose {
            Purpose::Solve | Purpose::Hold => 0,
            Purpose::Save => WRITING.min(4 * self.positions),
        };
        let footprint =
            (self.solver.footprint)(self, purpose)?.with_bookkeeping(self.covered.len());
        Ok(Footprint {
            fixed: footprint.fixed + self.space.bytes() as f64 + answer_bytes(&self.game) as f64,
            writing: footprint.writing + writing as f64,
            ..footprint
        })
    }

    /// Shares out the memory. Fails if the work exceeds the budget.
    pub(super) fn plan_memory(
        &self,
        purpose: Purpose,
        spread: Spread,
        control: &Control,
    ) -> Result<MemoryPlan> {
        let memory_plan =
            self.footprint(purpose)?
                .plan_memory(spread, self.solver.division, &|| control.budget() as f64);
        control.afford_for(Work::Solve, self.positions, memory_plan.bytes.floor())?;
        Ok(memory_plan)
    }

    /// About the bytes that the work needs on one rank and without spilling. Fails if that exceeds
    /// the budget.
    pub fn afford(&self, purpose: Purpose, control: &Control) -> Result<u64> {
        let solving = self.plan_memory(purpose, Spread::IN_MEMORY, control)?.bytes as u64;
        Ok(solving.max(self.listing_bytes(purpose)))
    }

    /// The most bytes that listing the positions has taken, if that is part of the work.
    pub(super) fn listing_bytes(&self, purpose: Purpose) -> u64 {
        self.listing
            .as_ref()
            .filter(|_| purpose != Purpose::Hold)
            .map_or(0, |listing| listing.peak_bytes())
    }
}

fn space_of<G: Solvable>(game: &G, up_to: Option<u32>) -> Result<Arc<G::Space>> {
    Ok(Arc::new(match up_to {
        None => game.space()?,
        Some(limit) => game.space_up_to(limit)?,
    }))
}

/// The dependencies of a tier, which must all be lower.
pub(super) fn dependencies(space: &impl Space, tier: usize) -> Result<Vec<usize>> {
    let dependencies = space.dependencies(tier);
    match dependencies.iter().find(|&&other| other >= tier) {
        None => Ok(dependencies),
        Some(other) => Err(Error::Rules(format!(
            "the space is wrong: tier {tier} depends on tier {other}, which is not lower; number \
             the tiers from the end of the game"
        ))),
    }
}
