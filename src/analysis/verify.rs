//! Proves stored values right with the plain rules.
//!
//! Two things together make the proof. Every value is the best of its moves. And every gain over
//! endless play, for either side, can be forced by moves that keep the value. Without the second,
//! a cycle of positions could hold up any value.

use super::choices::Evaluation;
use super::probe::Prober;
use super::walk::{Extent, afford_distances, for_each_tier, largest, listed, sample, whole};
use crate::error::Result;
use crate::model::Space;
use crate::runtime::Control;
use crate::runtime::threads;
use crate::solve::{Indexed, Solvable, check_tiers};

/// Checks every value of a [`Table`](crate::Table) or a [`Solution`](crate::Solution), also after
/// a ban or a pass. Returns how many positions it checked. For a game of one's own it checks the
/// [`Space`] first.
///
/// # Errors
/// [`WrongValue`](crate::Error::WrongValue) with the first wrong position,
/// [`TooLarge`](crate::Error::TooLarge) if a tier would not fit in memory, and as [`Values::value`].
pub fn verify<V: Indexed>(values: &V, control: &Control) -> Result<u64> {
    verify_all(values, control)
}

pub(crate) fn verify_all<G: Solvable>(
    values: &dyn Indexed<Game = G>,
    control: &Control,
) -> Result<u64> {
    let plan = values.plan();
    afford_distances(largest(&listed(plan)), control)?;
    if plan.is_dense() {
        check_tiers(plan.game(), plan.space(), plan.tiers(), control)?;
    }
    let extents = whole(plan);
    for_each_tier("verifying", &extents, control, |extent| {
        Prober::map(values, &extent.positions(plan), control, |prober, at| prober.prove(at))
            .map(drop)
    })?;
    Ok(extents.iter().map(|extent| extent.len).sum())
}

/// Holds about `count` positions and their flags against their successors, and returns how many.
/// They are the same in every run, and come from a few tiers, chosen by their sizes, since a
/// solution may have to solve a tier again.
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
        let shares = marks.range(first..first + len).count() as u64;
        if shares > 0 {
            let wanted = count.div_ceil(marks.len() as u64).saturating_mul(shares);
            samples.push(Extent { tier, len: wanted.min(len) });
        }
        first += len;
    }
    afford_distances(largest(&samples), control)?;

    let mut checked = 0;
    for_each_tier("checking", &samples, control, |Extent { tier, len }| {
        let ranks = sample(len, plan.space().listed(tier), &mut rng);
        let mut positions = Vec::new();
        for rank in ranks {
            plan.space().unrank(tier, rank..rank + 1, |position| {
                positions.extend(plan.space().with_flags(&position));
                positions.push(position);
            });
        }
        checked += positions.len() as u64;
        let check = |positions: &[G::Position]| {
            positions.iter().try_for_each(|at| Evaluation::of(values, at).map(drop))
        };
        threads::try_map(positions.chunks(256), check).map(drop)
    })?;
    Ok(checked)
}
