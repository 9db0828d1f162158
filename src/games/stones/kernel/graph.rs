//! The contents of the piles outside the tile, and the order in which they are solved.
//! It is the same for every layer.
//!
//! A pile that holds both colours is *mixed*. Until a capture leaves the layer, it stays mixed and
//! can only grow. So play can circle only within a *group*: contents that agree in their mixed
//! piles. Groups are solved one after another, from the fullest.
//!
//! ```text
//! tiles:  | node 0: Red to move, Green to move | node 1 | … | ghost | ghost | …
//! ```
//!
//! A *ghost* is a copy of a tile of a lower layer, which a capture outside the tile leads to.

use std::cmp::Reverse;
use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;

use super::lays::{Lays, Lists};
use super::tile::Shape;
use crate::error::Result;
use crate::games::stones::piles::{self, Piles, Ranking};
use crate::games::stones::space::StonesIndex;
use crate::model::Side;
use crate::runtime::Control;

pub(super) struct Graph {
    pub shape: Shape,
    pub ranking: Ranking,
    /// By rank, where values are stored. The first `exits` slots are the contents that a capture
    /// can leave its victim with.
    pub slots: Vec<u32>,
    pub exits: usize,
    /// In the order of solving.
    pub nodes: Vec<Node>,
    pub groups: Vec<Range<usize>>,
    /// Each with its tile, in the order in which their values are stored.
    pub ghosts: Vec<(Ghost, usize)>,
    pub lists: Lists,
}

pub(super) struct Node {
    /// Red's and Green's stones in these piles.
    pub held: [u16; 2],
    /// How many stones one turn could put into them.
    pub room: u16,
    /// The slot as Red sees the contents, and as Green does.
    pub slots: [u32; 2],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Ghost {
    pub node: u32,
    /// The side to move, which has just lost `captured` stones.
    pub victim: Side,
    pub captured: u16,
}

impl Graph {
    pub(super) fn new(index: &StonesIndex, control: &Control) -> Result<Self> {
        let (shape, caps, mut contents) = (Shape::new(index), [index.cap; 2], Vec::new());
        piles::for_each(&shape.outer, caps, &mut |&piles, _| contents.push(piles));
        let ranking = Ranking::new(&shape.outer, caps, |_| 1);

        let emptied = |&[own, other]: &[u8; 2]| own == 0 && usize::from(other) <= shape.leftover;
        let is_exit = |&rank: &usize| contents[rank][..shape.outer.len()].iter().any(emptied);
        let (exits, others): (Vec<_>, Vec<_>) = (0..contents.len()).partition(is_exit);
        let mut slots = vec![0; contents.len()];
        exits.iter().chain(&others).zip(0..).for_each(|(&rank, slot)| slots[rank] = slot);

        // The largest pile changes slowest, so that what a tile reads was solved not long before.
        let by_size =
            (0..shape.outer.len()).sorted_by_key(|&pile| Reverse(shape.outer[pile])).collect_vec();
        let group = |piles: &Piles| {
            let mixed = by_size
                .iter()
                .map(|&pile| piles[pile])
                .map(|pile| if pile.contains(&0) { [0, 0] } else { pile });
            mixed.fold(0u128, |key, [red, green]| {
                key << 16 | u128::from(red + green) << 8 | u128::from(red)
            })
        };
        contents.par_sort_by_cached_key(|piles| {
            Reverse((group(piles), piles::held(piles).iter().sum::<usize>()))
        });
        let mut groups: Vec<Range<usize>> = Vec::new();
        for members in contents.chunk_by(|a, b| group(a) == group(b)) {
            let first = groups.last().map_or(0, |last| last.end);
            groups.push(first..first + members.len());
        }

        let mut lays = Lays::new(index, (&shape, &ranking), &contents);
        let node = |piles: &Piles| Node {
            held: piles::held(piles).map(|stones| stones as u16),
            room: lays.room(piles),
            slots: [*piles, piles.map(|[red, green]| [green, red])]
                .map(|view| slots[ranking.rank(&view) as usize]),
        };
        let nodes: Vec<_> = contents.iter().map(node).collect();
        groups
            .iter()
            .try_for_each(|group| control.check().map(|()| lays.add_group(group.clone())))?;
        let (lists, mut ghosts) = lays.finish();
        ghosts.sort_unstable_by_key(|&(Ghost { node, victim, captured }, _)| {
            (victim.index(), captured, nodes[node as usize].slots[victim.index()])
        });
        Ok(Self { shape, ranking, slots, exits: exits.len(), nodes, groups, ghosts, lists })
    }

    /// The slot of the piles outside the tile, as the mover sees them, and the tile's stones.
    #[inline]
    pub(super) fn locate(&self, piles: &Piles) -> (usize, [usize; 2]) {
        let (outer, inner) = self.shape.split(piles);
        (self.slots[self.ranking.rank(&outer) as usize] as usize, inner)
    }
}
