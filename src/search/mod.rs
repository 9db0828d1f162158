//! Parallel alpha-beta that is exact on cycles. It names no game.

mod endgames;
mod inquiry;
mod memory;
mod progress;
mod prover;
#[cfg(feature = "cli")]
mod searched;
mod test;

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use self::endgames::Endgames;
use self::inquiry::{Inquiry, Window};
use self::memory::Memory;
#[cfg(feature = "cli")]
pub(crate) use self::searched::Searched;
use crate::error::{Error, Result};
use crate::model::Values;
use crate::model::{Game, Outcome, Value};
use crate::runtime::Control;
use crate::solve::Solvable;
use crate::text::bytes;

const DEFAULT_HASH: u64 = 256 << 20;

/// What is proved about a value: it lies from `lower` to `upper`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bounds {
    /// The value is at least this.
    pub lower: Value,
    /// The value is at most this.
    pub upper: Value,
}

impl Bounds {
    /// The value, if the bounds meet.
    pub fn value(self) -> Option<Value> {
        (self.lower == self.upper).then_some(self.lower)
    }

    /// The outcome, if the bounds settle it.
    pub fn outcome(self) -> Option<Outcome> {
        Some(self.lower.outcome()).filter(|&outcome| outcome == self.upper.outcome())
    }

    fn of(window: &Window, same_side: bool) -> Self {
        let [lower, upper] = [window.lower, window.upper].map(Value::from_halves);
        if same_side { Self { lower, upper } } else { Self { lower: -upper, upper: -lower } }
    }
}

/// What a search found.
#[non_exhaustive]
pub struct Search<G: Game> {
    /// The bounds for the side to move. They meet unless the search was stopped.
    pub bounds: Bounds,
    /// A move that keeps the value and makes progress. `None` if the game is over, or if the
    /// search was stopped before it had proved one.
    pub best: Option<G::Move>,
    /// The move to play: `best`, or else an unproved one. `None` only if the game is over.
    pub guess: Option<G::Move>,
    /// With [`Searcher::all_moves`], each move, its result and its bounds, best first.
    pub moves: Vec<(G::Move, G::Position, Bounds)>,
    /// The positions that it expanded.
    pub nodes: u64,
    /// The time that it took.
    pub elapsed: Duration,
}

/// Answers positions one at a time, without listing the whole game. It remembers what it has
/// proved from one position to the next.
///
/// ```
/// use stonepurse::{Control, Game, Kalah, Searcher, Value, Variant};
///
/// let game = Kalah::from_flags("--pits 4 --seeds 3")?;
/// let found = Searcher::new(&game).hash(1 << 20).search(&game.start(), &Control::new())?;
/// assert_eq!(found.bounds.value(), Some(Value::points(8)));
/// assert_eq!(found.best.unwrap().to_string(), "2");
/// # Ok::<(), stonepurse::Error>(())
/// ```
pub struct Searcher<'a, G: Game> {
    game: &'a G,
    endgames: Endgames<'a, G>,
    hash: Option<u64>,
    time: Option<Duration>,
    all_moves: bool,
    memory: Option<Memory>,
}

impl<'a, G: Game> Searcher<'a, G> {
    /// A searcher without an endgame table.
    pub fn new(game: &'a G) -> Self {
        Self {
            game,
            endgames: Endgames::None,
            hash: None,
            time: None,
            all_moves: false,
            memory: None,
        }
    }

    /// A searcher of `table`'s game, which stops wherever the table has a value.
    pub fn with_table(table: &'a impl Values<Game = G>) -> Self {
        Self { endgames: Endgames::Given(table), ..Self::new(table.game()) }
    }

    /// A searcher that builds endgame tables in memory, once a search is long enough to repay them.
    pub fn with_own_tables(game: &'a G) -> Self
    where
        G: Solvable,
    {
        Self { endgames: Endgames::growing(game), ..Self::new(game) }
    }

    /// Sets the size of the transposition table. Any size gives the same values.
    /// The default is 256 MiB, or a quarter of the memory if that is less.
    #[must_use]
    pub fn hash(self, bytes: u64) -> Self {
        Self { hash: Some(bytes), memory: None, ..self }
    }

    /// Stops each search after this long.
    #[must_use]
    pub fn time(self, limit: Duration) -> Self {
        Self { time: Some(limit), ..self }
    }

    /// Also finds the value of every move.
    #[must_use]
    pub fn all_moves(self) -> Self {
        Self { all_moves: true, ..self }
    }

    /// Searches a position. It returns what it has when time runs out, when `control` is cancelled,
    /// or when its path outgrows the memory.
    ///
    /// # Errors
    /// [`Error::Request`] if the transposition table passes the memory, and as [`Values::get`].
    pub fn search(&mut self, position: &G::Position, control: &Control) -> Result<Search<G>> {
        let budget = control.budget();
        let memory = match self.memory.take() {
            Some(memory) => memory,
            None => Memory::new(self.hash_size(budget)?)?,
        };
        let (game, memory) = (self.game, self.memory.insert(memory));
        let deadline = self.time.and_then(|time| Instant::now().checked_add(time));
        let mut inquiry = Inquiry::new(game, memory, &mut self.endgames, control.until(deadline));

        let moves = game.moves(position);
        let (mut window, mut best) = (inquiry.window(position)?, None);
        let wanted = moves.iter().filter(|_| self.all_moves);
        let mut windows: Vec<_> =
            wanted.map(|(_, next)| inquiry.window(next)).collect::<Result<_>>()?;
        let mut work = || {
            inquiry.narrow(position, &mut window, true)?;
            if !moves.is_empty() {
                best = Some(progress::best_move(&inquiry, position, &window)?);
            }
            moves
                .iter()
                .zip(&mut windows)
                .try_for_each(|((_, next), window)| inquiry.narrow(next, window, false))
        };
        match work() {
            Ok(()) | Err(Error::Cancelled) => {}
            Err(error) => return Err(error),
        }

        let step = |number: usize| moves.get(number).map(|(step, _)| step.clone());
        let (best, guess) = (best.and_then(step), step(best.unwrap_or(window.guessed_move)));
        let valued = moves.into_iter().zip(&windows).map(|((step, next), window)| {
            let bounds = Bounds::of(window, game.to_move(&next) == game.to_move(position));
            (step, next, bounds)
        });
        let mut moves: Vec<_> = valued.collect();
        let best_text = best.as_ref().map(G::Move::to_string);
        moves.sort_by_cached_key(|(step, _, bounds)| {
            let text = Some(step.to_string());
            (text != best_text, -bounds.lower, -bounds.upper, text)
        });
        let (nodes, elapsed) = (inquiry.nodes.load(Relaxed), inquiry.began.elapsed());
        Ok(Search { bounds: Bounds::of(&window, true), best, guess, moves, nodes, elapsed })
    }

    fn hash_size(&self, budget: u64) -> Result<u64> {
        match self.hash {
            Some(size) if size > budget => Err(Error::Request(format!(
                "--hash is {}, and only {} is allowed (--memory); choose a smaller one",
                bytes(size as f64),
                bytes(budget as f64)
            ))),
            size => Ok(size.unwrap_or(DEFAULT_HASH.min(budget / 4))),
        }
    }
}
