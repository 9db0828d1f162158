//! The kernel for values with a margin, which has a cell of one or two bytes for each position.
//!
//! Its own words are in [`tile`], for *sheets*, and in [`completions`], for *masks*.

mod boundary;
mod chunk;
mod completions;
mod level;
mod reading;
mod scratch;
mod setting;
mod settle;
mod shuffle;
mod sort_key;
mod start;
mod sweep;
mod tier;
mod tile;
mod transposition;
mod workspace;

use fearless_simd::Level;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{BySide, Value};
use stonepurse_engine::runtime::Control;
use stonepurse_engine::runtime::buffer::Buffer;
use stonepurse_engine::solve::vectors::{Cell, cell_size};
use stonepurse_engine::solve::{Job, Wanted};
use stonepurse_engine::store::{Slice, SliceView, SolvedTier};

use self::completions::Readings;
use self::reading::{Reading, ReadingLists};
use self::scratch::Scratch;
use self::setting::Half;
use self::shuffle::Shuffle;
use self::sort_key::SortKey;
use self::tier::StoneTier;
use self::tile::{Shape, Tiles};
use self::transposition::Transposition;
use self::workspace::Workspace;
use super::graph::Graph;
use super::kinds::Kinds;
use super::lays::Lists;
use super::pool::Pool;
use super::size::Costs;
use super::solver::TileKernel;
use super::split::Split;
use super::values;
use crate::stones::piles::Counts;
use crate::stones::space::StoneSpace;

pub(super) struct ExactKernel<T> {
    instructions: Level,
    graph: Graph,
    /// The lists of each part, indexed by the part's number.
    lists: Vec<Lists<ReadingLists>>,
    shape: Shape,
    readings: Readings,
    transposition: Transposition,
    placing_of_losses: Shuffle,
    /// Each side's stones in each cell of a sheet.
    counts: BySide<Vec<T>>,
    masks: Buffer<T>,
    scratches: Pool<Scratch<T>>,
}

/// The largest value, in half stones.
pub(super) fn largest_value(space: &StoneSpace) -> usize {
    2 * space.cap + 1
}

fn shape_and_readings(space: &StoneSpace) -> (Shape, Readings) {
    let shape = Shape::new(Split::new(space));
    let readings = Readings::new(&Kinds::new(&space.game, &shape), &shape, space.cap);
    (shape, readings)
}

pub(super) fn costs(space: &StoneSpace) -> Costs {
    /// The fixed cost of a lay, counted in bytes that are read.
    const PER_LAY: f64 = 100.0;
    let (shape, readings) = shape_and_readings(space);
    let value = cell_size(largest_value(space));
    let bytes = |cells: usize| cells as f64 * value;
    let scratch = scratch::lens(&shape, &readings).iter().sum::<usize>();
    Costs {
        value,
        tile: bytes(shape.stride),
        open: bytes(2 * shape.span),
        exit: bytes(shape.len),
        rows: bytes(shape.emptied_states()),
        copied: 0.0,
        completed: (size_of::<Reading>() + size_of::<u32>()) as f64,
        staying: 0.0,
        fixed: bytes(readings.masks_len() + rayon::current_num_threads() * scratch),
        spilled_share: 0.2,
        spilled_values_share: 0.3,
        saved_share: 0.15,
        reading: bytes(shape.span) + PER_LAY,
    }
}

impl<T: Cell> ExactKernel<T> {
    pub(super) fn new(space: &StoneSpace, control: &Control) -> Result<Self> {
        let (shape, readings) = shape_and_readings(space);
        let (graph, lists) = Graph::new(
            space,
            |piles| SortKey::of(&shape, piles),
            |lists, part, graph| {
                let members = &graph.nodes.all[part.start..part.end - 1];
                let twins = members.iter().map(|node| node.twin as usize - part.start);
                let staying = readings.of_staying(&lists.staying, twins, shape.stride);
                lists.with_staying(staying)
            },
            control,
        )?;
        let mut masks = Buffer::zeroed(readings.masks_len())?;
        readings.fill_masks(&shape, &mut masks);
        Ok(Self {
            instructions: control.kernel.level()?,
            transposition: Transposition::new(&shape),
            placing_of_losses: shape.placing_of_losses(),
            counts: shape.counts(),
            scratches: Pool::new(),
            graph,
            lists,
            shape,
            readings,
            masks,
        })
    }
}

impl<T: Cell> TileKernel for ExactKernel<T> {
    type Workspace = Workspace<T>;

    fn graph(&self) -> &Graph {
        &self.graph
    }

    fn workspace(&self) -> Result<Workspace<T>> {
        Workspace::new(&self.graph, &self.shape)
    }

    fn solve(
        &self,
        space: &StoneSpace,
        job: &Job,
        workspace: &mut Workspace<T>,
    ) -> Result<SolvedTier> {
        let Job { tier, wanted, workers, .. } = *job;
        let pinned = job.pin()?;
        let halves = Half::all(space, self, tier, &pinned);
        let solved = StoneTier { space, kernel: self, halves, workers }.solve(workspace)?;
        if wanted == Wanted::Kept {
            return Ok(solved);
        }
        let tiles = Tiles { shape: &self.shape, cells: &workspace.tiles };
        Ok(solved.with(Slice::Values, values::by_rank(space, &self.graph, tier, &tiles, workers)?))
    }

    fn read(&self, band: SliceView, _living: Counts, node: usize, stones: Counts) -> Result<Value> {
        Ok(Value::from_halves(band.get(self.in_band(node, stones))?.into()))
    }
}
