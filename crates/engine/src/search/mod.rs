//! Parallel alpha-beta that is exact on cycles. This module names no game.

mod belief;
mod best_move;
mod bounds;
mod busy;
mod checkpoint;
mod endgames;
mod growth;
mod guess;
mod horizon;
mod null_window;
mod proofs;
mod prover;
mod root;
mod rounds;
mod searched;
mod transpositions;
mod window;

use std::path::Path;
use std::time::{Duration, Instant};

use self::belief::Belief;
pub use self::bounds::Bounds;
use self::checkpoint::SearchCheckpoint;
pub(crate) use self::endgames::{EndgameTable, Endgames, Quick};
use self::growth::Transpositions;
use self::guess::guess;
use self::root::RootSearch;
pub(crate) use self::searched::{Prove, Searched, Sought};
use self::transpositions::Keys;
use self::window::Window;
use crate::error::{Error, Result};
use crate::model::{Game, Variant};
use crate::runtime::Control;
use crate::solve::check::PositionOfKey;
use crate::solve::{Solvable, Values};

/// Why a search ended before it had found all that it was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Stop {
    /// The search's time was up.
    Time,
    /// The memory ran out: for the path that was being searched, where no shorter proof was found,
    /// or for the distances that show which move makes progress.
    Memory,
    /// The search was cancelled.
    Interrupt,
}

/// What a search found.
#[non_exhaustive]
pub struct Search<G: Game> {
    /// The bounds of the value for the side to move. They are equal unless the search was stopped.
    pub bounds: Bounds,
    /// A move that keeps the value and makes progress. `None` if the game is over, or if the search
    /// was stopped before it had proved such a move.
    pub best: Option<G::Move>,
    /// The move to play: `best`, or else a move that is not proved to be best. `None` only if the
    /// game is over.
    pub guess: Option<G::Move>,
    /// With [`Searcher::all_moves`], each move, the position that it leads to, and its bounds for
    /// the mover. The best move comes first.
    pub moves: Vec<(G::Move, G::Position, Bounds)>,
    /// How many positions the search expanded.
    pub nodes: u64,
    /// The time that the search took.
    pub elapsed: Duration,
    /// Why the search stopped early, or `None` if it ran to its end.
    pub stopped: Option<Stop>,
}

impl<G: Game> Search<G> {
    /// Puts `best` first, and the other moves in the order of their bounds and then their text.
    fn sort_moves(&mut self) {
        let best = self.best.as_ref().map(G::Move::to_string);
        self.moves.sort_by_cached_key(|(step, _, bounds)| {
            let text = Some(step.to_string());
            (text != best, -bounds.lower, -bounds.upper, text)
        });
    }
}

/// Answers positions one at a time, without listing the whole game. It remembers what it has
/// proved from one position to the next.
pub struct Searcher<'a, G: Game> {
    game: GameRef<'a, G>,
    endgames: Endgames<'a, G::Position>,
    time: Option<Duration>,
    all_moves: bool,
    transpositions: Transpositions,
    /// Turns keys back into positions, for the check of the game's code.
    of_key: PositionOfKey<G>,
    /// What that check has found, or `None` before the first search.
    belief: Option<Belief>,
}

enum GameRef<'a, G> {
    Borrowed(&'a G),
    Owned(Box<G>),
}

impl<G> GameRef<'_, G> {
    fn get(&self) -> &G {
        match self {
            Self::Borrowed(game) => game,
            Self::Owned(game) => game,
        }
    }
}

impl<G: Solvable> Searcher<'static, G> {
    /// A searcher that borrows nothing.
    pub(crate) fn owning(game: G, endgames: Endgames<'static, G::Position>) -> Self {
        let of_key = game.keying().map(|keying| keying.position_of);
        Self { of_key, ..Self::of(GameRef::Owned(Box::new(game)), endgames) }
    }
}

impl<'a, G: Game> Searcher<'a, G> {
    fn of(game: GameRef<'a, G>, endgames: Endgames<'a, G::Position>) -> Self {
        Self {
            game,
            endgames,
            time: None,
            all_moves: false,
            transpositions: Transpositions::new(None, None),
            of_key: None,
            belief: None,
        }
    }

    /// A searcher without an endgame table.
    pub fn new(game: &'a G) -> Self {
        Self::of(GameRef::Borrowed(game), Endgames::None)
    }

    /// A searcher for `table`'s game. It searches no deeper where the table has a value.
    pub fn with_table(table: &'a impl Values<Game = G>) -> Self {
        Self::of(GameRef::Borrowed(table.game()), Endgames::Borrowed(table))
    }

