//! The pass over one tier, for any game. The tier's ranks are cut into parts, which the threads
//! share.
//!
//! 1. List the positions, and check each value against the position's best move. A position with a
//!    gainer has distance 1 if the gainer is to move and can keep the value by progress, or if the
//!    other side is to move and can keep the value only by progress. Any other position with a
//!    gainer is *open*, and its *edges* are the moves that keep the value and make no progress.
//! 2. For 2, 3, … plies, *settle* open positions by giving them that distance. With the gainer to
//!    move, a position is settled once any edge leads to a settled position. With the other side to
//!    move, all edges must. A position that is never settled has a gain that only a cycle holds up.

use std::ops::{AddAssign, Range};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI16, AtomicU32};

use itertools::Itertools;

use super::distances::TierDistances;
use super::open::{OpenList, Room};
use crate::error::Error;
use crate::model::Value;
use crate::runtime::Control;
use crate::runtime::buffer::Buffer;
use crate::runtime::threads::{self, PART};
use crate::solve::graph::{Edge, Graph, Listing, MoveWorth, Node};

/// What a pass is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// Check every value against all moves of its position, and find the distances of all ranks.
    Proof,
    /// For the ranks without a flag, find the values and the distances, and count the legal moves.
    Values,
    /// For the ranks without a flag, find the values, the distances and the first best moves.
    BestMoves,
}

impl Goal {
    /// The bytes that the results take for each rank without a flag, not counting the byte of its
    /// distance.
    pub(super) fn bytes(self) -> u64 {
        let to_come = if self == Self::Proof { 0 } else { size_of::<AtomicI16>() };
        let best = if self == Self::BestMoves { size_of::<AtomicU32>() } else { 0 };
        (to_come + best) as u64
    }
}

pub(super) enum Failure {
    /// The stored value is not what the rules give. `right` is the value to come by the rules, or
    /// `None` if no such value can be given.
    WrongValue {
        rank: u64,
        right: Option<Value>,
    },
    Unforced {
        rank: u64,
    },
    Other(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

type Result<T> = std::result::Result<T, Failure>;

/// Counts of the legal moves in some unfinished positions.
#[derive(Clone, Copy, Default)]
pub struct MoveCounts {
    /// How many positions were counted.
    pub positions: u64,
    /// The legal moves of all those positions together.
    pub moves: u64,
    /// The most legal moves in any one position.
    pub most: u32,
}

impl MoveCounts {
    #[inline]
    fn of(moves: u32) -> Self {
        Self { positions: 1, moves: moves.into(), most: moves }
    }
}

impl AddAssign for MoveCounts {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.positions += other.positions;
        self.moves += other.moves;
        self.most = self.most.max(other.most);
    }
}

/// What a pass has found in a tier, as far as its [`Goal`] asks.
pub struct Analysis {
    /// The distance of each rank. A distance means nothing for a position in which play cannot
    /// cycle.
    pub distances: TierDistances,
    /// The legal moves of the ranks without a flag. They are counted only for [`Goal::Values`].
    pub moves: MoveCounts,
    /// For each rank without a flag, its value minus its standing, in half points. Empty for
    /// [`Goal::Proof`].
    to_come: Buffer<AtomicI16>,
    /// For each rank without a flag, the action of its first best move plus 1, or 0 if the game is
    /// over. Empty unless the goal is [`Goal::BestMoves`].
    best: Buffer<AtomicU32>,
}

impl Analysis {
    #[inline]
    pub(crate) fn to_come(&self, rank: u64) -> Value {
        Value::from_halves(self.to_come[rank as usize].load(Relaxed).into())
    }

    /// The action of the first best move, unless the game is over.
    #[inline]
    pub(crate) fn best(&self, rank: u64) -> Option<u32> {
        self.best[rank as usize].load(Relaxed).checked_sub(1)
    }

    #[inline]
    fn lacks_best(&self, rank: u64) -> bool {
        self.best.get(rank as usize).is_some_and(|best| best.load(Relaxed) == 0)
    }

    #[inline]
    fn choose(&self, rank: u64, best: Option<u32>) {
        self.best[rank as usize].store(best.map_or(0, |action| action + 1), Relaxed);
    }
}

/// The open positions among some ranks.
struct PassPart<'a> {
    ranks: Range<u64>,
    /// `None` if the list was not kept, so that the open positions must be listed again.
    list: Option<OpenList<'a>>,
    first_open: Option<u64>,
}

/// The result of listing a part for the first time.
struct Opened<'a> {
    part: PassPart<'a>,
    can_cycle: bool,
    /// The ranks beyond the roots that this part's edges reached before any other part's did. These
    /// ranks are listed next.
    claimed: Vec<u64>,
    /// The ranks whose distances the values have told, and which are too long for a cell.
    long: Vec<(u64, u32)>,
    moves: MoveCounts,
}

