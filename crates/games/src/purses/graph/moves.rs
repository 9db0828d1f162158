//! The moves of one position of stage two, with their scores.

use std::hint::select_unpredictable;

use stonepurse_engine::model::{Game, Value};
use stonepurse_engine::solve::graph::{Edge, Listing, MoveWorth, Moves, Node};
use stonepurse_engine::solve::vectors::Cell;

use super::PurseGraph;
use super::lifts::{Lift, Lifts, NO_CARRY, SLOTS, slots};
use crate::purses::flags::{after_passes, banned_carry};
use crate::purses::space::PurseSpace;
use crate::purses::{MAX_PURSES, Phase, Position};
use crate::ranking::keys::Key;

pub(super) struct PurseMoves<'a, T> {
    graph: &'a PurseGraph<'a>,
    space: &'a PurseSpace,
    lifts: &'a Lifts,
    values: &'a [T],
    /// The index in `values` of the tier's first layout.
    first: usize,
    position: Position,

    /// The key of the position's layout as Green sees it.
    mirrored: Key,
    /// The slots that have been scored, by whether they bank a coin.
    banking: u64,
    staying: u64,
    scores: [MoveWorth; SLOTS],
    pass: MoveWorth,
    listing: Listing,
}

impl<'a, T: Cell> PurseMoves<'a, T> {
    pub(super) fn new(graph: &'a PurseGraph, values: &'a [T]) -> Self {
        let space = graph.all.source.plan.space();
        Self {
            graph,
            space,
            lifts: &graph.all.lifts,
            values,
            first: graph.all.ranking.tier(graph.tier).start,
            position: space.game.start(),

            mirrored: Key::default(),
            banking: 0,
            staying: 0,
            scores: [MoveWorth::NONE; _],
            pass: MoveWorth::NONE,
            listing: Listing::All,
        }
    }

