//! A part's lists of lays, in the form that this kernel walks.
//!
//! Most of the time goes to walking lists, and a node's lists serve both sides. So both tiles of a
//! node are worked on together. They need the tiles of its twin, and the two nodes form a *couple*.

use std::ops::Range;

use stonepurse_engine::solve::jagged::Jagged;

use crate::stones::kernel::graph::Graph;
use crate::stones::kernel::kinds::Kind;
use crate::stones::kernel::lays::{ByKind, Lists};
use crate::stones::kernel::sources::TileId;

#[derive(Clone, Copy)]
pub(super) struct Couple {
    /// A member and its twin, which may be the same.
    pub members: [u32; 2],
    pub has_exit: bool,
}

pub(super) struct Couples {
    /// The couples, with the fullest contents of each group first.
    pub all: Vec<Couple>,
    pub leaving: BySize<TileId>,
    pub staying: BySize<u32>,
    /// For each couple, the couples that read it.
    pub readers: Jagged<u32>,
}

/// The outer parts of each member, by rising stones.
pub(super) struct BySize<T> {
    parts: Jagged<T>,
    /// For each member and number of stones, how many outer parts are whole and how many are not.
    lens: Vec<[u16; 2]>,
    hand: usize,
}

impl<T: Copy> BySize<T> {
    fn new(graph: &Graph, members: usize, by_kind: &ByKind<T>) -> Self {
        let hand = graph.split.hand;
        let mut parts = Jagged::default();
        let mut lens = vec![[0; 2]; members * hand];
        let mut own = Vec::new();
        for (member, lens) in lens.chunks_mut(hand).enumerate() {
            for (&Kind { stones, is_whole }, list) in graph.kinds.all.iter().zip(by_kind.of(member))
            {
                lens[stones - 1][usize::from(!is_whole)] =
                    list.len().try_into().expect("the rules limit the lays");
                own.extend_from_slice(list);
            }
            parts.push_as_it_is(&mut own);
        }
        Self { parts: parts.shrunk(), lens, hand }
    }

    /// A member's outer parts, and their numbers by size.
    #[inline(always)]
    pub(super) fn of(&self, member: usize) -> (&[T], &[[u16; 2]]) {
        (self.parts.joined(member..member + 1), &self.lens[member * self.hand..][..self.hand])
    }
}

impl Couples {
    pub(super) fn new(lists: Lists, part: Range<usize>, graph: &Graph) -> Self {
        let nodes = &graph.nodes;
        let mut all = Vec::new();
        let mut couple_of = vec![0; part.len()];
        for node in part.start..part.end - 1 {
            let twin = nodes.all[node].twin as usize;
            if node <= twin {
                let members = [node, twin].map(|node| (node - part.start) as u32);
                members.iter().for_each(|&member| couple_of[member as usize] = all.len() as u32);
                let has_exit = nodes.exits[node].or(nodes.exits[twin]).is_some();
                all.push(Couple { members, has_exit });
            }
        }
        let mut readers = Jagged::default();
        for Couple { members, .. } in &all {
            let of_members = members.iter().flat_map(|&member| lists.readers(member as usize));
            readers.push(&mut of_members.map(|&reader| couple_of[reader as usize]).collect());
        }
        Self {
            leaving: BySize::new(graph, part.len(), &lists.leaving),
            staying: BySize::new(graph, part.len(), &lists.staying),
            readers: readers.shrunk(),
            all,
        }
    }
}
