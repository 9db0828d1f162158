//! What a solve of the stone game will take, known before anything is built.

use super::graph::Node;
use super::tile::Shape;
use crate::error::{Error, Result};
use crate::games::stones::Stones;
use crate::games::stones::census::Census;
use crate::games::stones::piles::Counts;
use crate::games::stones::space::StoneSpace;
use crate::model::Space;
use crate::solve::vectors::cell_size;
use crate::solve::{Plan, Purpose};

/// The bytes that a tier costs beside its cells, and that a node does beside its lists.
const PER_TIER: f64 = 340.0;
const PER_NODE: f64 = size_of::<Node>() as f64 + 88.0;
/// What writing a section holds of each half that it reads.
const PER_READER: f64 = (1 << 17) as f64;

/// The largest value, in half stones.
pub(super) fn largest_value(space: &StoneSpace) -> usize {
    2 * space.cap + 1
}

pub(super) fn memory(plan: &Plan<Stones>, purpose: Purpose) -> Result<f64> {
    let space = plan.space();
    let cap = space.cap;
    let shape = Shape::new(space);
    let GraphSize { nodes, exits, ghosts } = GraphSize::new(&shape, cap);
    let threads = rayon::current_num_threads().min(cap / 2 + 1) as f64;
    let writers = rayon::current_num_threads() as f64;
    let positions = plan.positions() as f64;

    let rows = nodes * shape.emptied_states() as f64;
    let tiles = 2.0 * (nodes + ghosts + 1.0) * shape.stride as f64;
    let windows = 2.0 * rows * f64::from(space.game.rules.most_captured().min(cap as u32) + 1);
    let halves = plan.tiers().flat_map(|tier| space.halves(tier)).count() as f64;
    let digests = halves * (exits * shape.packed_len() as f64 + rows);
    let largest_tier = 2.0 * space.size(space.tiers() - 1) as f64;
    let (values, readers) = match purpose {
        Purpose::Solve | Purpose::Hold => (largest_tier, 0.0),
        Purpose::Save => {
            (threads * largest_tier, (writers * (cap + 1) as f64 * PER_READER).min(positions))
        }
    };
    let cells = threads * (tiles + windows) + digests + values;

    let graph = nodes * (8.0 * list_len(space, &shape) + PER_NODE);
    let needed =
        cells * cell_size(largest_value(space)) + graph + space.tiers() as f64 * PER_TIER + readers;
    if tiles > f64::from(u32::MAX) {
        return Err(Error::past_numbering(positions, needed));
    }
    Ok(needed)
}

struct GraphSize {
    nodes: f64,
    exits: f64,
    /// For one side as the victim.
    ghosts: f64,
}

impl GraphSize {
    /// The nodes are exact, and the others are estimates.
    fn new(shape: &Shape, cap: usize) -> Self {
        let nodes = Census::new(&shape.outer, cap).at_most(Counts::both(cap));
        let mut share_of_no_exit = 1.0;
        let mut ghosts = 0.0;
        for (pile, &norm) in shape.outer.iter().enumerate() {
            let others = [&shape.outer[..pile], &shape.outer[pile + 1..]].concat();
            let others = Census::new(&others, cap);
            let emptied: f64 = (0..=shape.leftover.min(norm as usize - 1).min(cap))
                .map(|followed| others.at_most(Counts { red: cap, green: cap - followed }))
                .sum();
            share_of_no_exit *= 1.0 - emptied / nodes;
            ghosts += emptied * f64::from(norm - 1).min(cap as f64);
        }
        Self { nodes, exits: nodes * (1.0 - share_of_no_exit), ghosts }
    }
}

/// About the words in the lists of one tile: its lays of every size, and heads for each size.
fn list_len(space: &StoneSpace, shape: &Shape) -> f64 {
    let rules = &space.game.rules;
    let most = (rules.full_hand() as usize).min(space.cap);
    let mut by_size = vec![1.0; most + 1];
    for &norm in &shape.outer {
        // A pile of `height` stones has `height + 1` states, fewer of which occur under a low cap.
        let heights = 0..norm.min(2 * space.cap as u32 + 1);
        let states = |height: u32| f64::from(height.min(2 * space.cap as u32 - height) + 1);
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
