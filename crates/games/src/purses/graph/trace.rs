//! Traces which positions of stage two without a flag play can reach.
//!
//! Every layout can be placed, so stage one needs no tracing. A move that leaves a flag stays in
//! its tier, so positions with a flag have marks only while that tier is being traced.
//!
//! A flag only takes moves away, so a position with a flag can be skipped once the same position
//! without the flag is marked. In the end that is true of most positions with a flag, so they are
//! put off until all else in the tier is done.
//!
//! *Twins* are the positions that share a rank: they differ in the turn, or in how the banked coins
//! are split.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;
use stonepurse_engine::error::Result;
use stonepurse_engine::model::{BySide, Game, Side, Space};
use stonepurse_engine::runtime::buffer::Buffer;
use stonepurse_engine::runtime::{Control, threads};
use stonepurse_engine::solve::Plan;
use stonepurse_engine::solve::reach::{Bits, Expand, Fresh, Marks, Tracing, Twin, TwinSet, Twins};

use super::lifts::{Lift, Lifts, NO_CARRY, slots};
use crate::purses::flags::banned_carry;
use crate::purses::space::{PurseSpace, Tier};
use crate::purses::{Passing, Phase, Position, Purses};
use crate::ranking::keys::{Key, KeyRanking};

pub(in crate::purses) const TRACING: Tracing<Purses> = Tracing {
    banked: |position| BySide::from_fn(|side| position.banked(side).into()),
    with_banked: |mut position, banked| {
        for side in Side::BOTH {
            position.row[position.home(side)] = banked[side] as u16;
        }
        position
    },
    twins_share_moves: false,
    trace,
    bytes,
};

/// The number of words that hold a bit for each position of `tier` that has a flag.
fn flagged_words(plan: &Plan<Purses>, tier: usize) -> usize {
    let space = plan.space();
    Bits::words_for((space.size(tier) - space.listed(tier)) * Twins::of(plan, tier).per_rank())
}

fn bytes(plan: &Plan<Purses>) -> f64 {
    let flagged = plan.tiers().map(|tier| flagged_words(plan, tier)).max().unwrap_or(0);
    let space = plan.space();
    Lifts::memory(space, space.halves.limit)
        + (space.bytes() as usize + flagged * size_of::<u64>()) as f64
}

fn trace(plan: &Plan<Purses>, marks: &Marks, control: &Control) -> Result<()> {
    let space = &**plan.space();
    let ranking = &KeyRanking::new(&space.halves, space.halves.limit);
    let lifts = &Lifts::new(space, ranking, space.halves.limit, None)?;
    let placed = space.number(Tier::Placed);
    let expander = |tier| -> Result<Option<Box<dyn Expand>>> {
        if tier == 0 || space.stage(tier).is_setup() {
            return Ok(None);
        }
        let flagged = Buffer::zeroed(flagged_words(plan, tier))?;
        let tracer =
            Tracer { plan, space, ranking, lifts, marks, tier, flagged, has_resumed: false };
        if tier == space.home(placed) {
            threads::try_map(threads::parts(space.size(placed)), |ranks| {
                plan.positions_at(placed, ranks)?.iter().for_each(|position| tracer.open(position));
                control.check()
            })?;
        }
        Ok(Some(Box::new(tracer)))
    };
    marks.spread(plan, 1, &expander, control)
}

/// Positions with a flag whose moves are still to be followed. Each entry is a board as its mover
/// sees it, and the twins that share that board.
type Waiting = Vec<(Position, TwinSet)>;

struct Tracer<'a> {
    plan: &'a Plan<Purses>,
    space: &'a PurseSpace,
    ranking: &'a KeyRanking,
    lifts: &'a Lifts,
    marks: &'a Marks,
    tier: usize,
    /// The marks of the tier's positions that have a flag, counted from the first rank with a flag.
    flagged: Buffer<AtomicU64>,
    /// Whether [`Expand::resume`] has run. Until then a position with a flag is only marked, and
    /// afterwards its moves are followed at once.
    has_resumed: bool,
}

impl Expand for Tracer<'_> {
    fn expand(&self, fresh: Fresh) {
        self.for_each_board(fresh, 0, |board, set| self.follow(board, set));
    }

    fn resume(&mut self, control: &Control) -> Result<()> {
        const PART_WORDS: usize = 1 << 10;
        self.has_resumed = true;
        let parts =
            (0..).step_by(PART_WORDS * u64::BITS as usize).zip(self.flagged.chunks(PART_WORDS));
        threads::try_map(parts, |(first, words)| {
            let words = words.iter().map(|word| word.load(Relaxed)).collect_vec();
            self.for_each_board(
                Fresh { first, words: &words },
                self.space.listed(self.tier),
                |board, set| {
                    let first = Twin { rank: self.space.layout(&board), ..set.first };
                    let set = self.marks.unmarked(self.tier, TwinSet { first, ..set });
                    if set.mask != 0 {
                        self.follow(board, set);
                    }
                },
            );
            control.check()
        })
        .map(drop)
    }
}

