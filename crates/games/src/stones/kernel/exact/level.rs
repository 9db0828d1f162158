//! Solves one level of a tier, in two steps that threads share.
//!
//! A group must be settled by a single thread, and the largest group has a twentieth of all nodes
//! or more. So the first step [starts](super::start) the large groups, cut into runs that the
//! threads share. The second step [settles](mod@super::settle) the large groups, and both starts
//! and settles all the other parts.

use itertools::Itertools;
use stonepurse_engine::error::Result;
use stonepurse_engine::solve::vectors::{Cell, with_simd};

use super::chunk::with_chunks;
use super::scratch::Scratch;
use super::settle::settle;
use super::start::Starter;
use super::sweep::Sweeper;
use super::tier::StoneTier;
use super::workspace::{Open, Workspace};
use crate::stones::kernel::order::{Level, LevelPart};
use crate::stones::kernel::sources::Source;

impl<T: Cell> StoneTier<'_, T> {
    pub(super) fn solve_level(&self, level: &Level, workspace: &mut Workspace<T>) -> Result<()> {
        let shape = &self.kernel.shape;
        let Workspace { tiles, sheets, ways_out } = workspace;
        let (tiles, solved) = tiles.split_at_mut(2 * level.nodes.end * shape.stride);
        let sources = &self.sources(solved);
        let tiles = &mut tiles[2 * level.nodes.start * shape.stride..];
        let mut open = Open { tiles, sheets, ways_out };
        let parts = level.parts.iter().map(|part| (part, open.split_off(shape, part.nodes.len())));
        let mut parts = parts.filter(|(part, _)| self.has_positions(part)).collect_vec();

        let mut runs = Vec::new();
        for (part, open) in &mut parts {
            let Some(len) = part.run_nodes else { continue };
            let mut open = open.reborrow();
            for first in part.nodes.clone().step_by(len) {
                let nodes = first..part.nodes.end.min(first + len);
                runs.push((*part, open.split_off(shape, nodes.len()), nodes));
            }
        }
        let Self { kernel, halves, .. } = self;
        let starter = |part| Starter { kernel, halves, sources, part };
        let scratch = || Scratch::new(shape, &kernel.readings);
        self.workers.try_map(runs, |(part, open, nodes)| {
            kernel.scratches.lend(scratch, |scratch| starter(part).start(nodes, open, scratch))
        })?;
        self.workers.try_map(parts, |(part, mut open)| {
            kernel.scratches.lend(scratch, |scratch| {
                if part.run_nodes.is_none() {
                    starter(part).start(part.nodes.clone(), open.reborrow(), scratch);
                }
                with_chunks!(shape.span, T, N => with_simd!(kernel.instructions, simd => {
                    settle(Sweeper::<_, N>(simd), kernel, halves, part, open, &mut scratch.agenda);
                }));
            })
        })?;
        Ok(())
    }

    /// The sources of each half: first `solved`, which holds the tiles of the lower levels, and
    /// then the bands of lower tiers.
    fn sources<'s>(&'s self, solved: &'s [T]) -> Vec<Vec<Source<'s, T>>> {
        let stride = self.kernel.shape.stride;
        let mut sources = Vec::new();
        for half in &self.halves {
            let cells = solved.get(half.replier.index() * stride..).unwrap_or_default();
            sources.push(
                [&[Source { cells, stride: 2 * stride as u16 }], &half.boundaries[..]].concat(),
            );
        }
        sources
    }

    fn has_positions(&self, part: &LevelPart) -> bool {
        let nodes = &self.kernel.graph.nodes.all[part.nodes.clone()];
        nodes
            .iter()
            .cartesian_product(&self.halves)
            .any(|(node, half)| node.left(half.living).is_some())
    }
}
