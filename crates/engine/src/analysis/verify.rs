//! Proves stored values right with the plain rules.
//!
//! The proof has two halves. First, every value is the best of its position's moves. Second, every
//! gain over endless play, for either side, can be forced by moves that keep the value. Without the
//! second half, a cycle of positions could hold up any value.

use itertools::Itertools;

use super::choices::Evaluation;
use super::pass::{Goal, Pass, PassMemory};
use super::promises::check_promises;
use super::walk::{Extent, SAMPLED_BYTES, among, for_each_tier, listed, sample};
use crate::error::Result;
use crate::model::Space;
use crate::runtime::{Control, threads};
use crate::solve::check::{check_game, check_tiers};
use crate::solve::{Indexed, Solvable};

/// Checks every value of a [`Table`](crate::solve::Table) or a
/// [`Solution`](crate::solve::Solution), and returns how many positions it checked. Positions with
/// a flag, such as those after a ban or a pass, are checked too. For a game of your own, its code
/// is held to all that [`Game`](crate::model::Game) and [`Space`] promise, at every position.
///
/// # Errors
/// [`WrongValue`](crate::error::Error::WrongValue) with the first wrong position,
/// [`TooLarge`](crate::error::Error::TooLarge) if a tier would not fit in memory, and as
/// [`Values::value`](crate::solve::Values::value).
pub fn verify<V: Indexed>(values: &V, control: &Control) -> Result<u64> {
    verify_all(values, control)
}

pub(crate) fn verify_all<G: Solvable>(
    values: &dyn Indexed<Game = G>,
    control: &Control,
) -> Result<u64> {
    check_game(values.game(), &[], control)?;
    let positions = prove(values, control)?;
    if !values.game().is_trusted() {
        check_promises(values, control)?;
    }
    Ok(positions)
}

/// Proves every value, and returns how many there are.
pub(crate) fn prove<G: Solvable>(values: &dyn Indexed<Game = G>, control: &Control) -> Result<u64> {
    let plan = values.plan();
    let tiers = plan.tiers().collect_vec();
    PassMemory::of(plan, &tiers, Goal::Proof)?.afford(control)?;
    if plan.is_general() && plan.listing().is_none() {
        check_tiers(plan.game(), plan.space(), plan.tiers(), control)?;
    }
    Pass::new(values, &tiers, Goal::Proof, None, control)?.run("verifying", &tiers, &|_| Ok(()))?;
    Ok(plan.tiers().map(|tier| plan.space().size(tier)).sum())
}

/// Checks about `count` positions, and the same positions with flags, against the values of their
/// successors. Returns how many positions it checked.
///
/// The sample is the same in every run. It comes from only a few tiers, since a solution may have
/// to solve a tier again to look it up. A larger tier is more likely to be chosen.
pub(crate) fn check_sample<G: Solvable>(
    values: &dyn Indexed<Game = G>,
    count: u64,
    control: &Control,
) -> Result<u64> {
    const TIERS: u64 = 16;
    let plan = values.plan();
    let mut rng = fastrand::Rng::with_seed(0);
    let extents = listed(plan);
    let marks = sample(TIERS.min(count), extents.iter().map(|extent| extent.len).sum(), &mut rng);
    let mut samples = Vec::new();
    let mut first = 0;
    for Extent { tier, len } in extents {
        let shares = among(&marks, first..first + len).len() as u64;
        if shares > 0 {
            let wanted = count.div_ceil(marks.len() as u64).saturating_mul(shares);
            samples.push(Extent { tier, len: wanted.min(len) });
        }
        first += len;
    }
    let most = samples.iter().map(|extent| extent.len).max().unwrap_or(0);
    control.afford(most, most as f64 * SAMPLED_BYTES)?;

    let mut checked = 0;
    for_each_tier("checking", &samples, control, |Extent { tier, len }| {
        let ranks = sample(len, plan.space().listed(tier), &mut rng);
        let check = |ranks: &[u64]| {
            control.check()?;
            let mut positions = Vec::new();
            for position in plan.positions_of(tier, ranks)? {
                positions.extend(plan.space().with_flags(&position));
                positions.push(position);
            }
            positions.iter().try_for_each(|at| Evaluation::of(values, at).map(drop))?;
            Ok(positions.len() as u64)
        };
        checked += threads::try_map(ranks.chunks(256), check)?.into_iter().sum::<u64>();
        Ok(())
    })?;
    Ok(checked)
}
