//! A tile, as the side to move sees it.

use std::ops::Range;

use stonepurse_engine::model::Side;
use stonepurse_engine::solve::vectors::LANES;

use super::lifts::Route;
use super::tiles::{Block, Row, Tile};

/// A tile for Red, or its mirror image for Green.
pub(super) struct View {
    pub side: Side,
    pub block: Block,
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

impl View {
    #[inline(always)]
    pub(super) fn of(tile: &Tile, side: Side) -> Self {
        let rows = tile.rows.clone();
        let columns = 0..tile.columns;
        match side {
            Side::Red => Self { side, block: tile.block, rows, columns },
            Side::Green => Self { side, block: tile.block.mirror(), rows: columns, columns: rows },
        }
    }

    /// The length of a row, rounded up to whole vectors.
    #[inline(always)]
    pub(super) fn stride(&self) -> usize {
        self.columns.len().next_multiple_of(LANES)
    }

    #[inline(always)]
    pub(super) fn row(&self, number: usize) -> Row {
        Row { block: self.block, number }
    }

    /// What a move banks for the side that makes it, less what it banks for the opponent.
    #[inline(always)]
    pub(super) fn gain(&self, route: Route) -> i32 {
        if self.side == Side::Red { route.gain } else { -route.gain }.into()
    }
}
