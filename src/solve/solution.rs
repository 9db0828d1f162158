//! Solving a plan, and the values that come of it.

use std::sync::Arc;

use super::schedule::Scheduler;
use super::solved_again::SolvedAgain;
use super::{BoxedSolver, Indexed, Plan, Purpose, Slices, Solvable, Wanted, dense};
use crate::error::{Error, Result};
use crate::model::{Space, Value, Values, check_shares_endgames};
use crate::runtime::{Control, Event};
use crate::store::{Cells, Checkpoint, MemoryStore, Slice, SolvedTier};

/// The exact values of a variant or of its endgame, in memory.
///
/// A solution of the stone game keeps only what later tiers read, and solves a tier again when
/// it is first asked about. So questions about one tier are best asked together.
pub struct Solution<G: Solvable> {
    /// What it covers: the plan that was solved, or a view of it for another variant.
    plan: Arc<Plan<G>>,
    solved: Arc<Solved<G>>,
}

struct Solved<G: Solvable> {
    plan: Arc<Plan<G>>,
    solver: BoxedSolver<G>,
    store: MemoryStore,
    /// For a solver that keeps no values.
    again: Option<SolvedAgain>,
    bytes: u64,
}

/// Solves every position of a variant.
///
/// ```
/// use stonepurse::{Control, Game, Purses, Value, Values, Variant, solve};
///
/// let game = Purses::from_flags("--purses 2 --coins 10")?;
/// let solution = solve(&game, &Control::new())?;
/// assert_eq!(solution.value(&game.start())?, Value::points(1));
/// # Ok::<(), stonepurse::Error>(())
/// ```
///
/// # Errors
/// [`TooLarge`](Error::TooLarge) at once if it would not fit in memory, and
/// [`Cancelled`](Error::Cancelled). For a game of one's own, [`Rules`](Error::Rules)
/// names a position that breaks its [`Space`].
pub fn solve<G: Solvable>(game: &G, control: &Control) -> Result<Solution<G>> {
    Solution::of(Plan::new(game, None)?, None, control)
}

/// [`solve`] by the dense engine, even for a game that has a kernel of its own.
///
/// # Errors
/// As [`solve`].
pub fn solve_dense<G: Solvable>(game: &G, control: &Control) -> Result<Solution<G>> {
    Solution::of(Plan::new(game, None)?.with_solver(dense::kind()), None, control)
}

/// Solves the endgame with up to `limit` stones a side, or coins or seeds in play.
/// In a game of one's own, `limit` is the highest tier.
///
/// # Errors
/// As [`solve`].
pub fn solve_up_to<G: Solvable>(game: &G, limit: u32, control: &Control) -> Result<Solution<G>> {
    Solution::of(Plan::new(game, Some(limit))?, None, control)
}

/// Solves as much as these positions need.
///
/// # Errors
/// As [`solve`].
pub fn solve_for<G: Solvable>(
    game: &G,
    positions: &[G::Position],
    control: &Control,
) -> Result<Solution<G>> {
    Solution::of(Plan::for_positions(game, positions)?, None, control)
}

impl<G: Solvable> Solution<G> {
    /// Solves a plan. A checkpoint gives the tiers that it has, and takes the others.
    pub(crate) fn of(
        plan: Plan<G>,
        checkpoint: Option<&Checkpoint>,
        control: &Control,
    ) -> Result<Self> {
        control.kernel.level()?;
        let purpose = if checkpoint.is_some() { Purpose::Save } else { Purpose::Solve };
        let bytes = plan.afford(purpose, control)?;
        control.tell(Event::Estimate { positions: plan.positions(), bytes });
        let store = MemoryStore::new(plan.space().tiers());
        Self::complete(plan, store, checkpoint, control)
    }

    /// Solves the tiers that `store` lacks.
    fn complete(
        plan: Plan<G>,
        mut store: MemoryStore,
        checkpoint: Option<&Checkpoint>,
        control: &Control,
    ) -> Result<Self> {
        let solver = (plan.solver().build)(&plan, control)?;
        Scheduler { solver: &*solver, checkpoint, control }.run(&plan, &mut store)?;
        let again = SolvedAgain::for_plan(&plan, control)?;
        let bytes = Self::bytes_of(&plan, control)?;
        let plan = Arc::new(plan);
        Ok(Self {
            plan: plan.clone(),
            solved: Arc::new(Solved { plan, solver, store, again, bytes }),
        })
    }

    /// The [`bytes`](Indexed::bytes) that the solution of a plan will have, if it can be solved.
    pub(crate) fn bytes_of(plan: &Plan<G>, control: &Control) -> Result<u64> {
        Ok(plan.afford(Purpose::Hold, control)? + SolvedAgain::bytes(plan, control)?)
    }

