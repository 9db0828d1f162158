//! How a tier of the purse game is cut into tiles, and where their mirror images lie.
//!
//! Layouts with the same numbers of coins left of the middle, in the middle purse and right of it
//! form a *block*. A block is a matrix, with a row for each way to lay out the left coins and a
//! column for each way to lay out the right coins. The mirror image of a block is the transpose of
//! the block with those two numbers exchanged. A *tile* is some rows of a block.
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

use crate::purses::kernel::scan::TASK_CELLS;
use crate::ranking::halves::Halves;
use crate::ranking::shift;

/// The most rows that a tile has. They are the columns of its mirror image.
const TILE_ROWS: usize = 4 * shift::ALIGNMENT;

#[derive(Clone, Copy)]
pub(super) struct Block {
    /// The coins in the tier.
    pub total: usize,
    /// The coins left of the middle.
    pub outer: usize,
    /// The coins right of the middle.
    pub right: usize,
}

impl Block {
    #[inline(always)]
    pub(super) fn mirror(self) -> Self {
        Self { total: self.total, outer: self.right, right: self.outer }
    }

    /// The coins in the middle purse, or 0 without one.
    #[inline(always)]
    pub(super) fn middle(self) -> usize {
        self.total - self.outer - self.right
    }

    /// The rank of the block's first row among whole left halves, which include the middle purse.
    #[inline(always)]
    pub(super) fn first_rank(self, halves: &Halves) -> usize {
        if halves.left > halves.right { halves.below(halves.right, self.outer) } else { 0 }
    }

    #[inline(always)]
    pub(super) fn start(self, halves: &Halves) -> usize {
        halves.row_start(self.total, self.right, self.first_rank(halves))
    }

    #[inline(always)]
    pub(super) fn columns(self, halves: &Halves) -> usize {
        halves.count(halves.right, self.right)
    }
}

/// A row of a block.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub block: Block,
    pub number: usize,
}

impl Row {
    /// Where the row's cells lie in the tier.
    #[inline(always)]
    pub(super) fn cells(self, halves: &Halves) -> Strided {
        Strided {
            first: self.block.start(halves) + self.number * self.block.columns(halves),
            step: 1,
        }
    }

    /// Where the mirror images of the row's cells lie. They form a column of the mirrored block.
    #[inline(always)]
    pub(super) fn mirror_cells(self, halves: &Halves) -> Strided {
        let mirror = self.block.mirror();
        Strided { first: mirror.start(halves) + self.number, step: mirror.columns(halves) }
    }
}

/// Cells at equal distances.
#[derive(Clone, Copy)]
pub(super) struct Strided {
    pub first: usize,
    pub step: usize,
}

impl Strided {
    #[inline(always)]
    pub(super) fn at(self, number: usize) -> usize {
        self.first + number * self.step
    }
}

pub(super) struct Tile {
    pub block: Block,
    pub rows: Range<usize>,
    pub columns: usize,
    /// The index in the tier of the tile's first cell.
    pub start: usize,
    /// Where the mirror images of the tile's first row lie.
    mirror: Strided,
}

impl Tile {
    pub(super) fn len(&self) -> usize {
        self.rows.len() * self.columns
    }

    /// The index in the tier of a cell's mirror image. `row` counts from the tile's first row.
    #[inline(always)]
    pub(super) fn mirror(&self, row: usize, column: usize) -> usize {
        self.mirror.at(column) + row
    }

    /// Calls `visit` with each cell's place in the tile, its row there and its column, in order.
    #[inline(always)]
    pub(super) fn for_each_cell(&self, mut visit: impl FnMut(usize, usize, usize)) {
        for row in 0..self.rows.len() {
            for column in 0..self.columns {
                visit(row * self.columns + column, row, column);
            }
        }
    }
}

/// Consecutive tiles that one thread takes at a time.
#[derive(Default)]
pub struct Task {
    pub(super) tiles: Vec<Tile>,
    pub len: usize,
}

impl Task {
    /// Each tile, with its part of the task's cells.
    #[inline(always)]
    pub(super) fn with_cells<'a, T>(
        &self,
        mut cells: &'a mut [T],
    ) -> impl Iterator<Item = (&Tile, &'a mut [T])> {
        self.tiles.iter().map(move |tile| {
            (tile, cells.split_off_mut(..tile.len()).expect("each tile has cells"))
        })
    }

    pub(super) fn layouts(&self) -> Range<usize> {
        self.tiles[0].start..self.tiles[0].start + self.len
    }
}

/// About the bytes that the largest tier's tasks take, with the room that their lists need to grow.
pub(super) fn bytes(halves: &Halves) -> f64 {
    let sums = halves.limit + 1;
    let blocks = if halves.left > halves.right { sums * (sums + 1) / 2 } else { sums };
    (2 * blocks * size_of::<Tile>()) as f64
}

/// Cuts the tier with `total` coins into tiles, and groups them into tasks, in order.
pub(super) fn tasks(halves: &Halves, total: usize) -> Vec<Task> {
    let has_middle = halves.left > halves.right;
    let mut tasks = Vec::new();
    let mut task = Task::default();
    for right in 0..=total {
        let least_outer = if has_middle { 0 } else { total - right };
        for outer in least_outer..=total - right {
            for tile in tiles(halves, Block { total, outer, right }) {
                if task.len >= TASK_CELLS {
                    tasks.push(std::mem::take(&mut task));
                }
                task.len += tile.len();
                task.tiles.push(tile);
            }
        }
    }
    tasks.push(task);
    tasks
}

fn tiles(halves: &Halves, block: Block) -> impl Iterator<Item = Tile> {
    let columns = block.columns(halves);
    let rows = block.mirror().columns(halves);
    (0..rows).step_by(TILE_ROWS).map(move |number| {
        let first = Row { block, number };
        Tile {
            block,
            rows: number..rows.min(number + TILE_ROWS),
            columns,
            start: first.cells(halves).first,
            mirror: first.mirror_cells(halves),
        }
    })
}
