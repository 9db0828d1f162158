//! What a solve of the stone game will take, known before anything is built.

use super::edges::PairEdges;
use super::graph::{Exit, Node, Pair, leftover};
use crate::error::{Error, Result};
use crate::game::Variant;
use crate::retrograde::cell::{LANES, cell_size};
use crate::values::piles::{Census, Piles};
use crate::values::{Index, StonesIndex};

/// Solved bands are all kept once they have been asked for, if they take no more than this.
pub(super) const MOST_KEPT: f64 = (1u64 << 30) as f64;

/// The largest value, in half stones.
pub(super) fn largest_value(index: &StonesIndex) -> usize {
    2 * index.cap + 1
}

pub(super) fn memory(index: &StonesIndex) -> Result<f64> {
    let (cap, norms) = (index.cap, index.norms());
    let contents = index.census.at_most(cap, cap);
    let (mut not_exit, mut ghosts) = (1.0, 0.0);
    for (pile, &norm) in norms.iter().enumerate() {
        let others = Census::new(&[&norms[..pile], &norms[pile + 1..]].concat(), cap);
        let left = 0..=(leftover(index).min(norm - 1) as usize).min(cap);
        let emptied: f64 = left.map(|left| others.at_most(cap, cap - left)).sum();
        not_exit *= 1.0 - emptied / contents;
        ghosts += emptied * f64::from(norm - 1).min(cap as f64);
    }
    let (exits, cell) = (contents * (1.0 - not_exit), cell_size(largest_value(index)));
    let graph = contents
        * (4.0 * list_len(index) + (size_of::<Node>() + size_of::<PairEdges>() / 2) as f64)
        + exits * size_of::<Exit>() as f64;
    let building = contents * (size_of::<Piles>() + size_of::<Pair>()) as f64;
    let solving =
        cell * (LANES as f64 * (contents + ghosts) + exits * ((cap + 1) * (cap + 1)) as f64);
    let needed = graph + building.max(solving);
    if contents + ghosts > f64::from(u32::MAX / 2) {
        return Err(Error::TooLarge { positions: index.positions() as f64, needed, allowed: None });
    }
    Ok(needed)
}

/// About the words in the lists of one row: its lays of every size, and a head for each size.
fn list_len(index: &StonesIndex) -> f64 {
    let rules = index.game().rules();
    let most = ((rules.must + rules.extra) as usize).min(index.cap);
    let mut by_size = vec![0.0; most + 1];
    by_size[0] = 1.0;
    for &norm in index.norms() {
        // A pile of `height` stones has `height + 1` states, fewer of which occur under a low cap.
        let heights = 0..norm.min(2 * index.cap as u32 + 1);
        let states = |height: u32| f64::from(height.min(2 * index.cap as u32 - height) + 1);
        let fitting = |stones| {
            heights
                .clone()
                .filter(|height| rules.fit(norm - height) as usize >= stones)
                .map(states)
                .sum()
        };
        let share: Vec<f64> = (0..=most).map(fitting).collect();
        for size in (0..=most).rev() {
            by_size[size] =
                (0..=size).map(|here| by_size[size - here] * share[here] / share[0]).sum();
        }
    }
    by_size[1..].iter().sum::<f64>() + 1.0
}
