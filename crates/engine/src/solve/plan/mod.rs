//! The tiers that a request covers, and the memory that they take. Every solve and every table has
//! such a plan.

mod memory;
mod positions;

use std::sync::Arc;

use itertools::Itertools;

pub use self::memory::Purpose;
use super::check::check_game;
use super::listing::{Identity, Keying, Lister, Listing};
use super::{Scale, Solvable, SolveSettings, SolverKind, files};
use crate::error::{Error, Result};
use crate::model::{Space, check_size, says_only_who_wins};
use crate::runtime::Control;
use crate::solve::Backend;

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
            scale: if has_plies_to_end(game) { Scale::Plies } else { Scale::HALVES },
            listing: None,
        };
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
        Self { solver, ..self }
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

    /// Roughly how long one thread takes to solve the plan, on a typical machine.
    pub(crate) fn rough_seconds(&self) -> f64 {
        1e-9 * self.solver.pace * (self.solver.work)(self)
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
}

/// Whether the game's values come with the plies to the end. No kernel counts those, and a game's
/// answers must not depend on its solver.
pub(crate) fn has_plies_to_end<G: Solvable>(game: &G) -> bool {
    !G::HAS_KERNEL && says_only_who_wins(game)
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
