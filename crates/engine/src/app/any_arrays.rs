//! Arrays of a game whose type is not known.
//!
//! A position is a row of *parts*, which ends with its turn and its flag. Rows follow each other in
//! one slice, and an error names the first row that is wrong.

use super::sealed::Sealed;
use crate::analysis::arrays::Labels;
use crate::analysis::export::{Filter, Series};
use crate::error::Result;
use crate::runtime::Control;

/// What the rules say of many positions.
pub trait GameArrays: Sealed {
    /// One for each part of a row.
    fn part_names(&self) -> Vec<String>;

    /// The rows of some positions.
    fn rows(&self, positions: &[&str], control: &Control) -> Result<Vec<i32>>;

    /// Fails unless each row is a position.
    fn check_rows(&self, rows: &[i32], control: &Control) -> Result<()>;

    /// The positions of some rows.
    fn texts(&self, rows: &[i32], control: &Control) -> Result<Vec<String>>;

    /// Row by row, whether each of the game's actions is legal.
    fn legal(&self, rows: &[i32], control: &Control) -> Result<Vec<bool>>;

    /// Each row after its move, which is an index among those actions.
    fn step(&self, rows: &[i32], actions: &[i32], control: &Control) -> Result<Vec<i32>>;
}

/// What solved values say of many positions.
pub trait ValueArrays: Sealed {
    /// The value of each row, in points.
    fn values(&self, rows: &[i32], control: &Control) -> Result<Vec<f32>>;

    /// The same, with the values of the moves.
    fn label(&self, rows: &[i32], control: &Control) -> Result<Labels>;

    /// So many rows at random, of which none comes twice until all have come. What play can reach
    /// is traced once, and then kept.
    fn draw(&self, rows: u64, seed: u64, among: Among, control: &Control) -> Result<Vec<i32>>;

    /// The columns of an export.
    fn table(&self, filter: &Filter, control: &Control) -> Result<Vec<Series>>;
}

/// The positions from which rows are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Among {
    /// With any flag, and in any stage.
    All,
    /// Those that play reaches, each with its own turn and its own banks.
    Reachable,
}
