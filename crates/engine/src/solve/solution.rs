//! Solving a plan, and the values that result.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::files::suggest_spill;
use super::look_ups::find_then_read;
use super::solved::Solved;
use super::{Indexed, Plan, Purpose, Slices, Solvable, SolveSettings, TierWork, general};
use crate::error::Result;
use crate::model::{Prospect, Space, Value, check_shares_endgames};
use crate::runtime::Control;
use crate::solve::Values;
use crate::store::Slice;

/// The exact values of a variant or of its endgame.
///
/// A solution of the stone game keeps only what later tiers read, and solves a tier again when
/// it is first asked about. So questions about one tier are best asked together.
pub struct Solution<G: Solvable> {
    /// What the solution covers: the plan that was solved, or a view of that plan for another
    /// variant.
    plan: Arc<Plan<G>>,
    solved: Arc<Solved<G>>,
}

/// Solves every position of a variant.
///
/// # Errors
/// [`TooLarge`](crate::error::Error::TooLarge) at once if it would not fit in memory, and
/// [`Cancelled`](crate::error::Error::Cancelled). For a game of one's own,
/// [`Rules`](crate::error::Error::Rules) names a position at which its code breaks a promise.
pub fn solve<G: Solvable>(game: &G, control: &Control) -> Result<Solution<G>> {
    Solution::of(Plan::to_solve(game, &SolveSettings::default(), control)?, control)
}

/// [`solve`] by the general engine, even for a game that has a kernel of its own.
///
/// # Errors
/// As [`solve`].
pub fn solve_dense<G: Solvable>(game: &G, control: &Control) -> Result<Solution<G>> {
    Solution::of(Plan::new(game, None)?.with_solver(general::kind()), control)
}

/// Solves the endgame with up to `limit` stones a side, or coins or seeds in play.
/// In a game of one's own, `limit` is the highest layer, or the highest tier of its [`Space`].
///
/// # Errors
/// As [`solve`].
pub fn solve_up_to<G: Solvable>(game: &G, limit: u32, control: &Control) -> Result<Solution<G>> {
    let settings = SolveSettings { up_to: Some(limit), ..Default::default() };
    Solution::of(Plan::to_solve(game, &settings, control)?, control)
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
    Solution::of(Plan::to_solve_for(game, positions, control)?, control)
}

/// Solves a variant or its endgame. The `settings` can spill tiers to disk, so that the solve needs
/// less memory, and can save the table.
///
/// # Errors
/// As [`save`], and [`BadTable`](crate::error::Error::BadTable) if the spilled tiers are damaged
/// while they are in use.
pub fn solve_with<G: Solvable>(
    game: &G,
    settings: &SolveSettings,
    control: &Control,
) -> Result<Solution<G>> {
    let plan = Plan::to_solve(game, settings, control)?;
    plan.plan_memory(settings.purpose(), settings.spread(), control)
        .map_err(|error| suggest_spill(error, &plan, settings))?;
    Solution::with(plan, settings, control)
}

/// Solves a variant, or with `up_to` its endgame, and saves the table.
///
/// Each finished tier goes to a `.partial` file beside `path`. After a failure or a cancellation,
/// the same call resumes from that file. `path` is replaced only by a whole table.
///
/// # Errors
/// As [`solve`], [`NoRoom`](crate::error::Error::NoRoom) at once if the disk is too small,
/// and [`Io`](crate::error::Error::Io) if writing fails or another run holds the file.
pub fn save<G: Solvable>(
    game: &G,
    up_to: Option<u32>,
    path: impl AsRef<Path>,
    control: &Control,
) -> Result<Solution<G>> {
    let settings = SolveSettings { up_to, save: Some(path.as_ref().into()), ..Default::default() };
    solve_with(game, &settings, control)
}

impl<G: Solvable> Solution<G> {
    fn new(solved: Solved<G>) -> Self {
        Self { plan: solved.plan.clone(), solved: Arc::new(solved) }
    }

    /// Solves a plan in memory.
    pub fn of(plan: Plan<G>, control: &Control) -> Result<Self> {
        Self::with(plan, &SolveSettings::default(), control)
    }

    pub(crate) fn with(plan: Plan<G>, settings: &SolveSettings, control: &Control) -> Result<Self> {
        Solved::solving(plan, settings, control).map(Self::new)
    }

    /// The [`bytes`](Indexed::bytes) that the solution of a plan will take. Fails if the solution
    /// would not fit in memory.
    pub fn bytes_of(plan: &Plan<G>, control: &Control) -> Result<u64> {
        Solved::bytes_of(plan, control)
    }

    /// Solves only the tiers of `plan` that set the board up. For every other tier, the given
    /// `slices` are taken from `source`.
    pub fn adopt(
        plan: Plan<G>,
        source: &dyn Slices,
        slices: &[Slice],
        control: &Control,
    ) -> Result<Self> {
        let tiers = plan.tiers().filter(|&tier| !plan.space().stage(tier).is_setup()).collect_vec();
        Solved::adopting(plan, source, &tiers, slices, Purpose::Hold, control).map(Self::new)
    }

