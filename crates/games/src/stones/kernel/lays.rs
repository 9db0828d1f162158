//! Lists the lays of every node of a part.

use stonepurse_engine::solve::jagged::Jagged;

use super::graph::Graph;
use super::order::{Level, LevelPart};
use super::sources::TileId;
use crate::stones::Stones;
use crate::stones::piles::{self, Counts, Piles};

/// A list for each node of a part and each [kind](super::kinds).
pub(super) struct ByKind<T> {
    lists: Jagged<T>,
    kinds: usize,
}

impl<T> ByKind<T> {
    /// A node's list for each kind.
    #[inline(always)]
    pub(super) fn of(&self, member: usize) -> impl Iterator<Item = &[T]> {
        self.lists.each(member * self.kinds..(member + 1) * self.kinds)
    }
}

/// The outer parts of the lays from one part. The lists serve both sides. A *member* is a node,
/// counted from the start of the part.
pub(super) struct Lists<Staying = ByKind<u32>> {
    /// The tiles that are read by the lays that leave the group.
    pub leaving: ByKind<TileId>,
    /// The members that are read by the lays that stay in the group. A kernel may turn these lists
    /// into a form of its own.
    pub staying: Staying,
    /// For each member, the members that read it by such a lay.
    readers: Jagged<u32>,
}

impl<Staying> Lists<Staying> {
    pub(super) fn with_staying<T>(self, staying: T) -> Lists<T> {
        Lists { leaving: self.leaving, staying, readers: self.readers }
    }

    #[inline(always)]
    pub(super) fn readers(&self, member: usize) -> &[u32] {
        self.readers.joined(member..member + 1)
    }
}

/// A lay in the first few piles outside the tile, and its result as the opponent sees it.
#[derive(Clone, Copy, Default)]
struct PartialLay {
    stones: usize,
    piles_used: usize,
    captured: usize,
    held: Counts,
    rank: u64,
}

/// What the lists are made from.
pub(super) struct Lister<'a> {
    pub game: &'a Stones,
    pub cap: usize,
    pub graph: &'a Graph,
    /// The content of every node, in all parts.
    pub contents: &'a [Option<Piles>],
}

impl Lister<'_> {
    pub(super) fn list(&self, level: &Level, part: &LevelPart) -> Lists {
        let Graph { split, kinds, sources, nodes, .. } = self.graph;
        let mut all_leaving = Jagged::default();
        let mut all_staying = Jagged::default();
        let mut all_readers = Jagged::default();
        let mut leaving = vec![Vec::new(); kinds.all.len()];
        let mut staying = vec![Vec::new(); kinds.all.len()];
        let mut readers = vec![Vec::new(); part.nodes.len()];
        for (piles, reader) in self.contents[part.nodes.clone()].iter().zip(0..) {
            let mut add = |PartialLay { stones, piles_used, captured, rank, .. }| {
                let Some(kind) = kinds.number(stones, piles_used) else { return };
                let node = nodes.by_rank[rank as usize] as usize;
                if captured > 0 {
                    leaving[kind].push(sources.after_capture(nodes.exit(node), captured));
                } else if part.nodes.contains(&node) {
                    staying[kind].push((node - part.nodes.start) as u32);
                    readers[node - part.nodes.start].push(reader);
                } else {
                    leaving[kind].push(sources.in_tier(node - level.nodes.end));
                }
            };
            if let Some(piles) = piles {
                let most = split.hand.min(self.cap - piles::held(piles).red);
                self.extend(piles, most, 0, PartialLay::default(), &mut add);
            }
            leaving.iter_mut().for_each(|list| all_leaving.push(list));
            staying.iter_mut().for_each(|list| all_staying.push(list));
        }
        readers.iter_mut().for_each(|list| all_readers.push(list));
        Lists {
            leaving: ByKind { lists: all_leaving.shrunk(), kinds: kinds.all.len() },
            staying: ByKind { lists: all_staying.shrunk(), kinds: kinds.all.len() },
            readers: all_readers.shrunk(),
        }
    }

    /// Completes an outer part of at most `most` stones in every way, with the piles from `pile`
    /// on.
    fn extend(
        &self,
        piles: &Piles,
        most: usize,
        pile: usize,
        lay: PartialLay,
        add: &mut impl FnMut(PartialLay),
    ) {
        let Some(&norm) = self.graph.split.outer.get(pile) else { return add(lay) };
        let mut state = piles[pile].map(usize::from);
        let mut captured = lay.captured;
        let fit = self.game.rules.fit(norm - state.total() as u32) as usize;
        for here in 0..=fit.min(most - lay.stones) {
            state.red += usize::from(here > 0);
            if state.total() == norm as usize {
                captured += state.green;
                state = Counts::default();
            }
            let longer = PartialLay {
                stones: lay.stones + here,
                piles_used: lay.piles_used + usize::from(here > 0),
                captured,
                held: lay.held + state.swapped(),
                rank: lay.rank + self.graph.nodes.ranking.skip(pile, lay.held, state.swapped()),
            };
            self.extend(piles, most, pile + 1, longer, add);
        }
    }
}