    /// Makes `position` the current position, scores its moves, and returns its node.
    #[inline]
    pub(super) fn node(&mut self, rank: u64, position: &Position, listing: Listing) -> Node<'_> {
        let layout = match position.phase {
            Phase::Moving => rank,
            _ => self.space.layout(position),
        };
        let banned = banned_carry(position.phase);
        let coins = self.coins(self.first + layout as usize, banned.unwrap_or(NO_CARRY));
        let to_come = after_passes(position.phase, coins);
        if position.phase == Phase::Over || self.graph.tier == 0 {
            let best = Some(MoveWorth::new(Value::ZERO, true));
            return Node { rank, to_come, best, can_cycle: true, moves: None };
        }
        let sum = self.lifts.sum(position.commons());
        self.listing = listing;
        self.position = *position;
        self.mirrored = sum.mirrored;
        self.staying = 0;
        self.pass = MoveWorth::NONE;
        let is_enough = listing == Listing::Best && to_come > Value::ZERO;
        let enough = if is_enough { MoveWorth::new(to_come, true) } else { MoveWorth::NONE };
        let mut best = self.score_banking(sum.banking, enough);
        if !is_enough || best < enough {
            self.staying = self.without_ban(sum.staying);
            self.pass =
                if self.graph.all.pass.is_some() { self.score_pass() } else { MoveWorth::NONE };
            best = best.max(self.score_staying()).max(self.pass);
        }
        let best = (best != MoveWorth::NONE).then_some(best);
        Node { rank, to_come, best, can_cycle: true, moves: Some(self) }
    }

    #[inline(always)]
    fn lift(&self, slot: usize) -> &'a Lift {
        self.lifts.of(&self.position, slot)
    }

    /// The slots in `among` that the position's ban does not forbid.
    #[inline(always)]
    fn without_ban(&self, among: u64) -> u64 {
        let Some(carry) = banned_carry(self.position.phase) else { return among };
        slots(among).map(|slot| u64::from(self.lift(slot).carry != carry) << slot).sum()
    }

    /// The coins still to come at `values[place]`, a layout of this tier, if `carry` is banned.
    #[inline(always)]
    fn coins(&self, place: usize, carry: i16) -> i16 {
        let coins: i16 = self.values[place].into();
        let layout = place - self.first;
        let is_costly = i16::from(self.graph.carries[layout]) == carry;
        if is_costly { coins.saturating_sub(self.graph.losses.get(layout)) } else { coins }
    }

    /// Scores the slots in `banking`, and returns the best score. It stops at a slot whose score is
    /// `enough`, and then only that slot counts as scored.
    #[inline(always)]
    fn score_banking(&mut self, banking: u64, enough: MoveWorth) -> MoveWorth {
        let place = self.graph.all.ranking.places();
        let Self { values, mirrored, .. } = *self;
        let mut best = MoveWorth::NONE;
        self.banking = banking;
        for slot in slots(banking) {
            let lift = self.lift(slot);
            let coins = i32::from(lift.gain) - values[place(mirrored + lift.added)].widened();
            let score = MoveWorth::new(Value::from_halves(2 * coins), true);
            self.scores[slot] = score;
            best = best.max(score);
            if score == enough {
                self.banking = 1 << slot;
                break;
            }
        }
        best
    }

    #[inline(always)]
    fn score_staying(&mut self) -> MoveWorth {
        let place = self.graph.all.ranking.places();
        let mirrored = self.mirrored;
        let mut best = MoveWorth::NONE;
        for slot in slots(self.staying) {
            let lift = self.lift(slot);
            let coins = self.coins(place(mirrored + lift.added), lift.ban_after(&self.position));
            let score = MoveWorth::new(-Value::points(coins), false);
            self.scores[slot] = score;
            best = best.max(score);
        }
        best
    }

    #[inline(always)]
    fn score_pass(&self) -> MoveWorth {
        if self.position.phase == Phase::Passed {
            return MoveWorth::new(Value::ZERO, true);
        }
        let coins = self.values[self.graph.all.ranking.places()(self.mirrored)].into();
        MoveWorth::new(-after_passes(Phase::Passed, coins), false)
    }

    #[inline(always)]
    fn layout(&self, key: Key) -> u64 {
        (self.graph.all.ranking.places()(key) - self.first) as u64
    }

    /// The common purses as Green sees them.
    #[inline]
    fn mirrored_commons(&self) -> [u16; MAX_PURSES] {
        let mut commons = [0; _];
        for (seen, &coins) in commons.iter_mut().zip(self.position.commons().iter().rev()) {
            *seen = coins;
        }
        commons
    }

    /// Whether an edge to the layout `commons` with a flag may lead to that layout without the flag
    /// instead, which saves listing the flagged rank. [`Listing::Best`] allows this if the side to
    /// move there has coins to gain and a best move that banks, since no flag affects that move.
    #[inline]
    fn ignores_flags(&self, commons: &[u16], key: Key) -> bool {
        let place = self.graph.all.ranking.places();
        let coins = self.values[place(key)].widened();
        if self.listing == Listing::All || coins <= 0 {
            return false;
        }
        let sum = self.lifts.sum(commons);
        slots(sum.banking).any(|slot| {
            let lifted = commons[usize::from(self.lifts.from[slot]) - 1];
            let lift = &self.lifts.by_coins[usize::from(lifted)].lifts[slot];
            i32::from(lift.gain) - self.values[place(sum.mirrored + lift.added)].widened() == coins
        })
    }

    /// The rank after a lift that banks nothing.
    #[inline]
    fn rank_after(&self, slot: usize) -> u64 {
        let lift = self.lift(slot);
        let key = self.mirrored + lift.added;
        if lift.ban_after(&self.position) == NO_CARRY {
            return self.layout(key);
        }
        // The lift is a carry into an empty purse, so the carry back is banned.
        let len = self.space.game.len();
        let from = len + 1 - usize::from(lift.onto);
        let to = len + 1 - usize::from(self.lifts.from[slot]);
        let commons = &mut self.mirrored_commons()[..len];
        commons.swap(from - 1, to - 1);
        if self.ignores_flags(commons, key) {
            return self.layout(key);
        }
        let rank = self.space.banned_rank(self.graph.tier, commons, from as u8, to as u8);
        rank.expect("the ban has arisen")
    }

    /// The rank after a first pass.
    #[inline]
    fn rank_after_pass(&self) -> u64 {
        let layout = self.layout(self.mirrored);
        if self.ignores_flags(&self.mirrored_commons()[..self.space.game.len()], self.mirrored) {
            return layout;
        }
        self.space
            .free_rank(self.graph.tier, Phase::Passed, layout)
            .expect("the rules allow a pass")
    }
}

impl<T: Cell> Moves for PurseMoves<'_, T> {
    fn count(&self) -> u32 {
        let sum = self.lifts.sum(self.position.commons());
        let lifts = sum.banking | self.without_ban(sum.staying);
        lifts.count_ones() + u32::from(self.graph.all.pass.is_some())
    }

    fn staying(&self, to_come: Value, edges: &mut Vec<Edge>) {
        let wanted = MoveWorth::new(to_come, false);
        let bit = |slot: usize| u64::from(self.scores[slot] == wanted) << slot;
        for slot in slots(slots(self.staying).map(bit).sum()) {
            edges.push(Edge::new(self.rank_after(slot), self.lifts.actions[slot]));
        }
        if let Some(action) = self.graph.all.pass.filter(|_| self.pass == wanted) {
            edges.push(Edge::new(self.rank_after_pass(), action));
        }
    }

    fn first_with(&self, least: MoveWorth) -> Option<u32> {
        let action = |slot: usize| {
            select_unpredictable(self.scores[slot] >= least, self.lifts.actions[slot], u32::MAX)
        };
        let pass = self.graph.all.pass.filter(|_| self.pass >= least).unwrap_or(u32::MAX);
        Some(slots(self.banking | self.staying).map(action).fold(pass, u32::min))
            .filter(|&first| first < u32::MAX)
    }

    fn for_each(&self, visit: &mut dyn FnMut(u32, Value)) {
        for slot in slots(self.banking | self.staying) {
            visit(self.lifts.actions[slot], self.scores[slot].to_come());
        }
        if let Some(action) = self.graph.all.pass.filter(|_| self.pass != MoveWorth::NONE) {
            visit(action, self.pass.to_come());
        }
    }
}
