//! *Settling* a part solves its couples, sweep after sweep, until none is stale. A couple is
//! *stale* if it reads a tile that has changed since.
//!
//! The fullest contents of a group come first. So a lay that stays in the group reads a couple that
//! the first sweep has solved already, unless the lay empties a pile. Only such exits need to begin
//! with the value of endless play.

use std::iter::zip;

use fearless_simd::Simd;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{BySide, Side};
use stonepurse_engine::runtime::buffer::{Buffer, prefetch, prefetch_all};

use super::OutcomeKernel;
use super::bits::Bits;
use super::couples::{Couple, Couples};
use super::finder::TileSource;
use super::gather::good_lays;
use super::layout::{LANES, NodeTiles, Rows};
use super::pair::Pair;
use super::setting::Setting;
use crate::stones::kernel::graph::Graph;
use crate::stones::kernel::nodes::TileNode;
use crate::stones::kernel::order::LevelPart;

/// The tiles that a member reads are asked for this many members earlier.
const AHEAD: usize = 2;

/// A tile of more than one cache line need not begin with one.
#[inline(always)]
fn prefetch_tile<const N: usize>(tile: &Rows<N>) {
    prefetch_all(tile.as_flattened());
    if N > 2 {
        prefetch(&tile[N - 1][LANES - 1]);
    }
}

/// The memory that a thread needs for one part.
pub(super) struct Scratch<const N: usize> {
    /// For each member and side, the cells with a good lay that leaves the group.
    ways_out: Buffer<NodeTiles<N>>,
    /// The same with the lays that stay, as they were at the member's last update.
    good: Buffer<NodeTiles<N>>,
    is_stale: Vec<bool>,
}

impl<const N: usize> Scratch<N> {
    pub(super) fn new(graph: &Graph) -> Result<Self> {
        let parts = graph.levels.iter().flat_map(|level| &level.parts);
        let largest = parts.map(|part| part.nodes.len()).max().unwrap_or(0);
        let (ways_out, good) = (Buffer::zeroed(largest)?, Buffer::zeroed(largest)?);
        Ok(Self { ways_out, good, is_stale: Vec::new() })
    }
}

pub(super) struct Settler<'a, S, const N: usize> {
    simd: S,
    kernel: &'a OutcomeKernel<N>,
    setting: &'a Setting<'a, N>,
    part: &'a LevelPart,
    nodes: &'a [TileNode],
    couples: &'a Couples,
}

impl<'a, S: Simd, const N: usize> Settler<'a, S, N> {
    #[inline(always)]
    pub(super) fn new(
        simd: S,
        kernel: &'a OutcomeKernel<N>,
        setting: &'a Setting<'a, N>,
        part: &'a LevelPart,
    ) -> Self {
        let nodes = &kernel.graph.nodes.all[part.nodes.clone()];
        Self { simd, kernel, setting, part, nodes, couples: &kernel.couples[part.number] }
    }

