//! The two questions that any [`Values`] can answer: what the moves of a position are worth, and
//! what the best line from the position is.
//!
//! Both answers need distances. Most distances are short, and a small search on the calling thread
//! finds them. If that search runs out of memory, [`Indexed`] values may fall back on a pass over
//! the whole tier, as the command line does. Other values search again with all the free memory.

use super::batch;
use super::choices::Choice;
use super::probe::{Probe, Prober, within_little_memory};
use crate::error::Result;
use crate::model::Game;
use crate::runtime::Control;
use crate::solve::{Indexed, PositionOf, Solvable, TierWork, Values};

/// Finds the value of a position and of each of its moves, and sorts the moves best first.
///
/// # Errors
/// As [`Values::value`]. Also [`WrongValue`](crate::error::Error::WrongValue) if the stored values
/// contradict each other, and [`TooLarge`](crate::error::Error::TooLarge) if the search for a long
/// distance outgrows the free memory.
pub fn probe<V: Values>(values: &V, position: &PositionOf<V>) -> Result<Probe<V::Game>> {
    let search = |prober: &mut Prober<_>| prober.probe(position);
    answer(values, search, ProbeOf(position))
}

/// The moves of best play by both sides, until the game ends or a position repeats.
///
/// # Errors
/// As [`probe`].
pub fn best_line<V: Values>(values: &V, from: &PositionOf<V>) -> Result<Vec<Choice<V::Game>>> {
    let search = |prober: &mut Prober<_>| prober.best_line(from);
    answer(values, search, LineFrom(from))
}

fn answer<V: Values, T>(
    values: &V,
    search: impl Fn(&mut Prober<V::Game>) -> Result<T>,
    by_tiers: impl TierWork<V::Game, Output = Result<T>>,
) -> Result<T> {
    if let Some(answer) = within_little_memory(values, &search)? {
        return Ok(answer);
    }
    values.by_tiers(by_tiers).unwrap_or_else(|| search(&mut Prober::new(values, &Control::new())))
}

struct ProbeOf<'a, G: Game>(&'a G::Position);

impl<G: Game> TierWork<G> for ProbeOf<'_, G> {
    type Output = Result<Probe<G>>;

    fn run(self, values: &dyn Indexed<Game = G>) -> Self::Output
    where
        G: Solvable,
    {
        batch::probe(values, self.0, &Control::new())
    }
}

struct LineFrom<'a, G: Game>(&'a G::Position);

impl<G: Game> TierWork<G> for LineFrom<'_, G> {
    type Output = Result<Vec<Choice<G>>>;

    fn run(self, values: &dyn Indexed<Game = G>) -> Self::Output
    where
        G: Solvable,
    {
        batch::best_line(values, self.0.clone(), &Control::new())
    }
}
