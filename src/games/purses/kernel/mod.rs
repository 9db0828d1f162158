//! The purse game's kernel. Its cells count coins, and it has them only for layouts without a flag.
//!
//! A tier of stage two has its values with Red to move, its costly bans as the flags, and its
//! values with Green to move as the digest.

mod cycles;
mod lifts;
mod scan;
mod tier;
mod tiles;

use std::marker::PhantomData;
use std::sync::Arc;

use fearless_simd::Level;
use parking_lot::Mutex;

use self::cycles::Entries;
use self::lifts::Lifts;
use self::tier::{StageTwo, TierPass};
use super::flags::{CostlyBan, after_passes, banned_carry};
use super::space::{PurseSpace, Tier};
use super::{FirstMove, Phase, Position, Purses};
use crate::error::{Error, Result};
use crate::model::{BySide, Game, Side, Space, Value};
use crate::runtime::Control;
use crate::runtime::buffer::Buffer;
use crate::runtime::threads::{self, PART};

use crate::solve::vectors::{Cell, LANES, cell_size};
use crate::solve::{BoxedSolver, Plan, Purpose, SolverKind, TierSolver, Wanted};
use crate::store::{Cells, MemoryStore, Slice, SolvedTier};

pub(super) const KIND: SolverKind<Purses> = SolverKind {
    form: "purses 1",
    is_dense: false,
    keeps_values: true,
    memory,
    build,
    graphs: Some(super::graph::KIND),
};

/// More than the share of the layouts that have a costly ban.
const COSTLY_SHARE: f64 = 0.125;

fn memory(plan: &Plan<Purses>, purpose: Purpose) -> Result<f64> {
    let positions = plan.positions() as f64;
    let coins = plan.space().halves.limit;
    let top = plan.space().listed(coins) as f64;
    if purpose == Purpose::Hold {
        let layouts: f64 = plan.tiers().map(|tier| plan.space().listed(tier) as f64).sum();
        return Ok(
            layouts * cell_size(coins) + positions * COSTLY_SHARE * size_of::<CostlyBan>() as f64
        );
    }
    // Fitted to runs: the fewer coins a purse has, the fewer moves bank one and the more stay
    // open. An open layout takes 12 bytes, and so does an edge.
    let purses = plan.game().len() as f64;
    let edges = (purses.powi(3) / (coins as f64 + 1.0).powi(2)).min(2.0 * purses);
    let needed = 2.0 * positions * cell_size(coins) + top * (12.0 + 12.0 * edges);
    if top > f64::from(u32::MAX) {
        return Err(Error::past_numbering(positions, needed));
    }
    Ok(needed)
}

fn build(plan: &Plan<Purses>, control: &Control) -> Result<BoxedSolver<Purses>> {
    let space = plan.space().clone();
    let level = control.kernel.level()?;
    Ok(if i8::holds(space.halves.limit) {
        Box::new(PurseSolver::<i8>::new(space, level))
    } else {
        Box::new(PurseSolver::<i16>::new(space, level))
    })
}

struct PurseSolver<T> {
    space: Arc<PurseSpace>,
    level: Level,
    lifts: Lifts,
    /// While stage two is solved, room for the entries of its largest tier.
    entries: Mutex<Option<Entries>>,
    cell: PhantomData<T>,
}

impl<T: Cell> PurseSolver<T> {
    fn new(space: Arc<PurseSpace>, level: Level) -> Self {
        Self {
            lifts: Lifts::new(&space),
            space,
            level,
            entries: Mutex::default(),
            cell: PhantomData,
        }
    }

