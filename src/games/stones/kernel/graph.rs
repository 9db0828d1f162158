//! The contents of the piles outside the tile, and the lays between them. It is the same for every tier.
//!
//! Each side has a tile for each *node*, in which it is to move, and its lays read only the other's:
//!
//! ```text
//! a side's tiles:  | node 0 | node 1 | … | ghost | ghost | …
//! ```
//!
//! A *ghost* is a copy of a tile of a lower tier, which a capture outside the tile leads to.

use std::ops::Range;

use itertools::Itertools;

use super::bands::Bands;
use super::lays::{Ghost, Lays};
use super::lists::Lists;
use super::order::{Level, arrange};
use super::tile::Shape;
use crate::error::Result;
use crate::games::stones::piles::{self, Counts, Piles, Ranking};
use crate::games::stones::space::StoneSpace;
use crate::model::BySide;
use crate::runtime::Control;

pub(super) struct Graph {
    pub shape: Shape,
    pub bands: Bands,
    pub ranking: Ranking,
    /// By rank, the content's place in a digest.
    slots: Vec<u32>,
    /// By band, the slots of its exits. The other contents come after them.
    pub exits: Vec<Range<usize>>,
    pub nodes: Vec<Node>,
    /// By rank and by slot, the node that each side sees as that content.
    pub nodes_by_rank: Vec<BySide<u32>>,
    pub nodes_by_slot: Vec<BySide<u32>>,
    /// From the last to be solved.
    pub levels: Vec<Level>,
    /// For each side as the victim, in the order of their tiles.
    pub ghosts: BySide<Vec<Ghost>>,
    pub lists: Lists,
}

pub(super) struct Node {
    /// The stones in these piles.
    pub held: BySide<u16>,
    /// How many stones one turn could put into them.
    pub room: u16,
    /// The slot of the content as each side sees it, with that side's stones as Red's.
    pub slots: BySide<u32>,
}

impl Node {
    /// No tier has the stones for it.
    const SPARE: Self = Self {
        held: BySide { red: u16::MAX, green: u16::MAX },
        room: 0,
        slots: BySide { red: 0, green: 0 },
    };
}

impl Graph {
    pub(super) fn new(space: &StoneSpace, control: &Control) -> Result<Self> {
        let shape = Shape::new(space);
        let bands = Bands::new(space, &shape);
        let stones = Counts::both(space.cap);
        let ranking = Ranking::new(&shape.outer, stones, |_| 1);
        let contents = piles::contents(&shape.outer, stones).map(|content| content.piles).collect();
        let (contents, levels) = arrange(&shape, contents);
        let (slots, exits) = assign_slots(&shape, &bands, &ranking, &contents);

        let mut nodes = Vec::with_capacity(contents.len());
        let mut nodes_by_rank = vec![BySide::default(); slots.len()];
        let mut nodes_by_slot = nodes_by_rank.clone();
        for (piles, number) in contents.iter().zip(0..) {
            let Some(piles) = piles else {
                nodes.push(Node::SPARE);
                continue;
            };
            let slots = BySide::from_fn(|side| {
                let rank = ranking.rank(&piles.map(|pile| pile.seen_by(side))) as usize;
                nodes_by_rank[rank][side] = number;
                nodes_by_slot[slots[rank] as usize][side] = number;
                slots[rank]
            });
            let fit = |(&norm, pile): (&u32, &BySide<u8>)| {
                space.game.rules.fit(norm - u32::from(pile.total())) as u16
            };
            nodes.push(Node {
                held: piles::held(piles).map(|stones| stones as u16),
                room: shape.outer.iter().zip(piles).map(fit).sum(),
                slots,
            });
        }

        let mut lays = Lays::new(space, &shape, &ranking, &contents, &nodes_by_rank);
        for level in &levels {
            for part in &level.parts {
                control.check()?;
                lays.add_part(level, part);
            }
        }
        let (lists, ghosts) = lays.finish();
        Ok(Self {
            shape,
            bands,
            ranking,
            slots,
            exits,
            nodes,
            nodes_by_rank,
            nodes_by_slot,
            levels,
            ghosts,
            lists,
        })
    }

    /// The slot of the piles outside the tile, and the stones in the tile's.
    #[inline]
    pub(super) fn locate(&self, piles: &Piles) -> (usize, Counts) {
        let (outer, inner) = self.shape.split(piles);
        (self.slots[self.ranking.rank(&outer) as usize] as usize, inner)
    }
}

/// The slot of each rank, and the slots of each band. Within a band they follow the nodes.
fn assign_slots(
    shape: &Shape,
    bands: &Bands,
    ranking: &Ranking,
    contents: &[Option<Piles>],
) -> (Vec<u32>, Vec<Range<usize>>) {
    let no_exit = bands.0.len();
    let mut ranks_by_band = vec![Vec::new(); no_exit + 1];
    for piles in contents.iter().flatten() {
        ranks_by_band[bands.of(shape, piles).unwrap_or(no_exit)].push(ranking.rank(piles) as u32);
    }
    let mut slots = vec![0; ranks_by_band.iter().map(Vec::len).sum()];
    for (&rank, slot) in ranks_by_band.iter().flatten().zip(0..) {
        slots[rank as usize] = slot;
    }
    let first = |band| ranks_by_band[..band].iter().map(Vec::len).sum();
    (slots, (0..=no_exit).map(first).tuple_windows().map(|(first, end)| first..end).collect())
}
