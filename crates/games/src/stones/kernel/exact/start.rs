//! *Starting* a node prepares its tiles for [settling](mod@super::settle). It works out the node's
//! *ways out*, which are the best lays that leave the group. It also sets every position to the
//! value of endless play, and fills in the values after a loss of the tile's pile.

use std::ops::Range;

use fearless_simd::prelude::*;
use itertools::izip;
use stonepurse_engine::solve::transpose::transposed;
use stonepurse_engine::solve::vectors::{Cell, HALF, with_simd};

use super::ExactKernel;
use super::chunk::{cut, known, with_chunks};
use super::scratch::{BATCH, Scratch};
use super::setting::Half;
use super::sweep::Sweeper;
use super::tile::Shape;
use super::workspace::Open;
use crate::stones::kernel::nodes::tile_of;
use crate::stones::kernel::order::LevelPart;
use crate::stones::kernel::sources::Source;
use crate::stones::piles::Counts;

/// Starts the nodes of a part.
pub(super) struct Starter<'a, T> {
    pub kernel: &'a ExactKernel<T>,
    pub halves: &'a [Half<'a, T>],
    /// The sources of each half.
    pub sources: &'a [Vec<Source<'a, T>>],
    pub part: &'a LevelPart,
}

impl<T: Cell> Starter<'_, T> {
    /// Starts `nodes`, whose cells `open` holds.
    pub(super) fn start(&self, nodes: Range<usize>, mut open: Open<T>, scratch: &mut Scratch<T>) {
        let ExactKernel { shape, readings, instructions, .. } = self.kernel;
        let Scratch { by_kind, losses, .. } = scratch;
        for first in nodes.clone().step_by(BATCH) {
            let nodes = &(first..nodes.end.min(first + BATCH));
            let open = &mut open.split_off(shape, nodes.len());
            for (half, sources) in self.halves.iter().zip(self.sources) {
                with_chunks!(readings.kind_span, T, N => with_simd!(*instructions, simd => {
                    self.gather(Sweeper::<_, N>(simd), half, sources, nodes, by_kind);
                }));
                with_simd!(*instructions, simd => by_node(simd, &half.losses, first, losses));
                with_chunks!(shape.span, T, N => with_simd!(*instructions, simd => {
                    self.begin(Sweeper::<_, N>(simd), half, nodes, by_kind, losses, open);
                }));
            }
        }
    }

    /// Fills `by_kind`, for each node and kind, with the cell-by-cell minimum of the tiles that the
    /// lays out of the group read.
    #[inline(always)]
    fn gather<S: Simd, const N: usize>(
        &self,
        sweeper: Sweeper<S, N>,
        half: &Half<T>,
        sources: &[Source<T>],
        nodes: &Range<usize>,
        by_kind: &mut [T],
    ) {
        let ExactKernel { graph, shape, readings, lists, .. } = self.kernel;
        let lists = &lists[self.part.number];
        let span = known::<N>(readings.kind_span);
        let per_node = readings.kinds * span;
        let first = nodes.start - self.part.nodes.start;
        let living = half.living;
        let finder = graph.sources.finder(sources);
        for (member, node) in graph.nodes.all[nodes.clone()].iter().enumerate() {
            if let Some(left) = node.left(living) {
                let cells = cut::<N>(span, shape.cells_up_to(left.green));
                let kinds = by_kind[member * per_node..].chunks_exact_mut(span);
                for (tiles, least) in lists.leaving.of(first + member).zip(kinds) {
                    sweeper.least(tiles.iter().map(finder), &mut least[..cells]);
                }
            }
        }
    }

    #[inline(always)]
    fn begin<S: Simd, const N: usize>(
        &self,
        sweeper: Sweeper<S, N>,
        half: &Half<T>,
        nodes: &Range<usize>,
        by_kind: &[T],
        losses: &[T],
        open: &mut Open<T>,
    ) {
        let ExactKernel { graph, shape, readings, masks, placing_of_losses, .. } = self.kernel;
        let Half { side, living, standing, result, .. } = *half;
        let span = known::<N>(shape.span);
        let per_node = readings.kinds * readings.kind_span;
        let losses = losses.chunks_exact(losses.len() / BATCH);
        for (member, node, losses) in izip!(0.., &graph.nodes.all[nodes.clone()], losses) {
            let Some(left) = node.left(living) else { continue };
            let tile = tile_of(member, side);
            let ways_out =
                &mut open.ways_out[tile * span..][..cut::<N>(span, shape.cells_up_to(left.green))];
            let can_be_short = shape.can_be_short(left.red);
            let masks = readings.masks_for(masks, left.red);
            let lays =
                readings.of_kinds.lays(0, can_be_short, &by_kind[member * per_node..], masks);
            sweeper.worst(lays, ways_out);
            for_each_end(shape, left, node.room.into(), |stones| {
                ways_out[shape.in_sheet(stones)] = -result;
            });
            sweeper.fill(&mut open.sheets[tile * span..][..span], standing);
            let tile = &mut open.tiles[tile * shape.stride..];
            sweeper.fill(&mut tile[..span], standing);
            placing_of_losses.apply::<S, T, N>(sweeper.0, losses, tile);
        }
    }
}

/// Transposes the cells that `rows` have for a batch of nodes from `first_node` on, so that each
/// node's cells lie together in `out`.
#[inline(always)]
fn by_node<S: Simd, T: Cell>(simd: S, rows: &[&[T]], first_node: usize, out: &mut [T]) {
    let per_node = out.len() / BATCH;
    for at in (0..per_node).step_by(HALF) {
        let mut block = [T::HalfVector::<S>::splat(simd, T::of(0)); HALF];
        for (vector, row) in block.iter_mut().zip(rows.iter().skip(at)) {
            *vector = T::load_half(simd, &row[first_node..]);
        }
        for (vector, out) in transposed(block).iter().zip(out.chunks_exact_mut(per_node)) {
            vector.store_slice(&mut out[at..at + HALF]);
        }
    }
}

/// Visits the states of the tile's pile in which neither side can lay. `left` is the stones outside
/// the outer piles, and one turn could put `room` stones into the outer piles.
#[inline(always)]
fn for_each_end(shape: &Shape, left: Counts, room: usize, mut visit: impl FnMut(Counts)) {
    if left.total() < shape.norm {
        visit(left);
    }
    for height in shape.cramped_from(room)..shape.norm {
        let room = shape.norm - height + room;
        let is_stuck = |reserve: usize| reserve == 0 || reserve > room;
        for red in height.saturating_sub(left.green)..=height.min(left.red) {
            let stones = Counts { red, green: height - red };
            let reserves = left - stones;
            if is_stuck(reserves.red) && is_stuck(reserves.green) {
                visit(stones);
            }
        }
    }
}
