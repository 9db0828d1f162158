//! What a pass over a tier asks of the moves. There are two ways to answer: by
//! [matrices](super::matrix), and with few purses by [lines](super::lines).
//!
//! A tier is kept twice, with Red and with Green to move. Green's copy is the mirror image of
//! Red's, so a scan can read whichever has the cells that it needs side by side.

use std::ops::Range;

use fearless_simd::Simd;
use stonepurse_engine::model::BySide;
use stonepurse_engine::solve::vectors::Cell;
use stonepurse_engine::store::Cells;

use super::entry::Terms;
use crate::purses::space::PurseSpace;

/// About the number of layouts that a thread takes at a time.
pub(super) const TASK_CELLS: usize = 1 << 12;

/// Which moves a pass over a tier tries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Moves {
    Banking,
    Inner,
    /// Inner moves that no ban can forbid. A scan may leave out those of which it cannot tell.
    NeverBanned,
}

/// A move that stays in the tier.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub from: u32,
    /// The layout after the move, as the opponent sees it.
    pub to: u32,
    /// The opponent's way out of the layout `to`.
    pub way_out: i16,
    pub terms: Terms,
}

/// The cells that moves lead to, by the coins in play and the side to move. A move into a tier that
/// is `None` is skipped.
pub(super) type Tiers<'a, T> = [Option<BySide<&'a [T]>>];

/// Each method works on one task, and `out` has the cells of that task's layouts. All other cells
/// are those of whole tiers, padded so that a vector can be read from the last cell on.
pub(super) trait Scan: Send + Sync {
    /// Some consecutive layouts of a tier, which one thread takes at a time.
    type Task: Sync;

    fn new(space: &PurseSpace) -> Self;

    /// The tasks of the tier with these `coins`, in order.
    fn tasks(&self, space: &PurseSpace, coins: usize) -> Vec<Self::Task>;

    fn layouts(task: &Self::Task) -> Range<usize>;

    /// Gives each layout the cell that its mirror image has in `cells`.
    fn mirror<S: Simd, T: Cell>(&self, on: On<S, Self::Task>, cells: &[T], out: &mut [T]);

    /// Raises each layout to the best of its moves of the kind `moves`.
    fn raise<S: Simd, T: Cell>(
        &self,
        on: On<S, Self::Task>,
        moves: Moves,
        tiers: &Tiers<T>,
        out: &mut [T],
    );

    /// Finds the inner moves that may beat the mover's way out, and with `may_pass` the passes. If
    /// the opponent's way out after a move is worth 2, the move is worth at most -2, so it matters
    /// only if the mover's way out is below -2.
    fn find_useful<S: Simd, T: Cell>(
        &self,
        on: On<S, Self::Task>,
        ways_out: BySide<&[T]>,
        may_pass: bool,
        found: &mut Vec<Move>,
    );

    /// Gives each layout the value of its best placement, from the tier with one coin more.
    fn place<S: Simd, T: Cell>(&self, on: On<S, Self::Task>, fuller: &[T], out: &mut [T]);

    /// Gives each layout Red's value once the last coin is placed, under `--first-move any`. The
    /// values in `stage_two` may come from a larger variant, and so have wider cells than `T`.
    fn begin<T: Cell>(
        &self,
        space: &PurseSpace,
        task: &Self::Task,
        stage_two: &Cells,
        out: &mut [T],
    );
}

/// The task that a scan works on, with its variant and the processor's instructions.
pub(super) struct On<'a, S, Task> {
    pub simd: S,
    pub space: &'a PurseSpace,
    pub task: &'a Task,
}
