//! What solved values say about a position: its moves, best first, and the best line.

use std::cmp::Reverse;
use std::num::NonZero;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::choices::{Choice, Evaluation};
use super::distance::{Distances, Known, gain};
use crate::error::{Error, Result};
use crate::model::{Game, Value};
use crate::runtime::Control;
use crate::solve::Values;

/// The bytes that a search for distances may always take, however little memory is to spare.
pub(crate) const LITTLE_MEMORY: u64 = 1 << 20;

/// The value of a position and of its moves.
#[non_exhaustive]
pub struct Probe<G: Game> {
    /// The value for the side to move.
    pub value: Value,
    /// The distance to progress: the plies until the layer is left or the game ends, when the side
    /// that gains over endless play hurries and the other side delays. `None` if neither side
    /// gains, or if play cannot cycle.
    pub plies: Option<u32>,
    /// The plies until the game is over, as in [`Prospect`](crate::model::Prospect).
    pub plies_to_end: Option<u32>,
    /// Every legal move, best first. The moves that keep the value are ordered as in
    /// [`best`](Self::best). Other moves of equal value are ordered by their plies to the end, and
    /// then by their text.
    pub moves: Vec<Choice<G>>,
    /// How many moves tie for first place, with the same value and the same distance.
    pub(crate) foremost: usize,
}

impl<G: Game> Probe<G> {
    /// The moves that keep the value. The quickest come first if the side to move gains over
    /// endless play, and the slowest if the other side does. Where there are plies to the end,
    /// those say how quick a move is, and otherwise the distance to progress does. Ties are ordered
    /// by text. A player who always takes the first of these moves gets the value.
    pub fn best(&self) -> &[Choice<G>] {
        &self.moves[..self.moves.partition_point(|choice| choice.value == self.value)]
    }
}

/// A [`Probe`] that takes only a few bytes for each move, since it stores neither the move nor the
/// position after it.
#[derive(Clone)]
pub(crate) struct CompactProbe {
    value: Value,
    plies: Option<u32>,
    plies_to_end: Option<u32>,
    foremost: u32,
    /// The moves, best first.
    moves: Box<[CompactChoice]>,
}

/// A move's index in the rules' list of moves, its value, and its plies to the end.
type CompactChoice = (u32, Value, Option<NonZero<u32>>);

impl CompactProbe {
    pub(crate) const PER_MOVE: usize = size_of::<CompactChoice>();

    /// Expands to the full probe. `position` must be the position that was probed.
    pub(crate) fn probe<G: Game>(&self, game: &G, position: &G::Position) -> Probe<G> {
        let mut legal = game.moves(position).into_iter().map(Some).collect_vec();
        let choice = |&(number, value, plies): &CompactChoice| {
            let (step, to) = legal[number as usize].take().expect("each move is listed once");
            Choice { step, to, value, plies_to_end: plies.map(NonZero::get) }
        };
        Probe {
            value: self.value,
            plies: self.plies,
            plies_to_end: self.plies_to_end,
            foremost: self.foremost as usize,
            moves: self.moves.iter().map(choice).collect(),
        }
    }
}

/// Runs `work` on the calling thread alone. Returns `None` if the distances need more than
/// [`LITTLE_MEMORY`].
pub(crate) fn within_little_memory<G: Game, T>(
    values: &dyn Values<Game = G>,
    work: impl Fn(&mut Prober<G>) -> Result<T>,
) -> Result<Option<T>> {
    Prober::new(values, &Control::new().memory(LITTLE_MEMORY)).within_memory(work)
}

/// Probes positions one after another. The distances found for one position are kept for the next.
pub struct Prober<'a, G: Game> {
    values: &'a dyn Values<Game = G>,
    control: &'a Control,
    distances: Distances<'a, G>,
}

impl<'a, G: Game> Prober<'a, G> {
    /// A prober that knows no distances yet. `control` limits its memory, and can cancel its work.
    pub fn new(values: &'a dyn Values<Game = G>, control: &'a Control) -> Self {
        Self { values, control, distances: Distances::over(values, control) }
    }

    /// Takes distances from `known` where it has them, and searches only for the others.
    pub(super) fn knowing(self, known: Option<&'a Known<'a, G::Position>>) -> Self {
        Self { distances: self.distances.knowing(known), ..self }
    }

