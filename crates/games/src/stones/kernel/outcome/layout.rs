//! Where a tile has the bits of a position.
//!
//! An outcome is the answer to two *questions*: "does Red win?" and "does Green win?". Each is a
//! game of its own, and the side that it names is its *asker*. A question takes a triangle, with a
//! bit for each of the asker's stones in the pile, and a row for each of the other side's. Green's
//! triangle is turned half round, so that both fit into the same rows of 32 bits:
//!
//! ```text
//!                  Red's stones →                          a norm of 5
//!    Green's   0   R R R R R c . … . . . . . c   5
//!    stones    1   R R R R c . . … . . . . c G   4
//!              2   R R R c . . . … . . . c G G   3
//!              3   R R c . . . . … . . c G G G   2
//!              4   R c . . . . . … . c G G G G   1   Red's
//!              5   c . . . . . . … c G G G G G   0   stones
//!                                 ← Green's stones
//! ```
//!
//! A bit is set if the answer is good for the side that moves *into* the position. So the best of
//! some lays is the OR of their tiles, and one more stone in this pile is a shift by a bit or by a
//! row. A `c` stands for the position after the pile has been filled and taken. With immediate
//! captures, there is one more such *diagonal* for each stone that can follow into the emptied
//! pile. The bits beyond are 0, so a lay that does not fit is never good.
//!
//! Exchanging the colours turns the whole tile half round.

use std::iter::zip;

use itertools::iproduct;
use stonepurse_engine::model::{BySide, Side, Value};

use crate::stones::kernel::split::Split;
use crate::stones::piles::Counts;

/// The rows in a vector.
pub(super) const LANES: usize = 8;
/// The most stones that a cell can stand for, if the two triangles are not to overlap.
pub(super) const MOST_STONES: usize = 30;

/// A tile in memory, with the rows of `N` vectors.
pub(super) type Rows<const N: usize> = [[u32; LANES]; N];

/// The tiles of a node, with Red and with Green to move.
pub(super) type NodeTiles<const N: usize> = [Rows<N>; 2];

#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// The most stones that a cell stands for.
    pub height: usize,
    /// The rows that have cells, rounded up to an even number.
    pub rows: usize,
    /// The empty rows above those, and as many below, that fill whole vectors.
    pub padding: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub row: usize,
    pub bit: usize,
}

impl Place {
    #[inline(always)]
    pub(super) fn is_set(self, tile: &[u32]) -> bool {
        tile[self.row] >> self.bit & 1 == 1
    }
}

impl Layout {
    pub(super) fn new(split: &Split) -> Self {
        let height = split.norm + split.leftover;
        let rows = (height + 1).next_multiple_of(2);
        Self { height, rows, padding: (rows.next_multiple_of(LANES) - rows) / 2 }
    }

    /// The rows of a tile, with its padding.
    #[inline(always)]
    pub(super) fn len(self) -> usize {
        self.rows + 2 * self.padding
    }

    #[inline(always)]
    pub(super) fn place(self, asker: Side, stones: Counts) -> Place {
        let (row, bit) = (self.padding + stones[!asker], stones[asker]);
        match asker {
            Side::Red => Place { row, bit },
            Side::Green => Place { row: self.len() - 1 - row, bit: u32::BITS as usize - 1 - bit },
        }
    }

    /// The tile that has the cells for which `has` is true, given the asker and the pile's stones.
    pub(super) fn tile<const N: usize>(self, has: impl Fn(Side, Counts) -> bool) -> Rows<N> {
        let mut tile = [[0; LANES]; N];
        for (asker, red) in iproduct!(Side::BOTH, 0..=self.height) {
            for stones in (0..=self.height - red).map(|green| Counts { red, green }) {
                let Place { row, bit } = self.place(asker, stones);
                tile.as_flattened_mut()[row] |= u32::from(has(asker, stones)) << bit;
            }
        }
        tile
    }
}

/// The value for `mover` of a position that has these bits, by their askers.
#[inline(always)]
pub(super) fn value(mover: Side, bits: BySide<bool>) -> Value {
    Value::points(i16::from(!bits[mover]) - i16::from(bits[!mover]))
}

/// Whether a position with this `value` for `mover` is good for `mover`, in `asker`'s question.
pub(super) fn is_good(mover: Side, value: Value, asker: Side) -> bool {
    if asker == mover { value > Value::ZERO } else { value >= Value::ZERO }
}

/// Copies a tile, or the rows without its padding, with the colours exchanged.
#[inline(always)]
pub(super) fn turn_round(tile: &[u32], turned: &mut [u32]) {
    zip(turned, tile.iter().rev()).for_each(|(turned, row)| *turned = row.reverse_bits());
}

/// `stones` as `mover` counts them, with the mover's own as `red`, and the way back.
#[inline(always)]
pub(super) fn seen_by(mover: Side, stones: Counts) -> Counts {
    if mover == Side::Red { stones } else { stones.swapped() }
}
