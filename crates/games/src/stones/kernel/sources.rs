//! Where a lay that leaves its group finds the tile that it reads. A *source* is either the lower
//! levels of the same tier, or one band of the tier that a capture leads to. Tiles are read in
//! place, and are never copied first.

use itertools::Itertools;

use super::bands::Bands;
use super::nodes::Exit;
use crate::stones::piles::Counts;

/// Names a tile. The low bits hold the number of its source, and the high bits hold the tile's
/// number within that source.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TileId(u32);

/// Numbers the sources. Source 0 is the tier itself. Then each band has a source for each number of
/// stones captured, from 1 to the band's reach.
pub(super) struct Sources {
    /// For each band, the number of its first source minus 1.
    before: Vec<usize>,
    bits: u32,
}

/// Tiles that begin every `stride` cells.
#[derive(Clone, Copy)]
pub(super) struct Source<'a, T> {
    pub cells: &'a [T],
    pub stride: u16,
}

impl Sources {
    pub(super) fn new(bands: &Bands) -> Self {
        let before = |band| bands.0[..band].iter().sum::<usize>();
        let bits = (before(bands.0.len()) + 1).next_power_of_two().ilog2();
        Self { before: (0..bands.0.len()).map(before).collect(), bits }
    }

    /// The number of sources, padded with unused sources to a power of two.
    pub(super) fn len(&self) -> usize {
        1 << self.bits
    }

    /// Each source after the first, for a mover who has the stones `living.red`: its band, and the
    /// living stones of its half. A source is `None` if it is never read, as when the opponent does
    /// not have so many stones to lose.
    pub(super) fn after_captures(
        &self,
        bands: &Bands,
        living: Counts,
    ) -> impl Iterator<Item = Option<(usize, Counts)>> {
        let of_band = move |(band, &reach): (usize, &usize)| {
            let lower = move |lost| Some((band, living.green.checked_sub(lost)?));
            (1..=reach).map(lower)
        };
        let sources = bands.0.iter().enumerate().flat_map(of_band);
        let half = move |(band, red)| (band, Counts { red, green: living.red });
        sources.map(move |source| source.map(half)).pad_using(self.len() - 1, |_| None)
    }

    /// The most tiles that a source can have.
    pub(super) fn most_tiles(&self) -> u64 {
        1 << (u32::BITS - self.bits)
    }

    fn id(&self, source: usize, number: usize) -> TileId {
        assert!(
            (number as u64) < self.most_tiles(),
            "a larger variant is refused before it is built"
        );
        TileId((number << self.bits | source) as u32)
    }

    /// The tile of a node in the same tier. `node` counts from the first node of the lower levels.
    pub(super) fn in_tier(&self, node: usize) -> TileId {
        self.id(0, node)
    }

    pub(super) fn after_capture(&self, exit: Exit, captured: usize) -> TileId {
        self.id(self.before[usize::from(exit.band)] + captured, exit.number as usize)
    }

    /// The number of a tile's source, and the tile's number in that source.
    #[inline(always)]
    pub(super) fn split(&self, TileId(id): TileId) -> (usize, usize) {
        ((id & ((1 << self.bits) - 1)) as usize, (id >> self.bits) as usize)
    }

    /// A function that finds a tile: it returns the cells of the tile's source, and the index among
    /// them at which the tile begins.
    #[inline(always)]
    pub(super) fn finder<'a, T>(
        &self,
        sources: &[Source<'a, T>],
    ) -> impl Fn(&TileId) -> (&'a [T], usize) + Copy {
        let bits = self.bits;
        let last = (1 << bits) - 1;
        let sources = &sources[..last as usize + 1];
        move |&TileId(id)| {
            let source = &sources[(id & last) as usize];
            (source.cells, (id >> bits) as usize * usize::from(source.stride))
        }
    }
}
