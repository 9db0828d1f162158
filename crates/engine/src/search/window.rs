//! What a search knows of a position's value.

use std::fmt::Display;

use super::null_window::TestResult;
use crate::error::Result;
use crate::solve::check::broken;

/// What is proved and guessed about one position, in half points.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub lower: i32,
    pub upper: i32,
    pub guess: i32,
    pub depth: u32,
    /// For the lower and the upper bound, the most by which the next test tries to move that bound.
    pub strides: [i32; 2],
    /// The number of a move that looks like earning `guess`.
    pub guessed_move: Option<usize>,
    /// The number of a move that is proved to earn `lower`.
    pub proved_move: Option<usize>,
}

impl Window {
    /// A window in which nothing has been searched yet.
    pub(super) fn new(lower: i32, upper: i32, standing: i32) -> Self {
        Self {
            lower,
            upper,
            guess: standing.clamp(lower, upper),
            depth: 0,
            strides: [i32::MAX; 2],
            guessed_move: None,
            proved_move: None,
        }
    }

    /// What a test at the guess asks for.
    pub(super) fn need(&self) -> i32 {
        self.guess.max(self.lower + 1)
    }

    pub(super) fn is_exact(&self) -> bool {
        self.lower == self.upper
    }

    /// The number of a move that looks like earning more than is proved.
    pub(super) fn promising_move(&self) -> Option<usize> {
        self.guessed_move.filter(|_| self.guess > self.lower)
    }

    /// Takes in the result of a test at `position`. Fails if the result lies outside the window,
    /// which only wrong `bounds` or keys can bring about.
    pub(super) fn learn(
        &mut self,
        position: &dyn Display,
        need: i32,
        TestResult { answer, step }: TestResult,
    ) -> Result<()> {
        if !(self.lower..=self.upper).contains(&answer.bound) {
            let why =
                "a search from here contradicts its own proofs, so some `bounds` or `key` is wrong";
            return Err(broken(position, why));
        }
        if answer.bound >= need {
            self.lower = answer.bound;
            self.proved_move = Some(step);
        } else {
            self.upper = answer.bound;
        }
        self.guess = self.guess.clamp(self.lower, self.upper);
        Ok(())
    }
}
