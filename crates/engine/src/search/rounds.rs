//! Narrows a position's bounds with null-window tests.
//!
//! Tests near the value are the hard ones, and nobody knows beforehand how hard. So work goes in
//! rounds of growing size. Each round deepens a depth-limited guess, tests at the guess, and then
//! tightens the bounds from outside as far as that is cheap. So a search that is stopped early
//! still has a guess and both bounds.

use super::horizon::Horizon;
use super::null_window::{Basis, Question, TestResult};
use super::root::{FIRST_ROUND, RootSearch};
use super::window::Window;
use crate::error::Result;
use crate::model::Game;

/// The guess and each outer bound get a round's nodes divided by this.
const SIDE_SHARE: u64 = 32;
/// The divisor for an outer bound that is still the bound that the rules give, in a round of at
/// least `LONG_ROUND` nodes. A search with a time limit is likelier to be stopped, and so begins
/// with that sooner.
const FIRST_BOUND_SHARE: u64 = 2;
const LONG_ROUND: u64 = 1 << 21;
const TIMED_LONG_ROUND: u64 = 1 << 18;
/// The least step of an outer bound: a whole point.
const LEAST_STRIDE: i32 = 2;

#[derive(Clone, Copy)]
enum Bound {
    Lower,
    Upper,
}

impl<G: Game> RootSearch<'_, '_, G> {
    /// Whether the side to move gets at least `need`.
    pub(super) fn at_least(&self, position: &G::Position, need: i32) -> Result<bool> {
        let window = self.window(position)?;
        if window.lower >= need || window.upper < need {
            return Ok(window.lower >= need);
        }
        Ok(self.decide(position, need)?.answer.bound >= need)
    }

    /// As [`at_least`](Self::at_least), but always by a test, which also names a move.
    pub(super) fn decide(&self, position: &G::Position, need: i32) -> Result<TestResult> {
        for nodes in rounds() {
            if let Some(result) = self.prove(position, need, self.spent() + nodes)? {
                return Ok(result);
            }
        }
        unreachable!("the rounds have no end")
    }

    /// Takes a test's result into `window`. If that is the root's, reports of progress show it.
    fn learn(
        &self,
        position: &G::Position,
        window: &mut Window,
        need: i32,
        result: TestResult,
    ) -> Result<()> {
        window.learn(position, need, result)?;
        if self.is_at_root {
            self.shown.set([window.lower, window.upper]);
        }
        Ok(())
    }

    /// Narrows the root's `window`, and shows its bounds in reports of progress.
    pub(super) fn narrow_root(&mut self, root: &G::Position, window: &mut Window) -> Result<()> {
        self.shown.set([window.lower, window.upper]);
        self.is_at_root = true;
        self.narrow(root, window)?;
        self.is_at_root = false;
        Ok(())
    }

    /// Narrows `window` until it is exact. After a failure, the bounds in `window` are still true.
    pub(super) fn narrow(&mut self, position: &G::Position, window: &mut Window) -> Result<()> {
        for nodes in rounds() {
            if self.round(position, window, nodes)? {
                break;
            }
        }
        Ok(())
    }

    /// Spends about `nodes` nodes, and returns whether the window is then exact.
    fn round(&mut self, position: &G::Position, window: &mut Window, nodes: u64) -> Result<bool> {
        let (least, most) = self.belief.bounds(self.game, position);
        if self.is_at_root && window.lower > least.halves() {
            self.find_proved_move(position, window, self.spent() + nodes / SIDE_SHARE)?;
        }
        self.deepen(position, window, self.spent() + nodes / SIDE_SHARE)?;
        self.close_in(position, window, self.spent() + nodes)?;
        let long_round = if self.control().has_deadline() { TIMED_LONG_ROUND } else { LONG_ROUND };
        let untouched = [window.lower == least.halves(), window.upper == most.halves()];
        for bound in [Bound::Lower, Bound::Upper] {
            let is_urgent = untouched[bound as usize] && nodes >= long_round;
            let share = if is_urgent { FIRST_BOUND_SHARE } else { SIDE_SHARE };
            self.tighten(position, window, bound, self.spent() + nodes / share)?;
        }
        if !window.is_exact() {
            self.grow_endgames(position)?;
        }
        Ok(window.is_exact())
    }

    /// Finds a move that earns a lower bound from an earlier search. The transposition table keeps
    /// no moves, so the bound is proved again.
    fn find_proved_move(
        &self,
        position: &G::Position,
        window: &mut Window,
        limit: u64,
    ) -> Result<()> {
        let need = window.lower;
        if window.proved_move.is_none()
            && !window.is_exact()
            && let Ok(result) = self.dive(position, need, limit)?
        {
            self.learn(position, window, need, result)?;
        }
        Ok(())
    }

    /// Iterative deepening: improves the guess by finding the value of the game cut off at ever
    /// greater depths, by MTD(f).
    fn deepen(&self, position: &G::Position, window: &mut Window, limit: u64) -> Result<()> {
        while self.spent() < limit && !window.is_exact() {
            let mut guessed = Window { depth: window.depth + 1, ..*window };
            while guessed.lower < guessed.upper {
                let need = guessed.need();
                let question = Question { need, horizon: Horizon::Standing, depth: guessed.depth };
                let Ok(mut result) = self.test(position, question, limit)? else {
                    return Ok(());
                };
                if result.answer.basis == Basis::Proof {
                    self.learn(position, window, need, result)?;
                }
                result.answer.bound = result.answer.bound.clamp(guessed.lower, guessed.upper);
                guessed.learn(position, need, result)?;
                guessed.guess = result.answer.bound;
            }
            window.guess = guessed.guess.clamp(window.lower, window.upper);
            window.depth = guessed.depth;
            window.guessed_move = guessed.proved_move;
        }
        Ok(())
    }

    /// Moves one bound towards the guess, at most a quarter of the way at a time. The steps grow
    /// while their tests end in time, and shrink when one does not.
    fn tighten(
        &self,
        position: &G::Position,
        window: &mut Window,
        bound: Bound,
        limit: u64,
    ) -> Result<()> {
        loop {
            let way = match bound {
                Bound::Lower => window.guess - window.lower,
                Bound::Upper => window.upper - window.guess,
            };
            let stride = window.strides[bound as usize].min(way / 4) / LEAST_STRIDE * LEAST_STRIDE;
            if stride == 0 || self.spent() >= limit {
                return Ok(());
            }
            let need = match bound {
                Bound::Lower => window.lower + stride,
                Bound::Upper => window.upper + 1 - stride,
            };
            let Ok(result) = self.dive(position, need, limit)? else {
                window.strides[bound as usize] = (stride / 2).max(LEAST_STRIDE);
                return Ok(());
            };
            window.strides[bound as usize] = 2 * stride;
            self.learn(position, window, need, result)?;
        }
    }

    /// Tests at the guess, which follows the bounds as they move, until the window is exact or the
    /// node count reaches `limit`.
    fn close_in(&self, position: &G::Position, window: &mut Window, limit: u64) -> Result<()> {
        while !window.is_exact() {
            let need = window.need();
            let Some(result) = self.prove(position, need, limit)? else { break };
            self.learn(position, window, need, result)?;
        }
        Ok(())
    }
}

/// The nodes of each round, without end.
fn rounds() -> impl Iterator<Item = u64> {
    itertools::iterate(FIRST_ROUND, |nodes| (nodes + nodes / 2).min(u64::MAX / 4))
}
