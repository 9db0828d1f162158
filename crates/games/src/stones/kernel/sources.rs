//! Where the tiles lie that a lay out of its group reads: in the lower levels of the tier, or in a
//! band of the boundary after some loss. So no tile is copied before it is read.

use super::bands::Bands;
use super::nodes::Exit;

/// A tile in its source: `| its number there | the source's |`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TileId(u32);

/// Numbers the sources: first the tier, and then each band by the loss.
pub(super) struct Sources {
    /// By band, the source before its first.
    before: Vec<usize>,
    bits: u32,
}

/// Tiles at equal distances.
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

    /// How many there are, with spare ones at the end.
    pub(super) fn len(&self) -> usize {
        1 << self.bits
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

    /// That of a node, counted from the first of the lower levels.
    pub(super) fn in_tier(&self, node: usize) -> TileId {
        self.id(0, node)
    }

    pub(super) fn after_capture(&self, exit: Exit, captured: usize) -> TileId {
        self.id(self.before[usize::from(exit.band)] + captured, exit.number as usize)
    }

    /// Gives the cells of a tile's source, and its first among them.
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
