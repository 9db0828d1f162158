//! A solved tier as a graph on ranks: each position's value, and what its moves are worth.
//!
//! The plain rules give the graph of any tier. A game may bring a quicker way, which lists each
//! kind of move once from those rules and then applies it to ranks.

mod actions;
mod plain;

pub use self::actions::Actions;
pub use self::plain::PlainGraph;
use super::{Plan, Slices, Solvable};
use crate::error::Result;
use crate::model::Value;
use crate::runtime::Control;

/// What a move is worth: first what is still to come with it, and then whether it makes progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MoveWorth(i64);

impl MoveWorth {
    /// Below that of any move.
    pub const NONE: Self = Self(i64::MIN);

    #[inline(always)]
    pub fn new(to_come: Value, is_progress: bool) -> Self {
        Self(2 * i64::from(to_come.halves()) + i64::from(is_progress))
    }

    #[inline(always)]
    pub fn to_come(self) -> Value {
        Value::from_halves((self.0 >> 1) as i32)
    }

    #[inline(always)]
    pub(crate) fn is_progress(self) -> bool {
        self.0 & 1 == 1
    }

    /// In two bytes, which keep the order. A score that does not fit them is no right one.
    #[inline(always)]
    pub fn packed(self) -> i16 {
        self.0.clamp(i16::MIN.into(), i16::MAX.into()) as i16
    }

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

    #[inline(always)]
    pub fn new(rank: u64, action: u32) -> Self {
        debug_assert!(rank < Self::MOST_RANKS && action < 1 << Self::ACTION_BITS);
        Self(rank << Self::ACTION_BITS | u64::from(action))
    }

    #[inline(always)]
    pub(crate) fn rank(self) -> u64 {
        self.0 >> Self::ACTION_BITS
    }

    /// Its number among the [`Actions`], or 0 in a graph that was made without them.
    #[inline(always)]
    pub fn action(self) -> u32 {
        self.0 as u32 % (1 << Self::ACTION_BITS)
    }
}

/// A position, as its graph lists it.
pub struct Node<'a> {
    pub rank: u64,
    /// As it is stored.
    pub to_come: Value,
    /// As the rules give it: by the best move, or by the result.
    pub best: Option<MoveWorth>,
    pub can_cycle: bool,
    /// `None` if the game is over, or if the position stands for one of a lower tier.
    pub moves: Option<&'a dyn Moves>,
}

/// The moves of one position. Working out an edge can cost more than its score did.
pub trait Moves {
    /// How many are legal, whichever of them a listing has.
    fn count(&self) -> u32;

    /// Adds those that make no progress and leave so much to come.
    fn staying(&self, to_come: Value, edges: &mut Vec<Edge>);

    /// The least action of those whose scores are at least this.
    fn first_with(&self, score: MoveWorth) -> Option<u32>;

    /// Calls `visit` with each one's action, and with what is still to come with it.
    fn for_each(&self, visit: &mut dyn FnMut(u32, Value));
}

/// Which moves a listing must have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Listing {
    All,
    /// Where a gainer keeps his value by progress, it may trust that value, and have only the first
    /// such move. An edge may lead to another rank with the same value and distance.
    Best,
}

/// One tier.
pub trait Graph: Send + Sync {
    /// Calls `visit` with the node of each of some rising ranks.
    fn list(&self, ranks: &[u64], listing: Listing, visit: &mut dyn FnMut(Node)) -> Result<()>;
}

/// What the graphs of some tiers have in common. They are never those that set the board up.
pub trait Graphs: Sync {
    /// It takes only the calling thread.
    fn of(&self, tier: usize, control: &Control) -> Result<Box<dyn Graph + '_>>;

    /// The spare memory that it has taken.
    fn spare_bytes(&self) -> u64 {
        0
    }
}

/// What graphs are made of.
pub struct Source<'a, G: Solvable> {
    pub plan: &'a Plan<G>,
    pub slices: &'a dyn Slices,
    /// For edges that are to have their actions.
    pub actions: Option<&'a Actions>,
}

/// About the bytes that graphs need.
#[derive(Clone, Copy, Default)]
pub struct GraphMemory {
    pub shared: f64,
    /// For each graph, and for each rank without a flag in its tier.
    pub per_graph: f64,
    pub per_position: f64,
}

/// Makes what the graphs of some tiers share. The budget of its control is spare memory.
type Build<G> = for<'a> fn(Source<'a, G>, &[usize], &Control) -> Result<Box<dyn Graphs + 'a>>;

/// A game's own graphs, before they are made.
pub struct GraphKind<G: Solvable> {
    /// For some tiers. It is quick at any size.
    pub footprint: fn(&Plan<G>, &[usize]) -> GraphMemory,
    pub build: Build<G>,
}

impl<G: Solvable> Clone for GraphKind<G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Solvable> Copy for GraphKind<G> {}
