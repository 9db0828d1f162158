//! Solved values, packed. Later layers read only positions with a pile that has just been emptied,
//! about a tenth of all, so only those are kept.

use std::sync::OnceLock;

use super::graph::Graph;
use super::tile::{STEP, packed_cell};
use crate::error::{Error, Result};
use crate::runtime::buffer::Buffer;
use crate::solve::cell::Cell;

/// The tiles of the first few slots, without gaps, for one side to move in one layer.
pub(super) struct Packed<T> {
    /// With a `STEP` to spare at both ends.
    pub cells: Vec<T>,
    tile_len: usize,
}

impl<T: Cell> Packed<T> {
    pub(super) fn new(graph: &Graph, slots: usize) -> Result<Self> {
        let (tile_len, mut cells) = (graph.shape.packed_len(), Vec::new());
        let len = slots * tile_len + 2 * STEP;
        cells
            .try_reserve_exact(len)
            .map_err(|_| Error::OutOfMemory((len * size_of::<T>()) as u64))?;
        cells.resize(len, T::of(0));
        Ok(Self { cells, tile_len })
    }

    /// The place of the mover's and the opponent's stones in a slot's tile.
    #[inline(always)]
    pub(super) fn place(&self, slot: usize, stones: [usize; 2]) -> usize {
        STEP + slot * self.tile_len + packed_cell(stones)
    }

    #[inline(always)]
    pub(super) fn get(&self, slot: usize, stones: [usize; 2]) -> T {
        self.cells[self.place(slot, stones)]
    }
}

/// What one side to move in one layer leaves for later ones.
pub(super) struct Solved<T> {
    /// The mover's and the opponent's living stones.
    pub living: [usize; 2],
    /// At least the exits.
    pub packed: Packed<T>,
    /// For each slot, the values with the tile's pile just emptied.
    pub emptied: Vec<T>,
}

pub(super) struct Store<T> {
    side: usize,
    /// By the mover's and the opponent's living stones.
    exits: Vec<OnceLock<Packed<T>>>,
    /// By the capturer's living stones, the slot, the stones that followed into the pile, and the
    /// victim's living stones. So a tile's row of captures is one run of cells.
    pub emptied: Buffer<T>,
    states: usize,
    rows: usize,
    /// The cells to spare at both ends of `emptied`.
    margin: usize,
}

impl<T: Cell> Store<T> {
    pub(super) fn new(graph: &Graph, cap: usize) -> Result<Self> {
        let (side, states, margin) =
            (cap + 1, graph.shape.emptied_states(), graph.shape.norm + STEP);
        let (rows, exits) =
            (graph.slots.len() * states, (0..side * side).map(|_| OnceLock::new()).collect());
        Ok(Self {
            side,
            exits,
            emptied: Buffer::zeroed(side * rows * side + 2 * margin)?,
            states,
            rows,
            margin,
        })
    }

    /// The exits of a layer, if it is solved.
    #[inline(always)]
    pub(super) fn exits(&self, [own, other]: [usize; 2]) -> Option<&Packed<T>> {
        self.exits[own * self.side + other].get()
    }

    /// The place in `emptied` where the mover has just lost a pile, and `followed` stones are in it.
    #[inline(always)]
    pub(super) fn emptied_place(
        &self,
        [own, other]: [usize; 2],
        slot: usize,
        followed: usize,
    ) -> usize {
        self.margin + (other * self.rows + slot * self.states + followed) * self.side + own
    }

    pub(super) fn keep(
        &mut self,
        graph: &Graph,
        Solved { living, mut packed, emptied }: Solved<T>,
    ) {
        let first = self.emptied_place(living, 0, 0);
        self.emptied[first..]
            .iter_mut()
            .step_by(self.side)
            .zip(emptied)
            .for_each(|(cell, value)| *cell = value);
        packed.cells.truncate(packed.place(graph.exits, [0, 0]) + STEP);
        packed.cells.shrink_to_fit();
        self.exits[living[0] * self.side + living[1]] = packed.into();
    }

    /// A value of a solved layer, if it is among those kept.
    #[inline]
    pub(super) fn get(
        &self,
        graph: &Graph,
        living: [usize; 2],
        (slot, stones): (usize, [usize; 2]),
    ) -> Option<T> {
        match stones {
            _ if slot < graph.exits => Some(self.exits(living)?.get(slot, stones)),
            [0, followed] if followed < self.states => {
                Some(self.emptied[self.emptied_place(living, slot, followed)])
            }
            _ => None,
        }
    }
}
