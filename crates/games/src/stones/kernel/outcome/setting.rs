//! What stays the same while one tier is solved. Red is the side with more living stones, or with
//! equally many.

use stonepurse_engine::error::Result;
use stonepurse_engine::model::{BySide, Side, Value};
use stonepurse_engine::runtime::workers::Workers;
use stonepurse_engine::solve::vectors::with_simd;
use stonepurse_engine::store::PinnedSlices;

use super::OutcomeKernel;
use super::boundary::{self, words};
use super::finder::TileSource;
use super::layout::{Layout, Rows, is_good, seen_by, turn_round};
use super::losses::Losses;
use super::masks::Hand;
use crate::stones::Stones;
use crate::stones::kernel::bands;
use crate::stones::kernel::nodes::TileNode;
use crate::stones::piles::Counts;
use crate::stones::space::{StoneSpace, lead};

pub(super) struct Setting<'a, const N: usize> {
    pub living: Counts,
    /// For each side to move, the cells in which endless play is good for it, and those in which
    /// the end of the game is.
    pub endless: BySide<Rows<N>>,
    pub ended: BySide<Rows<N>>,
    /// Each side's hand, by its stones in the outer piles. If those are more than it has, the hand
    /// is of no use.
    pub hands: BySide<Vec<Hand<'a, N>>>,
    pub losses: Losses<'a>,
    /// The bands of lower tiers that captures read, in the order of
    /// [`Sources`](crate::stones::kernel::sources::Sources).
    pub boundaries: Vec<TileSource<'a, N>>,
}

/// The parts of a workspace that a setting fills.
pub(super) struct Room<'a> {
    pub losses: &'a mut [u32],
    pub turned: &'a mut [u32],
    /// What is read in place of a tier that does not exist, for a tile that does not exist either.
    pub spare: &'a [u32],
}

/// The words that [`Room::turned`] needs.
pub(super) fn turned_len<const N: usize>(kernel: &OutcomeKernel<N>) -> usize {
    let reaches = kernel.graph.bands.0.iter().enumerate();
    reaches.map(|(band, reach)| reach * kernel.exits_len(band)).sum()
}

impl<'a, const N: usize> Setting<'a, N> {
    pub(super) fn new(
        space: &StoneSpace,
        kernel: &'a OutcomeKernel<N>,
        living: Counts,
        pinned: &'a PinnedSlices,
        Room { losses, turned, spare }: Room<'a>,
        workers: &Workers,
    ) -> Result<Self> {
        let OutcomeKernel { graph, layout, .. } = kernel;
        let band_of = |band, living| words(pinned.slice(bands::slice(space, living, band)));
        let last_band = |living| band_of(graph.last_band(), living);

        // A capture that leaves Green with more living stones than Red leads to a tier in which the
        // colours are exchanged. Its exits are turned round first.
        let mut to_turn = Vec::new();
        let mut room = &mut *turned;
        for (band, lower) in graph.sources.after_captures(&graph.bands, living.swapped()).flatten()
        {
            if boundary::mover(lower) == Side::Green {
                let turned = room.split_off_mut(..kernel.exits_len(band)).expect("it has room");
                to_turn.push((band_of(band, lower), turned));
            }
        }
        workers.for_each(to_turn, |(exits, turned)| {
            with_simd!(kernel.instructions, _simd => turn_exits(*layout, exits, turned));
        })?;
        let mut turned = &*turned;
        let BySide { red, green } = BySide::from_fn(|side| {
            let mut rows = |(band, lower)| match boundary::mover(lower) == side {
                true => turned.split_off(..kernel.exits_len(band)).expect("it is turned"),
                false => band_of(band, lower),
            };
            let sources = graph.sources.after_captures(&graph.bands, seen_by(side, living));
            sources.map(|source| source.map_or(spare, &mut rows)).collect::<Vec<_>>()
        });
        let boundaries = std::iter::zip(red, green)
            .map(|(red, green)| TileSource::new(BySide { red, green }, layout.rows))
            .collect();

        let good = |judge: fn(&Stones, Value) -> Value| {
            BySide::from_fn(|mover| {
                let value = judge(&space.game, lead(seen_by(mover, living)));
                layout.tile(|asker, _| is_good(mover, value, asker))
            })
        };
        Ok(Self {
            living,
            hands: BySide::from_fn(|side| {
                let hand = |held| kernel.masks.hand(side, living[side].saturating_sub(held));
                (0..=living.red).map(hand).collect()
            }),
            endless: good(Stones::endless_value),
            ended: good(Stones::final_value),
            losses: Losses::new(kernel, living, last_band, losses, workers)?,
            boundaries,
        })
    }

    /// Whether the tier has the stones for either tile of a node.
    #[inline(always)]
    pub(super) fn has(&self, TileNode { held, .. }: &TileNode) -> bool {
        (usize::from(held.red.max(held.green)) <= self.living.red)
            & (usize::from(held.red.min(held.green)) <= self.living.green)
    }
}

#[inline(always)]
fn turn_exits(layout: Layout, exits: &[u32], turned: &mut [u32]) {
    let turned = turned[layout.padding..].chunks_exact_mut(layout.rows);
    for (exit, turned) in exits[layout.padding..].chunks_exact(layout.rows).zip(turned) {
        turn_round(exit, turned);
    }
}
