//! The lays of every tile, as the offsets at which their results are read.
//!
//! Whether a lay is legal in a cell depends only on its size and the reserve. So a list is runs of
//! lays of one size, the largest first. An offset has 32 bits, and its run's *segment* has the rest:
//!
//! ```text
//! | size: 6 | segment: 10 | count: 16 || offset | offset | … || size | segment | count || offset | …
//! ```

use super::tile::tile_of;
use crate::model::Side;

/// Unit tests take few, so that small variants have many segments.
const OFFSET_BITS: u32 = if cfg!(test) { 14 } else { u32::BITS };
const SEGMENT_BITS: u32 = 10;
const COUNT_BITS: u32 = 16;

/// The cells that the lists can reach.
pub(super) const MOST_CELLS: u64 = 1 << (OFFSET_BITS + SEGMENT_BITS);

/// The three lists of a tile.
#[derive(Clone, Copy)]
pub(super) enum List {
    /// The lays that leave the group. Their offsets count from the end of its level.
    Leaving,
    /// The lays that stay in it. Their offsets count from the start of its part.
    Staying,
    /// The tiles that those read, counted from the group's first, without runs. It leaves out lays
    /// into the tile's pile alone, which always read the same node.
    Reads,
}

pub(super) struct Lists {
    words: Vec<u32>,
    starts: Vec<usize>,
}

/// Some lays of one size.
pub(super) struct Run<'a> {
    pub size: i32,
    /// The cell from which their offsets count.
    pub segment: usize,
    pub offsets: &'a [u32],
}

impl<'a> Run<'a> {
    /// Takes the first run off a list.
    #[inline(always)]
    pub(super) fn take(list: &mut &'a [u32]) -> Option<Self> {
        let (&head, rest) = list.split_first()?;
        let offsets;
        (offsets, *list) = rest.split_at(head as usize % (1 << COUNT_BITS));
        Some(Self {
            size: (head >> (COUNT_BITS + SEGMENT_BITS)) as i32,
            segment: (u64::from(head >> COUNT_BITS) % (1 << SEGMENT_BITS) * (1 << OFFSET_BITS))
                as usize,
            offsets,
        })
    }
}

impl Lists {
    pub(super) fn new() -> Self {
        Self { words: Vec::new(), starts: vec![0] }
    }

    #[inline(always)]
    pub(super) fn of(&self, node: usize, side: Side, list: List) -> &[u32] {
        let at = 3 * tile_of(node, side) + list as usize;
        &self.words[self.starts[at]..self.starts[at + 1]]
    }

    /// Adds to the list at hand the lays of one size that read from these cells on.
    pub(super) fn add_lays(&mut self, size: usize, cells: &mut [u64]) {
        let segment = |cell: &u64| cell >> OFFSET_BITS;
        cells.sort_by_key(segment);
        let segments = cells.chunk_by(|a, b| segment(a) == segment(b));
        for run in segments.flat_map(|cells| cells.chunks((1 << COUNT_BITS) - 1)) {
            assert!(run[0] < MOST_CELLS, "a larger variant is refused before it is built");
            let head = ((size as u32) << SEGMENT_BITS | segment(&run[0]) as u32) << COUNT_BITS
                | run.len() as u32;
            self.words.push(head);
            self.words.extend(run.iter().map(|cell| (cell % (1 << OFFSET_BITS)) as u32));
        }
    }

    pub(super) fn add_reads(&mut self, tiles: &[u32]) {
        self.words.extend(tiles);
    }

    /// Goes on to the next list. They come by node, then by side, and then as in [`List`].
    pub(super) fn end_list(&mut self) {
        self.starts.push(self.words.len());
    }
}
