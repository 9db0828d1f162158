//! How a layer of the purse game is cut into tiles, and where their mirror images lie.
//!
//! Layouts with the same coins left of the middle, in it, and right of it form a *block*: a matrix
//! with a row for each left side and a column for each right side. The mirror image of a block is
//! the transpose of another. A *tile* is some rows of a block.
//!
//! ```text
//!   block (5, 3)           block (3, 5)
//!   . . . .                . # # . . .
//!   # # # #   a tile       . # # . . .
//!   # # # #                . # # . . .   its mirror image
//!   . . . .                . # # . . .
//!   . . . .
//!   . . . .
//! ```

use std::ops::Range;

use crate::games::ranking::halves::Halves;

/// About the layouts that a thread takes at a time.
const TASK_CELLS: usize = 1 << 12;
/// The rows of a tile, which are the columns of its mirror image.
const TILE_ROWS: usize = 128;

#[derive(Clone, Copy)]
pub(super) struct Block {
    /// The coins in the layer.
    pub total: usize,
    /// The coins left of the middle.
    pub outer: usize,
    pub right: usize,
}

impl Block {
    #[inline(always)]
    pub(super) fn mirror(self) -> Self {
        Self { total: self.total, outer: self.right, right: self.outer }
    }

    /// The rank, as a left half with its middle purse, of the block's first row.
    #[inline(always)]
    pub(super) fn first_rank(self, halves: &Halves) -> usize {
        let [left, right] = halves.widths;
        if left > right { halves.below(right, self.outer) } else { 0 }
    }

    #[inline(always)]
    pub(super) fn start(self, halves: &Halves) -> usize {
        halves.row_start(self.total, self.right, self.first_rank(halves))
    }

    #[inline(always)]
    pub(super) fn columns(self, halves: &Halves) -> usize {
        halves.count(halves.widths[1], self.right)
    }
}

pub(super) struct Tile {
    pub block: Block,
    pub rows: Range<usize>,
    pub columns: usize,
    /// Its first cell in the layer.
    pub start: usize,
    /// The mirror image of that cell, and how far apart those of a row are.
    mirror: (usize, usize),
}

impl Tile {
    pub(super) fn len(&self) -> usize {
        self.rows.len() * self.columns
    }

    /// The mirror image of a cell, whose row counts from the tile's first.
    #[inline(always)]
    pub(super) fn mirror(&self, row: usize, column: usize) -> usize {
        self.mirror.0 + column * self.mirror.1 + row
    }

    /// Each cell's row in the tile and column, in order.
    #[inline(always)]
    pub(super) fn for_each_cell(&self, mut visit: impl FnMut(usize, usize, usize)) {
        for row in 0..self.rows.len() {
            for column in 0..self.columns {
                visit(row * self.columns + column, row, column);
            }
        }
    }
}

/// Consecutive tiles.
#[derive(Default)]
pub(super) struct Task {
    pub tiles: Vec<Tile>,
    pub len: usize,
}

/// The tiles of a layer, in order.
pub(super) fn tasks(halves: &Halves, total: usize) -> Vec<Task> {
    let has_middle = halves.widths[0] > halves.widths[1];
    let mut tasks = vec![Task::default()];
    for right in 0..=total {
        for outer in if has_middle { 0 } else { total - right }..=total - right {
            let block = Block { total, outer, right };
            let (rows, columns) = (block.mirror().columns(halves), block.columns(halves));
            for first in (0..rows).step_by(TILE_ROWS).filter(|_| columns > 0) {
                let tile = Tile {
                    block,
                    rows: first..rows.min(first + TILE_ROWS),
                    columns,
                    start: block.start(halves) + first * columns,
                    mirror: (block.mirror().start(halves) + first, rows),
                };
                if tasks[tasks.len() - 1].len >= TASK_CELLS {
                    tasks.push(Task::default());
                }
                let last = tasks.len() - 1;
                tasks[last].len += tile.len();
                tasks[last].tiles.push(tile);
            }
        }
    }
    tasks
}
