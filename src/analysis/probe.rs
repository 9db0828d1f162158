//! What solved values say about a position: its moves, best first, and the best line.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::choices::{evaluate, gain};
use super::distance::Distances;
use crate::error::Result;
use crate::model::{Game, Value, is_progress};
use crate::model::{PositionOf, Values};
use crate::runtime::Control;

/// A legal move, with what it is worth to the side that makes it.
#[non_exhaustive]
pub struct Choice<G: Game> {
    /// The move.
    pub step: G::Move,
    /// The position after it.
    pub to: G::Position,
    /// The final value, with best play from then on.
    pub value: Value,
}

/// The value of a position and of its moves.
#[non_exhaustive]
pub struct Probe<G: Game> {
    /// The value for the side to move.
    pub value: Value,
    /// The moves until the layer is left or the game ends, when the side that gains over endless
    /// play hurries and the other delays. `None` without such a side, or where play cannot cycle.
    pub plies: Option<u32>,
    /// Every legal move, best first. Equal ones are ordered as in [`best`](Self::best), or by text.
    pub moves: Vec<Choice<G>>,
}

impl<G: Game> Probe<G> {
    /// The moves that keep the value: the quickest first for the gainer, the slowest first for the
    /// other side, and then by their text. Always taking the first one gets the value.
    pub fn best(&self) -> &[Choice<G>] {
        &self.moves[..self.moves.partition_point(|choice| choice.value == self.value)]
    }
}

/// Values a position's moves, and orders them.
///
/// ```
/// use stonepurse::{Control, Game, Stones, Variant, probe, solve};
///
/// let game = Stones::from_flags("--piles 5,10,15")?;
/// let start = probe(&solve(&game, &Control::new())?, &game.start())?;
/// assert_eq!(start.value.to_f64(), 0.5);
/// assert_eq!(start.best()[0].step.to_string(), "1+2+0");
/// # Ok::<(), stonepurse::Error>(())
/// ```
///
/// # Errors
/// As [`Values::value`], and [`WrongValue`](crate::Error::WrongValue) if the values that it reads
/// contradict each other.
pub fn probe<V: Values>(values: &V, position: &PositionOf<V>) -> Result<Probe<V::Game>> {
    let mut probes =
        probe_all(values, std::slice::from_ref(position), Wanted::AllMoves, &Control::new())?;
    Ok(probes.swap_remove(0))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    AllMoves,
    /// Only the first of the best moves, and no `plies`. It needs fewer distances.
    FirstBest,
}

/// Probes positions with one distance pass for them all.
pub(crate) fn probe_all<V: Values>(
    values: &V,
    positions: &[PositionOf<V>],
    wanted: Wanted,
    control: &Control,
) -> Result<Vec<Probe<V::Game>>> {
    let game = values.game();
    let unordered =
        positions.par_iter().map(|at| control.check().and_then(|()| unordered(values, at, wanted)));
    let mut probes = unordered.collect::<Result<Vec<_>>>()?;
    let timed = |at, probe: &Probe<_>| {
        gain(game, at, probe.value) != 0
            && probe.moves.len() > usize::from(wanted == Wanted::FirstBest)
    };
    let roots = positions.iter().zip(&probes).filter(|(at, probe)| timed(at, probe)).flat_map(
        |(at, probe)| {
            let keeping = probe.moves.iter().filter(|choice| choice.value == probe.value);
            keeping
                .filter(|choice| !is_progress(game, at, &choice.to))
                .map(|choice| choice.to.clone())
        },
    );
    let distances = Distances::new(values, roots, control)?;
    probes.par_iter_mut().zip(positions).for_each(|(probe, at)| {
        let (timed, value) = (timed(at, probe), probe.value);
        let plies = |choice: &Choice<_>| {
            (timed && choice.value == value).then(|| {
                if is_progress(game, at, &choice.to) { 1 } else { 1 + distances.plies(&choice.to) }
            })
        };
        let haste = gain(game, at, value).signum();
        probe.moves.sort_by_cached_key(|choice| {
            (
                Reverse(choice.value),
                plies(choice).map(|plies| haste * plies as i32),
                choice.step.to_string(),
            )
        });
        match wanted {
            Wanted::AllMoves => probe.plies = probe.moves.first().and_then(plies),
            Wanted::FirstBest => probe.moves.truncate(1),
        }
    });
    Ok(probes)
}

fn unordered<V: Values>(
    values: &V,
    position: &PositionOf<V>,
    wanted: Wanted,
) -> Result<Probe<V::Game>> {
    let (game, mut moves) = (values.game(), Vec::new());
    let value = evaluate(values, position, |step, to, value, best| {
        if wanted == Wanted::AllMoves || value == best {
            moves.push(Choice { step, to, value });
        }
    })?;
    let leaves = |choice: &Choice<_>| is_progress(game, position, &choice.to);
    if wanted == Wanted::FirstBest && gain(game, position, value) > 0 && moves.iter().any(leaves) {
        moves.retain(leaves);
    }
    Ok(Probe { value, plies: None, moves })
}

/// Best play by both sides, until the game ends or a position comes again.
///
/// # Errors
/// As [`probe`].
pub fn best_line<V: Values>(values: &V, from: &PositionOf<V>) -> Result<Vec<Choice<V::Game>>> {
    let (mut line, mut seen, mut position) = (Vec::new(), FxHashSet::default(), from.clone());
    while seen.insert(position.clone()) {
        let mut probes = probe_all(values, &[position], Wanted::FirstBest, &Control::new())?;
        let Some(choice) = probes.swap_remove(0).moves.pop() else { break };
        position = choice.to.clone();
        line.push(choice);
    }
    Ok(line)
}
