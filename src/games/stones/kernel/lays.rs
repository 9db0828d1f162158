//! The lays of every tile, as the offsets at which their results are read.
//!
//! Whether a lay is legal in a cell depends only on its size and the reserve. So a list is runs of
//! lays of one size, the largest first:
//!
//! ```text
//! | size << 24 | count || offset | offset | … || size << 24 | count || offset | …
//! ```

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::graph::Ghost;
use super::tile::Shape;
use crate::games::stones::Stones;
use crate::games::stones::piles::{self, Piles, Ranking};
use crate::games::stones::space::StonesIndex;
use crate::model::Index;
use crate::model::{Side, Variant};

pub(super) const SIZE_SHIFT: u32 = 24;

/// The three lists of a tile.
#[derive(Clone, Copy)]
pub(super) enum List {
    /// The lays that leave the group.
    Leaving,
    /// The lays that stay in it.
    Staying,
    /// The tiles that those read, counted from the group's first, without runs. It leaves out lays
    /// into the tile's pile alone, which always read the same node.
    Reads,
}

pub(super) struct Lists {
    words: Vec<u32>,
    starts: Vec<usize>,
}

impl Lists {
    #[inline(always)]
    pub(super) fn of(&self, tile: usize, list: List) -> &[u32] {
        let at = 3 * tile + list as usize;
        &self.words[self.starts[at]..self.starts[at + 1]]
    }
}

/// A lay in the first few piles outside the tile, and its result.
#[derive(Clone, Copy, Default)]
struct Partial {
    size: usize,
    piles_used: usize,
    captured: usize,
    held: [usize; 2],
    rank: u64,
}

pub(super) struct Lays<'a> {
    game: &'a Stones,
    cap: usize,
    shape: &'a Shape,
    ranking: &'a Ranking,
    /// By node, and each rank's node.
    contents: &'a [Piles],
    nodes: Vec<u32>,
    ghosts: FxHashMap<Ghost, usize>,
    lists: Lists,
    /// For the tile at hand, by size.
    found: Vec<Vec<Lay>>,
}

#[derive(Clone, Copy)]
struct Lay {
    /// The tile that it reads, and the offset in it.
    tile: usize,
    offset: usize,
    uses_other_piles: bool,
}

impl<'a> Lays<'a> {
    pub(super) fn new(
        index: &'a StonesIndex,
        (shape, ranking): (&'a Shape, &'a Ranking),
        contents: &'a [Piles],
    ) -> Self {
        let (game, mut nodes) = (index.game(), vec![0; contents.len()]);
        contents
            .iter()
            .zip(0..)
            .for_each(|(piles, node)| nodes[ranking.rank(piles) as usize] = node);
        let found = vec![Vec::new(); (game.rules().must + game.rules().extra) as usize + 1];
        let (ghosts, lists) = (FxHashMap::default(), Lists { words: Vec::new(), starts: vec![0] });
        Self { game, cap: index.cap, shape, ranking, contents, nodes, ghosts, lists, found }
    }

    /// How many stones one turn could put into these piles.
    pub(super) fn room(&self, piles: &Piles) -> u16 {
        let fit = |(&norm, &[red, green]): (&u32, &[u8; 2])| {
            self.game.rules().fit(norm - u32::from(red + green)) as u16
        };
        self.shape.outer.iter().zip(piles).map(fit).sum()
    }

    pub(super) fn add_group(&mut self, group: Range<usize>) {
        let tiles = 2 * group.start..2 * group.end;
        for (node, side) in itertools::iproduct!(group, [Side::Red, Side::Green]) {
            let piles = &self.contents[node];
            let most = (self.found.len() - 1).min(self.cap - piles::held(piles)[side.index()]);
            self.found.iter_mut().for_each(Vec::clear);
            self.extend((piles, side), (0, most), Partial::default());
            let Lists { words, starts } = &mut self.lists;
            for staying in [false, true] {
                for (size, lays) in self.found.iter().enumerate().rev() {
                    let (head, lays) = (
                        words.len(),
                        lays.iter().filter(|lay| tiles.contains(&lay.tile) == staying),
                    );
                    words
                        .extend(lays.map(|lay| (lay.tile * self.shape.stride + lay.offset) as u32));
                    if words.len() > head {
                        words.insert(head, (size << SIZE_SHIFT | (words.len() - head)) as u32);
                    }
                }
                starts.push(words.len());
            }
            let reads = self
                .found
                .iter()
                .flatten()
                .filter(|lay| tiles.contains(&lay.tile) && lay.uses_other_piles);
            let mut reads: Vec<_> = reads.map(|lay| (lay.tile - tiles.start) as u32).collect();
            reads.sort_unstable();
            reads.dedup();
            words.extend(reads);
            starts.push(words.len());
        }
    }

    /// Completes a lay of at most `most` stones, in every way, with the piles from `pile` on.
    fn extend(
        &mut self,
        (piles, side): (&Piles, Side),
        (pile, most): (usize, usize),
        lay: Partial,
    ) {
        let Some(&norm) = self.shape.outer.get(pile) else { return self.complete(side, most, lay) };
        let (mut state, mut captured) = (piles[pile].map(usize::from), lay.captured);
        let fit = self.game.rules().fit(norm - (state[0] + state[1]) as u32) as usize;
        for here in 0..=fit.min(most - lay.size) {
            state[side.index()] += usize::from(here > 0);
            if state[0] + state[1] == norm as usize {
                (captured, state) = (captured + state[(!side).index()], [0, 0]);
            }
            let longer = Partial {
                size: lay.size + here,
                piles_used: lay.piles_used + usize::from(here > 0),
                captured,
                held: [lay.held[0] + state[0], lay.held[1] + state[1]],
                rank: lay.rank + self.ranking.skip(pile, lay.held, state),
            };
            self.extend((piles, side), (pile + 1, most), longer);
        }
    }

    /// Completes a lay with the tile's pile.
    fn complete(&mut self, side: Side, most: usize, lay: Partial) {
        let (node, next_ghost) =
            (self.nodes[lay.rank as usize], 2 * self.nodes.len() + self.ghosts.len());
        let tile = match lay.captured as u16 {
            0 => 2 * node as usize + (!side).index(),
            captured => {
                *self.ghosts.entry(Ghost { node, victim: !side, captured }).or_insert(next_ghost)
            }
        };
        for here in
            0..=(self.game.rules().fit(self.shape.norm as u32) as usize).min(most - lay.size)
        {
            let size = lay.size + here;
            if lay.piles_used + usize::from(here > 0)
                > usize::from(self.game.hand(size as u32).spread)
            {
                let offset = self.shape.cell_of(side, [here, 0]);
                self.found[size].push(Lay { tile, offset, uses_other_piles: lay.size > 0 });
            }
        }
    }

    pub(super) fn finish(self) -> (Lists, Vec<(Ghost, usize)>) {
        (self.lists, self.ghosts.into_iter().collect())
    }
}