    fn pass(&self, coins: usize) -> TierPass<'_> {
        TierPass::new(&self.space, &self.lifts, self.level, coins)
    }

    fn stage_two(
        &self,
        coins: usize,
        store: &MemoryStore,
        control: &Control,
    ) -> Result<SolvedTier> {
        let slices = BySide { red: Slice::Values, green: Slice::Digest };
        let lower: Vec<_> = (0..coins)
            .map(|tier| slices.map(|slice| T::in_cells(store.slice(tier, slice))))
            .collect();
        let kept = self.entries.lock().take();
        let largest = self.space.listed(self.space.halves.limit) as usize;
        let mut entries = kept.map_or_else(|| Entries::new(largest), Ok)?;
        let StageTwo { values, bans } =
            self.pass(coins).stage_two(&lower, &mut entries, control)?;
        if coins < self.space.halves.limit {
            *self.entries.lock() = Some(entries);
        }

        Ok(SolvedTier::default()
            .with(Slice::Values, T::into_cells(values.red))
            .with(Slice::Digest, T::into_cells(values.green))
            .with(Slice::Flags, Cells::wide(bytemuck::cast_slice(&bans))?))
    }

    /// Red's value of each layout once the last coin is placed, where stage two opens with a best
    /// carry. Those are few, so the plain rules list them.
    fn placed_to_carry(&self, store: &MemoryStore, control: &Control) -> Result<Buffer<T>> {
        let PurseSpace { game, .. } = &*self.space;
        let tier = self.space.number(Tier::Placed);
        let layouts = self.space.listed(tier);
        let for_mover = |position: &Position| {
            let mut worst = Value::points(i16::MAX);
            game.for_each_move(position, |_, next| {
                let to_come = self.look_up(&next, next.in_play().into(), store);
                worst = worst.min(game.standing(&next) + to_come.expect("stage two is solved"));
            });
            -worst
        };
        let mut placed = Buffer::zeroed(layouts as usize + LANES)?;
        let parts = threads::parts(layouts).zip(placed.chunks_mut(PART as usize));
        threads::try_map(parts, |(ranks, cells)| {
            let mut cells = cells.iter_mut();
            self.space.unrank(tier, ranks, |position| {
                let value = for_mover(&position).seen_by(Side::Red, position.turn);
                *cells.next().expect("each rank has a cell") = T::of(value.halves() / 2);
            });
            control.check()
        })?;
        Ok(placed)
    }

    fn stage_one(
        &self,
        coins: usize,
        store: &MemoryStore,
        control: &Control,
    ) -> Result<SolvedTier> {
        let values_of = |tier| store.slice(self.space.number(tier), Slice::Values);
        let fuller = coins + 1;
        let values = if fuller == self.space.halves.limit {
            let placed = match self.space.game.rules.first_move {
                FirstMove::Any => self.pass(fuller).placed::<T>(values_of(Tier::InPlay(fuller)))?,
                FirstMove::Carry => self.placed_to_carry(store, control)?,
            };
            self.pass(coins).stage_one(&placed)?
        } else {
            self.pass(coins).stage_one(T::in_cells(values_of(Tier::Placing(fuller))))?
        };
        Ok(SolvedTier::default().with(Slice::Values, T::into_cells(values)))
    }
}

impl<T: Cell> TierSolver<Position> for PurseSolver<T> {
    fn solve(
        &self,
        tier: usize,
        lower: &MemoryStore,
        _wanted: Wanted,
        control: &Control,
    ) -> Result<SolvedTier> {
        match self.space.tier(tier) {
            Tier::InPlay(coins) => self.stage_two(coins, lower, control),
            // Its values follow from those of stage two.
            Tier::Placed => Ok(SolvedTier::default()),
            Tier::Placing(coins) => self.stage_one(coins, lower, control),
        }
    }

    fn look_up(&self, position: &Position, tier: usize, store: &MemoryStore) -> Option<Value> {
        let position = self.space.game.canonical(position);
        let tier = if position.phase == Phase::Placing { tier } else { self.space.coins(tier) };
        let layout = self.space.layout(&position);
        let mut coins = store.slice(tier, Slice::Values).get(layout as usize);
        if let Some(carry) = banned_carry(position.phase) {
            let bans: &[CostlyBan] =
                bytemuck::cast_slice(i16::in_cells(store.slice(tier, Slice::Flags)));
            if let Ok(at) = bans.binary_search_by_key(&layout, |ban| ban.layout.into())
                && bans[at].carry == carry
            {
                coins -= bans[at].loss;
            }
        }
        Some(after_passes(position.phase, coins))
    }

    fn kept(&self, next: Option<usize>) -> &'static [Slice] {
        match next.map(|tier| self.space.tier(tier)) {
            Some(Tier::InPlay(_)) => &Slice::ALL,
            _ => &[Slice::Values, Slice::Flags],
        }
    }
}