    /// A searcher that builds endgame tables in memory, once a search is long enough to repay them.
    pub fn with_own_tables(game: &'a G) -> Self
    where
        G: Solvable,
    {
        Self::of(GameRef::Borrowed(game), Endgames::growing(game))
    }

    /// Sets the size to which the transposition table may grow. Any size gives the same values.
    /// The default is a quarter of the memory.
    #[must_use]
    pub fn hash(self, bytes: u64) -> Self {
        Self {
            transpositions: Transpositions::new(Some(bytes), self.transpositions.checkpoint),
            ..self
        }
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

    /// Searches a position. It returns what it has found so far when time runs out, when `control`
    /// is cancelled, or when the searched path outgrows the memory.
    ///
    /// # Errors
    /// [`Error::Request`] if the transposition table would exceed the memory, and as
    /// [`Values::get`]. The first search begins with a quick check of the game's code, and
    /// [`Error::Rules`] names a position at which that code breaks a promise.
    pub fn search(&mut self, position: &G::Position, control: &Control) -> Result<Search<G>> {
        self.seek(
            position,
            if self.all_moves { Sought::AllMoves } else { Sought::BestMove },
            control,
        )
    }

    fn seek(
        &mut self,
        position: &G::Position,
        wanted: Sought,
        control: &Control,
    ) -> Result<Search<G>> {
        let game = self.game.get();
        let check = || Belief::after_check(game, position, self.of_key, control);
        let belief = self.belief.map_or_else(check, Ok)?;
        self.belief = Some(belief);
        let keys = Keys::after(game, position);
        let held = self.transpositions.prepare(keys, self.endgames.bytes(), control)?;
        let control = &control.beside(held);
        let deadline = self.time.and_then(|time| Instant::now().checked_add(time));
        let mut search = RootSearch::new(
            game,
            belief,
            &mut self.transpositions,
            &mut self.endgames,
            control.until(deadline),
        );

        let moves = game.moves(position);
        let valued = if wanted == Sought::AllMoves { &moves[..] } else { &[] };
        let mut window = search.window(position)?;
        let mut windows: Vec<Window> =
            valued.iter().map(|(_, next)| search.window(next)).collect::<Result<_>>()?;
        let mut best = None;
        let mut work = || {
            search.narrow_root(position, &mut window)?;
            if !moves.is_empty() && wanted != Sought::Value {
                best = Some(search.best_move(position, &moves, &window)?);
            }
            for ((_, next), window) in valued.iter().zip(&mut windows) {
                search.narrow(next, window)?;
            }
            Ok(())
        };
        let stopped = match work() {
            Ok(()) => None,
            Err(Error::Cancelled) if control.is_cancelled() => Some(Stop::Interrupt),
            Err(Error::Cancelled) => Some(Stop::Time),
            Err(Error::TooLarge { .. }) => Some(Stop::Memory),
            Err(error) => return Err(error),
        };

        let to_play = match best {
            Some(_) => best,
            None => guess(&search, position, &moves, &window)?,
        };
        let step = |number: usize| moves[number].0.clone();
        let mut found = Search {
            bounds: Bounds::of(&window),
            best: best.map(step),
            guess: to_play.map(step),
            moves: Vec::new(),
            nodes: search.spent(),
            elapsed: search.began.elapsed(),
            stopped,
        };
        for ((step, next), window) in moves.into_iter().zip(&windows) {
            let bounds = Bounds::of(window).seen_by(game.to_move(position), game.to_move(&next));
            found.moves.push((step, next, bounds));
        }
        found.sort_moves();
        self.transpositions.nodes += found.nodes;
        self.transpositions.save_if_due(control);
        Ok(found)
    }

    /// Keeps what is proved in a file, and starts from the proofs that the file already has.
    /// Searches write the file only from time to time, so call [`save`](Self::save) after the last
    /// search. For a game of your own, the proofs of another program, even an earlier build of this
    /// one, are not used: that file is renamed, and a new one is begun.
    ///
    /// # Errors
    /// [`Error::Request`] if the file is of other rules or cannot be replaced, [`Error::BadTable`]
    /// if the file is damaged or is not a checkpoint, and [`Error::Io`].
    pub fn checkpoint(mut self, path: impl AsRef<Path>, control: &Control) -> Result<Self>
    where
        G: Variant,
    {
        let checkpoint = SearchCheckpoint::open(self.game.get(), path.as_ref(), control)?;
        self.transpositions = Transpositions::new(self.transpositions.chosen, Some(checkpoint));
        Ok(self)
    }

    /// Writes the [`checkpoint`](Self::checkpoint), if there is one and anything has been searched.
    ///
    /// # Errors
    /// As [`checkpoint`](Self::checkpoint). The old file then stays.
    pub fn save(&self, control: &Control) -> Result<()> {
        self.transpositions.save(control)
    }
}
