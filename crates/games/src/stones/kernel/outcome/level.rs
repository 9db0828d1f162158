//! Solves one level of a tier. Threads share its parts.

use itertools::Itertools;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::BySide;
use stonepurse_engine::runtime::workers::Workers;
use stonepurse_engine::solve::vectors::with_simd;

use super::OutcomeKernel;
use super::boundary::Corner;
use super::finder::TileSource;
use super::layout::{LANES, NodeTiles};
use super::setting::Setting;
use super::settle::{Scratch, Settler};
use crate::stones::kernel::order::Level;

impl<const N: usize> OutcomeKernel<N> {
    /// `tiles` and `corners` are those of all nodes. The level's corners must be 0.
    pub(super) fn solve_level(
        &self,
        level: &Level,
        setting: &Setting<N>,
        tiles: &mut [NodeTiles<N>],
        corners: &mut [Corner],
        workers: &Workers,
    ) -> Result<()> {
        let (tiles, solved) = tiles.split_at_mut(level.nodes.end);
        let solved = solved.as_flattened().as_flattened().as_flattened();
        let replies = BySide { red: solved.get(N * LANES..).unwrap_or_default(), green: solved };
        let sources =
            &[&[TileSource::new(replies, 2 * N * LANES)], &setting.boundaries[..]].concat();

        let mut tiles = &mut tiles[level.nodes.start..];
        let by_state = corners.chunks_exact_mut(self.padded_nodes());
        let mut corners = by_state.map(|corners| &mut corners[level.nodes.clone()]).collect_vec();
        let mut parts = Vec::new();
        for part in &level.parts {
            let own = ..part.nodes.len();
            let tiles = tiles.split_off_mut(own).expect("the level has these nodes");
            let corners = corners.iter_mut().filter_map(|all| all.split_off_mut(own)).collect_vec();
            if self.graph.nodes.all[part.nodes.clone()].iter().any(|node| setting.has(node)) {
                parts.push((part, tiles, corners));
            }
        }
        let scratch = || Scratch::new(&self.graph);
        workers.try_map(parts, |(part, tiles, corners)| {
            self.scratches.lend(scratch, |scratch| {
                with_simd!(self.instructions, simd => {
                    Settler::new(simd, self, setting, part).start(sources, tiles, scratch);
                });
                with_simd!(self.instructions, simd => {
                    Settler::new(simd, self, setting, part).settle(tiles, scratch);
                });
                self.note_corners(tiles, corners);
            })
        })?;
        Ok(())
    }
}