impl Tracer<'_> {
    /// Calls `visit` with each set of twins in `fresh`, and with that set's board. The ranks in
    /// `fresh` count from `first_rank`.
    fn for_each_board(&self, fresh: Fresh, first_rank: u64, visit: impl Fn(Position, TwinSet)) {
        let sets = fresh.sets(self.marks.twins(self.tier));
        let ranks = sets.iter().map(|set| first_rank + set.first.rank).dedup().collect_vec();
        let mut by_rank = sets.chunk_by(|a, b| a.first.rank == b.first.rank);
        self.plan.for_each_at(self.tier, &ranks, |_, &board| {
            by_rank.next().into_iter().flatten().for_each(|&set| visit(board, set));
        });
    }

    /// Follows the moves of a position in which the last coin has just been placed.
    fn open(&self, placed: &Position) {
        let game = &self.space.game;
        let alone = |position: &Position| {
            let place = self.space.rank(&Position { phase: Phase::Moving, ..*position });
            let place = place.expect("every layout has a rank");
            (place.tier, TwinSet { first: Twin::of(game, position, place.rank), mask: 1 })
        };
        if !game.must_carry(placed) {
            return self.follow(game.canonical(placed), alone(placed).1);
        }
        game.for_each_move(placed, |_, next| match alone(&next) {
            (tier, set) if next.phase == Phase::Moving => self.marks.mark(tier, set),
            (_, set) => self.follow(game.canonical(&next), set),
        });
    }

    /// Marks all that follows the twins in `set`, up to the next positions without a flag. `board`
    /// is the board that these twins share, as their mover sees it.
    fn follow(&self, board: Position, set: TwinSet) {
        let mut waiting = Waiting::new();
        self.mark_successors(&board, set, &mut waiting);
        while let Some((board, set)) = waiting.pop() {
            self.mark_successors(&board, set, &mut waiting);
        }
    }

    /// The twins that `set` becomes by a move which puts `for_red` coins into Red's purse, and
    /// leads to the layout with `key` in `tier`.
    #[inline(always)]
    fn after(&self, set: TwinSet, tier: usize, key: Key, for_red: u64) -> TwinSet {
        let rank = (self.ranking.places()(key) - self.ranking.tier(tier).start) as u64;
        let first = Twin { rank, turn: !set.first.turn, red_bank: set.first.red_bank + for_red };
        TwinSet { first, ..set }
    }

    fn mark_successors(&self, board: &Position, set: TwinSet, waiting: &mut Waiting) {
        let sum = self.lifts.sum(board.commons());
        let banned = banned_carry(board.phase);
        for slot in slots(sum.banking | sum.staying) {
            let lift = self.lifts.of(board, slot);
            let tier = self.tier - usize::from(lift.banked);
            let next =
                self.after(set, tier, sum.mirrored + lift.added, for_red(lift, set.first.turn));
            if Some(lift.carry) == banned {
                continue;
            } else if lift.ban_after(board) == NO_CARRY {
                self.marks.mark(tier, next);
            } else if let next @ TwinSet { mask: 1.., .. } = self.marks.unmarked(tier, next) {
                let from = self.lifts.from[slot];
                let mut carried = board.lifted(from.into());
                carried.row[usize::from(lift.onto)] = board.row[usize::from(from)];
                carried.phase = Phase::Banned { from: lift.onto, to: from };
                self.wait(&carried, next, waiting);
            }
        }
        if self.space.game.rules.passing == Passing::Free && board.phase != Phase::Passed {
            let next = self.marks.unmarked(self.tier, self.after(set, self.tier, sum.mirrored, 0));
            if next.mask != 0 {
                self.wait(
                    &Position { turn: Side::Green, phase: Phase::Passed, ..*board },
                    next,
                    waiting,
                );
            }
        }
    }

    /// Marks the twins in `set` as reached with a flag. `flagged` is the board, with its flag, that
    /// a move has led to, while `set` has the rank without the flag. Once the tracer has resumed,
    /// the newly marked twins also join `waiting`.
    fn wait(&self, flagged: &Position, set: TwinSet, waiting: &mut Waiting) {
        let board = self.space.game.canonical(flagged);
        let place = self.space.rank(&board).expect("play reaches it");
        let first = Twin { rank: place.rank - self.space.listed(self.tier), ..set.first };
        let mask = Bits(&self.flagged).add(self.marks.twins(self.tier).number(first), set.mask);
        if mask != 0 && self.has_resumed {
            waiting.push((board, TwinSet { mask, ..set }));
        }
    }
}

/// The coins that `lift` brings into Red's purse when `mover` plays it.
#[inline]
fn for_red(lift: &Lift, mover: Side) -> u64 {
    let red_gain = if mover == Side::Red { lift.gain } else { -lift.gain };
    ((lift.banked as i16 + red_gain) / 2) as u64
}
