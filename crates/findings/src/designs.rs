//! The variants that a designer would choose: decided, short, even, and full of choices.

use itertools::Itertools;
use stonepurse_engine::analysis::simulation::Simulation;
use stonepurse_engine::error::Result;
use stonepurse_engine::runtime::Control;
use stonepurse_games::Stones;

use crate::data::Swept;
use crate::erring::{MANY_ERRS, Series, USUAL_ERRS};

pub(super) const STONE_POOL: &str = "--piles 3..7,3..7,3..7 --must 2..4 --extra 0..3";

/// A decided game has at most this share of draws between good players.
pub(super) const MOST_DRAWN: f64 = 0.1;
/// A short game has at most this many plies on average.
pub(super) const MOST_PLIES: f64 = 32.0;
/// An even game has at most this edge, for good players and for weak ones: 55 wins against 45.
pub(super) const MOST_EDGE: f64 = 0.1;

/// Whether good players seldom draw.
pub(super) fn is_seldom_drawn(played: &Simulation) -> bool {
    played.draw as f64 <= MOST_DRAWN * played.settings.games as f64
}

/// Whether best play ends, which the half stone of the last lay shows, and good players seldom draw.
pub(super) fn is_decided(row: &Swept<Stones>) -> bool {
    row.value.halves() % 2 != 0 && row.simulation.as_ref().is_some_and(is_seldom_drawn)
}

pub(super) fn is_short(row: &Swept<Stones>) -> bool {
    row.simulation.is_some_and(|played| played.mean_plies <= MOST_PLIES)
}

pub(super) fn is_even(series: &Series) -> bool {
    series.played.iter().all(|played| played.edge.abs() <= MOST_EDGE)
}

/// The decided and short variants of `pool` that may be even, with the most choices first. Each is
/// played again with another seed, since the best of many have had luck.
pub(super) fn shortlist(pool: &[Swept<Stones>], control: &Control) -> Result<Vec<Series>> {
    let may_be_even = |played: Simulation| {
        played.edge.abs() <= MOST_EDGE + 2.0 * played.edge_error.unwrap_or(0.0)
    };
    let mut replayed: Vec<_> = (pool.iter())
        .filter(|row| is_decided(row) && is_short(row) && row.simulation.is_some_and(may_be_even))
        .map(|row| Series::of(&row.game, &[USUAL_ERRS, MANY_ERRS], 1, control))
        .try_collect()?;
    let choices = |series: &Series| series.at(USUAL_ERRS).mean_choices;
    replayed.sort_by(|a, b| choices(b).total_cmp(&choices(a)));
    Ok(replayed)
}
