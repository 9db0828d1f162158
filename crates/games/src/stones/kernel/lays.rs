//! Lists the lays of every node of a part.

use stonepurse_engine::model::Side;
use stonepurse_engine::solve::jagged::Jagged;

use super::completions::{Outer, Readings};
use super::nodes::Nodes;
use super::order::{Level, LevelPart};
use super::reading::{ByHand, ReadingLists};
use super::sources::{Sources, TileId};
use super::tile::{Shape, tile_of};
use crate::stones::Stones;
use crate::stones::piles::{self, Counts, Piles};

/// The lists of one part. They serve both sides, and count nodes and cells from the start of the
/// part.
pub(super) struct Lists {
    /// For each node and kind, the tiles that are read by the lays that leave the group.
    leaving: Jagged<TileId>,
    /// For each node, the lays that stay in its group.
    pub staying: ReadingLists,
    /// For each node, the nodes of its group that read it after a lay into the outer piles.
    readers: Jagged<u32>,
    kinds: usize,
}

impl Lists {
    /// The tiles that a node's lays out of the group read, as one list for each kind.
    #[inline(always)]
    pub(super) fn leaving(&self, node: usize) -> impl Iterator<Item = &[TileId]> {
        self.leaving.each(node * self.kinds..(node + 1) * self.kinds)
    }

    #[inline(always)]
    pub(super) fn readers(&self, node: usize) -> &[u32] {
        self.readers.joined(node..node + 1)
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
    pub shape: &'a Shape,
    pub readings: &'a Readings,
    pub sources: &'a Sources,
    pub nodes: &'a Nodes,
}

impl Lister<'_> {
    /// Lists the lays of `part`. `contents` holds the content of every node, in all parts.
    pub(super) fn list(
        &self,
        level: &Level,
        part: &LevelPart,
        contents: &[Option<Piles>],
    ) -> Lists {
        let kinds = self.readings.kinds;
        let mut all_leaving = Jagged::default();
        let mut all_staying = Jagged::default();
        let mut all_readers = Jagged::default();
        let mut leaving = vec![Vec::new(); kinds];
        let mut staying = ByHand::default();
        let mut readers = vec![Vec::new(); part.nodes.len()];
        for (piles, reader) in contents[part.nodes.clone()].iter().zip(0..) {
            let mut add = |PartialLay { stones, piles_used, captured, rank, .. }| {
                let completions = self.readings.completions(Outer { stones, piles_used });
                let node = self.nodes.by_rank[rank as usize] as usize;
                if captured == 0 && part.nodes.contains(&node) {
                    let member = node - part.nodes.start;
                    let first = tile_of(member, Side::Red) * self.shape.stride;
                    staying.add(&completions.readings, first);
                    readers[member].extend(completions.kind.map(|_| reader));
                } else if let Some(kind) = completions.kind {
                    leaving[kind].push(match captured {
                        0 => self.sources.in_tier(node - level.nodes.end),
                        _ => self.sources.after_capture(self.nodes.exit(node), captured),
                    });
                }
            };
            if let Some(piles) = piles {
                let most = self.shape.hand.min(self.cap - piles::held(piles).red);
                self.extend(piles, most, 0, PartialLay::default(), &mut add);
            }
            leaving.iter_mut().for_each(|list| all_leaving.push(list));
            staying.move_to(&mut all_staying);
        }
        readers.iter_mut().for_each(|list| all_readers.push(list));
        Lists {
            leaving: all_leaving.shrunk(),
            staying: ReadingLists::new(all_staying),
            readers: all_readers.shrunk(),
            kinds,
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
        let Some(&norm) = self.shape.outer.get(pile) else { return add(lay) };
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
                rank: lay.rank + self.nodes.ranking.skip(pile, lay.held, state.swapped()),
            };
            self.extend(piles, most, pile + 1, longer, add);
        }
    }
}