    /// Solves the tiers of a larger endgame that this one lacks, and shares the others. The plan's
    /// solver must [extend endgames](super::SolverKind::extends_endgames).
    pub(crate) fn extended(&self, plan: Plan<G>, control: &Control) -> Result<Self> {
        let tiers = self.plan.tiers().collect_vec();
        let kept = plan.solver().kept;
        Solved::adopting(plan, &*self.solved, &tiers, kept, Purpose::Solve, control).map(Self::new)
    }

    /// How many positions the solution covers. The stone game counts the positions with Red to
    /// move, and the other built-in games count layouts.
    pub fn positions(&self) -> u64 {
        self.plan.positions()
    }

    /// The limit of an endgame, or `None` for a whole variant. After [`solve_for`] it is the
    /// highest limit that any of the positions needed, and other positions within that limit may be
    /// missing.
    pub fn up_to(&self) -> Option<u32> {
        self.plan.up_to()
    }

    /// Reuses these values for a variant that differs only in `stones`, `coins`, `seeds`,
    /// `starter`, `tie` or `first-move`. Nothing is solved again, except the purse game's stage
    /// one.
    ///
    /// # Errors
    /// [`Request`](crate::error::Error::Request) if other rules differ.
    pub fn for_game(&self, game: &G, control: &Control) -> Result<Self> {
        let solved = &self.solved.plan;
        check_shares_endgames(solved.game(), game)?;
        let is_own_plan = solved.up_to().is_none() || solved.listing().is_some();
        if is_own_plan && solved.game().rules() == game.rules() {
            return Ok(Self { plan: solved.clone(), solved: self.solved.clone() });
        }
        let view = solved.view(game)?;
        if !view.tiers().any(|tier| view.space().stage(tier).is_setup()) {
            return Ok(Self { plan: Arc::new(view), solved: self.solved.clone() });
        }
        // The view reaches the end of setting up, so only that stage is missing. The tiers below
        // it have the same numbers and ranks in both variants.
        let whole = Plan::new(game, None)?.with_solver(solved.solver());
        Self::adopt(whole, &*self.solved, solved.solver().kept, control)
    }

    #[inline]
    fn look_up(&self, position: &G::Position) -> Result<Option<Prospect>> {
        let solved = &*self.solved;
        self.plan.prospect(&solved.plan, position, &|position, tier| solved.to_come(position, tier))
    }

    /// As [`TierSolver::cell`](super::TierSolver::cell), for a position of `tier`.
    #[inline]
    pub(crate) fn cell(&self, position: &G::Position, tier: usize) -> Option<&i8> {
        let Solved { solver, store, .. } = &*self.solved;
        if self.is_view() { None } else { solver.cell(position, tier, store) }
    }

    fn is_view(&self) -> bool {
        !Arc::ptr_eq(&self.plan, &self.solved.plan)
    }

    /// The checkpoint that holds the spilled tiers. Panics if the solve had no checkpoint.
    pub fn checkpoint(&self) -> &crate::store::Checkpoint {
        self.solved.store.checkpoint().expect("it has spilled")
    }

    /// Whether any position of a plan's solution can be looked up at any time, at little cost.
    pub(crate) fn has_random_access(plan: &Plan<G>, control: &Control) -> bool {
        Solved::has_random_access(plan, control)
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
        Ok(self.look_up(position)?.map(|prospect| prospect.value))
    }

    #[inline]
    fn value(&self, position: &G::Position) -> Result<Value> {
        Ok(self.prospect(position)?.value)
    }

    #[inline]
    fn prospect(&self, position: &G::Position) -> Result<Prospect> {
        self.look_up(position)?.ok_or_else(|| self.plan.outside(position))
    }

    fn by_tiers<W: TierWork<G>>(&self, work: W) -> Option<W::Output> {
        Some(work.run(self))
    }
}

impl<G: Solvable> Indexed for Solution<G> {
    fn plan(&self) -> &Plan<G> {
        &self.plan
    }

    fn bytes(&self) -> u64 {
        self.solved.bytes
    }

    fn is_at_hand(&self, tier: usize) -> bool {
        !self.is_view() && self.solved.is_at_hand(tier)
    }

    fn is_in_memory(&self) -> bool {
        self.solved.is_in_memory
    }

    fn values(&self, positions: &[G::Position], control: &Control) -> Result<Vec<Value>> {
        let again = self.solved.again.as_ref().filter(|_| !self.is_view());
        let find = |position: &_| {
            let again = again?;
            self.plan.place_of(position).inspect(|&place| again.prefetch(place))
        };
        find_then_read(positions, control, find, |position, place| {
            match again.zip(place).and_then(|(again, place)| again.get(place)) {
                Some(to_come) => Ok(self.game().standing(position) + to_come),
                None => control.check().and_then(|()| self.value(position)),
            }
        })
    }

    fn slices(&self) -> Option<&dyn Slices> {
        (!self.is_view()).then_some(&*self.solved)
    }
}
