//! Solving from the end of the game backwards: the reference engine, and a tuned one per game.

pub(crate) mod cell;
mod reference;
mod solution;

use std::sync::Arc;

use fearless_simd::Level;
pub use reference::Reference;
pub use solution::{Solution, solve, solve_for, solve_up_to};
pub(crate) use solution::{estimate, solve_journaled};

use crate::error::Result;
use crate::model::{Game, Value};
use crate::model::{Numbered, Sink, Source};
use crate::runtime::Control;

/// A built-in game that has a tuned engine and a table format. This trait is sealed.
pub trait Solvable: Tuned {}

impl<G: Tuned> Solvable for G {}

/// Makes a game's tuned engine.
pub trait Tuned: Numbered {
    /// About the most bytes that the engine holds at once. Must be quick at any size, and
    /// fails if the engine cannot number that much.
    #[doc(hidden)]
    fn memory(index: &Self::Index, recording: bool) -> Result<f64>;

    #[doc(hidden)]
    fn engine(
        index: Arc<Self::Index>,
        level: Level,
        control: &Control,
    ) -> Result<Box<dyn Engine<Self>>>;
}

/// A solve, cut into steps that are each solved or restored once, in order.
pub trait Engine<G: Numbered>: Send + Sync {
    /// The cells of each step's record, which also measure its work.
    fn steps(&self) -> Vec<u64>;

    /// How many steps are done.
    fn done(&self) -> usize;

    /// How many steps a position needs.
    fn steps_for(&self, position: &G::Position) -> usize;

    /// Solves the next step, and writes its record as the stream of that number.
    fn advance(&mut self, record: Option<&mut dyn Sink>, control: &Control) -> Result<()>;

    /// Takes the next step from its record, in place of solving it.
    fn restore(&mut self, source: &mut dyn Source) -> Result<()>;

    /// Turns the records of all steps into the sections of the index.
    fn arrange(&self, records: &mut dyn Source, sections: &mut dyn Sink) -> Result<()>;

    /// Frees what only solving needs.
    fn finish(&mut self) {}

    /// What is still to come at a position of `game`, which shares endgames with the one solved.
    fn to_come(&self, game: &G, position: &<G as Game>::Position) -> Result<Option<Value>>;

    /// `false` if it can hold only a few layers at a time.
    fn has_random_access(&self) -> bool {
        true
    }

    /// An engine for `game` that begins with the steps that it shares with this one, or `None`
    /// if it would have nothing to add.
    fn fork(&self, _game: &G) -> Result<Option<Fork<G>>> {
        Ok(None)
    }
}

pub type Fork<G> = (Arc<<G as Numbered>::Index>, Box<dyn Engine<G>>);