    /// A plan of which only the setting up is solved. The other tiers are lent, with these slices.
    pub(crate) fn adopt(
        plan: Plan<G>,
        lender: &dyn Slices,
        slices: &[Slice],
        control: &Control,
    ) -> Result<Self> {
        plan.afford(Purpose::Hold, control)?;
        let mut store = MemoryStore::new(plan.space().tiers());
        for tier in plan.tiers().filter(|&tier| !plan.space().is_setup(tier)) {
            let mut solved = SolvedTier::default();
            for &slice in slices {
                solved = solved.with(slice, lender.slice(tier, slice, control)?);
            }
            store.insert(tier, solved);
        }
        Self::complete(plan, store, None, control)
    }

    /// How many positions it covers: for stones those with Red to move, and otherwise the layouts.
    pub fn positions(&self) -> u64 {
        self.plan.positions()
    }

    /// The limit of an endgame, or `None` for a whole variant. After [`solve_for`] it is the highest
    /// that was needed, and positions within it may be missing.
    pub fn up_to(&self) -> Option<u32> {
        self.plan.up_to()
    }

    /// These values for a variant that differs only in `stones`, `coins`, `seeds`, `starter`,
    /// `tie` or `first-move`. Nothing is solved again, but for the purse game's stage one.
    ///
    /// # Errors
    /// [`Request`](Error::Request) if other rules differ.
    pub fn for_game(&self, game: &G, control: &Control) -> Result<Self> {
        let Solved { plan: solved, store: solved_tiers, .. } = &*self.solved;
        check_shares_endgames(solved.game(), game)?;
        if solved.up_to().is_none() && solved.game().rules() == game.rules() {
            return Ok(Self { plan: solved.clone(), solved: self.solved.clone() });
        }
        let view = solved.view(game)?;
        if !view.tiers().any(|tier| view.space().is_setup(tier)) {
            return Ok(Self { plan: Arc::new(view), solved: self.solved.clone() });
        }
        // The view reaches the end of setting up, so only that stage is missing. The tiers below
        // it have the same numbers and ranks in both variants.
        let whole = Plan::new(game, None)?.with_solver(solved.solver());
        let mut store = MemoryStore::new(whole.space().tiers());
        for tier in whole.tiers().filter(|&tier| !whole.space().is_setup(tier)) {
            debug_assert_eq!(whole.space().listed(tier), solved.space().listed(tier));
            store.insert(tier, solved_tiers.get(tier).expect("the view covers it").clone());
        }
        Self::complete(whole, store, None, control)
    }

    /// Whether any position can be looked up at any time, at little cost.
    pub(crate) fn has_random_access(&self) -> bool {
        self.solved.again.as_ref().is_none_or(SolvedAgain::keeps_all)
    }
}

impl<G: Solvable> Solved<G> {
    #[inline]
    fn to_come(&self, position: &G::Position, tier: usize) -> Result<Value> {
        let kept = || self.solver.look_up(position, tier, &self.store);
        let unranked = || Error::Outside(position.to_string());
        let Some(again) = &self.again else { return kept().ok_or_else(unranked) };
        let place = self.plan.space().rank(position).ok_or_else(unranked)?;
        match again.get(place).or_else(kept) {
            Some(to_come) => Ok(to_come),
            None => again.get_or_solve(place, || {
                self.solver.solve(tier, &self.store, Wanted::Whole, &Control::new())
            }),
        }
    }
}

impl<G: Solvable> std::fmt::Debug for Solution<G> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solution").field("game", self.game()).finish_non_exhaustive()
    }
}

impl<G: Solvable> Values for Solution<G> {
    type Game = G;

    fn game(&self) -> &G {
        self.plan.game()
    }

    #[inline]
    fn get(&self, position: &G::Position) -> Result<Option<Value>> {
        let solved = &*self.solved;
        self.plan.value(&solved.plan, position, &|position, tier| solved.to_come(position, tier))
    }
}

impl<G: Solvable> Indexed for Solution<G> {
    fn plan(&self) -> &Plan<G> {
        &self.plan
    }

    fn bytes(&self) -> u64 {
        self.solved.bytes
    }

    fn slices(&self) -> Option<&dyn Slices> {
        Arc::ptr_eq(&self.plan, &self.solved.plan).then_some(&*self.solved)
    }
}

impl<G: Solvable> Slices for Solved<G> {
    fn slice(&self, tier: usize, slice: Slice, control: &Control) -> Result<Arc<Cells>> {
        let solve = || self.solver.solve(tier, &self.store, Wanted::Whole, control);
        let solved = match &self.again {
            Some(again) => again.tier(tier, solve)?,
            None => self.store.get(tier).cloned().unwrap_or_default(),
        };
        Ok(solved.share(slice).expect("the tier has the slice"))
    }
}