    /// The masks for each side's lays from a node. They are of no use for a tile that does not
    /// exist.
    #[inline(always)]
    fn laying(&self, node: &TileNode) -> BySide<&'a [Rows<N>]> {
        BySide::from_fn(|side| self.setting.hands[side][usize::from(node.held.red)].laying)
    }

    /// Works out the members' ways out, and begins their `tiles`.
    #[inline(always)]
    pub(super) fn start(
        &self,
        sources: &[TileSource<N>],
        tiles: &mut [NodeTiles<N>],
        scratch: &mut Scratch<N>,
    ) {
        let Self { simd, kernel, setting, couples, .. } = *self;
        let numbering = &kernel.graph.sources;
        let find = |id| {
            let (source, number) = numbering.split(id);
            sources[source].get(number)
        };
        setting.losses.write(simd, &kernel.masks, self.part.nodes.start, tiles);
        for (member, (node, ways_out)) in zip(self.nodes, &mut *scratch.ways_out).enumerate() {
            if self.nodes.get(member + AHEAD).is_some_and(|node| setting.has(node)) {
                for &id in couples.leaving.of(member + AHEAD).0 {
                    let BySide { red, green } = find(id);
                    prefetch_tile(red);
                    prefetch_tile(green);
                }
            }
            if setting.has(node) {
                let (laying, parts) = (self.laying(node), couples.leaving.of(member));
                let good = good_lays(simd, &kernel.masks.triangles, laying, parts, find);
                *ways_out = [good.red.rows(), good.green.rows()];
            }
        }
        for &Couple { members: [one, other], has_exit } in &couples.all {
            for [red, green] in [[one, other], [other, one]].into_iter().filter(|_| has_exit) {
                if let Some(pair) = self.pair(red as usize) {
                    let tile = &mut tiles[red as usize][0];
                    *tile = pair.endless(Side::Red, tile).rows();
                    let tile = &mut tiles[green as usize][1];
                    *tile = pair.endless(Side::Green, tile).rows();
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn settle(&self, tiles: &mut [NodeTiles<N>], scratch: &mut Scratch<N>) {
        let Scratch { ways_out, good, is_stale } = scratch;
        let (ways_out, good) = (&ways_out[..tiles.len()], &mut good[..tiles.len()]);
        is_stale.clear();
        is_stale.resize(self.couples.all.len(), true);
        let mut is_first = true;
        while is_stale.contains(&true) {
            for (number, couple) in self.couples.all.iter().enumerate() {
                let [one, other] = couple.members.map(|member| member as usize);
                if !std::mem::take(&mut is_stale[number]) || !self.setting.has(&self.nodes[one]) {
                    continue;
                }
                let mut is_new = [[is_first; 2]; 2];
                for (member, is_new) in zip([one, other], &mut is_new) {
                    let new = self.good(member, &ways_out[member], tiles);
                    let [red, green] = &mut good[member];
                    is_new[0] |= new.red.differs_from(Bits::load(self.simd, red));
                    is_new[1] |= new.green.differs_from(Bits::load(self.simd, green));
                    (*red, *green) = (new.red.rows(), new.green.rows());
                }
                let mut has_changed = false;
                for (red, green, is_new) in [
                    (one, other, is_new[0][0] | is_new[1][1]),
                    (other, one, is_new[1][0] | is_new[0][1]),
                ] {
                    has_changed |= is_new && self.update(red, green, tiles, good);
                }
                if has_changed && (couple.has_exit || !is_first) {
                    for &reader in self.couples.readers.joined(number..number + 1) {
                        is_stale[reader as usize] = true;
                    }
                }
            }
            is_first = false;
        }
    }

    #[inline(always)]
    fn pair(&self, member: usize) -> Option<Pair<'a, S, N>> {
        Pair::new(self.simd, self.kernel, self.setting, &self.nodes[member])
    }

    /// The cells in which each side has a good lay from `member` into the outer piles.
    #[inline(always)]
    fn good(
        &self,
        member: usize,
        [red, green]: &NodeTiles<N>,
        tiles: &[NodeTiles<N>],
    ) -> BySide<Bits<S, N>> {
        let simd = self.simd;
        let mut good = BySide::both(Bits::splat(simd, 0));
        let parts = self.couples.staying.of(member);
        if !parts.0.is_empty() {
            let find = |target: u32| {
                let [red, green] = &tiles[target as usize];
                BySide { red: green, green: red }
            };
            let laying = self.laying(&self.nodes[member]);
            good = good_lays(simd, &self.kernel.masks.triangles, laying, parts, find);
        }
        BySide {
            red: good.red | Bits::load(simd, red),
            green: good.green | Bits::load(simd, green),
        }
    }

    /// Solves the pair of Red's tile of the member `red` and Green's of the member `green`, and
    /// returns whether either has changed.
    #[inline(always)]
    fn update(
        &self,
        red: usize,
        green: usize,
        tiles: &mut [NodeTiles<N>],
        good: &[NodeTiles<N>],
    ) -> bool {
        let simd = self.simd;
        let Some(pair) = self.pair(red) else { return false };
        let good = BySide {
            red: Bits::load(simd, &good[red][0]),
            green: Bits::load(simd, &good[green][1]),
        };
        let old = BySide { red: &tiles[red][0], green: &tiles[green][1] };
        let new = pair.solve(good, self.nodes[red].room.into(), old);
        let changes = new.red ^ Bits::load(simd, old.red) | new.green ^ Bits::load(simd, old.green);
        (tiles[red][0], tiles[green][1]) = (new.red.rows(), new.green.rows());
        changes.differs_from(Bits::splat(simd, 0))
    }
}
