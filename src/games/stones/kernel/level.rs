//! Solves one level of a tier, in two steps that threads share.
//!
//! One thread must settle a whole group, and the largest has a twentieth of all nodes or more. So the
//! large groups are started first, in pieces. Then they are settled, beside all of the other parts.

use std::ops::Range;

use itertools::{Itertools, izip};

use super::group::{self, Phases, Task};
use super::order::{Level, Part};
use super::tier::TierPass;
use super::workspace::Tiles;
use crate::error::Result;
use crate::model::BySide;
use crate::solve::vectors::{Cell, cut, with_simd};

/// A part with its tiles, and if it is a large group, the ways out that wait for the second step.
struct OpenPart<'a, T> {
    part: &'a Part,
    tiles: BySide<&'a mut [T]>,
    ways_out: Vec<T>,
}

impl<T: Cell> TierPass<'_, T> {
    pub(super) fn solve_level(&self, level: &Level, tiles: &mut Tiles<T>) -> Result<()> {
        let stride = self.setting.graph.shape.stride;
        let tiles = tiles.starting_at(level.nodes.start * stride);
        let BySide { red, green } =
            tiles.map(|tiles| tiles.split_at_mut(level.nodes.len() * stride));
        let done = BySide { red: &*red.1, green: &*green.1 };
        let open = self
            .cut(BySide { red: red.0, green: green.0 }, level.parts.iter().map(|part| &part.nodes));
        let has_positions =
            |part: &Part| part.nodes.clone().any(|node| self.setting.left(node).is_some());
        let open = level.parts.iter().zip(open).filter(|(part, _)| has_positions(part));
        let mut parts =
            open.map(|(part, tiles)| OpenPart { part, tiles, ways_out: Vec::new() }).collect_vec();

        let large = parts.iter_mut().filter(|open| !open.part.pieces.is_empty());
        self.crew
            .for_each(large.flat_map(|open| self.pieces(open, done)), |task| self.run(task))?;
        self.crew.for_each(parts, |OpenPart { part, tiles, ways_out }| {
            let (phases, mut ways_out) = match part.pieces[..] {
                [] => (Phases::Both, self.ways_out(part)),
                _ => (Phases::Settle, ways_out),
            };
            self.run(Task {
                groups: &part.groups,
                phases,
                open: tiles,
                done,
                ways_out: &mut ways_out,
            });
        })
    }

    /// The tasks that start a large group.
    fn pieces<'a>(
        &self,
        open: &'a mut OpenPart<T>,
        done: BySide<&'a [T]>,
    ) -> impl Iterator<Item = Task<'a, T>> {
        let OpenPart { part, tiles: BySide { red, green }, ways_out } = open;
        *ways_out = self.ways_out(part);
        let ways_out = cut(ways_out, part.pieces.iter().map(|nodes| self.ways_out_len(nodes)));
        let tiles = self.cut(BySide { red, green }, part.pieces.iter());
        izip!(part.pieces.chunks(1), tiles, ways_out).map(move |(groups, open, ways_out)| Task {
            groups,
            phases: Phases::Start,
            open,
            done,
            ways_out,
        })
    }

    /// The tiles of each of some consecutive runs of nodes.
    fn cut<'a, 'n>(
        &self,
        tiles: BySide<&'a mut [T]>,
        runs: impl Iterator<Item = &'n Range<usize>> + Clone,
    ) -> Vec<BySide<&'a mut [T]>> {
        let lens = runs.map(|nodes| nodes.len() * self.setting.graph.shape.stride);
        let BySide { red, green } = tiles.map(|tiles| cut(tiles, lens.clone()));
        red.into_iter().zip(green).map(|(red, green)| BySide { red, green }).collect()
    }

    fn ways_out_len(&self, nodes: &Range<usize>) -> usize {
        2 * nodes.len() * self.setting.graph.shape.span
    }

    /// Room for those of any group of a part.
    fn ways_out(&self, part: &Part) -> Vec<T> {
        bytemuck::zeroed_vec(
            part.groups.iter().map(|nodes| self.ways_out_len(nodes)).max().unwrap_or(0),
        )
    }

    fn run(&self, task: Task<T>) {
        with_simd!(self.instructions, simd => group::solve(simd, self.setting, task));
    }
}
