//! What stays the same while one tier is solved. Red is the side with more living stones, or with
//! equally many.

use stonepurse_engine::model::{BySide, Side, Value};
use stonepurse_engine::solve::vectors::Cell;
use stonepurse_engine::store::PinnedSlices;

use super::boundary;
use super::graph::Graph;
use super::sources::Source;
use crate::stones::piles::Counts;
use crate::stones::space::StoneSpace;

pub(super) struct Setting<'a, T> {
    pub space: &'a StoneSpace,
    pub graph: &'a Graph,
    /// Each side's stones in each cell of a sheet.
    pub counts: BySide<&'a [T]>,
    pub masks: &'a [T],
    /// The half with Red to move, and then the half with Green to move. If both sides have equally
    /// many living stones, there is only the first.
    pub halves: Vec<Half<'a, T>>,
}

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
    /// [`Sources`](super::sources::Sources).
    pub boundaries: Vec<Source<'a, T>>,
    /// For each of the [losses](super::tile::Shape::losses) that the mover has enough stones to
    /// suffer, the row of boundary values that it leads to.
    pub losses: Vec<&'a [T]>,
}

/// The living stones after Red has lost 1, 2, … `reach` stones, as far as Red has that many.
pub(super) fn after_losses(living: Counts, reach: usize) -> impl Iterator<Item = Counts> {
    (1..=reach.min(living.red)).map(move |lost| Counts { red: living.red - lost, ..living })
}

impl<'a, T: Cell> Half<'a, T> {
    pub(super) fn all(
        space: &StoneSpace,
        graph: &Graph,
        tier: usize,
        pinned: &'a PinnedSlices,
    ) -> Vec<Self> {
        let halves = Side::BOTH.into_iter().zip(space.halves(tier));
        halves.map(|(side, living)| Self::new(space, graph, side, living, pinned)).collect()
    }

    fn new(
        space: &StoneSpace,
        graph: &Graph,
        side: Side,
        living: Counts,
        pinned: &'a PinnedSlices,
    ) -> Self {
        let shape = &graph.shape;
        let band_of =
            |living, band| T::in_cells(pinned.slice(boundary::slice(space, living, band)));
        let mut boundaries = Vec::new();
        for (band, &reach) in graph.bands.0.iter().enumerate() {
            let lower = after_losses(living.swapped(), reach).map(|lower| band_of(lower, band));
            // The opponent cannot lose more stones than are living, so the sources for larger
            // losses are never read, and stay empty.
            let all = lower.chain(std::iter::repeat(&[][..])).take(reach);
            boundaries.extend(all.map(|cells| Source { cells, stride: shape.len as u16 }));
        }
        boundaries.resize(graph.sources.len() - 1, Source { cells: &[], stride: 0 });
        let mut losses = Vec::new();
        for lower in after_losses(living, shape.norm - 1) {
            let rows = &band_of(lower, graph.last_band())[graph.exits_len(graph.last_band())..];
            losses.extend(rows.chunks_exact(graph.row_len()));
        }
        let lead = Value::points(living.red as i16 - living.green as i16);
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
