//! What a solve of the stone game will take, known before anything is built.

use itertools::Itertools;

use super::bands::Bands;
use super::graph::Node;
use super::lists::MOST_CELLS;
use super::tile::Shape;
use crate::error::{Error, Result};
use crate::games::stones::Stones;
use crate::games::stones::census::Census;
use crate::games::stones::piles::Counts;
use crate::games::stones::space::StoneSpace;
use crate::model::Space;
use crate::solve::vectors::cell_size;
use crate::solve::{Footprint, Plan, Purpose};

/// The bytes that a tier costs beside its cells, and that a node does beside its lists.
const PER_TIER: f64 = 340.0;
const PER_NODE: f64 = size_of::<Node>() as f64 + 96.0;
/// What writing a section holds of each half that it reads.
const PER_READER: f64 = (1 << 17) as f64;
/// About the share of their bytes that the digests take on disk.
const SPILLED_SHARE: f64 = 0.2;

/// The largest value, in half stones.
pub(super) fn largest_value(space: &StoneSpace) -> usize {
    2 * space.cap + 1
}

pub(super) fn footprint(plan: &Plan<Stones>, purpose: Purpose) -> Result<Footprint> {
    let space = plan.space();
    let shape = Shape::new(space);
    let bands = Bands::new(space, &shape);
    let GraphSize { nodes, exits, ghosts, largest_group } =
        GraphSize::new(&shape, &bands, space.cap);
    let cell = cell_size(largest_value(space));
    let side = (space.cap + 1) as f64;
    let positions = plan.positions() as f64;

    let rows = nodes * shape.emptied_states() as f64;
    let mut band_bytes =
        exits.iter().map(|exits| exits * shape.packed_len() as f64 * cell).collect_vec();
    band_bytes[exits.len() - 1] += rows * cell;
    // The bytes of a digest's bands, where `halves` says how many there are of a band with some reach.
    let digests = |halves: &dyn Fn(f64) -> f64| -> f64 {
        bands.0.iter().zip(&band_bytes).map(|(&reach, bytes)| halves(reach as f64) * bytes).sum()
    };
    let halves = plan.tiers().flat_map(|tier| space.halves(tier)).count() as f64;
    let stored = digests(&|_| halves);

    let tiles = (nodes + ghosts + 1.0) * shape.stride as f64;
    let windows = rows * (bands.most_captured() + 1) as f64;
    let ways_out = largest_group * shape.span as f64;
    let workspace = 2.0 * (tiles + windows + ways_out) * cell + digests(&|_| 2.0);
    let values = space.size(space.tiers() - 1) as f64 * 2.0 * cell;
    let graph =
        nodes * (8.0 * list_len(space, &shape) + PER_NODE) + space.tiers() as f64 * PER_TIER;
    let readers = (rayon::current_num_threads() as f64 * side * PER_READER).min(positions);
    let (fixed, workspace, writing) = match purpose {
        Purpose::Solve | Purpose::Hold => (graph + values, workspace, 0.0),
        Purpose::Save => (graph, workspace + values, readers),
    };
    // The estimate of the ghosts may be low.
    if 2.0 * tiles > MOST_CELLS as f64 || 2.0 * nodes > f64::from(u32::MAX) {
        return Err(Error::past_numbering(positions, stored + fixed + workspace));
    }
    Ok(Footprint {
        stored,
        // Tiers are solved by diagonals, and most are awaited behind the longest.
        awaited: digests(&|reach| ((reach + 1.0) * side - reach * reach / 2.0).min(halves)),
        chain: digests(&|_| 2.0 * side),
        borrowed: digests(&|reach| 2.0 * reach),
        spilled: SPILLED_SHARE * stored,
        fixed,
        workspace,
        writing,
        width: space.cap / 2 + 1,
        ..Footprint::default()
    })
}

/// About how many nodes a tier takes the time of. A tile takes as long however few of its cells are
/// positions, and skipping one takes a little.
pub(super) fn effort(space: &StoneSpace, outer: &Census, tier: usize) -> f64 {
    outer.at_most(space.living(tier)) + outer.at_most(Counts::both(space.cap)) / 16.0
}

/// In cells that are read.
pub(super) fn work(plan: &Plan<Stones>) -> f64 {
    /// What a tile costs beside its lays, as so many of them, and what listing one costs, in cells.
    const PER_TILE: f64 = 40.0;
    const LISTING: f64 = 2500.0;
    /// What a lay costs beside its cells.
    const PER_LAY: f64 = 100.0;
    let space = plan.space();
    let shape = Shape::new(space);
    let outer = Census::new(&shape.outer, space.cap);
    let lays = list_len(space, &shape);
    let efforts: f64 = plan.tiers().map(|tier| effort(space, &outer, tier)).sum();
    let cells = shape.span as f64 * cell_size(largest_value(space));
    let nodes = outer.at_most(Counts::both(space.cap));
    // The fewer the stones, the more lays lack them.
    let laid = space.cap as f64 / (space.cap as f64 + f64::from(space.game.rules.full_hand()));
    efforts * laid * (lays + PER_TILE) * (cells + PER_LAY) + nodes * lays * LISTING
}

struct GraphSize {
    nodes: f64,
    /// By band.
    exits: Vec<f64>,
    /// For one side as the victim.
    ghosts: f64,
    largest_group: f64,
}

impl GraphSize {
    /// The nodes are exact, and the others are estimates.
    fn new(shape: &Shape, bands: &Bands, cap: usize) -> Self {
        let nodes = Census::new(&shape.outer, cap).at_most(Counts::both(cap));
        // The share of the nodes in which each pile is emptied.
        let share = |(pile, &norm): (usize, &u32)| {
            let others =
                Census::new(&[&shape.outer[..pile], &shape.outer[pile + 1..]].concat(), cap);
            let followed = 0..=shape.leftover.min(norm as usize - 1).min(cap);
            followed
                .map(|followed| others.at_most(Counts { red: cap, green: cap - followed }))
                .sum::<f64>()
                / nodes
        };
        let shares = shape.outer.iter().enumerate().map(share).collect_vec();

        let mut exits = vec![0.0; bands.0.len()];
        for emptied in (0..shares.len()).powerset() {
            let chance = |(pile, &share)| if emptied.contains(&pile) { share } else { 1.0 - share };
            if let Some(band) = bands.of_emptied(emptied.iter().map(|&pile| shape.outer[pile])) {
                exits[band] += nodes * shares.iter().enumerate().map(chance).product::<f64>();
            }
        }
        let losses = || shape.outer.iter().map(|&norm| f64::from(norm - 1).min(cap as f64));
        Self {
            nodes,
            exits,
            ghosts: losses().zip(&shares).map(|(losses, share)| losses * share * nodes).sum(),
            largest_group: losses().map(|losses| 2.0 * losses + 1.0).product::<f64>().min(nodes),
        }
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