    /// Runs `work`. If the memory fills up, forgets all distances and runs `work` again. Returns
    /// `None` if `work` fills the memory even when it starts with no distances kept.
    pub(super) fn within_memory<T>(
        &mut self,
        work: impl Fn(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        loop {
            let was_empty = self.distances.is_empty();
            match work(self) {
                Err(Error::TooLarge { .. }) => self.distances.forget(),
                other => return other.map(Some),
            }
            if was_empty {
                return Ok(None);
            }
        }
    }

    pub(crate) fn evaluate(&self, position: &G::Position) -> Result<Evaluation<G>> {
        self.control.check()?;
        Evaluation::of(self.values, position)
    }

    /// Finds the value of a position and of each of its moves, and sorts the moves best first.
    ///
    /// # Errors
    /// As [`Evaluation::of`]. Also [`Error::WrongValue`] if a stored gain cannot be forced,
    /// [`Error::TooLarge`] if the distances outgrow the memory, and [`Error::Cancelled`].
    pub fn probe(&mut self, position: &G::Position) -> Result<Probe<G>> {
        Ok(self.compact_probe(position)?.probe(self.values.game(), position))
    }

    pub(crate) fn compact_probe(&mut self, position: &G::Position) -> Result<CompactProbe> {
        let evaluation = self.evaluate(position)?;
        let Evaluation { value, plies_to_end, ref choices } = evaluation;
        let haste = gain(self.values.game(), position, value).halves().signum();
        let mut timed = Vec::new();
        for (number, choice) in (0..).zip(choices) {
            let plies = if haste != 0 && choice.value == value && plies_to_end.is_none() {
                Some(self.distances.plies_by(position, &choice.to, value)?)
            } else {
                None
            };
            timed.push((number, choice, plies));
        }
        timed.sort_by_cached_key(|(_, choice, plies)| {
            let delay = plies.map(|plies| i64::from(haste) * i64::from(plies));
            (Reverse(choice.prospect().merit()), delay, choice.step.to_string())
        });
        let first = timed.first().and_then(|&(.., plies)| plies);
        let foremost = timed.partition_point(|(_, choice, own)| {
            choice.prospect() == evaluation.prospect() && *own == first
        });
        let compact = |&(number, choice, _): &(u32, &Choice<G>, _)| {
            (number, choice.value, choice.plies_to_end.and_then(NonZero::new))
        };
        Ok(CompactProbe {
            value,
            plies: if plies_to_end.is_some() { self.plies(position, &evaluation)? } else { first },
            plies_to_end,
            foremost: foremost as u32,
            moves: timed.iter().map(compact).collect(),
        })
    }

    /// The distance to progress, as in [`Probe::plies`]. `evaluation` must be the evaluation of
    /// `position`.
    pub fn plies(
        &mut self,
        position: &G::Position,
        evaluation: &Evaluation<G>,
    ) -> Result<Option<u32>> {
        let Evaluation { value, ref choices, .. } = *evaluation;
        let game = self.values.game();
        if choices.is_empty() || gain(game, position, value) == Value::ZERO {
            return Ok(None);
        } else if let known @ Some(_) = evaluation.prospect().distance(game, position) {
            return Ok(known);
        }
        self.distances.plies(position, value).map(Some)
    }

    /// The first move of [`Probe::best`], or `None` if the game is over. Finding only the first
    /// move needs fewer distances than sorting all the moves does.
    pub(crate) fn first_best(
        &mut self,
        position: &G::Position,
        evaluation: Evaluation<G>,
    ) -> Result<Option<Choice<G>>> {
        let prospect = evaluation.prospect();
        let Evaluation { value, plies_to_end, choices: mut best } = evaluation;
        best.retain(|choice| choice.prospect() == prospect);
        if best.len() <= 1 {
            return Ok(best.pop());
        }
        best.sort_by_cached_key(|choice| choice.step.to_string());
        let gain = gain(self.values.game(), position, value);
        let first = if plies_to_end.is_some() {
            0
        } else if gain > Value::ZERO {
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

    /// The indices in `evaluation.choices` of the moves that keep the value. If the side to move is
    /// the gainer, only the quickest of those moves are given.
    pub(super) fn right_moves(
        &mut self,
        position: &G::Position,
        evaluation: &Evaluation<G>,
    ) -> Result<Vec<usize>> {
        let Evaluation { value, plies_to_end, ref choices } = *evaluation;
        if plies_to_end.is_some() && value > Value::ZERO {
            return Ok(choices
                .iter()
                .positions(|choice| choice.prospect() == evaluation.prospect())
                .collect());
        }
        let mut keeping = Vec::with_capacity(choices.len());
        keeping.extend(choices.iter().positions(|choice| choice.value == value));
        if keeping.len() == 1 || gain(self.values.game(), position, value) <= Value::ZERO {
            return Ok(keeping);
        }
        let moves = keeping.iter().map(|&at| &choices[at].to).collect_vec();
        let quickest = self.distances.all_quickest(position, &moves, value)?;
        Ok(quickest.into_iter().map(|at| keeping[at]).collect())
    }

    pub(crate) fn best_line(&mut self, from: &G::Position) -> Result<Vec<Choice<G>>> {
        self.best_line_while(from, &|_| true)
    }

    /// The best line, cut off at the first position for which `goes_on` is false.
    pub(crate) fn best_line_while(
        &mut self,
        from: &G::Position,
        goes_on: &dyn Fn(&G::Position) -> bool,
    ) -> Result<Vec<Choice<G>>> {
        let mut line = Vec::new();
        let mut seen = FxHashSet::default();
        let mut position = from.clone();
        while goes_on(&position)
            && seen.insert(position.clone())
            && let Some(choice) = self.first_best(&position, self.evaluate(&position)?)?
        {
            position = choice.to.clone();
            line.push(choice);
        }
        Ok(line)
    }
}
