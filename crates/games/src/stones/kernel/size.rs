//! The memory and the time that a solve of the stone game will take, estimated before anything is
//! built.

use itertools::{Itertools, iproduct};
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::model::Space;
use stonepurse_engine::solve::{Footprint, Plan, Purpose};

use super::bands::Bands;
use super::kinds::Kinds;
use super::order::{PART_NODES, steps_left};
use super::sources::{Sources, TileId};
use super::split::Split;
use super::symmetry::canonical_share;
use crate::stones::Stones;
use crate::stones::census::Census;
use crate::stones::layout::StoneTableLayout;
use crate::stones::piles::{self, Counts};
use crate::stones::space::StoneSpace;

/// The bytes that a node takes beside its lists.
const PER_NODE: f64 = 96.0;
/// The bytes that writing a section of the table holds for each half that it reads.
const PER_READER: f64 = (1 << 17) as f64;

/// A row has room for up to this many nodes more than there are.
const ROW_PADDING: f64 = 32.0;

/// What a kernel's parts take. All sizes are in bytes.
pub(super) struct Costs {
    /// A value in a slice of all values.
    pub value: f64,
    /// A tile in the workspace, with whatever else the workspace has for each tile.
    pub tile: f64,
    /// What the workspace has beside that for each tile of a level.
    pub open: f64,
    /// A tile among the boundary values, and a node's share of the rows.
    pub exit: f64,
    pub rows: f64,
    /// The share of the pinned slices that the workspace has a copy of.
    pub copied: f64,
    /// A lay that stays in its group, if the stones for the tile's pile count too (`completed`) and
    /// if they do not (`staying`).
    pub completed: f64,
    pub staying: f64,
    /// What is needed only once, such as masks.
    pub fixed: f64,
    /// Roughly the share of their bytes that remains after compression: for boundary values in a
    /// checkpoint, for all values in a checkpoint, and for all values in the table.
    pub spilled_share: f64,
    pub spilled_values_share: f64,
    pub saved_share: f64,
    /// The time for reading a tile, in units of the time for reading one byte of it.
    pub reading: f64,
}

