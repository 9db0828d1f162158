//! What stays the same while a half of a tier is solved. Red is the side with more living stones, or with
//! equally many.

use stonepurse_engine::model::Side;
use stonepurse_engine::solve::vectors::Cell;
use stonepurse_engine::store::PinnedSlices;

use super::ExactKernel;
use crate::stones::kernel::bands::{self, after_losses};
use crate::stones::kernel::sources::Source;
use crate::stones::piles::Counts;
use crate::stones::space::{StoneSpace, lead};

/// The positions of a tier in which one side is to move.
pub(super) struct Half<'a, T> {
    pub side: Side,
    /// The side whose half this half's moves lead to. It is `side` itself if the tier has only one
    /// half.
    pub replier: Side,
    /// The living stones, with the mover's counted as `red` and the opponent's as `green`.
    pub living: Counts,
    /// The mover's value in endless play (`standing`), and in a finished position (`result`).
    pub standing: T,
    pub result: T,
    /// The bands of lower tiers that this half's captures read, in the order of
    /// [`Sources`](crate::stones::kernel::sources::Sources).
    pub boundaries: Vec<Source<'a, T>>,
    /// For each of the [losses](super::tile::Shape::losses) that the mover has enough stones to
    /// suffer, the row of boundary values that it leads to.
    pub losses: Vec<&'a [T]>,
}

impl<'a, T: Cell> Half<'a, T> {
    pub(super) fn all(
        space: &StoneSpace,
        kernel: &ExactKernel<T>,
        tier: usize,
        pinned: &'a PinnedSlices,
    ) -> Vec<Self> {
        let halves = Side::BOTH.into_iter().zip(space.halves(tier));
        halves.map(|(side, living)| Self::new(space, kernel, side, living, pinned)).collect()
    }

    fn new(
        space: &StoneSpace,
        kernel: &ExactKernel<T>,
        side: Side,
        living: Counts,
        pinned: &'a PinnedSlices,
    ) -> Self {
        let ExactKernel { graph, shape, .. } = kernel;
        let band_of = |band, living| T::in_cells(pinned.slice(bands::slice(space, living, band)));
        let source = |source: Option<_>| Source {
            cells: source.map_or(&[][..], |(band, lower)| band_of(band, lower)),
            stride: shape.len as u16,
        };
        let boundaries = graph.sources.after_captures(&graph.bands, living).map(source).collect();
        let mut losses = Vec::new();
        for lower in after_losses(living, shape.norm - 1) {
            let rows = &band_of(graph.last_band(), lower)[kernel.exits_len(graph.last_band())..];
            losses.extend(rows.chunks_exact(kernel.row_len()));
        }
        let lead = lead(living);
        Self {
            side,
            replier: if living.red == living.green { side } else { !side },
            living,
            standing: T::of(space.game.endless_value(lead).halves()),
            result: T::of(space.game.final_value(lead).halves()),
            boundaries,
            losses,
        }
    }
}
