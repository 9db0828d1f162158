//! Rows from the pass over whole tiers.

use std::ops::Range;

use itertools::Itertools;

use super::Filter;
use super::block::{Block, Verdict};
use super::output::Output;
use super::selection::{Ranks, Selected, Selection};
use crate::analysis::pass::{Analysis, Goal, Needs, Pass};
use crate::error::Result;
use crate::model::Space;
use crate::runtime::Control;
use crate::solve::graph::{Actions, Graph, Listing};
use crate::solve::{Indexed, Plan, Solvable};

/// Small tiers are taken together, until they hold about so many bytes. The file depends on it,
/// since a batch does not reach from one such *bundle* into the next.
const BUNDLE_BYTES: f64 = (2 << 20) as f64;

/// What a tier holds while its rows are written.
fn held<G: Solvable>(plan: &Plan<G>, tier: usize, needs: &Needs, filter: &Filter) -> f64 {
    let graph = if filter.moves { needs.graph(plan, tier) } else { 0.0 };
    let is_thinned = filter.sifts() || filter.sample.is_some();
    let ranks = if is_thinned { plan.space().listed(tier) as usize * size_of::<u64>() } else { 0 };
    needs.analysis(plan, tier) + graph + (ranks + size_of::<Ready>()) as f64
}

/// About the bytes that the rows of these tiers need, beside their batches.
pub(super) struct Memory {
    pub bundle: f64,
    pub pass: f64,
    /// At most.
    pub bundles: f64,
}

impl Memory {
    pub(super) fn of<G: Solvable>(
        plan: &Plan<G>,
        tiers: &[usize],
        filter: &Filter,
    ) -> Result<Self> {
        let needs = Needs::of(plan, tiers, Goal::BestMoves)?;
        let held = || tiers.iter().map(|&tier| held(plan, tier, &needs, filter));
        let all: f64 = held().sum();
        let bundle = all.min(BUNDLE_BYTES + held().fold(0.0, f64::max));
        Ok(Self {
            bundle,
            pass: needs.bytes(),
            bundles: (all / BUNDLE_BYTES + 1.0).min(tiers.len() as f64),
        })
    }
}

/// A tier whose rows can be made.
struct Ready<'a> {
    tier: usize,
    analysis: Analysis,
    /// For the values of the moves.
    graph: Option<Box<dyn Graph + 'a>>,
    /// The numbers of its rows in the bundle, and their ranks.
    rows: Range<u64>,
    ranks: Ranks,
}

/// `control` has the memory for the pass.
pub(super) fn write<G: Solvable>(
    values: &dyn Indexed<Game = G>,
    filter: &Filter,
    selection: &Selection<G>,
    actions: &Actions,
    output: &mut Output,
    control: &Control,
) -> Result<()> {
    let plan = values.plan();
    let numbers = |tiers: &[Selected]| tiers.iter().map(|tier| tier.extent.tier).collect_vec();
    let tiers = numbers(&selection.tiers);
    let needs = Needs::of(plan, &tiers, Goal::BestMoves)?;
    let pass = Pass::new(values, &tiers, Goal::BestMoves, Some(actions), control)?;
    let moves = if filter.moves { actions.len() } else { 0 };
    let mut left = &selection.tiers[..];
    while !left.is_empty() {
        let mut bytes = 0.0;
        let is_last = |tier: &Selected| {
            bytes += held(plan, tier.extent.tier, &needs, filter);
            bytes >= BUNDLE_BYTES
        };
        let len = left.iter().position(is_last).map_or(left.len(), |last| last + 1);
        let bundle = left.split_off(..len).expect("a bundle is a part of the tiers");
        let analysed = pass.map(&numbers(bundle), &|tier| {
            Ok((tier.analysis, filter.moves.then_some(tier.graph)))
        })?;
        let mut ready = Vec::new();
        let mut rows = 0;
        for (selected, (analysis, graph)) in bundle.iter().zip(analysed) {
            let ranks = selection.ranks(selected, control)?;
            let first = rows;
            rows += ranks.len();
            ready.push(Ready {
                tier: selected.extent.tier,
                analysis,
                graph,
                rows: first..rows,
                ranks,
            });
        }
        output.write(rows, actions, &|rows, take| {
            let mut block = Block::new(plan.game(), moves);
            let first = ready.partition_point(|tier| tier.rows.end <= rows.start);
            for tier in ready[first..].iter().take_while(|tier| tier.rows.start < rows.end) {
                let own = rows.start.max(tier.rows.start) - tier.rows.start
                    ..rows.end.min(tier.rows.end) - tier.rows.start;
                for first in own.clone().step_by(block.capacity()) {
                    tier.fill(
                        plan,
                        first..own.end.min(first + block.capacity() as u64),
                        &mut block,
                    )?;
                    take(&block);
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}

impl Ready<'_> {
    /// Makes a block of some of its rows, counted from its first.
    fn fill<G: Solvable>(&self, plan: &Plan<G>, rows: Range<u64>, block: &mut Block) -> Result<()> {
        let game = plan.game();
        let analysis = &self.analysis;
        let ranks = self.ranks.get(rows);
        block.clear();
        if let Some(graph) = &self.graph {
            graph.list(&ranks, Listing::All, &mut |node| {
                let values = block.push_moves();
                if let Some(moves) = node.moves {
                    moves.for_each(&mut |action, to_come| values[action as usize] = Some(to_come));
                }
            })?;
        }
        plan.try_for_each_at(self.tier, &ranks, |rank, position| {
            let plies = analysis.distances.get(rank).filter(|_| game.can_cycle(position));
            block.push(
                game,
                position,
                Verdict { to_come: analysis.to_come(rank), best: analysis.best(rank), plies },
            )
        })
    }
}
