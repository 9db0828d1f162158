//! Positions as rows of numbers: the game's parts, and then the turn and the flag.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::model::{Encoding, Side, Variant};

pub(crate) fn row_names(game: &impl Variant) -> Vec<String> {
    let mut names = game.part_names();
    names.extend(["turn".into(), "flag".into()]);
    names
}

#[inline]
pub(crate) fn push_row<G: Variant>(game: &G, position: &G::Position, cells: &mut Vec<i32>) {
    game.parts(position, cells);
    cells.extend([game.to_move(position).index() as i32, game.encoding().flag(position)]);
}

/// Rows of numbers, one row after another. A row is checked only when it is turned into a position.
pub(crate) struct Parts<'a, G> {
    pub(super) game: &'a G,
    pub(super) width: usize,
    cells: &'a [i32],
}

impl<'a, G: Variant> Parts<'a, G> {
    pub(crate) fn new(game: &'a G, cells: &'a [i32]) -> Result<Self> {
        let width = row_names(game).len();
        if !cells.len().is_multiple_of(width) {
            return Err(Error::Request(format!("each row must have {width} parts")));
        }
        Ok(Self { game, width, cells })
    }

    /// Other rows of the same game.
    pub(super) fn with_cells(&self, cells: &'a [i32]) -> Self {
        Self { cells, ..*self }
    }

    pub(crate) fn rows(&self) -> usize {
        self.cells.len() / self.width
    }

    #[inline]
    pub(super) fn cells(&self, row: usize) -> &[i32] {
        &self.cells[row * self.width..][..self.width]
    }

    /// The position that a row describes, or an error if that position is impossible.
    #[inline]
    pub(crate) fn position(&self, row: usize) -> Result<G::Position> {
        let cells = self.cells(row);
        self.assemble(cells)
            .map_err(|why| Error::ImpossiblePosition(format!("{cells:?}: {why}")).in_row(row))
    }

    pub(super) fn positions(&self, rows: Range<usize>) -> Result<Vec<G::Position>> {
        let mut positions = Vec::with_capacity(rows.len());
        for row in rows {
            positions.push(self.position(row)?);
        }
        Ok(positions)
    }

    #[inline]
    fn assemble(&self, cells: &[i32]) -> Result<G::Position, String> {
        if let Some(at) = cells.iter().position(|&cell| cell < 0) {
            return Err(format!("{} is below 0", row_names(self.game)[at]));
        }
        let (parts, &[turn, flag]) =
            bytemuck::cast_slice::<i32, u32>(cells).split_last_chunk().expect("a row has both");
        let Some(&turn) = Side::BOTH.get(turn as usize) else {
            return Err(format!("its turn is {turn}; it must be 0 for Red or 1 for Green"));
        };
        self.game.encoding().assemble(parts, turn, flag)
    }
}
