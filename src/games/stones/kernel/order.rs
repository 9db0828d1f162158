//! The order in which the contents of the piles outside the tile are solved.
//!
//! A pile that holds both colours is *mixed*. Until a capture leaves the tier, it stays mixed and
//! can only grow. So play can circle only within a *group*: contents that agree in their mixed
//! piles. A lay that leaves its group lowers the *level*, which counts how often that can still
//! happen. So the groups of one level do not read each other, and threads take *parts* of it.
//!
//! ```text
//! nodes:  | the highest level | … | level 1 | level 0 |        solved from right to left
//! level:  | part | part | … |
//! part:   | group | group | … | spare |
//! ```
//!
//! A vector may run over the end of a tile. The spare node keeps that within the part.

use std::cmp::Reverse;
use std::ops::Range;

use itertools::Itertools;

use super::tile::Shape;
use crate::games::stones::piles::{self, Piles};
use crate::model::BySide;

/// A part has at least these nodes, where its level does, or more if the parts would be too many.
const PART_NODES: usize = 128;
const MOST_PARTS: usize = 4096;
/// A group that would fill so many parts is *large*, and has a part to itself.
const LARGE: usize = 2;

pub(super) struct Level {
    pub nodes: Range<usize>,
    pub parts: Vec<Part>,
}

pub(super) struct Part {
    pub nodes: Range<usize>,
    /// Each begins with its fullest contents.
    pub groups: Vec<Range<usize>>,
    /// Of a large group, the pieces that threads start side by side. Other parts have none.
    pub pieces: Vec<Range<usize>>,
}

fn is_mixed(pile: BySide<u8>) -> bool {
    pile.red > 0 && pile.green > 0
}

fn level_of(shape: &Shape, piles: &Piles) -> u32 {
    let steps_left = |(&norm, &pile): (&u32, &BySide<u8>)| {
        if is_mixed(pile) { norm - 1 - u32::from(pile.total()) } else { norm - 2 }
    };
    shape.outer.iter().zip(piles).map(steps_left).sum()
}

/// The content of each node, or `None` for a spare one, and the levels from the highest.
pub(super) fn arrange(shape: &Shape, mut contents: Vec<Piles>) -> (Vec<Option<Piles>>, Vec<Level>) {
    // The largest pile changes slowest, so that neighbours read much the same tiles.
    let by_size =
        (0..shape.outer.len()).sorted_by_key(|&pile| Reverse(shape.outer[pile])).collect_vec();
    let group_of = |piles: &Piles| {
        by_size.iter().map(|&pile| piles[pile]).fold(0u128, |key, pile| {
            key << 16
                | if is_mixed(pile) {
                    u128::from(pile.total()) << 8 | u128::from(pile.red)
                } else {
                    0
                }
        })
    };
    contents.sort_by_cached_key(|piles| {
        Reverse((level_of(shape, piles), group_of(piles), piles::held(piles).total()))
    });

    let part_nodes = PART_NODES.max(contents.len() / MOST_PARTS);
    let mut nodes = Vec::with_capacity(contents.len() + contents.len() / part_nodes);
    let mut levels = Vec::new();
    for level in contents.chunk_by(|a, b| level_of(shape, a) == level_of(shape, b)) {
        let first = nodes.len();
        let groups = level.chunk_by(|a, b| group_of(a) == group_of(b));
        let parts = bundle(groups, part_nodes)
            .into_iter()
            .map(|groups| Part::add(&groups, part_nodes, &mut nodes))
            .collect();
        levels.push(Level { nodes: first..nodes.len(), parts });
    }
    (nodes, levels)
}

/// The groups of each part. Large parts come first, so that threads finish together.
fn bundle<'a>(
    groups: impl Iterator<Item = &'a [Piles]>,
    part_nodes: usize,
) -> Vec<Vec<&'a [Piles]>> {
    let mut parts: Vec<(usize, Vec<_>)> = Vec::new();
    for group in groups {
        match parts
            .last_mut()
            .filter(|(nodes, _)| *nodes < part_nodes && group.len() < LARGE * part_nodes)
        {
            Some((nodes, groups)) => {
                *nodes += group.len();
                groups.push(group);
            }
            None => parts.push((group.len(), vec![group])),
        }
    }
    parts.sort_by_key(|(nodes, _)| Reverse(nodes / part_nodes));
    parts.into_iter().map(|(_, groups)| groups).collect()
}

impl Part {
    fn add(groups: &[&[Piles]], part_nodes: usize, nodes: &mut Vec<Option<Piles>>) -> Self {
        let first = nodes.len();
        let add_group = |group: &&[Piles]| {
            nodes.extend(group.iter().copied().map(Some));
            nodes.len() - group.len()..nodes.len()
        };
        let groups = groups.iter().map(add_group).collect_vec();
        let large = groups.iter().filter(|group| group.len() >= LARGE * part_nodes);
        let pieces = large
            .flat_map(|group| {
                group
                    .clone()
                    .step_by(part_nodes)
                    .map(|first| first..group.end.min(first + part_nodes))
            })
            .collect();
        nodes.push(None);
        Self { nodes: first..nodes.len(), groups, pieces }
    }
}
