//! The layout of a [band](crate::stones::kernel::bands) of boundary values, in rows of 32 bits:
//!
//! ```text
//! | padding | the tile of each exit, without its padding | padding | in the last band, the rows |
//! ```
//!
//! So a tile is read with parts of its neighbours for padding, which every lay masks out. Each row
//! of boundary values has a bit for each node, first in the mover's question, and then in the
//! opponent's. Red is to move in the half in which the mover has at least as many living stones as
//! the opponent, and Green in the other.

use stonepurse_engine::error::Result;
use stonepurse_engine::model::Side::{self, Green, Red};
use stonepurse_engine::model::{BySide, Value};
use stonepurse_engine::runtime::buffer::Buffer;
use stonepurse_engine::store::{Cells, SliceView};

use super::OutcomeKernel;
use super::layout::{self, NodeTiles, Place, seen_by};
use crate::stones::piles::Counts;

/// The nodes in a word of a row.
pub(super) const WORD: usize = u32::BITS as usize;

/// The side to move in the half in which the mover has the stones `living.red`.
pub(super) fn mover(living: Counts) -> Side {
    if living.red >= living.green { Red } else { Green }
}

pub(super) fn words(cells: &Cells) -> &[u32] {
    let Cells::Narrow(bytes) = cells else { panic!("this kernel writes bytes") };
    bytemuck::cast_slice(bytes)
}

/// A node's four bits for a state in which the tile's pile has just been emptied.
pub(super) type Corner = u8;

fn corner_bit(mover: Side, asker: Side) -> usize {
    2 * mover.index() + asker.index()
}

impl<const N: usize> OutcomeKernel<N> {
    /// The words in a band before its rows.
    pub(super) fn exits_len(&self, band: usize) -> usize {
        self.graph.exits[band].len() * self.layout.rows + 2 * self.layout.padding
    }

    /// The nodes, rounded up to whole words.
    pub(super) fn padded_nodes(&self) -> usize {
        self.graph.nodes.all.len().next_multiple_of(WORD)
    }

    /// Where the last band has the row for one question, if `followed` stones have gone into the
    /// emptied pile.
    pub(super) fn row(&self, followed: usize, is_movers: bool) -> std::ops::Range<usize> {
        let len = self.padded_nodes() / WORD;
        let first =
            self.exits_len(self.graph.last_band()) + (2 * followed + usize::from(!is_movers)) * len;
        first..first + len
    }

    /// Fills the `corners` of some nodes from their solved `tiles`. There is a list of corners for
    /// each emptied state.
    pub(super) fn note_corners(&self, tiles: &[NodeTiles<N>], corners: Vec<&mut [Corner]>) {
        for (followed, corners) in corners.into_iter().enumerate() {
            let places = Side::BOTH.map(|mover| {
                let stones = seen_by(mover, Counts { red: 0, green: followed });
                Side::BOTH.map(|asker| self.layout.place(asker, stones))
            });
            for (corner, tiles) in corners.iter_mut().zip(tiles) {
                let bit = |(mover, asker): (Side, Side)| {
                    let place = places[mover.index()][asker.index()];
                    u8::from(place.is_set(tiles[mover.index()].as_flattened()))
                        << corner_bit(mover, asker)
                };
                *corner =
                    [(Red, Red), (Red, Green), (Green, Red), (Green, Green)].map(bit).iter().sum();
            }
        }
    }

    /// A band of the half with these `living` stones, from a solved tier's `tiles` and `corners`.
    pub(super) fn band(
        &self,
        living: Counts,
        band: usize,
        tiles: &[NodeTiles<N>],
        corners: &[Corner],
    ) -> Result<Cells> {
        let Self { graph, layout, .. } = self;
        let mover = mover(living);
        let states = graph.split.emptied_states();
        let rows = if band == graph.last_band() { states } else { 0 };
        let len = self.exits_len(band) + 2 * rows * self.row(0, true).len();
        let mut bytes = Buffer::zeroed(len * size_of::<u32>())?;
        let words: &mut [u32] = bytemuck::cast_slice_mut(&mut bytes);
        let exits = graph.exits[band].iter().map(|&node| node as usize);
        for (node, exit) in exits.zip(words[layout.padding..].chunks_exact_mut(layout.rows)) {
            if graph.nodes.all[node].left(living).is_some() {
                let tile = tiles[node][mover.index()].as_flattened();
                exit.copy_from_slice(&tile[layout.padding..][..layout.rows]);
            }
        }
        for (followed, corners) in (0..rows).zip(corners.chunks_exact(corners.len() / states)) {
            for asker in Side::BOTH {
                let bit = corner_bit(mover, asker);
                let row = &mut words[self.row(followed, asker == mover)];
                for (word, corners) in row.iter_mut().zip(corners.as_chunks::<WORD>().0) {
                    let eights = corners.as_chunks().0;
                    *word = u32::from_le_bytes(std::array::from_fn(|at| gathered(eights[at], bit)));
                }
            }
        }
        Ok(Cells::Narrow(bytes))
    }

    /// A value from a band, for `node` with `stones` in the tile's pile, as the mover counts them.
    pub(super) fn read_band(
        &self,
        band: SliceView,
        living: Counts,
        node: usize,
        stones: Counts,
    ) -> Result<Value> {
        let mover = mover(living);
        let is_set = |asker: Side| -> Result<bool> {
            let Place { row, bit } = match self.graph.nodes.exits[node] {
                Some(exit) => {
                    let place = self.layout.place(asker, seen_by(mover, stones));
                    Place { row: exit.number as usize * self.layout.rows + place.row, ..place }
                }
                None => {
                    let row = self.row(stones.green, asker == mover).start + node / WORD;
                    Place { row, bit: node % WORD }
                }
            };
            let mut word = [0; size_of::<u32>()];
            for (at, byte) in (row * word.len()..).zip(&mut word) {
                *byte = band.get(at)? as u8;
            }
            Ok(u32::from_ne_bytes(word) >> bit & 1 == 1)
        };
        Ok(layout::value(mover, BySide { red: is_set(Red)?, green: is_set(Green)? }))
    }
}

/// One bit of each corner, with the first corner's as the lowest.
#[inline]
fn gathered(corners: [Corner; 8], bit: usize) -> u8 {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    /// Multiplying by this moves the lowest bit of each byte to its own place in the highest byte.
    const STAIRS: u64 = u64::from_be_bytes([1, 2, 4, 8, 16, 32, 64, 128]);
    ((u64::from_le_bytes(corners) >> bit & EACH).wrapping_mul(STAIRS) >> 56) as u8
}
