//! Finds the lays of every tile, and the ghosts that they lead to.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::lists::Lists;
use super::order::{Level, Part};
use super::tile::{Shape, tile_of};
use crate::games::stones::piles::{self, Counts, Piles, Ranking};
use crate::games::stones::space::StoneSpace;
use crate::model::{ByRole, BySide, Side};

/// A tile of a lower tier, which a capture outside the tile's pile leads to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Ghost {
    pub node: u32,
    /// What the side to move has just lost.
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
    /// The opponent's tile that it reads, and the offset in it.
    tile: usize,
    offset: usize,
    uses_other_piles: bool,
}

/// Makes the lists.
pub(super) struct Lays<'a> {
    space: &'a StoneSpace,
    shape: &'a Shape,
    ranking: &'a Ranking,
    contents: &'a [Option<Piles>],
    nodes_by_rank: &'a [BySide<u32>],
    /// For each side as the victim. Their tiles follow those of the nodes.
    ghosts: BySide<IndexSet<Ghost, FxBuildHasher>>,
    lists: Lists,
    /// For the tile at hand, by size.
    found: Vec<Vec<Lay>>,
    cells: Vec<u64>,
}

impl<'a> Lays<'a> {
    pub(super) fn new(
        space: &'a StoneSpace,
        shape: &'a Shape,
        ranking: &'a Ranking,
        contents: &'a [Option<Piles>],
        nodes_by_rank: &'a [BySide<u32>],
    ) -> Self {
        Self {
            space,
            shape,
            ranking,
            contents,
            nodes_by_rank,
            ghosts: BySide::default(),
            lists: Lists::new(),
            found: vec![Vec::new(); space.game.rules.full_hand() as usize + 1],
            cells: Vec::new(),
        }
    }

    /// Adds the lists of the next part.
    pub(super) fn add_part(&mut self, level: &Level, part: &Part) {
        let spare = part.nodes.end - 1..part.nodes.end;
        for group in part.groups.iter().chain([&spare]) {
            for (piles, side) in itertools::iproduct!(&self.contents[group.clone()], Side::BOTH) {
                self.found.iter_mut().for_each(Vec::clear);
                if let Some(piles) = piles {
                    let most =
                        (self.found.len() - 1).min(self.space.cap - piles::held(piles)[side]);
                    self.extend(&Turn { piles, side, most }, 0, PartialLay::default());
                }
                self.add_lays(level.nodes.end, |lay| !group.contains(&lay.tile));
                self.add_lays(part.nodes.start, |lay| group.contains(&lay.tile));
                self.add_reads(group, !side);
            }
        }
    }

    /// Adds a list with those of the lays found that belong in it. It counts from `first_tile`.
    fn add_lays(&mut self, first_tile: usize, belongs: impl Fn(&Lay) -> bool) {
        let cell = |lay: &Lay| ((lay.tile - first_tile) * self.shape.stride + lay.offset) as u64;
        for (size, lays) in self.found.iter().enumerate().rev() {
            self.cells.clear();
            self.cells.extend(lays.iter().filter(|lay| belongs(lay)).map(cell));
            self.lists.add_lays(size, &mut self.cells);
        }
        self.lists.end_list();
    }

    fn add_reads(&mut self, group: &Range<usize>, opponent: Side) {
        let lays = self.found.iter().flatten();
        let reading = lays.filter(|lay| group.contains(&lay.tile) && lay.uses_other_piles);
        let mut reads: Vec<_> =
            reading.map(|lay| tile_of(lay.tile - group.start, opponent) as u32).collect();
        reads.sort_unstable();
        reads.dedup();
        self.lists.add_reads(&reads);
        self.lists.end_list();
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
        let tile = match lay.captured as u16 {
            0 => node as usize,
            captured => {
                self.contents.len()
                    + self.ghosts[!turn.side].insert_full(Ghost { node, captured }).0
            }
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

    pub(super) fn finish(self) -> (Lists, BySide<Vec<Ghost>>) {
        (self.lists, self.ghosts.map(Vec::from_iter))
    }
}