pub(super) fn footprint(plan: &Plan<Stones>, purpose: Purpose, costs: &Costs) -> Result<Footprint> {
    let space = plan.space();
    let split = Split::new(space);
    let bands = Bands::new(space, &split);
    let GraphSize { contents, nodes, exits, widest_level } =
        GraphSize::new(&split, &bands, space.cap);
    let side = (space.cap + 1) as f64;
    let positions = plan.positions() as f64;

    let mut band_bytes = exits.iter().map(|exits| (exits + 1.0) * costs.exit).collect_vec();
    band_bytes[exits.len() - 1] += (nodes + ROW_PADDING) * costs.rows;
    // The total bytes of some boundary values. Given a band's reach, `halves` says for how many
    // halves that band is counted.
    let boundaries = |halves: &dyn Fn(f64) -> f64| -> f64 {
        bands.0.iter().zip(&band_bytes).map(|(&reach, bytes)| halves(reach as f64) * bytes).sum()
    };
    let halves = plan.tiers().flat_map(|tier| space.halves(tier)).count() as f64;
    let stored = boundaries(&|_| halves);

    let pinned = boundaries(&|reach| 2.0 * reach);
    let tiles = 2.0 * (nodes * costs.tile + widest_level * costs.open);
    let workspace = tiles + boundaries(&|_| 2.0) + pinned * costs.copied;
    let values = space.size(space.tiers() - 1) as f64 * 2.0 * costs.value;
    let ListLens { leaving, staying, completed } = ListLens::new(space, &split);
    let starts = 2 * Kinds::new(&space.game, &split).all.len() * size_of::<u32>();
    let lists = leaving * size_of::<TileId>() as f64
        + staying * costs.staying
        + completed * costs.completed
        + starts as f64;
    let graph = nodes * (lists + PER_NODE) + contents * size_of::<u32>() as f64 + costs.fixed;
    let reader = PER_READER.min(values) + PER_READER / 512.0;
    let readers = (rayon::current_num_threads() as f64 * side * reader).min(2.0 * positions);
    let (fixed, workspace, writing) = match purpose {
        Purpose::Solve | Purpose::Hold => (graph + values, workspace, 0.0),
        Purpose::Save => {
            (graph, workspace + values, readers + StoneTableLayout::bytes_for(space) as f64)
        }
    };
    // The factors 1.5 and 2 below are margins, since the estimates may be too low.
    let in_a_part = widest_level * (2.0 * costs.tile / costs.value).max(leaving).max(completed);
    if 1.5 * nodes > Sources::new(&bands).most_tiles() as f64
        || 2.0 * in_a_part.max(contents) > f64::from(u32::MAX)
    {
        return Err(Error::past_numbering(positions, stored + fixed + workspace));
    }
    let all_values = positions * costs.value;
    let written_values = if purpose == Purpose::Save { all_values } else { 0.0 };
    Ok(Footprint {
        stored,
        slices: halves * exits.len() as f64,
        // Tiers are solved by diagonals of equal sums of living stones. The most bands are waiting
        // to be read just after the longest diagonal.
        awaited: boundaries(&|reach| ((reach + 1.0) * side - reach * reach / 2.0).min(halves)),
        chain: boundaries(&|_| 2.0 * side),
        pinned,
        written: stored + written_values,
        // With few stones, most cells of the boundary values stand for no position, and so compress
        // to very little.
        spilled: costs.spilled_share * stored.min(2.0 * all_values + stored / 8.0)
            + costs.spilled_values_share * written_values,
        saved: costs.saved_share * all_values,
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

/// Roughly how long a plan takes, in units of the time for reading one byte.
pub(super) fn work(plan: &Plan<Stones>, costs: &Costs) -> f64 {
    /// `PER_TILE` is the fixed cost of a tile, counted in lays. `LISTING` is the cost of listing
    /// one lay, counted in bytes.
    const PER_TILE: f64 = 40.0;
    const LISTING: f64 = 2500.0;
    let space = plan.space();
    let split = Split::new(space);
    let outer = Census::new(&split.outer, space.cap);
    let lays = ListLens::new(space, &split).leaving;
    let efforts: f64 = plan.tiers().map(|tier| effort(space, &outer, tier)).sum();
    let nodes = outer.at_most(Counts::both(space.cap));
    // The share of the lays that can be played. With fewer stones, more lays exceed the reserve.
    let laid = space.cap as f64 / (space.cap as f64 + f64::from(space.game.rules.full_hand()));
    efforts * laid * (lays + PER_TILE) * costs.reading + nodes * lays * LISTING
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
    fn new(split: &Split, bands: &Bands, cap: usize) -> Self {
        let contents = Census::new(&split.outer, cap).at_most(Counts::both(cap));
        let canonical = canonical_share(&split.outer, cap);
        let nodes = contents * canonical;
        // The share of the nodes in which each pile is emptied.
        let share = |(pile, &norm): (usize, &u32)| {
            let others =
                Census::new(&[&split.outer[..pile], &split.outer[pile + 1..]].concat(), cap);
            let followed = 0..=split.leftover.min(norm as usize - 1).min(cap);
            followed
                .map(|followed| others.at_most(Counts { red: cap, green: cap - followed }))
                .sum::<f64>()
                / contents
        };
        let shares = split.outer.iter().enumerate().map(share).collect_vec();

        let mut exits = vec![0.0; bands.0.len()];
        for emptied in (0..shares.len()).powerset() {
            let chance = |(pile, &share)| if emptied.contains(&pile) { share } else { 1.0 - share };
            if let Some(band) = bands.of_emptied(emptied.iter().map(|&pile| split.outer[pile])) {
                exits[band] += nodes * shares.iter().enumerate().map(chance).product::<f64>();
            }
        }
        // Each part has a spare node, and each level has a part.
        let with_spares =
            |nodes: f64, levels: f64| nodes + nodes / PART_NODES as f64 + levels.min(nodes);
        let levels = 1 + split.outer.iter().map(|&norm| norm - 2).sum::<u32>();
        Self {
            contents,
            nodes: with_spares(nodes, levels.into()),
            exits,
            widest_level: with_spares(nodes.min(canonical * widest_level(split, cap)), 1.0),
        }
    }
}

/// The states of a pile outside the tile.
fn states(norm: u32, cap: usize) -> impl Iterator<Item = Counts> {
    piles::states(norm as usize, Counts::both(cap))
}

/// An upper bound on the number of contents in any one level.
fn widest_level(split: &Split, cap: usize) -> f64 {
    let mut by_level = vec![1.0];
    for &norm in &split.outer {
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

/// Roughly how many outer parts of an average node leave its group and how many stay, and in how
/// many ways the latter can be completed.
struct ListLens {
    leaving: f64,
    staying: f64,
    completed: f64,
}

impl ListLens {
    fn new(space: &StoneSpace, split: &Split) -> Self {
        let all = outer_parts(space, split, |_| true);
        let staying = outer_parts(space, split, |state| state.green == 0);
        let completions = |stones: usize| (split.hand - stones).min(split.deepest) as f64 + 1.0;
        Self {
            leaving: all.iter().sum::<f64>() - staying.iter().sum::<f64>(),
            staying: staying[1..].iter().sum(),
            completed: staying
                .iter()
                .enumerate()
                .map(|(stones, parts)| parts * completions(stones))
                .sum(),
        }
    }
}

/// For each number of stones, how many outer parts of that size an average node has. Only those
/// outer parts are counted that lay into piles whose state satisfies `is_used`.
fn outer_parts(space: &StoneSpace, split: &Split, is_used: fn(Counts) -> bool) -> Vec<f64> {
    let mut by_stones = vec![0.0; split.hand + 1];
    by_stones[0] = 1.0;
    for &norm in &split.outer {
        let takes = |state: Counts, stones: usize| {
            let fit = space.game.rules.fit(norm - state.total() as u32) as usize;
            stones == 0 || is_used(state) && stones <= fit && state.red + stones <= space.cap
        };
        let taking =
            |stones| states(norm, space.cap).filter(|&state| takes(state, stones)).count() as f64;
        let taking = (0..=split.hand).map(taking).collect_vec();
        for stones in (0..=split.hand).rev() {
            by_stones[stones] =
                (0..=stones).map(|here| by_stones[stones - here] * taking[here] / taking[0]).sum();
        }
    }
    by_stones
}
