//! The kernel for variants whose values say only who wins, which has two bits for each position.
//!
//! Its own words are in [`layout`], for *questions*, *askers* and *diagonals*, and in [`pair`] and
//! [`couples`].

mod bits;
mod boundary;
mod couples;
mod finder;
mod gather;
mod layout;
mod level;
mod losses;
mod masks;
mod pair;
mod setting;
mod settle;
mod tiles;

use std::cmp::Reverse;

use fearless_simd::Level;
use itertools::{Itertools, iproduct};
use stonepurse_engine::error::Result;
use stonepurse_engine::model::Value;
use stonepurse_engine::runtime::Control;
use stonepurse_engine::runtime::buffer::Buffer;
use stonepurse_engine::solve::{Job, Wanted};
use stonepurse_engine::store::{Slice, SliceView, SolvedTier};

use self::boundary::Corner;
use self::couples::Couples;
use self::layout::{LANES, Layout, MOST_STONES, NodeTiles};
use self::losses::Losses;
use self::masks::Masks;
use self::setting::{Room, Setting};
use self::settle::Scratch;
use self::tiles::Tiles;
use super::graph::Graph;
use super::pool::Pool;
use super::size::Costs;
use super::solver::TileKernel;
use super::split::Split;
use super::symmetry::canonical_share;
use super::{bands, values};
use crate::stones::census::Census;
use crate::stones::piles::{self, Counts, Piles};
use crate::stones::space::StoneSpace;

/// `N` is the number of vectors in a tile.
pub(super) struct OutcomeKernel<const N: usize> {
    instructions: Level,
    graph: Graph,
    /// The lists of each part, indexed by the part's number.
    couples: Vec<Couples>,
    layout: Layout,
    masks: Masks<N>,
    scratches: Pool<Scratch<N>>,
}

pub(super) struct Workspace<const N: usize> {
    tiles: Buffer<NodeTiles<N>>,
    corners: Buffer<Corner>,
    losses: Buffer<u32>,
    turned: Buffer<u32>,
    spare: Buffer<u32>,
}

/// The vectors in a variant's tile, or `None` if this kernel cannot solve the variant.
pub(super) fn vectors(space: &StoneSpace) -> Option<usize> {
    let layout = Layout::new(&Split::new(space));
    (space.game.has_no_margins() && layout.height <= MOST_STONES).then(|| layout.len() / LANES)
}

/// How many times as long reading a tile takes, in a workspace of these `bytes`, as it does from the
/// processor's caches. The formula is fitted to runs.
fn slowness(bytes: f64) -> f64 {
    1.0 + 4.0 * bytes / (bytes + 4e8)
}

pub(super) fn costs(space: &StoneSpace) -> Costs {
    let split = Split::new(space);
    let layout = Layout::new(&split);
    let bytes = |rows: usize| (rows * size_of::<u32>()) as f64;
    let states = split.emptied_states() as f64;
    let nodes = Census::new(&split.outer, space.cap).at_most(Counts::both(space.cap))
        * canonical_share(&split.outer, space.cap);
    Costs {
        value: 1.0,
        tile: bytes(layout.len() + 2 * (split.leftover + 1)) + states,
        // This is for the scratches, since no part is larger than its level.
        open: 2.0 * bytes(layout.len()),
        exit: bytes(layout.rows),
        rows: states / 4.0,
        copied: 0.5,
        completed: 0.0,
        staying: bytes(2),
        fixed: bytes(masks::count(&split) * layout.len()),
        spilled_share: 0.2,
        spilled_values_share: 0.08,
        saved_share: 0.06,
        reading: (0.25 * bytes(layout.len()) + 25.0) * slowness(2.0 * nodes * bytes(layout.len())),
    }
}

impl<const N: usize> OutcomeKernel<N> {
    pub(super) fn new(space: &StoneSpace, control: &Control) -> Result<Self> {
        let fullest_first = |piles: &Piles| Reverse(piles::held(piles).total());
        let (graph, couples) = Graph::new(space, fullest_first, Couples::new, control)?;
        let layout = Layout::new(&graph.split);
        Ok(Self {
            instructions: control.kernel.level()?,
            masks: Masks::new(&space.game, &graph, layout)?,
            scratches: Pool::new(),
            graph,
            couples,
            layout,
        })
    }
}

impl<const N: usize> TileKernel for OutcomeKernel<N> {
    type Workspace = Workspace<N>;

    fn graph(&self) -> &Graph {
        &self.graph
    }

    fn workspace(&self) -> Result<Workspace<N>> {
        let longest = (0..self.graph.exits.len()).map(|band| self.exits_len(band)).max();
        Ok(Workspace {
            tiles: Buffer::zeroed(self.graph.nodes.all.len())?,
            spare: Buffer::zeroed(longest.unwrap_or(0))?,
            corners: Buffer::zeroed(self.padded_nodes() * self.graph.split.emptied_states())?,
            losses: Buffer::zeroed(Losses::len(self))?,
            turned: Buffer::zeroed(setting::turned_len(self))?,
        })
    }

    fn solve(
        &self,
        space: &StoneSpace,
        job: &Job,
        Workspace { tiles, corners, losses, turned, spare }: &mut Workspace<N>,
    ) -> Result<SolvedTier> {
        let Job { tier, wanted, workers, .. } = *job;
        let pinned = job.pin()?;
        let room = Room { losses, turned, spare };
        let setting = Setting::new(space, self, space.living(tier), &pinned, room, workers)?;
        corners.fill(0);
        for level in self.graph.levels.iter().rev() {
            self.solve_level(level, &setting, tiles, corners, workers)?;
        }
        let bands = iproduct!(space.halves(tier), 0..self.graph.exits.len()).collect_vec();
        let slices = workers.try_map(bands, |(living, band)| {
            Ok((bands::slice(space, living, band).slice, self.band(living, band, tiles, corners)?))
        })?;
        let solved = (slices.into_iter())
            .fold(SolvedTier::default(), |solved, (slice, cells)| solved.with(slice, cells));
        if wanted == Wanted::Kept {
            return Ok(solved);
        }
        let tiles = Tiles { layout: self.layout, rows: bytemuck::cast_slice(tiles) };
        Ok(solved.with(Slice::Values, values::by_rank(space, &self.graph, tier, &tiles, workers)?))
    }

    fn read(&self, band: SliceView, living: Counts, node: usize, stones: Counts) -> Result<Value> {
        self.read_band(band, living, node, stones)
    }
}