/// What the round for one distance has settled in a part.
#[derive(Default)]
struct Settled {
    any: bool,
    long: Vec<u64>,
}

pub(super) struct TierPass<'a> {
    graph: &'a dyn Graph,
    listing: Listing,
    /// The ranks below this number have their moves counted.
    counted: u64,
    /// The ranks below this number are the *roots*, which the goal asks about. A later rank is
    /// listed only if an edge leads to it.
    roots: u64,
    room: &'a Room,
    control: &'a Control,
    found: Analysis,
}

/// How many ranks a tier has.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub all: u64,
    pub without_flag: u64,
}

impl<'a> TierPass<'a> {
    pub(super) fn run(
        graph: &'a dyn Graph,
        size: Size,
        goal: Goal,
        room: &'a Room,
        control: &'a Control,
    ) -> Result<Analysis> {
        let len_if = |is_wanted| if is_wanted { size.without_flag as usize } else { 0 };
        let found = Analysis {
            distances: TierDistances::new(size.all)?,
            moves: MoveCounts::default(),
            to_come: Buffer::zeroed(len_if(goal != Goal::Proof))?,
            best: Buffer::zeroed(len_if(goal == Goal::BestMoves))?,
        };
        let (listing, roots) = match goal {
            Goal::Proof => (Listing::All, size.all),
            Goal::Values | Goal::BestMoves => (Listing::Best, size.without_flag),
        };
        let counted = len_if(goal == Goal::Values) as u64;
        let mut pass = Self { graph, listing, counted, roots, room, control, found };
        let parts = pass.open_all()?;
        pass.settle_all(parts)?;
        Ok(pass.found)
    }

