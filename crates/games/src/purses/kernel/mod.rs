//! The purse game's kernel. A cell counts the coins still to come, and only layouts without a flag
//! have cells.
//!
//! A solved tier of stage two has three slices: the values with Red to move, the costly bans as its
//! flags, and the values with Green to move as its boundary values.
//!
//! A move either banks a coin and so leaves the tier, or is an *inner* move and stays. A layout's
//! *way out* is the value of its best move that banks, which is a lower bound on its own value.

mod cycles;
mod edges;
mod effects;
mod entry;
mod lines;
mod matrix;
mod numbering;
mod runs;
mod scan;
mod tier;

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;

use fearless_simd::Level;
use itertools::iproduct;
use stonepurse_engine::error::{Error, Result};
use stonepurse_engine::model::{BySide, Game, Prospect, Side, Space, Value};
use stonepurse_engine::runtime::Control;
use stonepurse_engine::runtime::buffer::Buffer;
use stonepurse_engine::runtime::threads::{self, PART};
use stonepurse_engine::solve::vectors::{Cell, LANES, cell_size};
use stonepurse_engine::solve::{
    BoxedSolver, Division, Footprint, Job, Plan, Purpose, SolverKind, TierSolver,
};
use stonepurse_engine::store::{Cells, Slice, SliceId, SliceView, SolvedTier, TierStore};

use self::lines::Lines;
use self::matrix::Matrices;
use self::scan::Scan;
use self::tier::{PurseTier, StageTwo};
use super::flags::{CostlyBan, after_passes, banned_carry};
use super::space::{PurseSpace, Tier};
use super::{FirstMove, Position, Purses};

pub(super) const KIND: SolverKind<Purses> = SolverKind {
    form: "purses 1",
    is_general: false,
    division: Division::Parts,
    kept: &KEPT,
    footprint,
    work,
    pace: 50.0,
    extends_endgames: |_| false,
    build,
    graphs: Some(super::graph::KIND),
};

const KEPT: [Slice; 2] = [Slice::Values, Slice::Flags];
/// The slices that hold the values of a tier of stage two, by the side to move.
const VALUES: BySide<Slice> = BySide { red: Slice::Values, green: Slice::Boundary(0) };

/// An upper estimate of the share of the layouts that have a costly ban.
const COSTLY_SHARE: f64 = 0.125;
/// The bytes of workspace that a layout takes beside its edges.
const LAYOUT_BYTES: f64 = 6.0;
/// About the size of the tiers on disk, as a share of their size in memory.
const SPILLED_SHARE: f64 = 0.3;

/// Estimates the edges per layout in the tier with `coins` in play, before its bounds are
/// tightened. The formula is fitted to runs: the fewer coins a purse has, the fewer moves bank a
/// coin, and the more layouts stay open.
fn edges_per_layout(game: &Purses, coins: usize) -> f64 {
    let purses = game.len() as f64;
    (purses.powi(3) / (coins as f64 + 1.0).powi(2)).min(2.0 * purses)
}

fn footprint(plan: &Plan<Purses>, purpose: Purpose) -> Result<Footprint> {
    let positions = plan.positions() as f64;
    let coins = plan.space().halves.limit;
    let top = plan.space().listed(coins) as f64;
    let scan_bytes = if has_lines(plan) { Lines::bytes } else { Matrices::bytes };
    let fixed = scan_bytes(&plan.space().halves);
    let layouts: f64 = plan.tiers().map(|tier| plan.space().listed(tier) as f64).sum();
    let kept =
        layouts * cell_size(coins) + positions * COSTLY_SHARE * size_of::<CostlyBan>() as f64;
    if purpose == Purpose::Hold {
        return Ok(Footprint { stored: kept, fixed, ..Footprint::default() });
    }
    let [stored, largest] = [positions, top].map(|layouts| 2.0 * layouts * cell_size(coins));
    // The workspace is fitted to runs. The fewer the edges, the smaller the share of them that is
    // left after tightening.
    let edges = edges_per_layout(plan.game(), coins);
    let workspace = top * (LAYOUT_BYTES + edges.powi(2).min(90.0 + 2.0 * edges));
    if top > f64::from(u32::MAX) {
        return Err(Error::past_numbering(positions, stored + workspace));
    }
    let readers = coins as f64 / (plan.game().len() + 1) as f64;
    let written = kept + positions * cell_size(coins);
    Ok(Footprint {
        written,
        spilled: SPILLED_SHARE * written,
        saved: SPILLED_SHARE * kept,
        fixed,
        workspace,
        idle: workspace,
        readers,
        ..Footprint::of_tiers(stored, largest, SPILLED_SHARE)
    })
}

