//! A lay has an *outer part*: its stones for the outer piles, which choose the tile that is read.
//! Its stones for the tile's own pile *complete* the outer part, and choose the cell in that tile.
//!
//! Outer parts that can be completed in the same ways are of one *kind*. So a kernel first takes
//! the best of their tiles, cell by cell, and then reads the result as if it were a single tile.

use itertools::iproduct;

use super::split::Split;
use crate::stones::Stones;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Kind {
    pub stones: usize,
    /// Whether the outer part is spread enough to be a lay by itself. Otherwise it needs a stone in
    /// the tile's pile.
    pub is_whole: bool,
}

pub(super) struct Kinds {
    /// The kinds that can occur, by rising stones, and for equal stones with the whole kind first.
    pub all: Vec<Kind>,
    /// The most stones of a lay that may go into a single pile.
    pub most_unspread: usize,
}

impl Kinds {
    pub(super) fn new(game: &Stones, split: &Split) -> Self {
        let most_unspread =
            (1..=split.hand).take_while(|&size| !game.hand(size as u32).spread).count();
        let mut kinds = Self { all: Vec::new(), most_unspread };
        let fits = || split.outer.iter().map(|&norm| game.rules.fit(norm) as usize);
        for (stones, piles) in iproduct!(1..=split.hand.min(fits().sum()), [2, 1]) {
            let occurs = match piles {
                1 => fits().any(|fit| stones <= fit),
                _ => stones > 1 && split.outer.len() > 1,
            };
            let kind = kinds.kind(stones, piles);
            if occurs && (kind.is_whole || stones < split.hand) && !kinds.all.contains(&kind) {
                kinds.all.push(kind);
            }
        }
        kinds
    }

    fn kind(&self, stones: usize, piles: usize) -> Kind {
        Kind { stones, is_whole: piles > 1 || stones <= self.most_unspread }
    }

    /// The number of the kind of an outer part that lays `stones` into this many `piles`, or `None`
    /// if that part has no stones or cannot be completed.
    #[inline]
    pub(super) fn number(&self, stones: usize, piles: usize) -> Option<usize> {
        self.all.iter().position(|&kind| kind == self.kind(stones, piles))
    }
}
