//! The solved tiers of stage two as graphs on ranks, for the passes over whole tiers.

mod lifts;
mod moves;
mod trace;

use stonepurse_engine::error::Result;
use stonepurse_engine::model::Space;
use stonepurse_engine::runtime::Control;
use stonepurse_engine::runtime::buffer::Buffer;
use stonepurse_engine::solve::Plan;
use stonepurse_engine::solve::graph::{
    Graph, GraphKind, GraphMemory, Graphs, Listing, Node, Source,
};
use stonepurse_engine::solve::vectors::{Cell, cell_size};
use stonepurse_engine::store::{Cells, Slice};

use self::lifts::Lifts;
use self::moves::PurseMoves;
pub(super) use self::trace::TRACING;
use super::flags::CostlyBan;
use super::{Move, Passing, Purses};
use crate::ranking::keys::KeyRanking;

pub(super) const KIND: GraphKind<Purses> = GraphKind { footprint, build };

fn footprint(plan: &Plan<Purses>, tiers: &[usize]) -> GraphMemory {
    let top = tiers.iter().copied().max().unwrap_or(0);
    let layouts: f64 = (0..=top).map(|tier| plan.space().listed(tier) as f64).sum();

    let cell = cell_size(top);
    let shared = layouts * cell + Lifts::memory(plan.space(), top);
    GraphMemory { shared, per_graph: 0.0, per_position: 1.0 + cell }
}

fn build<'a>(
    source: Source<'a, Purses>,
    tiers: &[usize],
    control: &Control,
) -> Result<Box<dyn Graphs + 'a>> {
    let top = tiers.iter().copied().max().unwrap_or(0);
    let space = source.plan.space();
    let ranking = KeyRanking::new(&space.halves, top);
    let lifts = Lifts::new(space, &ranking, top, source.actions)?;
    let can_pass = space.game.rules.passing == Passing::Free;
    let action = || source.actions.map_or(Ok(0), |actions| actions.number(&Move::Pass));
    let pass = can_pass.then(action).transpose()?;
    let mut values = Cells::holding(ranking.tier(top).end, top)?;
    for tier in 0..=top {
        let places = ranking.tier(tier);
        let tier_values = source.slices.slice(tier, Slice::Values, control)?;
        values.copy(places, &tier_values)?;
    }
    Ok(Box::new(PurseGraphs { source, ranking, lifts, pass, values }))
}

struct PurseGraphs<'a> {
    source: Source<'a, Purses>,
    ranking: KeyRanking,
    lifts: Lifts,
    /// The action of a pass, if the rules have one.
    pass: Option<u32>,
    /// The coins still to come in each layout without a flag, indexed by its place in `ranking`.
    values: Cells,
}

impl Graphs for PurseGraphs<'_> {
    fn of(&self, tier: usize, control: &Control) -> Result<Box<dyn Graph + '_>> {
        let layouts = self.ranking.tier(tier).len();
        let mut carries = Buffer::zeroed(layouts)?;
        let mut losses = Cells::narrow(layouts)?;
        let flags = self.source.slices.slice(tier, Slice::Flags, control)?;
        for ban in bytemuck::cast_slice::<_, CostlyBan>(i16::in_cells(&flags)) {
            carries[ban.layout as usize] = ban.carry.try_into().unwrap_or(0);
            losses.put(ban.layout as usize, &[ban.loss])?;
        }
        Ok(Box::new(PurseGraph { all: self, tier, carries, losses }))
    }
}

struct PurseGraph<'a> {
    all: &'a PurseGraphs<'a>,
    tier: usize,
    /// By layout, the code of the carry that its costly ban forbids, or 0 without a costly ban.
    carries: Buffer<u8>,
    /// By layout, the coins that its costly ban costs.
    losses: Cells,
}

impl PurseGraph<'_> {
    fn list_over<T: Cell>(
        &self,
        values: &[T],
        ranks: &[u64],
        listing: Listing,
        visit: &mut dyn FnMut(Node),
    ) {
        let mut moves = PurseMoves::new(self, values);
        let node = |rank, position: &_| visit(moves.node(rank, position, listing));
        self.all.source.plan.for_each_at(self.tier, ranks, node);
    }
}

impl Graph for PurseGraph<'_> {
    fn list(&self, ranks: &[u64], listing: Listing, visit: &mut dyn FnMut(Node)) -> Result<()> {
        match &self.all.values {
            Cells::Narrow(values) => self.list_over(values, ranks, listing, visit),
            Cells::Wide(values) => self.list_over(values, ranks, listing, visit),
        }
        Ok(())
    }
}