    /// Lists the roots, and every further rank that their edges lead to. Returns the parts to
    /// settle, or no parts if play cannot cycle in any open position.
    fn open_all(&mut self) -> Result<Vec<PassPart<'a>>> {
        let mut parts = Vec::new();
        let mut can_cycle = false;
        let mut opened =
            threads::try_map(threads::parts(self.roots), |ranks| self.open(&ranks.collect_vec()))?;
        while !opened.is_empty() {
            let mut claimed = Vec::new();
            for mut opened in opened {
                can_cycle |= opened.can_cycle;
                self.found.moves += opened.moves;
                opened
                    .long
                    .iter()
                    .for_each(|&(rank, plies)| self.found.distances.settle_long(&[rank], plies));
                claimed.append(&mut opened.claimed);
                parts.push(opened.part);
            }
            self.control.afford(self.roots, self.found.distances.extra_bytes() as f64)?;
            claimed.sort_unstable();
            opened = threads::try_map(claimed.chunks(PART as usize), |ranks| self.open(ranks))?;
        }
        Ok(if can_cycle { parts } else { Vec::new() })
    }

    fn open(&self, ranks: &[u64]) -> Result<Opened<'a>> {
        self.control.check()?;
        let mut failure = None;
        let mut list = OpenList::new(self.room);
        let mut first_open = None;
        let mut can_cycle = false;
        let mut claimed = Vec::new();
        let mut edges = Vec::new();
        let mut long = Vec::new();
        let mut moves = MoveCounts::default();
        self.graph.list(ranks, self.listing, &mut |node| {
            if let Some(legal) = node.moves.filter(|_| node.rank < self.counted) {
                moves += MoveCounts::of(legal.count());
            }
            match self.judge(&node, &mut edges, &mut long) {
                Err(wrong) => _ = failure.get_or_insert(wrong),
                Ok(false) => {}
                Ok(true) => {
                    self.found.distances.open(node.rank);
                    list.push(node.rank, node.to_come > Value::ZERO, &edges);
                    first_open.get_or_insert(node.rank);
                    can_cycle |= node.can_cycle;
                    let beyond =
                        edges.iter().map(|edge| edge.rank()).filter(|&rank| rank >= self.roots);
                    claimed.extend(beyond.filter(|&rank| self.found.distances.claim(rank)));
                }
            }
        })?;
        // Where play cannot cycle, distances are seldom needed, so the list is not kept.
        let list = list.finish().filter(|_| can_cycle);
        let part = PassPart { ranks: ranks[0]..ranks[ranks.len() - 1] + 1, list, first_open };
        failure.map_or(Ok(Opened { part, can_cycle, claimed, long, moves }), Err)
    }

    /// Checks a node's value, and stores the results that need no other node's distance. Returns
    /// whether the node is open, in which case `edges` then holds the node's edges.
    #[inline]
    fn judge(
        &self,
        node: &Node,
        edges: &mut Vec<Edge>,
        long: &mut Vec<(u64, u32)>,
    ) -> Result<bool> {
        let Node { rank, to_come, .. } = *node;
        let Some(best) = node.best.filter(|best| best.to_come() == to_come) else {
            return Err(Failure::WrongValue { rank, right: node.best.map(MoveWorth::to_come) });
        };
        if let Some(cell) = self.found.to_come.get(rank as usize) {
            let halves = to_come.halves().try_into();
            cell.store(halves.map_err(|_| Failure::WrongValue { rank, right: None })?, Relaxed);
        }
        let Some(moves) = node.moves else { return Ok(false) };
        let mut wants_best = rank < self.found.best.len() as u64;
        if wants_best && let first @ Some(_) = moves.first_by_plies_to_end() {
            self.found.choose(rank, first);
            wants_best = false;
        }
        if wants_best && (to_come == Value::ZERO || !node.can_cycle) {
            self.found.choose(rank, moves.first_with(MoveWorth::new(to_come, false)));
        }
        if to_come == Value::ZERO {
            return Ok(false);
        } else if let Some(plies) = moves.distance() {
            let mut too_long = Vec::new();
            self.found.distances.settle(rank, plies, &mut too_long);
            long.extend(too_long.into_iter().map(|rank| (rank, plies)));
            return Ok(false);
        }
        if to_come < Value::ZERO || !best.is_progress() {
            edges.clear();
            moves.staying(to_come, edges);
            if !edges.is_empty() {
                return Ok(true);
            }
        }
        self.found.distances.settle(rank, 1, &mut Vec::new());
        if wants_best && node.can_cycle {
            self.found.choose(rank, moves.first_with(best));
        }
        Ok(false)
    }

    fn settle_all(&mut self, mut parts: Vec<PassPart<'a>>) -> Result<()> {
        for plies in 2.. {
            parts.retain(|part| part.first_open.is_some());
            let Some(first_open) = parts.iter().filter_map(|part| part.first_open).min() else {
                break;
            };
            let settled = threads::try_map(&mut parts, |part| self.settle(part, plies))?;
            if !settled.iter().any(|settled| settled.any) {
                return Err(Failure::Unforced { rank: first_open });
            }
            let distances = &mut self.found.distances;
            settled.iter().for_each(|settled| distances.settle_long(&settled.long, plies));
            self.control.afford(self.roots, distances.extra_bytes() as f64)?;
        }
        Ok(())
    }

    /// Settles the open positions of a part whose distance is `plies`.
    fn settle(&self, part: &mut PassPart<'a>, plies: u32) -> Result<Settled> {
        self.control.check()?;
        let mut settled = Settled::default();
        let mut first_open = None;
        let mut settles = |rank, hurries, edges: &[Edge]| {
            let has_distance = self.has_distance(rank, hurries, edges, plies);
            if has_distance {
                self.found.distances.settle(rank, plies, &mut settled.long);
                settled.any = true;
            } else {
                first_open.get_or_insert(rank);
            }
            has_distance
        };
        match &mut part.list {
            Some(list) => list.drop_settled(|open, edges| settles(open.rank, open.hurries, edges)),
            None => part.list = self.list_again(part.ranks.clone(), &mut settles)?,
        }
        part.first_open = first_open;
        Ok(settled)
    }

    /// Whether an open position has the distance `plies`. If it has, and the goal asks for best
    /// moves, this also chooses the position's best move.
    #[inline]
    fn has_distance(&self, rank: u64, hurries: bool, edges: &[Edge], plies: u32) -> bool {
        let distances = &self.found.distances;
        let is_settled = |edge: &Edge| distances.is_below(edge.rank(), plies);
        let has_distance =
            if hurries { edges.iter().any(is_settled) } else { edges.iter().all(is_settled) };
        if has_distance && self.found.lacks_best(rank) {
            let is_best = |edge: &Edge| distances.get(edge.rank()) == Some(plies - 1);
            self.found.choose(rank, edges.iter().copied().filter(is_best).map(Edge::action).min());
        }
        has_distance
    }

    /// Lists the open positions among `ranks` again, and calls `settles` with each. Returns the
    /// list of the positions that stay open, or `None` if that list does not fit.
    fn list_again(
        &self,
        ranks: Range<u64>,
        settles: &mut dyn FnMut(u64, bool, &[Edge]) -> bool,
    ) -> Result<Option<OpenList<'a>>> {
        let mut list = OpenList::new(self.room);
        let mut edges = Vec::new();
        for ranks in &ranks.filter(|&rank| self.found.distances.is_open(rank)).chunks(PART as usize)
        {
            self.graph.list(&ranks.collect_vec(), Listing::Best, &mut |node| {
                let hurries = node.to_come > Value::ZERO;
                edges.clear();
                let moves = node.moves.expect("an open position has moves");
                moves.staying(node.to_come, &mut edges);
                if !settles(node.rank, hurries, &edges) {
                    list.push(node.rank, hurries, &edges);
                }
            })?;
        }
        Ok(list.finish())
    }
}
