//! Where values live: the traits to look them up and to stream them, and each game's index.

use std::fmt;

use crate::error::{Error, Result};
use crate::model::{Game, Value, Variant};

/// Exact values of a game's positions: a [`Solution`](crate::Solution), a
/// [`Table`](crate::Table) or a [`Reference`](crate::Reference).
pub trait Values: Sync {
    /// The game that they belong to.
    type Game: Game;

    /// The game, with its rules.
    fn game(&self) -> &Self::Game;

    /// The value for the side to move, or `None` if the position is not covered.
    ///
    /// # Errors
    /// If the value cannot be fetched, as from a damaged file.
    fn get(&self, position: &PositionOf<Self>) -> Result<Option<Value>>;

    /// The value for the side to move.
    ///
    /// # Errors
    /// As [`get`](Self::get), and [`Error::Outside`] if the position is not covered.
    fn value(&self, position: &PositionOf<Self>) -> Result<Value> {
        self.get(position)?.ok_or_else(|| Error::Outside(position.to_string()))
    }
}

pub(crate) type PositionOf<V> = <<V as Values>::Game as Game>::Position;

/// Values that cover whole layers of an index, which can therefore be listed.
pub trait Indexed: Values<Game: Numbered> {
    #[doc(hidden)]
    fn index(&self) -> &<Self::Game as Numbered>::Index;
}

/// A game whose positions have a perfect index.
pub trait Numbered: Variant {
    #[doc(hidden)]
    type Index: Index<Self>;
}

/// One cell of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub section: usize,
    pub offset: u64,
}

/// Positions that play can leave but never come back to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    /// The two sides' living stones, the larger number first.
    Living(u32, u32),
    /// The coins or seeds in play.
    InPlay(u32),
    /// The coins placed, in stage one.
    Placed(u32),
}

impl fmt::Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Living(more, fewer) => write!(f, "{more}:{fewer}"),
            Self::InPlay(count) | Self::Placed(count) => write!(f, "{count}"),
        }
    }
}

/// Numbers the positions of a variant, or of its endgame. Cells hold what is *still to come*:
/// the value minus the standing. `docs/table-format.md` describes each game's order.
pub trait Index<G: Game>: Sized + Send + Sync {
    /// Whether neighbouring cells are so alike that their differences compress better.
    const SMOOTH: bool = false;

    /// Is quick and small whatever the rules, and refuses more than [`MAX_CELLS`].
    fn new(game: &G, up_to: Option<u32>) -> Result<Self>;

    /// The smallest `up_to` that covers a position and all that follows it. `None` is the whole.
    fn needs(position: &G::Position) -> Option<u32>;

    /// The variant that is numbered.
    fn game(&self) -> &G;

    fn up_to(&self) -> Option<u32>;

    /// The cells in each section.
    fn sections(&self) -> &[u64];

    /// The layers with their sizes. Play goes from later ones to earlier ones.
    fn layers(&self) -> Vec<(Layer, u64)>;

    /// Visits a layer's positions without a flag, with Red to move where the turn is free.
    fn for_each_in(&self, layer: Layer, visit: impl FnMut(G::Position));

    /// The same, until `visit` fails.
    fn try_for_each_in(
        &self,
        layer: Layer,
        mut visit: impl FnMut(G::Position) -> Result<()>,
    ) -> Result<()> {
        let mut outcome = Ok(());
        self.for_each_in(layer, |position| {
            if outcome.is_ok() {
                outcome = visit(position);
            }
        });
        outcome
    }

    fn positions_in(&self, layer: Layer) -> Vec<G::Position> {
        let mut positions = Vec::new();
        self.for_each_in(layer, |position| positions.push(position));
        positions
    }

    /// The positions that differ from one of [`positions_in`](Self::positions_in) by a flag.
    fn with_flags(&self, _position: &G::Position) -> Vec<G::Position> {
        Vec::new()
    }

    /// The cell of a position, if it has one of its own.
    fn place(&self, position: &G::Position) -> Option<Place>;

    /// What is still to come at a position of `game`, which shares endgames with this index's.
    fn to_come(
        &self,
        game: &G,
        position: &G::Position,
        cell: impl Fn(Place) -> Result<i16>,
    ) -> Result<Option<Value>>;

    /// The count that users see, which leaves out stage one.
    fn positions(&self) -> u64;
}

/// More cells than any machine holds, and few enough to be counted exactly in an `f64`.
const MAX_CELLS: f64 = (1u64 << 48) as f64;

pub(crate) fn check_size(positions: f64) -> Result<()> {
    if positions > MAX_CELLS {
        return Err(Error::TooLarge { positions, needed: positions, allowed: None });
    }
    Ok(())
}

/// Takes numbered streams of cells, each from its beginning to its end.
pub trait Sink {
    fn write(&mut self, stream: usize, cells: &[i16]) -> Result<()>;
}

/// Gives back what a [`Sink`] took.
pub trait Source {
    fn read(&mut self, stream: usize, cells: &mut [i16]) -> Result<()>;
}

/// Keeps the finished steps of a solve, a stream each, so that it can go on after a stop.
pub(crate) trait Journal: Sink + Source {
    /// Announces the cells of every step, and returns how many steps are there already.
    fn begin(&mut self, lens: &[u64]) -> Result<usize>;
}
