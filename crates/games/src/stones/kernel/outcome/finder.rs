//! Finds both sides' tiles for a lay that leaves its group, with a single check of the bounds.

use std::marker::PhantomData;

use stonepurse_engine::model::BySide;

use super::layout::{LANES, Rows};

/// For each side, some tiles that begin every `stride` rows.
#[derive(Clone, Copy)]
pub(super) struct TileSource<'a, const N: usize> {
    starts: BySide<*const u32>,
    stride: usize,
    tiles: usize,
    rows: PhantomData<&'a [u32]>,
}

#[expect(unsafe_code)]
// SAFETY: a source is two shared slices.
unsafe impl<const N: usize> Sync for TileSource<'_, N> {}

impl<'a, const N: usize> TileSource<'a, N> {
    pub(super) fn new(rows: BySide<&'a [u32]>, stride: usize) -> Self {
        let after_first = rows.red.len().min(rows.green.len()).checked_sub(N * LANES);
        let tiles = after_first.map_or(0, |rows| rows / stride + 1);
        Self { starts: rows.map(<[u32]>::as_ptr), stride, tiles, rows: PhantomData }
    }

    #[inline(always)]
    #[expect(unsafe_code)]
    pub(super) fn get(&self, number: usize) -> BySide<&'a Rows<N>> {
        assert!(number < self.tiles, "the source has the tile");
        // SAFETY: `new` has counted only the tiles that lie wholly within both slices, and `Rows`
        // are arrays of `u32`.
        self.starts.map(|start| unsafe { &*start.add(number * self.stride).cast() })
    }
}
