//! Runs a tuned engine step by step, within a budget, and holds what it found.

use std::sync::Arc;

use super::{Engine, Solvable};
use crate::error::Result;
use crate::model::Value;
use crate::model::{Index, Indexed, Journal, Sink, Source, Values, check_shares_endgames};
use crate::runtime::{Control, Event};

/// About the bytes that compressing a table takes.
const WRITING: u64 = 24 << 20;

/// The exact values of a variant or of its endgame, in memory.
///
/// A solution of the stone game keeps only what later layers read, and solves a layer again when
/// it is first asked about. So questions about one layer are best asked together.
pub struct Solution<G: Solvable> {
    game: G,
    index: Arc<G::Index>,
    engine: Arc<dyn Engine<G>>,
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
/// [`TooLarge`](crate::Error::TooLarge) at once if it would not fit in memory, and
/// [`Cancelled`](crate::Error::Cancelled).
pub fn solve<G: Solvable>(game: &G, control: &Control) -> Result<Solution<G>> {
    solve_journaled(G::Index::new(game, None)?, None, control)
}

/// Solves the endgame with up to `limit` stones a side, or coins or seeds in play.
///
/// # Errors
/// As [`solve`].
pub fn solve_up_to<G: Solvable>(game: &G, limit: u32, control: &Control) -> Result<Solution<G>> {
    solve_journaled(G::Index::new(game, Some(limit))?, None, control)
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
    let needs = positions.iter().try_fold(0, |most, at| Some(most.max(G::Index::needs(at)?)));
    let (index, mut engine) = prepare::<G>(G::Index::new(game, needs)?, false, control)?;
    let steps = positions.iter().map(|position| engine.steps_for(position)).max();
    run(&mut *engine, steps.unwrap_or(0), None, control)?;
    Ok(Solution { game: game.clone(), index, engine: engine.into() })
}

/// About the bytes that a solve needs, if that is within the budget.
pub(crate) fn estimate<G: Solvable>(
    index: &G::Index,
    recording: bool,
    control: &Control,
) -> Result<u64> {
    let writing = if recording { WRITING.min(4 * index.positions()) } else { 0 };
    let bytes = G::memory(index, recording)? + writing as f64;
    control.afford(index.positions(), bytes).map(|()| bytes as u64)
}

/// Solves all that an index numbers, taking from a journal what it has and adding the rest.
pub(crate) fn solve_journaled<G: Solvable>(
    index: G::Index,
    journal: Option<&mut dyn Journal>,
    control: &Control,
) -> Result<Solution<G>> {
    let (index, mut engine) = prepare::<G>(index, journal.is_some(), control)?;
    run(&mut *engine, usize::MAX, journal, control)?;
    Ok(Solution { game: index.game().clone(), index, engine: engine.into() })
}

fn prepare<G: Solvable>(
    index: G::Index,
    recording: bool,
    control: &Control,
) -> Result<super::Fork<G>> {
    let level = control.kernel.level()?;
    let bytes = estimate::<G>(&index, recording, control)?;
    control.tell(Event::Estimate { positions: index.positions(), bytes });
    let index = Arc::new(index);
    Ok((index.clone(), G::engine(index, level, control)?))
}

fn run<G: Solvable>(
    engine: &mut dyn Engine<G>,
    most: usize,
    mut journal: Option<&mut dyn Journal>,
    control: &Control,
) -> Result<()> {
    let mut steps = engine.steps();
    steps.truncate(most);
    if let Some(journal) = &mut journal {
        let found = journal.begin(&steps)?;
        if found > 0 {
            control.tell(Event::Resumed { done: found, total: steps.len() });
        }
        (0..found)
            .try_for_each(|_| control.check().and_then(|()| engine.restore(&mut **journal)))?;
    }
    let steps = &steps[engine.done()..];
    let (mut done, total) = (0, steps.iter().sum());
    control.progress("solving", done, total)?;
    for &cells in steps {
        engine.advance(journal.as_deref_mut().map(|journal| journal as _), control)?;
        done += cells;
        control.progress("solving", done, total)?;
    }
    engine.finish();
    Ok(())
}

impl<G: Solvable> Solution<G> {
    /// How many positions it covers: for stones those with Red to move, and otherwise the layouts.
    pub fn positions(&self) -> u64 {
        self.index.positions()
    }

    /// The limit of an endgame, or `None` for a whole variant.
    pub fn up_to(&self) -> Option<u32> {
        self.index.up_to()
    }

    /// These values for a variant that differs only in `stones`, `coins`, `seeds`, `starter` or
    /// `tie`. Nothing is solved again, but for the purse game's stage one.
    ///
    /// # Errors
    /// [`Request`](crate::Error::Request) if other rules differ.
    pub fn for_game(&self, game: &G, control: &Control) -> Result<Self> {
        check_shares_endgames(&self.game, game)?;
        let Some((index, mut engine)) = self.engine.fork(game)? else {
            return Ok(Self {
                game: game.clone(),
                index: self.index.clone(),
                engine: self.engine.clone(),
            });
        };
        run(&mut *engine, usize::MAX, None, control)?;
        Ok(Self { game: game.clone(), index, engine: engine.into() })
    }

    /// Whether any position can be looked up at any time, at little cost.
    pub(crate) fn has_random_access(&self) -> bool {
        self.engine.has_random_access()
    }

    /// Turns a journal of this solution into the sections of its index.
    pub(crate) fn arrange(&self, records: &mut dyn Source, sections: &mut dyn Sink) -> Result<()> {
        self.engine.arrange(records, sections)
    }
}

impl<G: Solvable> std::fmt::Debug for Solution<G> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solution").field("game", &self.game).finish_non_exhaustive()
    }
}

impl<G: Solvable> Values for Solution<G> {
    type Game = G;

    fn game(&self) -> &G {
        &self.game
    }

    #[inline]
    fn get(&self, position: &G::Position) -> Result<Option<Value>> {
        let to_come = self.engine.to_come(&self.game, position)?;
        Ok(to_come.map(|to_come| self.game.standing(position) + to_come))
    }
}

impl<G: Solvable> Indexed for Solution<G> {
    fn index(&self) -> &G::Index {
        &self.index
    }
}
