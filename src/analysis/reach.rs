//! The positions that play can reach from the start, in either colour and with any bank.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use dashmap::DashSet;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::walk::{afford_layers, for_each_layer};
use crate::error::Result;
use crate::model::{Index, Numbered};
use crate::runtime::Control;
use crate::runtime::buffer::Buffer;

/// A bit for each cell of the whole variant's index.
pub(crate) struct Reachable<G: Numbered> {
    index: G::Index,
    /// Each section's first bit.
    starts: Vec<u64>,
    words: Buffer<AtomicU64>,
}

impl<G: Numbered> Reachable<G> {
    pub(crate) fn new(game: &G, control: &Control) -> Result<Self> {
        let index = G::Index::new(game, None)?;
        let mut cells = 0;
        let starts = index.sections().iter().map(|len| (cells, cells += len).0).collect();
        let mut layers = index.layers();
        control.afford(index.positions(), cells as f64 / 8.0)?;
        afford_layers(&layers, control)?;
        let reached = Self { index, starts, words: Buffer::zeroed(cells.div_ceil(64) as usize)? };
        reached.mark(&game.start());
        layers.reverse();
        for_each_layer("tracing", &layers, control, |layer| {
            let mut frontier = reached.index.positions_in(layer);
            frontier =
                frontier.into_par_iter().filter(|position| reached.contains(position)).collect();
            // A position with a flag has no cell, and arises only inside its layer.
            let flagged = DashSet::with_hasher(FxBuildHasher);
            while !frontier.is_empty() {
                control.check()?;
                let expand = |mut found: Vec<G::Position>, position| {
                    game.for_each_move(position, |_, next| {
                        let new = reached
                            .mark(&next)
                            .unwrap_or_else(|| flagged.insert(game.canonical(&next)));
                        if new && game.layer(&next) == game.layer(position) {
                            found.push(next);
                        }
                    });
                    found
                };
                frontier = frontier.par_iter().fold(Vec::new, expand).flatten_iter().collect();
            }
            Ok(())
        })?;
        Ok(reached)
    }

    fn bit(&self, position: &G::Position) -> Option<(&AtomicU64, u64)> {
        let place = self.index.place(position)?;
        let bit = self.starts[place.section] + place.offset;
        Some((&self.words[(bit / 64) as usize], 1 << (bit % 64)))
    }

    /// Whether the mark is new, or `None` if the position has no cell.
    fn mark(&self, position: &G::Position) -> Option<bool> {
        let (word, bit) = self.bit(position)?;
        Some(word.load(Relaxed) & bit == 0 && word.fetch_or(bit, Relaxed) & bit == 0)
    }

    pub(crate) fn contains(&self, position: &G::Position) -> bool {
        self.bit(position).is_some_and(|(word, bit)| word.load(Relaxed) & bit != 0)
    }
}
