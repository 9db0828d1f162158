//! What solved values say about a position: its moves, best first, and the best line.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::choices::{Choice, Evaluation};
use super::distance::{Distances, gain};
use crate::error::Result;
use crate::model::{Game, PositionOf, Value, Values};
use crate::runtime::Control;
use crate::runtime::threads;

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
    probe_with(values, position, &Control::new())
}

/// [`probe`], within the memory of `control` and until that is cancelled. A look-up is never cut
/// short, even where it solves a tier again.
///
/// # Errors
/// As [`probe`], [`Cancelled`](crate::Error::Cancelled), and
/// [`TooLarge`](crate::Error::TooLarge) if a long distance outgrows the memory.
pub fn probe_with<V: Values>(
    values: &V,
    position: &PositionOf<V>,
    control: &Control,
) -> Result<Probe<V::Game>> {
    Prober::new(values, control).probe(position)
}

/// Best play by both sides, until the game ends or a position comes again.
///
/// # Errors
/// As [`probe`].
pub fn best_line<V: Values>(values: &V, from: &PositionOf<V>) -> Result<Vec<Choice<V::Game>>> {
    best_line_with(values, from, &Control::new())
}

/// [`best_line`], within the memory of `control` and until that is cancelled.
///
/// # Errors
/// As [`probe_with`].
pub fn best_line_with<V: Values>(
    values: &V,
    from: &PositionOf<V>,
    control: &Control,
) -> Result<Vec<Choice<V::Game>>> {
    Prober::new(values, control).best_line(from)
}

/// Probes positions one after another, and keeps the distances that it has found.
pub(crate) struct Prober<'a, G: Game> {
    values: &'a dyn Values<Game = G>,
    control: &'a Control,
    distances: Distances<'a, G>,
}

impl<'a, G: Game> Prober<'a, G> {
    pub(crate) fn new(values: &'a dyn Values<Game = G>, control: &'a Control) -> Self {
        Self { values, control, distances: Distances::over(values, control) }
    }

    /// Answers positions in their order, with a prober for each thread.
    pub(crate) fn map<T: Send>(
        values: &dyn Values<Game = G>,
        positions: &[G::Position],
        control: &Control,
        answer: impl Fn(&mut Prober<G>, &G::Position) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let share = positions.len().div_ceil(rayon::current_num_threads()).max(1);
        let answer_all = |positions: &[G::Position]| {
            let mut prober = Prober::new(values, control);
            positions.iter().map(|position| answer(&mut prober, position)).try_collect()
        };
        let shares: Result<Vec<Vec<T>>> = threads::try_map(positions.chunks(share), answer_all);
        Ok(shares?.into_iter().flatten().collect())
    }

    fn evaluate(&self, position: &G::Position) -> Result<Evaluation<G>> {
        self.control.check()?;
        Evaluation::of(self.values, position)
    }

    pub(crate) fn probe(&mut self, position: &G::Position) -> Result<Probe<G>> {
        let Evaluation { value, choices } = self.evaluate(position)?;
        let haste = gain(self.values.game(), position, value).halves().signum();
        let mut timed = Vec::new();
        for choice in choices {
            let plies = if haste != 0 && choice.value == value {
                Some(self.distances.plies_by(position, &choice.to, value)?)
            } else {
                None
            };
            timed.push((choice, plies));
        }
        timed.sort_by_cached_key(|(choice, plies)| {
            let delay = plies.map(|plies| i64::from(haste) * i64::from(plies));
            (Reverse(choice.value), delay, choice.step.to_string())
        });
        Ok(Probe {
            value,
            plies: timed.first().and_then(|&(_, plies)| plies),
            moves: timed.into_iter().map(|(choice, _)| choice).collect(),
        })
    }

    /// Checks a position against its moves, and gives its `plies`.
    pub(crate) fn prove(&mut self, position: &G::Position) -> Result<Option<u32>> {
        let Evaluation { value, choices } = self.evaluate(position)?;
        if choices.is_empty() || gain(self.values.game(), position, value) == Value::ZERO {
            return Ok(None);
        }
        self.distances.plies(position, value).map(Some)
    }

    /// The first of [`Probe::best`], which needs fewer distances than all of them do.
    pub(crate) fn first_best(&mut self, position: &G::Position) -> Result<Option<Choice<G>>> {
        let Evaluation { value, choices: mut best } = self.evaluate(position)?;
        best.retain(|choice| choice.value == value);
        if best.len() <= 1 {
            return Ok(best.pop());
        }
        best.sort_by_cached_key(|choice| choice.step.to_string());
        let gain = gain(self.values.game(), position, value);
        let first = if gain > Value::ZERO {
            let moves = best.iter().map(|choice| &choice.to).collect_vec();
            self.distances.quickest(position, &moves, value)?
        } else if gain < Value::ZERO {
            let plies = |choice: &Choice<G>| self.distances.plies_by(position, &choice.to, value);
            let plies: Vec<u32> = best.iter().map(plies).try_collect()?;
            plies.iter().position_min_by_key(|&plies| Reverse(plies)).unwrap_or(0)
        } else {
            0
        };
        Ok(Some(best.swap_remove(first)))
    }

    pub(crate) fn best_line(&mut self, from: &G::Position) -> Result<Vec<Choice<G>>> {
        let mut line = Vec::new();
        let mut seen = FxHashSet::default();
        let mut position = from.clone();
        while seen.insert(position.clone())
            && let Some(choice) = self.first_best(&position)?
        {
            position = choice.to.clone();
            line.push(choice);
        }
        Ok(line)
    }
}
