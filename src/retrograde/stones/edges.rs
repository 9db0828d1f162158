//! The lays of a task, as lists of rows.
//!
//! Whether a lay is legal in a lane depends only on its size and the reserve, so a list is runs of
//! lays of one size:
//!
//! ```text
//! | size << 24 | count || row | row | … || size << 24 | count || row | …
//! ```

use super::graph::{Graph, Pair, exchanged};
use crate::game::Variant;
use crate::game::stones::Stones;
use crate::values::piles::{self, Piles};
use crate::values::{Index, StonesIndex};

pub(super) const SIZE_SHIFT: u32 = 24;

#[derive(Default)]
pub(super) struct Edges {
    pub groups: Vec<Group>,
    pub pairs: Vec<PairEdges>,
    /// The lays that leave their group: rows of earlier waves, or ghosts.
    pub outer: Vec<u32>,
    /// The lays that stay: rows counted from the group's first.
    pub inner: Vec<u32>,
}

pub(super) struct Group {
    pub pairs: usize,
    pub has_inner: bool,
}

pub(super) struct PairEdges {
    /// The stones that the mover and the opponent hold in the first member.
    pub held: [u16; 2],
    /// Where the two members' lists begin and end.
    pub outer: [u32; 3],
    pub inner: [u32; 3],
    /// Whether a sweep reads this pair before it writes it, so that a change calls for another.
    pub read_early: bool,
}

/// Finds where lays lead.
pub(super) struct Lays<'a> {
    game: &'a Stones,
    cap: usize,
    graph: &'a Graph,
    contents: &'a [Piles],
    /// By the size of a lay, whether it must go into at least two piles.
    spread: Vec<bool>,
}

/// A lay in the first few piles, and its result as the opponent sees it.
#[derive(Clone, Copy, Default)]
struct Partial {
    size: usize,
    piles_used: usize,
    captured: usize,
    held: [usize; 2],
    rank: u64,
}

impl<'a> Lays<'a> {
    pub(super) fn new(index: &'a StonesIndex, graph: &'a Graph, contents: &'a [Piles]) -> Self {
        let game = index.game();
        let sizes = 0..=game.rules().must + game.rules().extra;
        let spread = sizes.map(|size| game.hand(size).spread).collect();
        Self { game, cap: index.cap, graph, contents, spread }
    }

    pub(super) fn edges(&self, task: &[Pair]) -> Edges {
        let mut edges = Edges::default();
        let mut by_size = vec![Vec::new(); self.spread.len()];
        for group in task.chunk_by(|a, b| a.group == b.group) {
            let first = self.graph.nodes[group[0].ranks[0] as usize].row;
            let (first_pair, first_inner) = (edges.pairs.len(), edges.inner.len());
            let mut read_early = vec![false; group.len()];
            for (at, pair) in group.iter().enumerate() {
                let piles = self.contents[pair.ranks[0] as usize];
                let held = piles::held(&piles);
                let (mut outer, mut inner) =
                    ([edges.outer.len() as u32; 3], [edges.inner.len() as u32; 3]);
                for (member, piles) in [piles, exchanged(&piles)].iter().enumerate() {
                    let most = (self.spread.len() - 1).min(self.cap - held[member]);
                    self.extend(piles, (0, most), Partial::default(), &mut by_size);
                    for (size, rows) in by_size.iter_mut().enumerate() {
                        let inside =
                            rows.iter().filter(|&&row| row >= first).map(|row| row - first);
                        push_run(
                            &mut edges.inner,
                            size,
                            inside.inspect(|&row| {
                                read_early[row as usize / 2] |= row as usize / 2 >= at;
                            }),
                        );
                        push_run(&mut edges.outer, size, rows.drain(..).filter(|&row| row < first));
                    }
                    (outer[member + 1], inner[member + 1]) =
                        (edges.outer.len() as u32, edges.inner.len() as u32);
                }
                let held = held.map(|stones| stones as u16);
                edges.pairs.push(PairEdges { held, outer, inner, read_early: false });
            }
            for (pair, read_early) in edges.pairs[first_pair..].iter_mut().zip(read_early) {
                pair.read_early = read_early;
            }
            edges
                .groups
                .push(Group { pairs: group.len(), has_inner: edges.inner.len() > first_inner });
        }
        edges.outer.shrink_to_fit();
        edges.inner.shrink_to_fit();
        edges.pairs.shrink_to_fit();
        edges
    }

    /// Completes a lay of at most `most` stones, in every way, with the piles from `pile` on.
    fn extend(
        &self,
        piles: &Piles,
        (pile, most): (usize, usize),
        lay: Partial,
        by_size: &mut [Vec<u32>],
    ) {
        let rules = self.game.rules();
        let (norm, last) = (rules.piles[pile] as usize, pile + 1 == rules.piles.len());
        let [mut own, mut other] = piles[pile].map(usize::from);
        let mut captured = lay.captured;
        for here in 0..=(rules.fit((norm - own - other) as u32) as usize).min(most - lay.size) {
            own += usize::from(here > 0);
            if own + other == norm {
                (captured, own, other) = (captured + other, 0, 0);
            }
            let lay = Partial {
                size: lay.size + here,
                piles_used: lay.piles_used + usize::from(here > 0),
                captured,
                held: [lay.held[0] + other, lay.held[1] + own],
                rank: lay.rank + self.graph.ranking.skip(pile, lay.held, [other, own]),
            };
            if !last {
                self.extend(piles, (pile + 1, most), lay, by_size);
            } else if lay.piles_used > usize::from(self.spread[lay.size]) {
                let node = self.graph.nodes[lay.rank as usize];
                by_size[lay.size].push(match captured {
                    0 => node.row,
                    _ => self.graph.exits[node.exit as usize].first_ghost + captured as u32 - 1,
                });
            }
        }
    }
}

fn push_run(list: &mut Vec<u32>, size: usize, rows: impl Iterator<Item = u32>) {
    let head = list.len();
    list.push(0);
    list.extend(rows);
    match list.len() - head - 1 {
        0 => list.truncate(head),
        count => list[head] = (size as u32) << SIZE_SHIFT | count as u32,
    }
}