fn work(plan: &Plan<Purses>) -> f64 {
    let space = plan.space();
    let of_tier = |coins| space.listed(coins) as f64 * (1.0 + edges_per_layout(plan.game(), coins));
    (0..=space.halves.limit).map(of_tier).sum()
}

fn has_lines(plan: &Plan<Purses>) -> bool {
    plan.game().len() <= lines::MOST_PURSES
}

fn build(plan: &Plan<Purses>, control: &Control) -> Result<BoxedSolver<Purses>> {
    let space = plan.space().clone();
    let level = control.kernel.level()?;
    Ok(match (i8::holds(space.halves.limit), has_lines(plan)) {
        (true, true) => Box::new(PurseSolver::<i8, Lines>::new(space, level)),
        (true, false) => Box::new(PurseSolver::<i8, Matrices>::new(space, level)),
        (false, true) => Box::new(PurseSolver::<i16, Lines>::new(space, level)),
        (false, false) => Box::new(PurseSolver::<i16, Matrices>::new(space, level)),
    })
}

struct PurseSolver<T, X> {
    space: Arc<PurseSpace>,
    level: Level,
    scan: X,
    cell: PhantomData<T>,
}

impl<T: Cell, X: Scan> PurseSolver<T, X> {
    fn new(space: Arc<PurseSpace>, level: Level) -> Self {
        Self { scan: X::new(&space), space, level, cell: PhantomData }
    }

    fn pass<'a>(&'a self, coins: usize, job: &'a Job) -> PurseTier<'a, X> {
        PurseTier::new(&self.space, &self.scan, self.level, coins, job.workers)
    }

    fn stage_two(&self, coins: usize, job: &Job) -> Result<SolvedTier> {
        let pass = self.pass(coins, job);
        let mut ways_out = pass.cells()?;
        let mut is_first = true;
        job.pin_in_batches(&mut |pinned| {
            let lower = pinned.by_tier(coins, |tier| {
                VALUES.map(|slice| T::in_cells(pinned.slice(slice.of(tier))))
            });
            pass.raise_ways_out(&lower, &mut ways_out, std::mem::take(&mut is_first))
        })?;

        let StageTwo { values, bans } = pass.stage_two(ways_out)?;
        Ok(SolvedTier::default()
            .with(VALUES.red, T::into_cells(values.red))
            .with(VALUES.green, T::into_cells(values.green))
            .with(Slice::Flags, Cells::wide(bytemuck::cast_slice(&bans))?))
    }

    /// Red's value of each layout once the last coin is placed, under `--first-move carry`. A
    /// layout has few best carries, so the plain rules list them.
    fn placed_to_carry(&self, job: &Job) -> Result<Buffer<T>> {
        let PurseSpace { game, .. } = &*self.space;
        let tier = self.space.number(Tier::Placed);
        let layouts = self.space.listed(tier) as usize;
        let mut placed = Buffer::<T>::zeroed(layouts + LANES)?;
        let mut is_first = true;
        job.pin_in_batches(&mut |pinned| {
            let lower = pinned.by_tier(tier, |tier| {
                KEPT.map(|slice| SliceView::Here(pinned.slice(slice.of(tier))))
            });
            let is_first = std::mem::take(&mut is_first);
            let raise = |position: Position, cell: &mut T| {
                let sign = if position.turn == Side::Red { 1 } else { -1 };
                let mut best = if is_first { -T::LIMIT.widened() } else { sign * cell.widened() };
                game.for_each_move(&position, |_, next| {
                    if let Some([values, flags]) = lower[usize::from(next.in_play())] {
                        let to_come = self
                            .to_come(&next, values, || flags)
                            .expect("a pinned slice is in memory");
                        best = best.max(-(game.standing(&next) + to_come).halves() / 2);
                    }
                });
                *cell = T::of(sign * best);
            };
            let parts = threads::parts(layouts as u64).zip(placed.chunks_mut(PART as usize));
            job.workers.for_each(job.workers.own(parts), |(_, (ranks, cells))| {
                let mut cells = cells.iter_mut();
                self.space.unrank(tier, ranks, |at| {
                    raise(at, cells.next().expect("each rank has a cell"))
                });
            })
        })?;
        job.workers.exchange(placed[..layouts].chunks_mut(PART as usize).collect())?;
        Ok(placed)
    }

