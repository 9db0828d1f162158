//! Many positions as arrays of numbers, for a game whose type is not known.
//!
//! A position is a row of numbers, its *parts*, of which the last two are its turn and its flag.
//! The rows lie one after another in a flat slice: with 8 parts, row 2 is `rows[16..24]`. An error
//! names the first row that is wrong.

use super::sealed::Sealed;
use crate::analysis::arrays::Labels;
use crate::analysis::export::{Filter, Series};
use crate::error::Result;
use crate::runtime::Control;

/// What the rules say of many positions.
pub trait GameArrays: Sealed {
    /// The name of each part of a row, in order.
    fn part_names(&self) -> Vec<String>;

    /// Converts positions from text to rows.
    fn rows(&self, positions: &[&str], control: &Control) -> Result<Vec<i32>>;

    /// Fails unless each row is a position.
    fn check_rows(&self, rows: &[i32], control: &Control) -> Result<()>;

    /// Converts positions from rows to text.
    fn texts(&self, rows: &[i32], control: &Control) -> Result<Vec<String>>;

    /// Row by row, whether each of the game's [`actions`](super::AnyGame::actions) is legal.
    fn legal(&self, rows: &[i32], control: &Control) -> Result<Vec<bool>>;

    /// Makes one move in each row, and returns the new rows. `actions` has a number for each row:
    /// the index of its move among the game's [`actions`](super::AnyGame::actions).
    fn step(&self, rows: &[i32], actions: &[i32], control: &Control) -> Result<Vec<i32>>;
}

/// What solved values say of many positions.
pub trait ValueArrays: Sealed {
    /// The value of each row, in points.
    fn values(&self, rows: &[i32], control: &Control) -> Result<Vec<f32>>;

    /// The value of each row and of each of its moves, in points.
    fn label(&self, rows: &[i32], control: &Control) -> Result<Labels>;

    /// Draws `rows` positions at random. No position comes twice until every position has come
    /// once. The first draw among [`Among::Reachable`] traces what play can reach, and later draws
    /// reuse the trace.
    fn draw(&self, rows: u64, seed: u64, among: Among, control: &Control) -> Result<Vec<i32>>;

    /// The columns that an export with this filter would write, in memory.
    fn table(&self, filter: &Filter, control: &Control) -> Result<Vec<Series>>;
}

/// The positions from which rows are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Among {
    /// Every position that the values cover, with any flag and in any stage.
    All,
    /// The positions that play reaches from the start, each with the turn and the banks with which
    /// it is reached.
    Reachable,
}
