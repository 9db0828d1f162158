//! The contents of the piles outside the tile, and the order in which they are solved.
//! It is the same for every tier.
//!
//! A pile that holds both colours is *mixed*. Until a capture leaves the tier, it stays mixed and
//! can only grow. So play can circle only within a *group*: contents that agree in their mixed
//! piles. Groups are solved one after another, from the fullest.
//!
//! ```text
//! tiles:  | node 0: Red to move, Green to move | node 1 | … | ghost | ghost | …
//! ```
//!
//! A *ghost* is a copy of a tile of a lower tier, which a capture outside the tile leads to.

use std::cmp::Reverse;
use std::ops::Range;

use itertools::Itertools;

use super::lays::{Ghost, Lays, Lists};
use super::tile::Shape;
use crate::error::Result;
use crate::games::stones::piles::{self, Counts, Piles, Ranking};
use crate::games::stones::space::StoneSpace;
use crate::model::BySide;
use crate::runtime::Control;

pub(super) struct Graph {
    pub shape: Shape,
    pub ranking: Ranking,
    /// By rank, the content's place in a digest. The first `exits` slots are the contents that a
    /// capture can leave its victim with.
    slots: Vec<u32>,
    pub exits: usize,
    /// In the order of solving.
    pub nodes: Vec<Node>,
    /// By rank, the node that each side sees as that content.
    pub nodes_by_rank: Vec<BySide<u32>>,
    pub groups: Vec<Range<usize>>,
    /// Each with its tile, in the order in which their values are stored.
    pub ghosts: Vec<(Ghost, usize)>,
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

impl Graph {
    pub(super) fn new(space: &StoneSpace, control: &Control) -> Result<Self> {
        let shape = Shape::new(space);
        let stones = Counts::both(space.cap);
        let ranking = Ranking::new(&shape.outer, stones, |_| 1);
        let mut contents =
            piles::contents(&shape.outer, stones).map(|content| content.piles).collect_vec();
        let (slots, exits) = assign_slots(&shape, &contents);
        let groups = sort_into_groups(&shape, &mut contents);

        let mut nodes = Vec::with_capacity(contents.len());
        let mut nodes_by_rank = vec![BySide::default(); contents.len()];
        for (piles, number) in contents.iter().zip(0..) {
            let ranks = BySide::from_fn(|side| {
                ranking.rank(&piles.map(|pile| pile.seen_by(side))) as usize
            });
            nodes_by_rank[ranks.red].red = number;
            nodes_by_rank[ranks.green].green = number;
            let fit = |(&norm, pile): (&u32, &BySide<u8>)| {
                space.game.rules.fit(norm - u32::from(pile.total())) as u16
            };
            nodes.push(Node {
                held: piles::held(piles).map(|stones| stones as u16),
                room: shape.outer.iter().zip(piles).map(fit).sum(),
                slots: ranks.map(|rank| slots[rank]),
            });
        }

        let mut lays = Lays::new(space, &shape, &ranking, &nodes_by_rank);
        for group in &groups {
            control.check()?;
            lays.add_group(group.start, &contents[group.clone()]);
        }
        let (lists, mut ghosts) = lays.finish();
        ghosts.sort_unstable_by_key(|&(Ghost { node, victim, captured }, _)| {
            (victim.index(), captured, nodes[node as usize].slots[victim])
        });
        Ok(Self { shape, ranking, slots, exits, nodes, nodes_by_rank, groups, ghosts, lists })
    }

    /// The slot of the piles outside the tile, and the stones in the tile's.
    #[inline]
    pub(super) fn locate(&self, piles: &Piles) -> (usize, Counts) {
        let (outer, inner) = self.shape.split(piles);
        (self.slots[self.ranking.rank(&outer) as usize] as usize, inner)
    }
}

/// The slot of each content, and how many of them are exits.
fn assign_slots(shape: &Shape, contents: &[Piles]) -> (Vec<u32>, usize) {
    let is_emptied = |pile: &BySide<u8>| pile.red == 0 && usize::from(pile.green) <= shape.leftover;
    let is_exit = |&rank: &usize| contents[rank][..shape.outer.len()].iter().any(is_emptied);
    let (exits, others): (Vec<_>, Vec<_>) = (0..contents.len()).partition(is_exit);
    let mut slots = vec![0; contents.len()];
    for (&rank, slot) in exits.iter().chain(&others).zip(0..) {
        slots[rank] = slot;
    }
    (slots, exits.len())
}

/// Puts the contents into the order of solving, and returns the groups.
fn sort_into_groups(shape: &Shape, contents: &mut [Piles]) -> Vec<Range<usize>> {
    // The largest pile changes slowest, so that what a tile reads was solved not long before.
    let by_size =
        (0..shape.outer.len()).sorted_by_key(|&pile| Reverse(shape.outer[pile])).collect_vec();
    let group = |piles: &Piles| {
        by_size.iter().fold(0u128, |key, &pile| {
            let BySide { red, green } = piles[pile].map(u128::from);
            let is_mixed = red > 0 && green > 0;
            key << 16 | if is_mixed { (red + green) << 8 | red } else { 0 }
        })
    };
    contents.sort_by_cached_key(|piles| Reverse((group(piles), piles::held(piles).total())));
    let mut groups = Vec::new();
    let mut first = 0;
    for members in contents.chunk_by(|a, b| group(a) == group(b)) {
        groups.push(first..first + members.len());
        first += members.len();
    }
    groups
}
