//! The memory and the time that a solve of the stone game will take, estimated before anything is
//! built.

use itertools::{Itertools, iproduct};
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::model::Space;
use stonepurse_engine::solve::vectors::{HALF, cell_size};
use stonepurse_engine::solve::{Footprint, Plan, Purpose};

use super::bands::Bands;
use super::completions::Readings;
use super::order::{PART_NODES, steps_left};
use super::reading::Reading;
use super::scratch;
use super::sources::{Sources, TileId};
use super::symmetry::canonical_share;
use super::tile::Shape;
use crate::stones::Stones;
use crate::stones::census::Census;
use crate::stones::layout::StoneTableLayout;
use crate::stones::piles::{self, Counts};
use crate::stones::space::StoneSpace;

/// The bytes that a node takes beside its lists.
const PER_NODE: f64 = 96.0;
/// The bytes that writing a section of the table holds for each half that it reads.
const PER_READER: f64 = (1 << 17) as f64;
/// Roughly the share of their bytes that remains after compression: for boundary values in a
/// checkpoint, for all values in a checkpoint, and for all values in the table.
const SPILLED_SHARE: f64 = 0.2;
const SPILLED_VALUES_SHARE: f64 = 0.3;
const SAVED_SHARE: f64 = 0.15;

/// The largest value, in half stones.
pub(super) fn largest_value(space: &StoneSpace) -> usize {
    2 * space.cap + 1
}

pub(super) fn footprint(plan: &Plan<Stones>, purpose: Purpose) -> Result<Footprint> {
    let space = plan.space();
    let shape = Shape::new(space);
    let bands = Bands::new(space, &shape);
    let readings = Readings::new(&space.game, &shape, space.cap);
    let GraphSize { contents, nodes, exits, widest_level } =
        GraphSize::new(&shape, &bands, space.cap);
    let cell = cell_size(largest_value(space));
    let side = (space.cap + 1) as f64;
    let positions = plan.positions() as f64;

    let rows = (nodes + HALF as f64) * shape.emptied_states() as f64;
    let band_len =
        |exits: &f64| (exits - 1.0).max(0.0) * shape.len as f64 + readings.kind_span as f64;
    let mut band_bytes = exits.iter().map(|exits| band_len(exits) * cell).collect_vec();
    band_bytes[exits.len() - 1] += rows * cell;
    // The total bytes of some boundary values. Given a band's reach, `halves` says for how many
    // halves that band is counted.
    let boundaries = |halves: &dyn Fn(f64) -> f64| -> f64 {
        bands.0.iter().zip(&band_bytes).map(|(&reach, bytes)| halves(reach as f64) * bytes).sum()
    };
    let halves = plan.tiers().flat_map(|tier| space.halves(tier)).count() as f64;
    let stored = boundaries(&|_| halves);

    let tiles = 2.0 * nodes * shape.stride as f64;
    let open = 2.0 * widest_level * 2.0 * shape.span as f64;
    let workspace = (tiles + open) * cell + boundaries(&|_| 2.0);
    let values = space.size(space.tiers() - 1) as f64 * 2.0 * cell;
    let ListLens { leaving, staying } = ListLens::new(space, &shape);
    let lists = leaving * size_of::<TileId>() as f64
        + staying * (size_of::<Reading>() + size_of::<u32>()) as f64
        + (readings.kinds * size_of::<u32>()) as f64;
    let scratches =
        rayon::current_num_threads() * scratch::lens(&shape, &readings).iter().sum::<usize>();
    let graph = nodes * (lists + PER_NODE)
        + contents * size_of::<u32>() as f64
        + (readings.masks_len() + scratches) as f64 * cell;
    let reader = PER_READER.min(values) + PER_READER / 512.0;
    let readers = (rayon::current_num_threads() as f64 * side * reader).min(2.0 * positions);
    let (fixed, workspace, writing) = match purpose {
        Purpose::Solve | Purpose::Hold => (graph + values, workspace, 0.0),
        Purpose::Save => {
            (graph, workspace + values, readers + StoneTableLayout::bytes_for(space) as f64)
        }
    };
    // The factors 1.5 and 2 below are margins, since the estimates may be too low.
    let in_a_part = widest_level * (2.0 * shape.stride as f64).max(leaving).max(staying);
    if 1.5 * nodes > Sources::new(&bands).most_tiles() as f64
        || 2.0 * in_a_part.max(contents) > f64::from(u32::MAX)
    {
        return Err(Error::past_numbering(positions, stored + fixed + workspace));
    }
    let all_values = positions * cell;
    let written_values = if purpose == Purpose::Save { all_values } else { 0.0 };
    Ok(Footprint {
        stored,
        slices: halves * exits.len() as f64,
        // Tiers are solved by diagonals of equal sums of living stones. The most bands are waiting
        // to be read just after the longest diagonal.
        awaited: boundaries(&|reach| ((reach + 1.0) * side - reach * reach / 2.0).min(halves)),
        chain: boundaries(&|_| 2.0 * side),
        pinned: boundaries(&|reach| 2.0 * reach),
        written: stored + written_values,
        // With few stones, most cells of the boundary values stand for no position, and so compress
        // to very little.
        spilled: SPILLED_SHARE * stored.min(2.0 * all_values + stored / 8.0)
            + SPILLED_VALUES_SHARE * written_values,
        saved: SAVED_SHARE * all_values,
        fixed,
        workspace,
        writing,
        width: space.cap / 2 + 1,
        ..Footprint::default()
    })
}

/// Roughly how long a tier takes, in units of the time for one node. A tile takes the same time
/// however few of its cells are positions, and skipping a node takes a sixteenth of that time.
pub(super) fn effort(space: &StoneSpace, outer: &Census, tier: usize) -> f64 {
    outer.at_most(space.living(tier)) + outer.at_most(Counts::both(space.cap)) / 16.0
}

