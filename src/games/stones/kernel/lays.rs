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

use super::tile::{Shape, tile_of};
use crate::games::stones::piles::{self, Counts, Piles, Ranking};
use crate::games::stones::space::StoneSpace;
use crate::model::{ByRole, BySide, Side};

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

/// A tile of a lower tier, which a capture outside the tile's pile leads to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Ghost {
    pub node: u32,
    /// The side to move, which has just lost `captured` stones.
    pub victim: Side,
    pub captured: u16,
}

/// A side that is to lay at a node.
struct Turn<'a> {
    piles: &'a Piles,
    side: Side,
    /// The most stones that it can have to lay.
    most: usize,
}

/// A lay in the first few piles outside the tile, and its result.
#[derive(Clone, Copy, Default)]
struct PartialLay {
    size: usize,
    piles_used: usize,
    captured: usize,
    held: Counts,
    rank: u64,
}

#[derive(Clone, Copy)]
struct Lay {
    /// The tile that it reads, and the offset in it.
    tile: usize,
    offset: usize,
    uses_other_piles: bool,
}

/// Makes the lists.
pub(super) struct Lays<'a> {
    space: &'a StoneSpace,
    shape: &'a Shape,
    ranking: &'a Ranking,
    nodes_by_rank: &'a [BySide<u32>],
    /// Each with its tile. They follow those of the nodes.
    ghosts: FxHashMap<Ghost, usize>,
    lists: Lists,
    /// For the tile at hand, by size.
    found: Vec<Vec<Lay>>,
}

impl<'a> Lays<'a> {
    pub(super) fn new(
        space: &'a StoneSpace,
        shape: &'a Shape,
        ranking: &'a Ranking,
        nodes_by_rank: &'a [BySide<u32>],
    ) -> Self {
        Self {
            space,
            shape,
            ranking,
            nodes_by_rank,
            ghosts: FxHashMap::default(),
            lists: Lists { words: Vec::new(), starts: vec![0] },
            found: vec![Vec::new(); space.game.rules.full_hand() as usize + 1],
        }
    }

    /// Adds the lists of the next group, whose nodes have these contents.
    pub(super) fn add_group(&mut self, first_node: usize, contents: &[Piles]) {
        let tiles = tile_of(first_node, Side::Red)..tile_of(first_node + contents.len(), Side::Red);
        for (piles, side) in itertools::iproduct!(contents, Side::BOTH) {
            let most = (self.found.len() - 1).min(self.space.cap - piles::held(piles)[side]);
            self.found.iter_mut().for_each(Vec::clear);
            self.extend(&Turn { piles, side, most }, 0, PartialLay::default());
            self.push_runs(|lay| !tiles.contains(&lay.tile));
            self.push_runs(|lay| tiles.contains(&lay.tile));
            self.push_reads(&tiles);
        }
    }

    /// Adds a list with those of the lays found that belong in it.
    fn push_runs(&mut self, belongs: impl Fn(&Lay) -> bool) {
        let Lists { words, starts } = &mut self.lists;
        for (size, lays) in self.found.iter().enumerate().rev() {
            let head = words.len();
            for lay in lays {
                if belongs(lay) {
                    words.push((lay.tile * self.shape.stride + lay.offset) as u32);
                }
            }
            if words.len() > head {
                words.insert(head, (size << SIZE_SHIFT | (words.len() - head)) as u32);
            }
        }
        starts.push(words.len());
    }

    fn push_reads(&mut self, tiles: &Range<usize>) {
        let lays = self.found.iter().flatten();
        let reading = lays.filter(|lay| tiles.contains(&lay.tile) && lay.uses_other_piles);
        let mut reads: Vec<_> = reading.map(|lay| (lay.tile - tiles.start) as u32).collect();
        reads.sort_unstable();
        reads.dedup();
        self.lists.words.extend(reads);
        self.lists.starts.push(self.lists.words.len());
    }

    /// Completes a lay in every way, with the piles from `pile` on.
    fn extend(&mut self, turn: &Turn, pile: usize, lay: PartialLay) {
        let Some(&norm) = self.shape.outer.get(pile) else { return self.complete(turn, lay) };
        let mut state = turn.piles[pile].map(usize::from);
        let mut captured = lay.captured;
        let fit = self.space.game.rules.fit(norm - state.total() as u32) as usize;
        for here in 0..=fit.min(turn.most - lay.size) {
            state[turn.side] += usize::from(here > 0);
            if state.total() == norm as usize {
                captured += state[!turn.side];
                state = Counts::default();
            }
            let longer = PartialLay {
                size: lay.size + here,
                piles_used: lay.piles_used + usize::from(here > 0),
                captured,
                held: lay.held + state,
                rank: lay.rank + self.ranking.skip(pile, lay.held, state),
            };
            self.extend(turn, pile + 1, longer);
        }
    }

    /// Completes a lay with the tile's pile.
    fn complete(&mut self, turn: &Turn, lay: PartialLay) {
        let game = &self.space.game;
        let node = self.nodes_by_rank[lay.rank as usize].red;
        let victim = !turn.side;
        let next_ghost = 2 * self.nodes_by_rank.len() + self.ghosts.len();
        let tile = match lay.captured as u16 {
            0 => tile_of(node as usize, victim),
            captured => *self.ghosts.entry(Ghost { node, victim, captured }).or_insert(next_ghost),
        };
        let fit = game.rules.fit(self.shape.norm as u32) as usize;
        for here in 0..=fit.min(turn.most - lay.size) {
            let size = lay.size + here;
            let piles_needed = if game.hand(size as u32).spread { 2 } else { 1 };
            if lay.piles_used + usize::from(here > 0) >= piles_needed {
                let offset = self.shape.cell(ByRole { mover: here, opponent: 0 }.sides(turn.side));
                self.found[size].push(Lay { tile, offset, uses_other_piles: lay.size > 0 });
            }
        }
    }

    pub(super) fn finish(self) -> (Lists, Vec<(Ghost, usize)>) {
        (self.lists, self.ghosts.into_iter().collect())
    }
}
