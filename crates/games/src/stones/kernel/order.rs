//! The order in which the contents of the piles outside the tile are solved.
//!
//! A pile that holds both colours is *mixed*. It stays mixed and can only grow, until it is
//! captured, which leaves the tier. So play can circle only within a *group*: the contents that
//! have the same mixed piles, or the same with the colours exchanged.
//!
//! A content's *level* counts how often a lay can still change its mixed piles, and every lay that
//! leaves a group but not the tier lowers the level. So the groups of one level do not read each
//! other. They are bundled into *parts*, which different threads solve.
//!
//! ```text
//! nodes:  | the highest level | … | level 1 | level 0 |        solved from right to left
//! level:  | part | part | … |
//! part:   | group | group | … | spare |
//! ```
//!
//! A vector may run over the end of a tile. The spare node at the end of each part keeps such a
//! vector within the part.

use std::cmp::Reverse;
use std::ops::Range;

use itertools::Itertools;
use stonepurse_engine::model::BySide;

use super::split::Split;
use super::symmetry::Symmetry;
use crate::stones::piles::Piles;

/// Groups are added to a part until it has `PART_NODES` nodes or the level has no more groups. The
/// number is raised for a variant that would otherwise have more than about `MOST_PARTS` parts.
pub(super) const PART_NODES: usize = 64;
const MOST_PARTS: usize = 4096;
/// A group that would fill this many parts is *large*, and has a part to itself.
const LARGE: usize = 4;

pub(super) struct Level {
    pub nodes: Range<usize>,
    pub parts: Vec<LevelPart>,
}

pub(super) struct LevelPart {
    /// The part's number among the parts of all levels.
    pub number: usize,
    pub nodes: Range<usize>,
    /// For a large part, how many nodes a thread starts at a time. `None` for any other part, which
    /// one thread starts as a whole.
    pub run_nodes: Option<usize>,
}

fn is_mixed(pile: BySide<u8>) -> bool {
    pile.red > 0 && pile.green > 0
}

/// What a pile adds to the level: how often a lay can still make it mixed or add to it while it is
/// mixed, without filling it.
pub(super) fn steps_left(norm: u32, pile: BySide<u8>) -> u32 {
    if is_mixed(pile) { norm - 1 - u32::from(pile.total()) } else { norm - 2 }
}

/// A content, with its level and its group.
struct Sorted {
    level: u32,
    group: u128,
    piles: Piles,
}

/// Orders the contents as nodes. Returns the content of each node, or `None` for a spare node, and
/// the levels from the highest down. `within_group` sorts the nodes of each group.
pub(super) fn arrange<Key: Ord>(
    split: &Split,
    symmetry: &Symmetry,
    contents: impl Iterator<Item = Piles>,
    within_group: impl Fn(&Piles) -> Key,
) -> (Vec<Option<Piles>>, Vec<Level>) {
    // The largest outer pile changes slowest, so that neighbouring nodes read much the same tiles.
    let by_size =
        (0..split.outer.len()).sorted_by_key(|&pile| Reverse(split.outer[pile])).collect_vec();
    let key = |mixed: Piles| {
        let mixed = symmetry.canonical(mixed);
        let piles = || by_size.iter().map(|&pile| mixed[pile]);
        let counts = piles().map(BySide::total).chain(piles().map(|pile| pile.red));
        counts.fold(0u128, |key, count| key << 8 | u128::from(count))
    };
    let sorted = |piles: Piles| {
        let mixed = piles.map(|pile| if is_mixed(pile) { pile } else { BySide::default() });
        Sorted {
            level: split.outer.iter().zip(piles).map(|(&norm, pile)| steps_left(norm, pile)).sum(),
            group: key(mixed).max(key(mixed.map(BySide::swapped))),
            piles,
        }
    };
    let mut contents = contents.map(sorted).collect_vec();
    contents.sort_unstable_by_key(|content| Reverse((content.level, content.group)));
    for group in contents.chunk_by_mut(|a, b| a.group == b.group) {
        group.sort_by_cached_key(|content| within_group(&content.piles));
    }

    let part_nodes = PART_NODES.max(contents.len() / MOST_PARTS);
    let mut nodes = Vec::with_capacity(contents.len() + contents.len() / part_nodes);
    let mut levels = Vec::new();
    let mut numbers = 0..;
    for level in contents.chunk_by(|a, b| a.level == b.level) {
        let first = nodes.len();
        let mut parts = Vec::new();
        for (contents, number) in bundle(level, part_nodes).into_iter().zip(&mut numbers) {
            let first = nodes.len();
            nodes.extend(level[contents.clone()].iter().map(|content| Some(content.piles)));
            nodes.push(None);
            let run_nodes = (contents.len() >= LARGE * part_nodes).then_some(part_nodes);
            parts.push(LevelPart { number, nodes: first..nodes.len(), run_nodes });
        }
        levels.push(Level { nodes: first..nodes.len(), parts });
    }
    (nodes, levels)
}

/// Bundles the groups of a level into parts, and returns each part as a range of `level`. Large
/// parts come first, so that the threads finish together.
fn bundle(level: &[Sorted], part_nodes: usize) -> Vec<Range<usize>> {
    let mut parts: Vec<Range<usize>> = Vec::new();
    let mut first = 0;
    for group in level.chunk_by(|a, b| a.group == b.group) {
        let end = first + group.len();
        match parts.last_mut() {
            Some(part) if part.len() < part_nodes && group.len() < LARGE * part_nodes => {
                part.end = end
            }
            _ => parts.push(first..end),
        }
        first = end;
    }
    parts.sort_by_key(|part| Reverse(part.len() / part_nodes));
    parts
}