/// Roughly how long a plan takes, in units of the time for reading one cell.
pub(super) fn work(plan: &Plan<Stones>) -> f64 {
    /// `PER_TILE` is the fixed cost of a tile, counted in lays. `LISTING` is the cost of listing
    /// one lay, counted in cells.
    const PER_TILE: f64 = 40.0;
    const LISTING: f64 = 2500.0;
    /// The fixed cost of a lay, counted in cells.
    const PER_LAY: f64 = 100.0;
    let space = plan.space();
    let shape = Shape::new(space);
    let outer = Census::new(&shape.outer, space.cap);
    let lays = ListLens::new(space, &shape).leaving;
    let efforts: f64 = plan.tiers().map(|tier| effort(space, &outer, tier)).sum();
    let cells = shape.span as f64 * cell_size(largest_value(space));
    let nodes = outer.at_most(Counts::both(space.cap));
    // The share of the lays that can be played. With fewer stones, more lays exceed the reserve.
    let laid = space.cap as f64 / (space.cap as f64 + f64::from(space.game.rules.full_hand()));
    efforts * laid * (lays + PER_TILE) * (cells + PER_LAY) + nodes * lays * LISTING
}

struct GraphSize {
    contents: f64,
    nodes: f64,
    /// The number of exits in each band.
    exits: Vec<f64>,
    widest_level: f64,
}

impl GraphSize {
    /// The number of contents is exact, and the other numbers are estimates.
    fn new(shape: &Shape, bands: &Bands, cap: usize) -> Self {
        let contents = Census::new(&shape.outer, cap).at_most(Counts::both(cap));
        let canonical = canonical_share(&shape.outer, cap);
        let nodes = contents * canonical;
        // The share of the nodes in which each pile is emptied.
        let share = |(pile, &norm): (usize, &u32)| {
            let others =
                Census::new(&[&shape.outer[..pile], &shape.outer[pile + 1..]].concat(), cap);
            let followed = 0..=shape.leftover.min(norm as usize - 1).min(cap);
            followed
                .map(|followed| others.at_most(Counts { red: cap, green: cap - followed }))
                .sum::<f64>()
                / contents
        };
        let shares = shape.outer.iter().enumerate().map(share).collect_vec();

        let mut exits = vec![0.0; bands.0.len()];
        for emptied in (0..shares.len()).powerset() {
            let chance = |(pile, &share)| if emptied.contains(&pile) { share } else { 1.0 - share };
            if let Some(band) = bands.of_emptied(emptied.iter().map(|&pile| shape.outer[pile])) {
                exits[band] += nodes * shares.iter().enumerate().map(chance).product::<f64>();
            }
        }
        // Each part has a spare node, and each level has a part.
        let with_spares =
            |nodes: f64, levels: f64| nodes + nodes / PART_NODES as f64 + levels.min(nodes);
        let levels = 1 + shape.outer.iter().map(|&norm| norm - 2).sum::<u32>();
        Self {
            contents,
            nodes: with_spares(nodes, levels.into()),
            exits,
            widest_level: with_spares(nodes.min(canonical * widest_level(shape, cap)), 1.0),
        }
    }
}

/// The states of a pile outside the tile.
fn states(norm: u32, cap: usize) -> impl Iterator<Item = Counts> {
    piles::states(norm as usize, Counts::both(cap))
}

/// An upper bound on the number of contents in any one level.
fn widest_level(shape: &Shape, cap: usize) -> f64 {
    let mut by_level = vec![1.0];
    for &norm in &shape.outer {
        let mut longer = vec![0.0; by_level.len() + norm as usize];
        let steps =
            states(norm, cap).counts_by(|state| steps_left(norm, state.map(|stones| stones as u8)));
        for ((&steps, &states), (level, contents)) in iproduct!(&steps, by_level.iter().enumerate())
        {
            longer[level + steps as usize] += contents * states as f64;
        }
        by_level = longer;
    }
    by_level.into_iter().fold(0.0, f64::max)
}

/// Roughly how many entries an average node has in its lists of leaving and of staying lays.
struct ListLens {
    leaving: f64,
    staying: f64,
}

impl ListLens {
    fn new(space: &StoneSpace, shape: &Shape) -> Self {
        let all = outer_parts(space, shape, |_| true);
        let staying = outer_parts(space, shape, |state| state.green == 0);
        let completions = |stones: usize| (shape.hand - stones).min(shape.deepest) as f64 + 1.0;
        Self {
            leaving: all.iter().sum::<f64>() - staying.iter().sum::<f64>(),
            staying: staying
                .iter()
                .enumerate()
                .map(|(stones, parts)| parts * completions(stones))
                .sum(),
        }
    }
}

/// For each number of stones, how many outer parts of that size an average node has. Only those
/// outer parts are counted that lay into piles whose state satisfies `is_used`.
fn outer_parts(space: &StoneSpace, shape: &Shape, is_used: fn(Counts) -> bool) -> Vec<f64> {
    let mut by_stones = vec![0.0; shape.hand + 1];
    by_stones[0] = 1.0;
    for &norm in &shape.outer {
        let takes = |state: Counts, stones: usize| {
            let fit = space.game.rules.fit(norm - state.total() as u32) as usize;
            stones == 0 || is_used(state) && stones <= fit && state.red + stones <= space.cap
        };
        let taking =
            |stones| states(norm, space.cap).filter(|&state| takes(state, stones)).count() as f64;
        let taking = (0..=shape.hand).map(taking).collect_vec();
        for stones in (0..=shape.hand).rev() {
            by_stones[stones] =
                (0..=stones).map(|here| by_stones[stones - here] * taking[here] / taking[0]).sum();
        }
    }
    by_stones
}