    fn stage_one(&self, coins: usize, job: &Job) -> Result<SolvedTier> {
        let all = self.space.halves.limit;
        let pass = self.pass(coins, job);
        let values = match self.space.game.rules.first_move {
            _ if coins + 1 < all => {
                pass.stage_one(T::in_cells(job.pin()?.slice(Slice::Values.of(job.tier - 1))))?
            }
            FirstMove::Any => {
                let placed =
                    self.pass(all, job).placed::<T>(job.pin()?.slice(Slice::Values.of(all)))?;
                pass.stage_one(&placed)?
            }
            FirstMove::Carry => pass.stage_one(&self.placed_to_carry(job)?)?,
        };
        Ok(SolvedTier::default().with(Slice::Values, T::into_cells(values)))
    }

    /// What is still to come at a position, from the slices of its tier.
    #[inline]
    fn to_come<'a>(
        &self,
        position: &Position,
        values: SliceView,
        flags: impl FnOnce() -> SliceView<'a>,
    ) -> Result<Value> {
        let position = self.space.game.canonical(position);
        let layout = self.space.layout(&position);
        let mut coins = values.get(layout as usize)?;
        if let Some(carry) = banned_carry(position.phase)
            && let Some(ban) = CostlyBan::find(flags(), layout)?
            && ban.carry == carry
        {
            coins -= ban.loss;
        }
        Ok(after_passes(position.phase, coins))
    }
}

impl<T: Cell, X: Scan> TierSolver<Position> for PurseSolver<T, X> {
    fn reads(&self, tier: usize) -> Vec<SliceId> {
        let all = self.space.halves.limit;
        let of_tiers = |tiers: Range<usize>, slices: &[Slice]| {
            iproduct!(tiers, slices).map(|(tier, slice)| slice.of(tier)).collect()
        };
        match (self.space.tier(tier), self.space.game.rules.first_move) {
            (Tier::InPlay(coins), _) => of_tiers(0..coins, &[VALUES.red, VALUES.green]),
            (Tier::Placed, _) => Vec::new(),
            (Tier::Placing(coins), _) if coins + 1 < all => vec![Slice::Values.of(tier - 1)],
            (Tier::Placing(_), FirstMove::Any) => vec![Slice::Values.of(all)],
            (Tier::Placing(_), FirstMove::Carry) => of_tiers(0..all + 1, &KEPT),
        }
    }

    fn solve(&self, job: &Job) -> Result<SolvedTier> {
        match self.space.tier(job.tier) {
            Tier::InPlay(coins) => self.stage_two(coins, job),
            // This tier stores nothing, since its values follow from those of stage two.
            Tier::Placed => Ok(SolvedTier::default()),
            Tier::Placing(coins) => self.stage_one(coins, job),
        }
    }

    fn look_up(
        &self,
        position: &Position,
        tier: usize,
        store: &TierStore,
    ) -> Result<Option<Prospect>> {
        let tier = self.space.home(tier);
        self.to_come(position, store.view(Slice::Values.of(tier)), || {
            store.view(Slice::Flags.of(tier))
        })
        .map(|to_come| Some(to_come.into()))
    }
}
