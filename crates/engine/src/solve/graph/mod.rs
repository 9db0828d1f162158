//! A solved tier as a graph on ranks: each position's value, and what its moves are worth.
//!
//! The plain rules give the graph of any tier. A game may bring a quicker way, which lists each
//! kind of move once by the plain rules and then applies that move directly to ranks.

mod actions;
mod plain;

pub use self::actions::Actions;
pub use self::plain::PlainGraph;
use super::{Plan, Slices, Solvable};
use crate::error::Result;
use crate::model::Value;
use crate::runtime::Control;

/// What a move is worth. Moves compare first by what is still to come if they are played. At a tie,
/// a move that makes *progress*, by leaving the tier or ending the game, is worth more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MoveWorth(i64);

impl MoveWorth {
    /// Less than the worth of any move.
    pub const NONE: Self = Self(i64::MIN);

    /// The worth of a move that leaves `to_come` for the mover, counting what the move itself
    /// gains.
    #[inline(always)]
    pub fn new(to_come: Value, is_progress: bool) -> Self {
        Self(2 * i64::from(to_come.halves()) + i64::from(is_progress))
    }

    /// What is still to come for the mover if the move is played.
    #[inline(always)]
    pub fn to_come(self) -> Value {
        Value::from_halves((self.0 >> 1) as i32)
    }

    #[inline(always)]
    pub(crate) fn is_progress(self) -> bool {
        self.0 & 1 == 1
    }

    /// The worth in two bytes, which compare in the same order. A worth that does not fit is
    /// clamped, since it can only come from a wrong value.
    #[inline(always)]
    pub fn packed(self) -> i16 {
        self.0.clamp(i16::MIN.into(), i16::MAX.into()) as i16
    }

    /// The inverse of [`packed`](Self::packed).
    #[inline(always)]
    pub fn unpacked(packed: i16) -> Self {
        Self(packed.into())
    }
}

/// A move inside a tier: `| the rank that it leads to: 40 | its action: 24 |`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge(u64);

impl Edge {
    const ACTION_BITS: u32 = 24;
    pub(crate) const MOST_RANKS: u64 = 1 << (u64::BITS - Self::ACTION_BITS);

    /// An edge that leads to `rank` by the move with the number `action`.
    #[inline(always)]
    pub fn new(rank: u64, action: u32) -> Self {
        debug_assert!(rank < Self::MOST_RANKS && action < 1 << Self::ACTION_BITS);
        Self(rank << Self::ACTION_BITS | u64::from(action))
    }

    #[inline(always)]
    pub(crate) fn rank(self) -> u64 {
        self.0 >> Self::ACTION_BITS
    }

    /// The move's number among the [`Actions`], or 0 in a graph that was made without actions.
    #[inline(always)]
    pub fn action(self) -> u32 {
        self.0 as u32 % (1 << Self::ACTION_BITS)
    }
}

/// A position, as the graph of its tier lists it.
pub struct Node<'a> {
    /// The position's rank in its tier.
    pub rank: u64,
    /// What is still to come at the position, according to the stored values.
    pub to_come: Value,
    /// The worth of the best move, or of the result if the game is over. If the stored values are
    /// right, it agrees with `to_come`.
    pub best: Option<MoveWorth>,
    /// `false` only if play can never come back to the position.
    pub can_cycle: bool,
    /// The position's moves. `None` if the game is over, or if the position stands for a position
    /// of a lower tier.
    pub moves: Option<&'a dyn Moves>,
}

/// The moves of one position. Edges are worked out only on request, since a move's edge can cost
/// more than its worth did.
pub trait Moves {
    /// How many moves are legal, even if the [`Listing`] leaves some out.
    fn count(&self) -> u32;

    /// Adds to `edges` the moves that make no progress and leave exactly `to_come` for the mover.
    fn staying(&self, to_come: Value, edges: &mut Vec<Edge>);

    /// The lowest action number among the moves that are worth at least `score`.
    fn first_with(&self, score: MoveWorth) -> Option<u32>;

    /// Calls `visit` with each move's action number, and with what is still to come if that move is
    /// played.
    fn for_each(&self, visit: &mut dyn FnMut(u32, Value));

    /// The action of the first best move, if the plies to the end decide which move that is.
    fn first_by_plies_to_end(&self) -> Option<u32> {
        None
    }

    /// The distance to progress, if the values tell it.
    fn distance(&self) -> Option<u32> {
        None
    }
}

/// Which moves a listing must have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Listing {
    /// Every legal move, with its exact edge.
    All,
    /// Enough to find distances and best moves. If the mover has a gain to come and can keep it by
    /// progress, the graph may trust the stored value and list only the first such move. An edge
    /// may lead to a substitute rank that has the same value and distance as the true successor.
    Best,
}

/// The graph of one tier.
pub trait Graph: Send + Sync {
    /// Calls `visit` with the node of each of `ranks`, which must be in rising order.
    fn list(&self, ranks: &[u64], listing: Listing, visit: &mut dyn FnMut(Node)) -> Result<()>;
}

/// The data that the graphs of several tiers share. Tiers that set the board up are never among
/// those tiers.
pub trait Graphs: Sync {
    /// Makes the graph of `tier`. All the work is done on the calling thread.
    fn of(&self, tier: usize, control: &Control) -> Result<Box<dyn Graph + '_>>;

    /// The bytes of spare memory that the shared data has taken, beyond its [`GraphMemory`].
    fn spare_bytes(&self) -> u64 {
        0
    }
}

/// The inputs from which graphs are built.
pub struct Source<'a, G: Solvable> {
    /// The plan that covers the tiers.
    pub plan: &'a Plan<G>,
    /// The solved tiers.
    pub slices: &'a dyn Slices,
    /// The numbering of moves, if the edges are to carry action numbers.
    pub actions: Option<&'a Actions>,
}

/// About the bytes that graphs need.
#[derive(Clone, Copy, Default)]
pub struct GraphMemory {
    /// The bytes that all graphs share.
    pub shared: f64,
    /// The bytes of each graph, whatever the size of its tier.
    pub per_graph: f64,
    /// The further bytes of a graph for each rank of its tier that has no flag.
    pub per_position: f64,
}

/// Builds the data that the graphs of the given tiers share. The control's budget is the memory to
/// spare beyond the footprint.
type Build<G> = for<'a> fn(Source<'a, G>, &[usize], &Control) -> Result<Box<dyn Graphs + 'a>>;

/// A game's own kind of graph: how much memory it needs, and how to build it.
pub struct GraphKind<G: Solvable> {
    /// Estimates the memory for the graphs of the given tiers. The call is quick at any size.
    pub footprint: fn(&Plan<G>, &[usize]) -> GraphMemory,
    /// Builds the data that the graphs of the given tiers share.
    pub build: Build<G>,
}

impl<G: Solvable> Clone for GraphKind<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Solvable> Copy for GraphKind<G> {}
