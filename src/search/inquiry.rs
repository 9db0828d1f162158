//! Narrows a position's bounds with null-window tests.
//!
//! Tests near the value are the hard ones, and nobody knows beforehand how hard. So work goes in
//! rounds of growing size. Each deepens a depth-limited guess, tightens the bounds from outside as
//! far as that is cheap, and then tests at the guess. A search that is stopped has all three.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

use super::endgames::Endgames;
use super::memory::Memory;
use super::test::{Busy, Ground, TO_THE_END, Test, Verdict};
use crate::error::Result;
use crate::model::{Game, Value};
use crate::runtime::{Control, Event};

/// The nodes of the first round, which one thread does alone.
const FIRST_ROUND: u64 = 1 << 11;
/// The part of a round that goes to the guess, and to each outer bound.
const SIDE_SHARE: u64 = 32;

/// What is proved and guessed about one position, in half points.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub lower: i32,
    pub upper: i32,
    guess: i32,
    depth: u32,
    /// The number of the move that looks best, and of one that is proved to earn `lower`.
    pub guessed_move: usize,
    pub proved_move: Option<usize>,
}

impl Window {
    pub(super) fn is_exact(&self) -> bool {
        self.lower == self.upper
    }

    fn learn(&mut self, need: i32, (answer, step): Verdict) {
        if answer.bound >= need {
            (self.lower, self.proved_move, self.guessed_move) = (answer.bound, Some(step), step);
        } else {
            self.upper = answer.bound;
        }
        self.guess = self.guess.clamp(self.lower, self.upper);
    }
}

/// The search of one position.
pub(super) struct Inquiry<'s, 'a, G: Game> {
    pub game: &'a G,
    memory: &'s Memory,
    endgames: &'s mut Endgames<'a, G>,
    control: Control,
    busy: Busy,
    pub nodes: AtomicU64,
    pub began: Instant,
    /// The bounds that progress reports show.
    shown: (Value, Value),
}

impl<'s, 'a, G: Game> Inquiry<'s, 'a, G> {
    pub(super) fn new(
        game: &'a G,
        memory: &'s Memory,
        endgames: &'s mut Endgames<'a, G>,
        control: Control,
    ) -> Self {
        let (busy, nodes, shown) = (Busy::new(), AtomicU64::new(0), Default::default());
        Self { game, memory, endgames, control, busy, nodes, began: Instant::now(), shown }
    }

    /// What the rules and the table say without any search.
    pub(super) fn window(&self, position: &G::Position) -> Result<Window> {
        let solved = self.endgames.table().map_or(Ok(None), |table| table.get(position))?;
        let exact = self.game.result(position).or(solved);
        let (lower, upper) =
            exact.map_or_else(|| self.game.bounds(position), |value| (value, value));
        let (lower, upper) = (lower.halves(), upper.halves());
        let guess = self.game.standing(position).halves().min(upper).max(lower);
        Ok(Window { lower, upper, guess, depth: 0, guessed_move: 0, proved_move: None })
    }

    fn spent(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// One test, which gives up when the search's nodes reach `limit`.
    fn test(
        &self,
        position: &G::Position,
        question: (i32, u32),
        limit: u64,
    ) -> Result<Option<Verdict>> {
        let Self { game, memory, busy, control, nodes, shown: (lower, upper), .. } = self;
        control.check()?;
        let (lower, upper, began) = (*lower, *upper, self.began);
        let tick = &|| {
            control.tell(Event::Search {
                lower,
                upper,
                nodes: nodes.load(Relaxed),
                seconds: began.elapsed().as_secs_f64(),
            })
        };
        let threads = if limit.saturating_sub(self.spent()) <= FIRST_ROUND {
            1
        } else {
            rayon::current_num_threads()
        };
        let (table, over) = (self.endgames.table(), AtomicBool::new(false));
        Test { game: *game, table, memory, busy, control, nodes, limit, tick, over }
            .run(position, question, threads)
    }

    /// Whether the side to move gets at least `need`.
    pub(super) fn at_least(&self, position: &G::Position, need: i32) -> Result<bool> {
        let window = self.window(position)?;
        if window.lower >= need || window.upper < need {
            return Ok(window.lower >= need);
        }
        let mut limit = self.spent() + FIRST_ROUND;
        loop {
            match self.test(position, (need, TO_THE_END), limit)? {
                Some((answer, _)) => return Ok(answer.bound >= need),
                None => limit = u64::MAX,
            }
        }
    }

    /// Narrows `window` until it is exact. If this fails, what it holds is still true.
    pub(super) fn narrow(
        &mut self,
        position: &G::Position,
        window: &mut Window,
        is_root: bool,
    ) -> Result<()> {
        let mut round = FIRST_ROUND;
        while !window.is_exact() {
            if is_root {
                self.shown = (Value::from_halves(window.lower), Value::from_halves(window.upper));
            }
            self.deepen(position, window, self.spent() + round / SIDE_SHARE)?;
            for from_below in [true, false] {
                self.tighten(position, window, from_below, self.spent() + round / SIDE_SHARE)?;
            }
            self.close_in(position, window, self.spent() + round)?;
            if !window.is_exact() {
                self.endgames.grow(position, self.spent(), &self.control)?;
            }
            round = round.saturating_mul(3).min(u64::MAX / 4);
        }
        Ok(())
    }

    /// Iterative deepening: the value of the game cut off ever later, by MTD(f).
    fn deepen(&self, position: &G::Position, window: &mut Window, limit: u64) -> Result<()> {
        while self.spent() < limit && !window.is_exact() {
            let mut guessed = Window { depth: window.depth + 1, ..*window };
            while guessed.lower < guessed.upper {
                let need = guessed.guess.max(guessed.lower + 1);
                let Some((mut answer, step)) = self.test(position, (need, guessed.depth), limit)?
                else {
                    return Ok(());
                };
                if answer.ground == Ground::Proof {
                    window.learn(need, (answer, step));
                }
                answer.bound = answer.bound.clamp(guessed.lower, guessed.upper);
                guessed.learn(need, (answer, step));
                guessed.guess = answer.bound;
            }
            (window.guess, window.depth) =
                (guessed.guess.clamp(window.lower, window.upper), guessed.depth);
            window.guessed_move = guessed.guessed_move;
        }
        Ok(())
    }

    /// Moves one bound towards the guess, a quarter of the way at a time.
    fn tighten(
        &self,
        position: &G::Position,
        window: &mut Window,
        from_below: bool,
        limit: u64,
    ) -> Result<()> {
        loop {
            let gap =
                if from_below { window.guess - window.lower } else { window.upper - window.guess };
            if gap < 4 || self.spent() >= limit {
                return Ok(());
            }
            let need = if from_below { window.lower + gap / 4 } else { window.upper + 1 - gap / 4 };
            let Some(verdict) = self.test(position, (need, TO_THE_END), limit)? else {
                return Ok(());
            };
            let guessed_move = window.guessed_move;
            window.learn(need, verdict);
            // A move that merely earns a low bound is no better than the guess.
            if window.lower < window.guess {
                window.guessed_move = guessed_move;
            }
        }
    }

    /// Tests at the guess, and steps on from it.
    fn close_in(&self, position: &G::Position, window: &mut Window, limit: u64) -> Result<()> {
        while !window.is_exact() {
            let need = window.guess.max(window.lower + 1);
            let Some(verdict) = self.test(position, (need, TO_THE_END), limit)? else { break };
            window.learn(need, verdict);
        }
        Ok(())
    }
}
