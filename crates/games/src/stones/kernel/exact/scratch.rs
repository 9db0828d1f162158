//! The memory that a thread needs for one part, and keeps for the next.

use stonepurse_engine::error::Result;
use stonepurse_engine::runtime::buffer::Buffer;
use stonepurse_engine::solve::vectors::{Cell, HALF};

use super::completions::Readings;
use super::tile::Shape;

/// The number of nodes that are started together: as many as half a vector reads from a row of
/// boundary values.
pub(super) const BATCH: usize = HALF;

pub(super) struct Scratch<T> {
    /// For each node of a batch, a tile for each kind.
    pub by_kind: Buffer<T>,
    /// For each node of a batch, the values of its [losses](Shape::losses), padded to a multiple of
    /// `HALF` cells.
    pub losses: Buffer<T>,
    pub agenda: Agenda,
}

/// Which tiles of a part exist and which are stale, and a buffer for listing the stale tiles.
#[derive(Default)]
pub(super) struct Agenda {
    pub exists: Vec<bool>,
    pub is_stale: Vec<bool>,
    pub tiles: Vec<u32>,
    /// A bit for each cell of the sheet that was updated last, set if the update changed that cell.
    pub changed: Vec<u32>,
}

/// The lengths of a scratch's `by_kind` and `losses`, in cells.
pub(super) fn lens(shape: &Shape, readings: &Readings) -> [usize; 2] {
    let by_kind = BATCH * readings.kinds * readings.kind_span + shape.span + shape.deepest;
    [by_kind, BATCH * shape.losses().next_multiple_of(HALF)]
}

impl<T: Cell> Scratch<T> {
    pub(super) fn new(shape: &Shape, readings: &Readings) -> Result<Self> {
        let [by_kind, losses] = lens(shape, readings).map(Buffer::zeroed);
        Ok(Self { by_kind: by_kind?, losses: losses?, agenda: Agenda::default() })
    }
}
