//! What a solve of the stone game will take, known before anything is built.

use super::graph::Node;
use super::tile::Shape;
use crate::error::{Error, Result};
use crate::games::stones::piles::Census;
use crate::games::stones::space::StonesIndex;
use crate::model::Index;
use crate::model::Variant;
use crate::solve::cell::cell_size;

/// The bytes that a layer costs beside its cells.
const PER_LAYER: f64 = 160.0;

/// The largest value, in half stones.
pub(super) fn largest_value(index: &StonesIndex) -> usize {
    2 * index.cap + 1
}

/// With `recording`, the layers of a step are all held whole.
pub(super) fn memory(index: &StonesIndex, recording: bool) -> Result<f64> {
    let (cap, shape) = (index.cap, Shape::new(index));
    let nodes = Census::new(&shape.outer, cap).at_most(cap, cap);
    let (mut not_exit, mut ghosts) = (1.0, 0.0);
    for (pile, &norm) in shape.outer.iter().enumerate() {
        let others = Census::new(&[&shape.outer[..pile], &shape.outer[pile + 1..]].concat(), cap);
        let followed = 0..=shape.leftover.min(norm as usize - 1).min(cap);
        let emptied: f64 = followed.map(|followed| others.at_most(cap, cap - followed)).sum();
        not_exit *= 1.0 - emptied / nodes;
        ghosts += emptied * f64::from(norm - 1).min(cap as f64);
    }
    let (side, tile) = (cap as f64 + 1.0, shape.packed_len() as f64);
    let workspace = 2.0 * (nodes + ghosts + 1.0) * shape.stride as f64;
    let workspaces = workspace * rayon::current_num_threads().min(cap / 2 + 1) as f64;
    let kept = side * side * nodes * ((1.0 - not_exit) * tile + shape.emptied_states() as f64);
    let whole = nodes * tile * if recording { side } else { 2.0 };
    let graph = nodes * (8.0 * list_len(index, &shape) + size_of::<Node>() as f64 + 80.0);
    let needed = graph
        + side * side * PER_LAYER
        + cell_size(largest_value(index)) * (workspaces + kept + whole);
    // Arranging holds a block for each step and for each section.
    let blocks =
        if recording { (side * 2f64.powi(18)).min(3.0 * index.positions() as f64) } else { 0.0 };
    let needed = needed + blocks;
    if workspace > f64::from(u32::MAX) {
        return Err(Error::TooLarge { positions: index.positions() as f64, needed, allowed: None });
    }
    Ok(needed)
}

/// About the words in the lists of one tile: its lays of every size, and heads for each size.
fn list_len(index: &StonesIndex, shape: &Shape) -> f64 {
    let rules = index.game().rules();
    let most = ((rules.must + rules.extra) as usize).min(index.cap);
    let mut by_size = vec![1.0; most + 1];
    for &norm in &shape.outer {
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
    by_size.iter().sum::<f64>() + 2.0 * most as f64
}
