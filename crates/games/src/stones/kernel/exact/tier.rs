//! The steps that solve one tier, each shared among the threads.

use std::hint::select_unpredictable;

use itertools::{iproduct, izip};
use stonepurse_engine::error::Result;
use stonepurse_engine::runtime::buffer::Buffer;
use stonepurse_engine::runtime::workers::Workers;
use stonepurse_engine::solve::vectors::Cell;
use stonepurse_engine::store::SolvedTier;

use super::ExactKernel;
use super::setting::Half;
use super::workspace::Workspace;
use crate::stones::kernel::bands;
use crate::stones::kernel::nodes::{TileNode, tile_of};
use crate::stones::piles::Counts;
use crate::stones::space::StoneSpace;

/// The tiles that a thread takes at a time: `COPIED` when it copies whole tiles for exits, and
/// `SKIMMED` when it reads one cell of each tile for a row.
const COPIED: usize = 1 << 10;
const SKIMMED: usize = 1 << 12;

pub(super) struct StoneTier<'a, T> {
    pub space: &'a StoneSpace,
    pub kernel: &'a ExactKernel<T>,
    /// The half with Red to move, and then the half with Green to move. If both sides have equally
    /// many living stones, there is only the first.
    pub halves: Vec<Half<'a, T>>,
    pub workers: &'a Workers<'a>,
}

/// A stretch of the boundary values that one thread writes.
enum Stretch<'a, T> {
    Exits { nodes: &'a [u32], cells: &'a mut [T] },
    Row { followed: usize, first_node: usize, cells: &'a mut [T] },
}

impl<T: Cell> StoneTier<'_, T> {
    /// Solves the tier in the workspace's tiles, and returns its boundary values.
    pub(super) fn solve(&self, workspace: &mut Workspace<T>) -> Result<SolvedTier> {
        for level in self.kernel.graph.levels.iter().rev() {
            self.solve_level(level, workspace)?;
        }
        self.boundary(&workspace.tiles)
    }

    fn boundary(&self, tiles: &[T]) -> Result<SolvedTier> {
        let Self { space, kernel, halves, .. } = self;
        let ExactKernel { graph, shape, .. } = kernel;
        let slices = iproduct!(halves, 0..graph.exits.len())
            .map(|(half, band)| Ok((half, band, Buffer::zeroed(kernel.boundary_len(band))?)));
        let mut slices: Vec<_> = slices.collect::<Result<_>>()?;

        let mut stretches = Vec::new();
        for (half, band, cells) in &mut slices {
            let (exits, rows) = cells.split_at_mut(kernel.exits_len(*band));
            let exits = graph.exits[*band].chunks(COPIED).zip(exits.chunks_mut(COPIED * shape.len));
            stretches.extend(exits.map(|(nodes, cells)| (*half, Stretch::Exits { nodes, cells })));
            for (followed, row) in rows.chunks_exact_mut(kernel.row_len()).enumerate() {
                let runs =
                    (0..).step_by(SKIMMED).zip(row[..graph.nodes.all.len()].chunks_mut(SKIMMED));
                stretches.extend(runs.map(|(first_node, cells)| {
                    (*half, Stretch::Row { followed, first_node, cells })
                }));
            }
        }
        self.workers.for_each(stretches, |(half, stretch)| self.write(half, tiles, stretch))?;
        Ok(slices.into_iter().fold(SolvedTier::default(), |solved, (half, band, cells)| {
            solved.with(bands::slice(space, half.living, band).slice, T::into_cells(cells))
        }))
    }

    /// Copies one stretch of the boundary values out of the solved tiles. If the half has too few
    /// stones for a node, that node's cells stay 0.
    fn write(&self, half: &Half<T>, tiles: &[T], stretch: Stretch<T>) {
        let (shape, nodes) = (&self.kernel.shape, &self.kernel.graph.nodes);
        let tiles = &tiles[tile_of(0, half.side) * shape.stride..];
        let exists = |node: &TileNode| node.left(half.living).is_some();
        match stretch {
            Stretch::Exits { nodes: exits, cells } => {
                for (&node, exit) in exits.iter().zip(cells.chunks_exact_mut(shape.len)) {
                    if exists(&nodes.all[node as usize]) {
                        exit.copy_from_slice(
                            &tiles[2 * node as usize * shape.stride..][..shape.len],
                        );
                    }
                }
            }
            Stretch::Row { followed, first_node, cells } => {
                let first = 2 * first_node * shape.stride
                    + shape.in_tile(Counts { red: 0, green: followed });
                let values = tiles[first..].iter().step_by(2 * shape.stride);
                for (cell, node, &value) in izip!(cells, &nodes.all[first_node..], values) {
                    *cell = select_unpredictable(exists(node), value, T::of(0));
                }
            }
        }
    }
}
