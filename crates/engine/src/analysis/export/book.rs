//! An opening book: the positions near the start.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Filter;
use super::selection::sampled;
use crate::analysis::by_tiers::TierProber;
use crate::analysis::probe::Prober;
use crate::analysis::walk::Extent;
use crate::error::Result;
use crate::model::{Game, Space};
use crate::runtime::Control;
use crate::solve::{Indexed, Solvable};

/// The depth of a book that holds every position that play reaches.
pub(super) const ALL_PLIES: u32 = u32::MAX;

/// The positions that play reaches from the start in at most `plies` plies, the nearest first.
/// Fails as soon as the book would outgrow the memory.
pub(super) fn book<G: Game>(game: &G, plies: u32, control: &Control) -> Result<Vec<G::Position>> {
    book_by_ply(game, plies, control).map(|(positions, _)| positions)
}

/// A [`book`], and how many of its positions each ply adds, from ply 0.
pub(crate) fn book_by_ply<G: Game>(
    game: &G,
    plies: u32,
    control: &Control,
) -> Result<(Vec<G::Position>, Vec<usize>)> {
    // Each position also has a hash and an entry in the set's index, and the set is copied as it
    // grows.
    let per_position = 1.5 * (size_of::<G::Position>() + 3 * size_of::<usize>()) as f64;
    let mut positions = IndexSet::<_, FxBuildHasher>::default();
    positions.insert(game.start());
    let mut newest = 0..1;
    let mut added = vec![1];
    for _ in 0..plies {
        if newest.is_empty() {
            break;
        }
        for at in newest.clone() {
            control.check()?;
            let moves = game.moves(&positions[at]);
            let len = positions.len() + moves.len();
            if len > positions.capacity() {
                control.afford(len as u64, 2.0 * len as f64 * per_position)?;
            }
            positions.extend(moves.into_iter().map(|(_, next)| next));
        }
        newest = newest.end..positions.len();
        added.extend(Some(newest.len()).filter(|&len| len > 0));
    }
    Ok((positions.into_iter().collect(), added))
}

/// The positions of a book that pass `filter`. `extents` are the tiers that the filter lets
/// through.
pub(super) fn book_rows<G: Solvable>(
    values: &dyn Indexed<Game = G>,
    plies: u32,
    filter: &Filter,
    extents: &[Extent],
    control: &Control,
) -> Result<Vec<G::Position>> {
    let plan = values.plan();
    let mut positions = book(plan.game(), plies, control)?;
    let may_be_cut = filter.reachable && plies == ALL_PLIES;
    if let Some(outside) = positions.iter().find(|at| !may_be_cut && plan.tier_of(at).is_none()) {
        return Err(plan.outside(outside));
    }
    let is_let_through = |tier| extents.binary_search_by_key(&tier, |extent| extent.tier).is_ok();
    positions.retain(|position| plan.space().tier_of(position).is_some_and(is_let_through));
    if let Some(wanted) = filter.outcome {
        let mut passes = Vec::new();
        for positions in positions.chunks(1 << 14) {
            let has_outcome =
                |_: &mut Prober<G>, position: &_| Ok(values.value(position)?.outcome() == wanted);
            for passing in
                TierProber::new(values).map(positions, &has_outcome, &control.silent())?
            {
                passes.push(passing?);
            }
        }
        let mut passes = passes.into_iter();
        positions.retain(|_| passes.next() == Some(true));
    }
    Ok(match sampled(filter, positions.len() as u64) {
        Some(rows) => rows.into_iter().map(|row| positions[row as usize].clone()).collect(),
        None => positions,
    })
}
